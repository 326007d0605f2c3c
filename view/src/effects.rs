//! What a run's events have set off: dust, particles, shake and sound. It is fed each step, and never feeds back.

use super::clouds::Clouds;
use super::{bursts, grit};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use topple_render::{Burst, Camera, Puff};
use topple_sim::design::Look;
use topple_sim::effects::{Cue, CueKind, Cues};
use topple_sim::math::Vec3;
use topple_sim::{Destruction, STEP_SECS};

/// This many cues are kept, which is enough to emit the particles of a whole collapse again.
const MAX_RECORDED: usize = 4096;
/// Particles are at rest this many ticks after the last thing moved.
const SETTLING_TICKS: u32 = 240;
/// More seconds than this between two steps are a jump in time.
const LONGEST_STEP_SECS: f64 = 1.0;
const SHAKE_TICKS: u32 = 50;
/// The shake of a tonne at one metre, and the most, in radians.
const SHAKE_OF_A_TONNE: f32 = 0.022;
const MAX_SHAKE: f32 = 0.008;

/// A cue, with what was known when it came.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct RecordedCue {
    /// What happened.
    pub cue: Cue,
    /// The look of the material that it happened to.
    pub look: Look,
    /// The value of [`Effects::tick`] at the time.
    pub tick: u32,
}

/// The dust, particles and camera shake of one simulation. Clone it along with a snapshot to rewind both.
#[derive(Clone)]
pub struct Effects {
    /// Tells these effects from any that are not their clone. Clearing them changes it.
    epoch: u64,
    /// The simulated seconds that the ticks have covered, once there has been a step.
    ticked_secs: Option<f64>,
    /// Counts sixtieths of a second, but stops once everything has settled, so that a still picture stays the same.
    tick: u32,
    settles_at: u32,
    cues: Cues,
    clouds: Clouds,
    recorded: VecDeque<RecordedCue>,
    total_recorded: u64,
    /// The grit that may still be in the air, oldest first.
    grit: VecDeque<Burst>,
}

/// How far a reader of [`Effects`] has got.
#[derive(Clone, Copy, Default)]
pub struct CueCursor {
    epoch: u64,
    tick: u32,
    recorded: u64,
}

impl Default for Effects {
    fn default() -> Self {
        static EPOCHS: AtomicU64 = AtomicU64::new(1);
        Self {
            epoch: EPOCHS.fetch_add(1, Ordering::Relaxed),
            ticked_secs: None,
            tick: 0,
            settles_at: 0,
            cues: Cues::default(),
            clouds: Clouds::default(),
            recorded: VecDeque::new(),
            total_recorded: 0,
            grit: VecDeque::new(),
        }
    }
}

impl Effects {
    /// Takes in the last step's events, and ages the effects by the time that it took. Call it after each step.
    pub fn step(&mut self, destruction: &Destruction) {
        let is_stirring = self.total_recorded > 0 && !destruction.moved().is_empty();
        let before = self.total_recorded;
        for &cue in self.cues.step(destruction) {
            let Some(building) = destruction.building(cue.building) else { continue };
            let look = building.archetype().materials()[cue.material].look;
            self.clouds.raise(&cue, look);
            if self.recorded.len() == MAX_RECORDED {
                self.recorded.pop_front();
            }
            self.recorded.push_back(RecordedCue { cue, look, tick: self.tick });
            self.total_recorded += 1;
        }
        let ticks = self.take_ticks(destruction.elapsed_secs());
        (0..ticks).for_each(|_| self.clouds.step());
        self.grit.drain(..self.grit.partition_point(|burst| burst.tick + SETTLING_TICKS < self.tick));
        if is_stirring && ticks > 0 {
            self.grit.extend(grit::shed(destruction, self.tick));
        }
        if is_stirring || self.total_recorded > before {
            self.settles_at = self.tick + SETTLING_TICKS;
        }
        self.tick = self.settles_at.min(self.tick + ticks);
    }

