//! Keeps bodies out of rubble that was not solid when they came.
//!
//! Dropped pieces lie partly inside their neighbours, and others can fall into disabled ones. rapier
//! would throw such a pair apart, so one of the two goes without a body until the other is at rest.

use super::{DebrisState, Island, IslandId, Trigger, dropping, proxy};
use crate::data::geometry::Fit;
use crate::data::id::PieceId;
use crate::data::memory::{Allocation, List};
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;
use rapier3d::parry::query;

/// A shallower overlap, in metres, is only a resting contact.
const DEPTH: f32 = 0.015;

/// How an island came by its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Solidity {
    /// It has always collided.
    Always,
    /// It was disabled for a time.
    Lapsed,
    /// It dropped there with no body.
    Never,
}

fn overlap(site: &Site, islands: [&Island; 2]) -> bool {
    let _reason = Allocation::Rapier.begin();
    let [first, second] = islands;
    let placed = |island: &Island, piece: PieceId| {
        let (pose, shape) = site.buildings[island.building].solid(piece).shape(Fit::Loose);
        let pose = island.pose * *pose;
        (pose, shape, shape.compute_local_bounding_sphere().transform_by(&pose))
    };
    let firsts = first.matter(&site.buildings[first.building]).map(|piece| placed(first, piece));
    let mut firsts =
        firsts.filter(|(.., ball)| ball.center.distance(second.motion.centre) < ball.radius + second.radius);
    firsts.any(|(pose, shape, ball)| {
        second.matter(&site.buildings[second.building]).map(|piece| placed(second, piece)).any(
            |(other_pose, other, other_ball)| {
                ball.center.distance(other_ball.center) < ball.radius + other_ball.radius
                    && query::contact(&pose, &**shape, &other_pose, &**other, 0.0)
                        .is_ok_and(|contact| contact.is_some_and(|contact| contact.dist < -DEPTH))
            },
        )
    })
}

/// The islands that are `wanted` and overlap this one.
pub(super) fn overlapping(site: &Site, id: IslandId, wanted: impl Fn(&Island) -> bool) -> List<IslandId> {
    let island = &site.debris.islands[id];
    let bounds = island.bounds();
    let near = site.debris.near(&bounds).filter(|&(other, found)| other != id && wanted(found));
    near.filter(|(_, other)| overlap(site, [other, island])).map(|(other, _)| other).collect()
}

/// Whether a resting island can be a body where it lies.
pub(super) fn is_free(site: &Site, id: IslandId) -> bool {
    match site.debris.islands[id].solidity {
        Solidity::Always => true,
        Solidity::Lapsed => overlapping(site, id, |other| other.solidity == Solidity::Always).is_empty(),
        Solidity::Never => false,
    }
}

/// Takes whatever is solid inside a new body out of its way.
pub(super) fn make_way_for(site: &mut Site, physics: &mut Physics, id: IslandId) {
    proxy::withdraw_around(site, physics, &site.debris.islands[id].bounds());
    if !site.debris.has_had_overlaps {
        return;
    }
    let is_solid = |other: &Island| matches!(other.state, DebrisState::Frozen | DebrisState::Merged);
    for other in overlapping(site, id, |other| other.solidity != Solidity::Always && is_solid(other)) {
        dropping::begin(site, physics, other, Trigger::Touched);
    }
}
