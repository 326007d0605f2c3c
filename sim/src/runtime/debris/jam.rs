//! Pieces that a heavy one has pressed into each other.

use super::island::Island;
use super::{Debris, ground, overlap, rest};
use crate::data::id::IslandId;
use crate::rules::building::Buildings;
use crate::runtime::colliders::Colliders;
use crate::runtime::physics::{Physics, Touch};
use rapier3d::prelude::Collider;

/// Two bodies are jammed at the first depth, in metres. At the second, neither can be a body again where it lies.
const JAMMED_DEPTH: f32 = 0.025;
pub const WEDGED_DEPTH: f32 = 0.04;
/// What is faster than this, in m/s, is only passing.
const JAMMED_SPEED: f32 = 0.6;
/// Two bodies are hooked by normals whose cosine is under this. From a wider notch, they slide apart.
const HOOKING_COSINE: f32 = -0.9;
/// What is touched only from above, by normals with less than this of upward, is free to fall.
const OVERHEAD_NORMAL: f32 = -0.5;

/// Fills `jam` with an island, and then with the slow bodies that are jammed into it or into each other.
pub fn gather(
    debris: &Debris,
    buildings: &Buildings,
    colliders: &Colliders,
    physics: &Physics,
    id: IslandId,
    jam: &mut Vec<IslandId>,
) {
    jam.push(id);
    let mut next = 0;
    while let Some(&member) = jam.get(next) {
        // A hinge can hold its ends in each other. Fixing one end makes a new joint, which bears nothing at first.
        let depth = if debris.islands[member].hinged.to_firm { overlap::DEPTH } else { JAMMED_DEPTH };
        let deep = physics.touches(debris.islands[member].body).filter(|touch| touch.measured_gap < -depth);
        for other in deep.filter_map(|touch| ground::island_id_of(debris, colliders, touch.other)) {
            let island = &debris.islands[other];
            let is_slow = island.pool.is_some() && island.motion.top_speed(island.radius.min(1.0)) < JAMMED_SPEED;
            if is_slow
                && !island.awaits_split
                && !island.hinged.to_restless
                && !jam.contains(&other)
                && physics.touches(island.body).any(|touch| ground::is_near(&touch) && touch.normal.y > OVERHEAD_NORMAL)
                && !rest::is_whole_prop(debris, buildings, other)
            {
                jam.push(other);
            }
        }
        next += 1;
    }
}

pub fn is_wedged(physics: &Physics, island: &Island) -> bool {
    let pressed = || physics.touches(island.body).filter(|touch| touch.measured_gap < 0.0);
    pressed().any(|one| {
        one.measured_gap < -WEDGED_DEPTH
            || pressed()
                .any(|other| ground::are_opposed(&one, &other) && one.measured_gap + other.measured_gap < -JAMMED_DEPTH)
    })
}

/// Whether fixed things press an island from two sides, and it is `depth` metres into one. No push can free it.
pub fn is_squeezed(physics: &Physics, island: &Island, depth: f32) -> bool {
    any_deep_pair(physics, island, depth, |one, other| {
        ground::are_opposed(one, other) && physics.is_fixed(one.other) && physics.is_fixed(other.other)
    })
}

/// The same, where both sides are one other body.
pub fn is_hooked(physics: &Physics, island: &Island, depth: f32) -> bool {
    let body_of = |touch: &Touch| physics.colliders.get(touch.other).and_then(Collider::parent);
    island.pieces.len() > 1
        && any_deep_pair(physics, island, depth, |one, other| {
            one.normal.dot(other.normal) < HOOKING_COSINE && body_of(one).is_some_and(|own| body_of(other) == Some(own))
        })
}

/// Whether `test` holds for two of an island's touches, of which the first is `depth` metres deep.
fn any_deep_pair(physics: &Physics, island: &Island, depth: f32, test: impl Fn(&Touch, &Touch) -> bool) -> bool {
    let near = || physics.touches(island.body).filter(ground::is_near);
    near().filter(|touch| touch.measured_gap < -depth).any(|one| near().any(|other| test(&one, &other)))
}
