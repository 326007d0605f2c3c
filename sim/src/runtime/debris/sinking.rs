//! Lifts a piece that one step has driven deep into the game's ground.
//!
//! rapier stops the corner that lands first, and the rest of a fast piece swings on through. Its fragments would be born there.

use super::{Debris, ground};
use crate::runtime::physics::motion::Motions;
use crate::runtime::physics::{Physics, Touch};
use crate::runtime::world::World;

/// No piece is left more than this many metres in the ground.
pub const DEEPEST: f32 = 0.25;

/// Call it after rapier's step, before the bodies are read.
pub fn lift(debris: &Debris, world: &World, physics: &mut Physics, motions: &Motions) {
    for (_, island) in debris.live() {
        let &[piece] = &island.pieces[..] else { continue };
        let instance = &world.buildings[island.building];
        let is_fast = motions.before(island.body).top_speed(island.radius) * physics.step_secs() > DEEPEST;
        // A foundation was built in the ground.
        if !is_fast || instance.is_held_by_scenery(instance.chunk_of(piece)) {
            continue;
        }
        let is_ground = |touch: &Touch| !world.colliders.is_ours(touch.other) && physics.is_fixed(touch.other);
        let deep = physics.touches(island.body).filter(|touch| touch.gap < -DEEPEST && ground::carries(touch));
        if let Some(Touch { normal, gap, .. }) = deep.filter(is_ground).min_by(|a, b| a.gap.total_cmp(&b.gap)) {
            physics.change_body(island.body, |body| body.set_translation(body.translation() - normal * gap, true));
        }
    }
}
