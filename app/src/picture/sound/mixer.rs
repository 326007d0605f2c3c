//! The fixed pool of voices, which runs on the audio thread.

use super::voice::{Note, Voice};
use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

pub const VOICES: usize = 24;
const QUEUED_NOTES: usize = 128;

pub struct Mixer {
    notes: Receiver<Note>,
    voices: [Option<Voice>; VOICES],
}

impl Mixer {
    pub fn new() -> (Self, SyncSender<Note>) {
        let (sender, notes) = sync_channel(QUEUED_NOTES);
        (Self { notes, voices: [None; VOICES] }, sender)
    }

    /// With no voice free, a note takes the place of the faintest, if it is louder.
    fn start(&mut self, voice: Voice) {
        let presence = |slot: &Option<Voice>| slot.as_ref().map_or(0.0, Voice::presence);
        let faintest = self.voices.iter_mut().min_by(|a, b| presence(a).total_cmp(&presence(b)));
        if let Some(slot) = faintest.filter(|slot| presence(slot) < voice.presence()) {
            *slot = Some(voice);
        }
    }

    pub fn fill(&mut self, out: &mut [Frame], sample_secs: f32) {
        while let Ok(note) = self.notes.try_recv() {
            self.start(Voice::new(&note, sample_secs));
        }
        out.fill(Frame::ZERO);
        for slot in &mut self.voices {
            let Some(voice) = slot else { continue };
            for frame in &mut *out {
                let [left, right] = voice.next();
                *frame += Frame::new(left, right);
            }
            slot.take_if(|voice| voice.presence() <= 0.0);
        }
        // Many loud voices are rounded off, where they would clip.
        let limited = |sample: f32| sample / (1.0 + sample * sample).sqrt();
        out.iter_mut().for_each(|frame| *frame = Frame::new(limited(frame.left), limited(frame.right)));
    }
}

impl Sound for Mixer {
    fn process(&mut self, out: &mut [Frame], sample_secs: f64, _: &Info) {
        self.fill(out, sample_secs as f32);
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
