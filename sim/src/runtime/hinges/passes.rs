//! Has rapier's solver work longer on a body whose joints pull hard.
//!
//! A joint starts each step from no impulse. With one pass, a light link sags under a tower, and a hinge lags the
//! contacts that it balances, which then grow without end.

use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;

/// Joints pull hard if their impulses of one step would give the body this speed, in m/s.
const PULLING_SPEED: f32 = 1.0;
/// rapier spends these on all that touches the body too.
const EXTRA_PASSES: usize = 3;

pub fn update(debris: &Debris, physics: &mut Physics) {
    for (_, island) in debris.live() {
        let is_pulled = island.body.is_some_and(|body| physics.joint_impulse_on(body) > island.mass * PULLING_SPEED);
        let passes = if is_pulled { EXTRA_PASSES } else { 0 };
        if physics.body(island.body).is_some_and(|body| body.additional_pgs_iterations() != passes) {
            physics.change_body(island.body, |body| body.set_additional_pgs_iterations(passes));
        }
    }
}
