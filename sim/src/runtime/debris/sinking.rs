//! Finds debris that is deep in the game's ground, and lifts a piece that one step has driven there.
//!
//! rapier stops the corner that lands first, and the rest of a fast piece swings on through. Its fragments would be born there.

use super::island::Island;
use super::{Debris, ground, overlap};
use crate::data::memory::Allocation;
use crate::runtime::physics::motion::Motions;
use crate::runtime::physics::{Physics, Touch};
use crate::runtime::world::World;
use rapier3d::prelude::{Collider, QueryFilter};

/// No piece is left more than this many metres in the ground.
pub const DEEPEST: f32 = 0.25;
/// An island of more pieces is too large to be put somewhere else.
const MOST_BURIED_PIECES: usize = 8;

/// Whether a small island's new body is that deep in the ground.
pub fn is_buried(world: &World, physics: &Physics, island: &Island) -> bool {
    island.pieces.len() <= MOST_BURIED_PIECES && is_in_the_ground(world, physics, island, DEEPEST)
}

/// Whether an island's body reaches more than `depth` into one of the game's fixed colliders.
pub fn is_in_the_ground(world: &World, physics: &Physics, island: &Island, depth: f32) -> bool {
    let _allocating = Allocation::Rapier.begin();
    let Some(body) = physics.body(island.body) else { return false };
    let is_ground = |handle, _: &Collider| !world.colliders.is_ours(handle);
    let groups = world.colliders.debris_groups(island.building);
    let queries = physics.queries(QueryFilter::only_fixed().exclude_sensors().groups(groups).predicate(&is_ground));
    body.colliders().iter().map(|&own| &physics.colliders[own]).any(|own| {
        let pose = island.body_pose() * own.position_wrt_parent().copied().unwrap_or_default();
        queries.intersect_aabb_conservative(own.shape().compute_aabb(&pose)).any(|(_, ground)| {
            overlap::is_deeper_than(depth, (ground.position(), ground.shape()), (&pose, own.shape()))
        })
    })
}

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
