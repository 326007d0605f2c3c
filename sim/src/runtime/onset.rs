//! Spreads collapses that would start together, so that their first and costliest steps do not coincide.

use crate::data::math::spread_evenly;
use crate::data::time::Time;

/// A collapse that would start within the first of these many seconds after another waits until between the two.
const SPREAD_SECS: (f32, f32) = (0.1, 0.3);
/// For this many seconds, more that falls from a building is part of the same collapse.
const SAME_COLLAPSE_SECS: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub struct Onsets {
    /// The time of the last collapse that started at once.
    leader: Option<Time>,
    followers: u32,
}

impl Onsets {
    /// Returns the time from which a building may collapse. `own` is the onset of its last collapse.
    pub fn grant(&mut self, own: &mut Option<Time>, now: Time) -> Time {
        if let Some(onset) = own.filter(|onset| now < onset.after(SAME_COLLAPSE_SECS)) {
            return onset.max(now);
        }
        let (soonest, latest) = SPREAD_SECS;
        let onset = match self.leader.filter(|leader| now < leader.after(soonest)) {
            Some(leader) => {
                self.followers += 1;
                leader.after(soonest + (latest - soonest) * spread_evenly(self.followers))
            }
            None => {
                *self = Self { leader: Some(now), followers: 0 };
                now
            }
        };
        *own = Some(onset);
        onset
    }
}
