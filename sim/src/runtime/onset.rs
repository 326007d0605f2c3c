//! Spreads collapses that would start together, so that their first and costliest steps do not coincide.

use crate::data::math::spread_evenly;
use crate::runtime::physics::Physics;

/// A collapse that would start within the first of these many seconds after another waits until between the two.
const SPREAD_SECS: (f32, f32) = (0.1, 0.3);
/// For this many seconds, more that falls from a building is part of the same collapse.
const SAME_COLLAPSE_SECS: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub struct Onsets {
    /// The step of the last collapse that started at once.
    leader: Option<u64>,
    followers: u32,
}

impl Onsets {
    /// Returns the step from which a building may collapse. `own` is the onset of its last collapse.
    pub fn grant(&mut self, own: &mut Option<u64>, step: u64, physics: &Physics) -> u64 {
        if let Some(onset) = own.filter(|onset| step < onset + physics.steps_in(SAME_COLLAPSE_SECS)) {
            return onset.max(step);
        }
        let (soonest, latest) = SPREAD_SECS;
        let onset = match self.leader.filter(|leader| step < leader + physics.steps_in(soonest)) {
            Some(leader) => {
                self.followers += 1;
                leader + physics.steps_in(soonest + (latest - soonest) * spread_evenly(self.followers))
            }
            None => {
                *self = Self { leader: Some(step), followers: 0 };
                step
            }
        };
        *own = Some(onset);
        onset
    }
}
