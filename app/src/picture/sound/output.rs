//! Plays cues on the audio device, through `kira`. With no device there is silence.

use super::mixer::Mixer;
use super::voice::Note;
use kira::sound::{Sound, SoundData};
use kira::{AudioManager, AudioManagerSettings, DefaultBackend, Frame};
use std::sync::mpsc::SyncSender;
use topple_render::Camera;
use topple_sim::effects::CueKind;
use topple_sim::math::Vec3;
use topple_view::{CueCursor, Effects, RecordedCue};

/// A cue that is this many steps old when it is read has missed its moment.
const STALE_TICKS: u32 = 20;
/// Sounds are at full strength within this many metres.
const NEAR_METRES: f32 = 12.0;
const QUIETEST: f32 = 0.004;

impl Sound for Mixer {
    fn process(&mut self, out: &mut [Frame], sample_secs: f64, _: &kira::info::Info) {
        self.start_queued(sample_secs as f32);
        out.fill_with(|| {
            let [left, right] = self.next_sample();
            Frame::new(left, right)
        });
    }

    fn finished(&self) -> bool {
        false
    }
}

impl SoundData for Mixer {
    type Error = std::convert::Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Self::Error> {
        Ok((Box::new(self), ()))
    }
}

struct Output {
    notes: SyncSender<Note>,
    /// Sound stops when the manager is dropped.
    _manager: AudioManager<DefaultBackend>,
}

impl Output {
    fn open() -> Option<Self> {
        let mut manager = AudioManager::new(AudioManagerSettings::default()).ok()?;
        let (mixer, notes) = Mixer::new();
        manager.play(mixer).ok()?;
        Some(Self { notes, _manager: manager })
    }
}

#[derive(Default)]
pub struct SoundPlayer {
    /// The device is opened when sound is first wanted, and tried again only after sound is turned off and on.
    output: Option<Option<Output>>,
    heard: CueCursor,
}

impl SoundPlayer {
    /// Plays the cues that are new. Call it each frame.
    pub fn play(&mut self, effects: &Effects, listener: &Camera, is_on: bool) {
        let (has_jumped, new_cues) = effects.read(&mut self.heard);
        if !is_on {
            self.output = None;
            return;
        }
        let Some(output) = self.output.get_or_insert_with(Output::open) else { return };
        // A jump in time is not heard.
        if has_jumped {
            return;
        }
        let fresh = new_cues.filter(|recorded| effects.tick() - recorded.tick < STALE_TICKS);
        for note in fresh.filter_map(|recorded| note(recorded, effects.tick(), listener)) {
            // A full queue means that the device has stalled, and the editor must not wait for it.
            _ = output.notes.try_send(note);
        }
    }
}

/// Returns the note for a cue, or `None` if it would be too faint to hear.
fn note(&RecordedCue { cue, look, tick, .. }: &RecordedCue, now: u32, listener: &Camera) -> Option<Note> {
    let strength = match cue.kind {
        CueKind::Groan => 0.7,
        CueKind::Collapse => 0.4 * (cue.mass / 5e3).powf(0.2),
        CueKind::Crumble => 0.06 * cue.mass.powf(0.2),
        _ => 0.022 * (cue.joules + 20.0 * cue.mass).powf(0.3),
    };
    let offset = cue.at - listener.eye();
    let nearness = NEAR_METRES / offset.length().max(NEAR_METRES);
    let right = Vec3::new(listener.yaw_radians.cos(), 0.0, -listener.yaw_radians.sin());
    let note = Note {
        kind: cue.kind,
        material: look.pattern,
        size: (cue.volume / cue.events as f32).cbrt(),
        seconds: cue.seconds,
        // The gain falls gently with distance, since the camera is often far from what is being tuned.
        gain: strength.min(1.0) * nearness.powf(0.6),
        pan: offset.normalize_or_zero().dot(right),
        brightest_hz: 18_000.0 * nearness.sqrt(),
        // Cues that are read in one frame keep their spacing.
        delay_secs: 2_u32.saturating_sub(now - tick) as f32 * topple_sim::STEP_SECS,
        seed: cue.at.element_sum().to_bits() ^ tick,
    };
    (note.gain >= QUIETEST).then_some(note)
}
