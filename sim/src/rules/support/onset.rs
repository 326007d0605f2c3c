//! Spreads collapses that would start together, so that their first and costliest steps do not coincide.

use crate::data::math::spread_evenly;
use crate::rules::building::BuildingId;
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;

/// A collapse that would start within the first of these many seconds after another waits until between the two.
const SPREAD_SECS: (f32, f32) = (0.1, 0.3);
/// For this many seconds, more that falls from a building is part of the same collapse.
const SAME_COLLAPSE_SECS: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Onsets {
    /// The step of the last collapse that started at once.
    leader: Option<u64>,
    followers: u32,
}

/// The step from which a building that is about to collapse may.
pub(crate) fn of(site: &mut Site, physics: &Physics, building: BuildingId) -> u64 {
    let own = &mut site.buildings[building].state.support.onset;
    if let Some(onset) = own.filter(|onset| site.step < onset + physics.steps_in(SAME_COLLAPSE_SECS)) {
        return onset.max(site.step);
    }
    let (soonest, latest) = SPREAD_SECS;
    let Onsets { leader, followers } = &mut site.onsets;
    *own.insert(match leader.filter(|leader| site.step < leader + physics.steps_in(soonest)) {
        Some(leader) => {
            *followers += 1;
            leader + physics.steps_in(soonest + (latest - soonest) * spread_evenly(*followers))
        }
        None => {
            *followers = 0;
            *leader.insert(site.step)
        }
    })
}
