//! Sound, synthesised from the cues that any game gets. With no device, or no `sound` feature, there is silence.

mod mixer;
mod recipe;
#[cfg(test)]
mod tests;
mod voice;

use super::effects::{Bookmark, Effects, Noted};
use kira::{AudioManager, AudioManagerSettings, DefaultBackend};
use mixer::Mixer;
use std::sync::mpsc::SyncSender;
use topple_render::Camera;
use topple_sim::effects::CueKind;
use topple_sim::math::Vec3;
use voice::Note;

pub const IS_BUILT_IN: bool = cfg!(feature = "sound");

/// A cue that is this many steps old when it is read has missed its moment.
const STALE_TICKS: u32 = 20;
/// Sounds are at full strength within this many metres.
const NEAR_METRES: f32 = 12.0;
const QUIETEST: f32 = 0.004;

struct Output {
    notes: SyncSender<Note>,
    /// Sound stops when it is dropped.
    _manager: AudioManager<DefaultBackend>,
}

impl Output {
    fn open() -> Option<Self> {
        let mut manager = IS_BUILT_IN.then(|| AudioManager::new(AudioManagerSettings::default()).ok())??;
        let (mixer, notes) = Mixer::new();
        manager.play(mixer).ok()?;
        Some(Self { notes, _manager: manager })
    }
}

#[derive(Default)]
pub struct Sound {
    /// Opened when sound is first wanted, and tried again only after it has been turned off and on.
    output: Option<Option<Output>>,
    heard: Bookmark,
}

impl Sound {
    /// Plays what is new. Call it each frame.
    pub fn follow(&mut self, effects: &Effects, listener: &Camera, is_on: bool) {
        let (starts_over, news) = effects.read(&mut self.heard);
        self.output.take_if(|_| !is_on);
        if is_on && let Some(output) = self.output.get_or_insert_with(Output::open) {
            // A jump in time is not heard.
            let fresh = news.filter(|noted| !starts_over && effects.tick() - noted.tick < STALE_TICKS);
            // A full queue means that the device has stalled, and the editor must not wait for it.
            fresh
                .filter_map(|noted| note(noted, effects.tick(), listener))
                .for_each(|note| _ = output.notes.try_send(note));
        }
    }
}

/// Nothing, if it would be too faint to hear.
fn note(&Noted { cue, look, tick, .. }: &Noted, now: u32, listener: &Camera) -> Option<Note> {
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
        // Gentler than the inverse of distance, since the camera is often far from what is being tuned.
        gain: strength.min(1.0) * nearness.powf(0.6),
        pan: offset.normalize_or_zero().dot(right),
        brightest_hz: 18_000.0 * nearness.sqrt(),
        // Cues that are read in one frame keep their spacing.
        delay_secs: 2_u32.saturating_sub(now - tick) as f32 * topple_sim::STEP_SECS,
        seed: cue.at.element_sum().to_bits() ^ tick,
    };
    (note.gain >= QUIETEST).then_some(note)
}
