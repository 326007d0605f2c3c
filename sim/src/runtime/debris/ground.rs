//! What carries a body, as its contacts tell.

use super::Debris;
use super::island::Island;
use crate::data::id::IslandId;
use crate::runtime::colliders::Colliders;
use crate::runtime::physics::{Physics, Touch};
use crate::runtime::world::World;
use rapier3d::prelude::ColliderHandle;

/// A contact carries if it is this near, in metres, and its normal has this much of upward.
const CARRYING_GAP: f32 = 0.02;
const CARRYING_NORMAL: f32 = 0.2;
/// Two contacts clamp a piece if the cosine between their normals is under this.
const CLAMPING_COSINE: f32 = -0.2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    Nothing,
    /// Debris that has not settled, or a body of the game's.
    Restless,
    Firm,
}

pub fn is_near(touch: &Touch) -> bool {
    touch.gap < CARRYING_GAP
}

pub fn carries(touch: &Touch) -> bool {
    is_near(touch) && touch.normal.y > CARRYING_NORMAL
}

pub fn are_opposed(one: &Touch, other: &Touch) -> bool {
    one.normal.dot(other.normal) < CLAMPING_COSINE
}

pub fn island_id_of(debris: &Debris, colliders: &Colliders, collider: ColliderHandle) -> Option<IslandId> {
    colliders.get(collider)?.group.holder.island().filter(|&id| debris.islands.contains_key(id))
}

pub fn island_of<'a>(debris: &'a Debris, colliders: &Colliders, collider: ColliderHandle) -> Option<&'a Island> {
    island_id_of(debris, colliders, collider).map(|id| &debris.islands[id])
}

/// Only what lies on firm ground settles, so by induction every settled piece has a way down to something fixed.
pub fn ground_under(debris: &Debris, world: &World, physics: &Physics, id: IslandId) -> Ground {
    let island = &debris.islands[id];
    let lifecycle = &world.buildings[island.building].lifecycle;
    let touches_firm = || {
        let mut touches = physics.touches(island.body).filter(is_near);
        touches.any(|touch| ground_of(debris, &world.colliders, physics, touch.other) == Ground::Firm)
    };
    // In a jam, pieces lie only on each other. One that has waited in vain for the others goes first.
    match ground_below(debris, &world.colliders, physics, id) {
        Ground::Firm => Ground::Firm,
        Ground::Restless if !island.timer.is_out_of_checks(lifecycle) => Ground::Restless,
        _ if island.timer.is_resting(world.now) && is_clamped(debris, &world.colliders, physics, id) => Ground::Firm,
        // Friction on steep faces can hold a piece too, which shows only in that it stays.
        Ground::Nothing
            if island.timer.is_out_of_checks(lifecycle) && island.timer.is_resting(world.now) && touches_firm() =>
        {
            Ground::Firm
        }
        ground => ground,
    }
}

pub fn ground_below(debris: &Debris, colliders: &Colliders, physics: &Physics, id: IslandId) -> Ground {
    let island = &debris.islands[id];
    let under =
        physics.touches(island.body).filter(carries).map(|touch| ground_of(debris, colliders, physics, touch.other));
    let hinges = [(island.hinged.to_firm, Ground::Firm), (island.hinged.to_restless, Ground::Restless)];
    under.chain(hinges.into_iter().filter_map(|(has, ground)| has.then_some(ground))).max().unwrap_or(Ground::Nothing)
}

/// It is pressed against something firm from the other side, so friction holds it. Leaning on a wall is not that.
pub fn is_clamped(debris: &Debris, colliders: &Colliders, physics: &Physics, id: IslandId) -> bool {
    let touches = || physics.touches(debris.islands[id].body).filter(is_near);
    let mut firm = touches().filter(|touch| ground_of(debris, colliders, physics, touch.other) == Ground::Firm);
    firm.any(|firm| touches().any(|other| are_opposed(&firm, &other)))
}

pub fn ground_of(debris: &Debris, colliders: &Colliders, physics: &Physics, collider: ColliderHandle) -> Ground {
    let is_settled = island_of(debris, colliders, collider).is_some_and(|other| other.timer.settled.is_some());
    if is_settled || physics.is_fixed(collider) { Ground::Firm } else { Ground::Restless }
}