    /// Returns how many ticks have come due by `now`. The first step, and one after a jump in time, count as one.
    fn take_ticks(&mut self, now: f64) -> u32 {
        let tick_secs = f64::from(STEP_SECS);
        let is_near = |&last: &f64| (-tick_secs..LONGEST_STEP_SECS).contains(&(now - last));
        let last = self.ticked_secs.filter(is_near).unwrap_or(now - tick_secs);
        let ticks = ((now - last) / tick_secs).round().max(0.0);
        self.ticked_secs = Some(last + ticks * tick_secs);
        ticks as u32
    }

    /// Takes everything away, as after a jump in time. Putting back an earlier clone needs no clearing.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Returns a small copy that has only the clouds of dust.
    pub fn dust(&self) -> Self {
        Self { clouds: self.clouds.clone(), ..Self::default() }
    }

    /// Returns whether all dust has cleared and all particles have come to rest.
    pub fn is_clear(&self) -> bool {
        self.clouds.is_empty() && self.tick == self.settles_at
    }

    /// Returns the particles' clock. It counts sixtieths of a second, and stops while everything is at rest.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Returns the clouds of dust.
    pub fn puffs(&self) -> impl Iterator<Item = Puff> {
        self.clouds.puffs()
    }

    /// Returns whether time has jumped, and the cues since the last call with this cursor, such as to play sounds.
    ///
    /// After a jump the reader must forget what it had, and it gets all the cues that are kept.
    pub fn read(&self, cursor: &mut CueCursor) -> (bool, impl Iterator<Item = &RecordedCue> + use<'_>) {
        let last =
            std::mem::replace(cursor, CueCursor { epoch: self.epoch, tick: self.tick, recorded: self.total_recorded });
        let starts_over = last.epoch != self.epoch || last.tick > self.tick || last.recorded > self.total_recorded;
        let unread =
            (self.total_recorded - if starts_over { 0 } else { last.recorded }).min(self.recorded.len() as u64);
        (starts_over, self.recorded.range(self.recorded.len() - unread as usize..))
    }

    /// Returns whether time has jumped, and the particles to emit since the last call with this cursor.
    pub(crate) fn bursts(&self, cursor: &mut CueCursor) -> (bool, Vec<Burst>) {
        let last_tick = cursor.tick;
        let (starts_over, cues) = self.read(cursor);
        let grit = self.grit.iter().filter(|burst| starts_over || burst.tick >= last_tick);
        (starts_over, cues.map(bursts::of).chain(grit.copied()).collect())
    }

    /// Returns the camera as it is jolted by what has just broken, landed or begun to fall.
    pub fn shaken(&self, camera: Camera) -> Camera {
        let recent = self.recorded.iter().rev().take_while(|recorded| self.tick - recorded.tick < SHAKE_TICKS);
        let jolt = |RecordedCue { cue, tick, .. }: &RecordedCue| {
            let mass = match cue.kind {
                // What lands gently shakes little, however heavy.
                CueKind::Impact | CueKind::Break => cue.joules / 100.0,
                CueKind::Collapse => cue.mass / 50.0,
                _ => 0.0,
            };
            let fade = 1.0 - (self.tick - tick) as f32 / SHAKE_TICKS as f32;
            SHAKE_OF_A_TONNE * (mass / 1000.0).sqrt() / camera.eye().distance(cue.at).max(3.0) * fade.powi(3)
        };
        let radians = recent.map(|recorded| jolt(recorded).powi(2)).sum::<f32>().sqrt().min(MAX_SHAKE);
        let secs = self.tick as f32 * STEP_SECS;
        let wobble = Vec3::new(0.6 * (secs * 53.0).sin(), (secs * 67.0).sin(), 0.6 * (secs * 41.0).cos());
        camera.with_target(camera.target + wobble * radians * camera.distance)
    }
}
