//! The fixed pool of voices, which runs on the audio thread.

use super::voice::{Note, Voice};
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

    /// Starts a voice. With none free, it takes the place of the faintest, if it is louder.
    fn start(&mut self, voice: Voice) {
        let loudness = |slot: &Option<Voice>| slot.as_ref().map_or(0.0, Voice::loudness);
        let faintest = self.voices.iter_mut().min_by(|a, b| loudness(a).total_cmp(&loudness(b)));
        if let Some(slot) = faintest.filter(|slot| loudness(slot) < voice.loudness()) {
            *slot = Some(voice);
        }
    }

    /// Starts the notes that have been sent since the last call.
    pub fn start_queued(&mut self, sample_secs: f32) {
        while let Ok(note) = self.notes.try_recv() {
            self.start(Voice::new(&note, sample_secs));
        }
    }

    /// Returns the next sample of all voices together, left and right.
    pub fn next_sample(&mut self) -> [f32; 2] {
        let mut sum = [0.0; 2];
        for slot in &mut self.voices {
            let Some(voice) = slot else { continue };
            let [left, right] = voice.next();
            sum[0] += left;
            sum[1] += right;
            if voice.loudness() <= 0.0 {
                *slot = None;
            }
        }
        // Many loud voices are rounded off, where they would clip.
        sum.map(|sample: f32| sample / (1.0 + sample * sample).sqrt())
    }
}
