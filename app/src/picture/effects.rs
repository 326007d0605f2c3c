//! What a run's events have set off: dust, particles, shake and sound. It is fed each step, and never feeds back.

use super::clouds::Clouds;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use topple_render::{Camera, Puff};
use topple_sim::design::Look;
use topple_sim::effects::{Cue, CueKind, Cues};
use topple_sim::math::Vec3;
use topple_sim::{Destruction, Lod, STEP_SECS};

/// Enough to put the particles of a whole collapse back.
const MOST_NOTED: usize = 4096;
/// Particles are at rest this many steps after the last thing moved.
const SETTLING_TICKS: u32 = 240;
const SHAKE_TICKS: u32 = 50;
/// The shake of a tonne at one metre, and the most, in radians.
const SHAKE_OF_A_TONNE: f32 = 0.022;
const MOST_SHAKE: f32 = 0.008;

/// A cue, with what was known when it came.
#[derive(Clone, Copy)]
pub struct Noted {
    pub cue: Cue,
    pub look: Look,
    pub lod: Lod,
    pub tick: u32,
}

#[derive(Clone)]
pub struct Effects {
    /// Changes when it is cleared. Only clones share one.
    epoch: u64,
    /// Counts steps, but stops once everything has settled, so that a still picture stays the same.
    tick: u32,
    settles_at: u32,
    cues: Cues,
    clouds: Clouds,
    noted: VecDeque<Noted>,
    ever_noted: u64,
}

/// How far a reader of [`Effects`] has got.
#[derive(Clone, Copy, Default)]
pub struct Bookmark {
    epoch: u64,
    tick: u32,
    noted: u64,
}

impl Default for Effects {
    fn default() -> Self {
        static EPOCHS: AtomicU64 = AtomicU64::new(1);
        Self {
            epoch: EPOCHS.fetch_add(1, Ordering::Relaxed),
            tick: 0,
            settles_at: 0,
            cues: Cues::default(),
            clouds: Clouds::default(),
            noted: VecDeque::new(),
            ever_noted: 0,
        }
    }
}

impl Effects {
    /// Call it after each step.
    pub fn step(&mut self, destruction: &Destruction) {
        let is_stirring = self.ever_noted > 0 && !destruction.moved().is_empty();
        let before = self.ever_noted;
        for &cue in self.cues.step(destruction) {
            let Some(building) = destruction.building(cue.building) else { continue };
            let look = building.archetype().materials()[cue.material].look;
            self.clouds.raise(&cue, look);
            if self.noted.len() == MOST_NOTED {
                self.noted.pop_front();
            }
            self.noted.push_back(Noted { cue, look, lod: building.lod(), tick: self.tick });
            self.ever_noted += 1;
        }
        self.clouds.step();
        if is_stirring || self.ever_noted > before {
            self.settles_at = self.tick + SETTLING_TICKS;
        }
        self.tick = self.settles_at.min(self.tick + 1);
    }

    /// Takes everything away, as after a jump in time. Putting back an earlier clone needs no clearing.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Nothing is in the air.
    pub fn is_clear(&self) -> bool {
        self.clouds.is_empty() && self.tick == self.settles_at
    }

    pub fn tick(&self) -> u32 {
        self.tick
    }

    pub fn puffs(&self) -> impl Iterator<Item = Puff> {
        self.clouds.puffs()
    }

    /// What is new since the bookmark, which moves on; and whether the reader must first forget all that it had.
    pub fn read(&self, bookmark: &mut Bookmark) -> (bool, impl Iterator<Item = &Noted> + use<'_>) {
        let last = std::mem::replace(bookmark, Bookmark { epoch: self.epoch, tick: self.tick, noted: self.ever_noted });
        let starts_over = last.epoch != self.epoch || last.tick > self.tick || last.noted > self.ever_noted;
        let unread = (self.ever_noted - if starts_over { 0 } else { last.noted }).min(self.noted.len() as u64);
        (starts_over, self.noted.range(self.noted.len() - unread as usize..))
    }

    /// The camera as it is jolted by what has just broken, landed or begun to fall.
    pub fn shaken(&self, camera: Camera) -> Camera {
        let recent = self.noted.iter().rev().take_while(|noted| self.tick - noted.tick < SHAKE_TICKS);
        let jolt = |Noted { cue, tick, .. }: &Noted| {
            let mass = match cue.kind {
                // What lands gently shakes little, however heavy.
                CueKind::Impact | CueKind::Break => cue.joules / 100.0,
                CueKind::Collapse => cue.mass / 50.0,
                _ => 0.0,
            };
            let fade = 1.0 - (self.tick - tick) as f32 / SHAKE_TICKS as f32;
            SHAKE_OF_A_TONNE * (mass / 1000.0).sqrt() / camera.eye().distance(cue.at).max(3.0) * fade.powi(3)
        };
        let radians = recent.map(|noted| jolt(noted).powi(2)).sum::<f32>().sqrt().min(MOST_SHAKE);
        let secs = self.tick as f32 * STEP_SECS;
        let wobble = Vec3::new(0.6 * (secs * 53.0).sin(), (secs * 67.0).sin(), 0.6 * (secs * 41.0).cos());
        camera.with_target(camera.target + wobble * radians * camera.distance)
    }
}
