//! Has rapier's solver work longer on a body whose joints pull hard.
//!
//! A joint starts each step from no impulse. With one pass, a light link sags under a tower, and a hinge lags the
//! contacts that it balances, which then grow without end.

use crate::data::id::BuildingId;
use crate::data::state::DebrisState;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;

/// Joints pull hard if their impulses of one step would give the body this speed, in m/s.
const PULLING_SPEED: f32 = 1.0;
/// rapier spends these on all that touches the body too.
const EXTRA_PASSES: usize = 3;
/// A building with more moving islands than this is coming down in one pile, all of which would get the passes.
const CROWD: usize = 150;

fn is_crowded(debris: &Debris, building: BuildingId) -> bool {
    let mut moving = debris.live().filter(|(_, own)| own.building == building && own.state == DebrisState::Moving);
    moving.nth(CROWD).is_some()
}

/// Call it before any joint is replaced. A new one has not pulled yet, but its contacts still push as hard as the old one did.
pub fn update(debris: &Debris, physics: &mut Physics) {
    let mut counted = None;
    for (_, island) in debris.live() {
        let is_pulled = island.body.is_some_and(|body| physics.joint_impulse_on(body) > island.mass * PULLING_SPEED);
        if is_pulled && counted.is_none_or(|(building, _)| building != island.building) {
            counted = Some((island.building, is_crowded(debris, island.building)));
        }
        let passes = if is_pulled && counted == Some((island.building, false)) { EXTRA_PASSES } else { 0 };
        if physics.body(island.body).is_some_and(|body| body.additional_pgs_iterations() != passes) {
            physics.change_body(island.body, |body| body.set_additional_pgs_iterations(passes));
        }
    }
}
