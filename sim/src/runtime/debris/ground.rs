//! What carries a body, as its contacts tell.

use super::{Island, IslandId};
use crate::runtime::physics::{Physics, Touch};
use crate::runtime::site::Site;
use rapier3d::prelude::ColliderHandle;

/// A contact carries if it is this near, in metres, and its normal has this much of upward.
const CARRYING_GAP: f32 = 0.02;
const CARRYING_NORMAL: f32 = 0.2;
/// Two contacts clamp a piece if the cosine between their normals is under this.
const CLAMPING_COSINE: f32 = -0.2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ground {
    Nothing,
    /// Debris that has not settled, or a body of the game's.
    Restless,
    Firm,
}

pub(super) fn is_near(touch: &Touch) -> bool {
    touch.gap < CARRYING_GAP
}

pub(super) fn carries(touch: &Touch) -> bool {
    is_near(touch) && touch.normal.y > CARRYING_NORMAL
}

pub(super) fn are_opposed(one: &Touch, other: &Touch) -> bool {
    one.normal.dot(other.normal) < CLAMPING_COSINE
}

pub(super) fn island_id_of(site: &Site, collider: ColliderHandle) -> Option<IslandId> {
    site.owners.get(collider)?.group.holder.island().filter(|&id| site.debris.islands.contains_key(id))
}

pub(super) fn island_of(site: &Site, collider: ColliderHandle) -> Option<&Island> {
    island_id_of(site, collider).map(|id| &site.debris.islands[id])
}

/// Only what lies on firm ground settles, so by induction every settled piece has a way down to something fixed.
pub(super) fn ground_under(site: &Site, physics: &Physics, id: IslandId) -> Ground {
    let island = &site.debris.islands[id];
    let lifecycle = &site.buildings[island.building].lifecycle;
    // In a jam, pieces lie only on each other. One that has waited in vain for the others goes first.
    match ground_below(site, physics, id) {
        Ground::Firm => Ground::Firm,
        Ground::Restless if !island.timer.is_out_of_checks(lifecycle) => Ground::Restless,
        _ if island.timer.is_resting(site.step, physics) && is_clamped(site, physics, id) => Ground::Firm,
        ground => ground,
    }
}

pub(super) fn ground_below(site: &Site, physics: &Physics, id: IslandId) -> Ground {
    let touches = physics.touches(site.debris.islands[id].body).filter(carries);
    touches.map(|touch| ground_of(site, physics, touch.other)).max().unwrap_or(Ground::Nothing)
}

/// It is pressed against something firm from the other side, so friction holds it. Leaning on a wall is not that.
fn is_clamped(site: &Site, physics: &Physics, id: IslandId) -> bool {
    let touches = || physics.touches(site.debris.islands[id].body).filter(is_near);
    let mut firm = touches().filter(|touch| ground_of(site, physics, touch.other) == Ground::Firm);
    firm.any(|firm| touches().any(|other| are_opposed(&firm, &other)))
}

pub(super) fn ground_of(site: &Site, physics: &Physics, collider: ColliderHandle) -> Ground {
    let is_settled = island_of(site, collider).is_some_and(|other| other.timer.settled.is_some());
    if is_settled || physics.is_fixed(collider) { Ground::Firm } else { Ground::Restless }
}
