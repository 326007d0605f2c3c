//! Keeps bodies out of rubble that was not solid when they came.
//!
//! Pieces can be frozen while they are wedged, and others can fall into disabled ones. rapier would throw such a
//! pair apart, so one of the two drops to a place of its own.

use super::island::Island;
use super::{Debris, dropping, heap, island, jam, proxy};
use crate::data::geometry::{Fit, PlacedShape};
use crate::data::id::{IslandId, PieceId};
use crate::data::math::Pose;
use crate::data::memory::Allocation;
use crate::data::state::{DebrisState, Trigger};
use crate::rules::building::Buildings;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query;
use rapier3d::prelude::Shape;

/// A shallower overlap, in metres, is only a resting contact.
pub const DEPTH: f32 = 0.015;

/// Whether two shapes, placed in the world, overlap by more than `depth`.
pub fn is_deeper_than(depth: f32, first: (&Pose, &dyn Shape), second: (&Pose, &dyn Shape)) -> bool {
    let contact = query::contact(first.0, first.1, second.0, second.1, 0.0);
    contact.is_ok_and(|contact| contact.is_some_and(|contact| contact.dist < -depth))
}

/// How an island came by its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solidity {
    /// It has always collided.
    Always,
    /// It was disabled for a time.
    Lapsed,
    /// It was frozen while wedged, or is on its way down with no body.
    Overlapping,
}

fn overlap(buildings: &Buildings, islands: [&Island; 2]) -> bool {
    let _allocating = Allocation::Rapier.begin();
    let [few, many] =
        if islands[0].pieces.len() <= islands[1].pieces.len() { islands } else { [islands[1], islands[0]] };
    let placed = |island: &Island, piece: PieceId| {
        let (pose, shape) = buildings[island.building].solid(piece).shape(Fit::Loose);
        (island.pose * *pose, shape)
    };
    few.matter(&buildings[few.building]).map(|piece| placed(few, piece)).any(|(pose, shape)| {
        let instance = &buildings[many.building];
        let is_deep_in = |other: PieceId| {
            let (other_pose, other) = placed(many, other);
            is_deeper_than(DEPTH, (&pose, &**shape), (&other_pose, &**other))
        };
        let bounds = shape.compute_aabb(&many.pose.inv_mul(&pose));
        let reaches = |&other: &PieceId| instance.solid(other).hull.bounds().intersects(&bounds);
        if many.pieces.len() == 1 {
            return many.matter(instance).filter(reaches).any(is_deep_in);
        }
        let own = instance
            .archetype
            .chunks_near(&bounds)
            .map(PieceId::from)
            .filter(|own| many.pieces.binary_search(own).is_ok());
        own.flat_map(|own| instance.matter(own)).filter(reaches).any(is_deep_in)
    })
}

/// Adds to `found` the islands that are `wanted` and overlap this one.
fn find_overlapping(
    debris: &Debris,
    buildings: &Buildings,
    id: IslandId,
    wanted: impl Fn(&Island) -> bool,
    found: &mut Vec<IslandId>,
) {
    let island = &debris.islands[id];
    let bounds = island.bounds();
    let near = debris.near(&bounds).filter(|&(other, found)| other != id && wanted(found));
    found.extend(near.filter(|(_, other)| overlap(buildings, [other, island])).map(|(other, _)| other));
}

/// Whether any island that is `wanted` overlaps this one.
pub fn overlaps_any(debris: &Debris, buildings: &Buildings, id: IslandId, wanted: impl Fn(&Island) -> bool) -> bool {
    let island = &debris.islands[id];
    let bounds = island.bounds();
    let overlaps = |other| overlap(buildings, [other, island]);
    debris.near(&bounds).any(|(other_id, other)| other_id != id && wanted(other) && overlaps(other))
}

/// Returns a shard with a body that overlaps this one. They pass through each other, but not through a pile.
pub fn live_shard_in(debris: &Debris, buildings: &Buildings, id: IslandId) -> Option<IslandId> {
    let is_shard = |island: &Island| island::is_shard(&buildings[island.building], &island.pieces);
    let island = Some(&debris.islands[id]).filter(|island| is_shard(island))?;
    let bounds = island.bounds();
    let overlaps = |other| overlap(buildings, [other, island]);
    debris.live().find(|(_, other)| other.may_reach(&bounds) && is_shard(other) && overlaps(other)).map(|(id, _)| id)
}

/// Whether a resting island can be a body where it lies.
pub fn is_free(debris: &Debris, buildings: &Buildings, id: IslandId) -> bool {
    match debris.islands[id].solidity {
        Solidity::Always => true,
        Solidity::Lapsed => !overlaps_any(debris, buildings, id, |other| other.solidity == Solidity::Always),
        Solidity::Overlapping => false,
    }
}

/// Marks the smaller rubble that overlaps an island as the one to give way, should either get a body.
pub fn wedge_rubble_in(debris: &mut Debris, buildings: &Buildings, id: IslandId) {
    let mut inside = std::mem::take(&mut debris.scratch.overlapping);
    let is_smaller_rubble = |other: &Island| other.pool.is_none() && other.radius < debris.islands[id].radius;
    find_overlapping(debris, buildings, id, is_smaller_rubble, &mut inside);
    inside.drain(..).for_each(|other| debris.islands[other].solidity = Solidity::Overlapping);
    debris.scratch.overlapping = inside;
}

fn is_solid_rubble(island: &Island) -> bool {
    matches!(island.state, DebrisState::Frozen | DebrisState::Merged)
}

/// Takes whatever is solid inside a new body out of its way.
pub fn make_way_for(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) {
    let bounds = debris.islands[id].bounds();
    proxy::withdraw_around(debris, world, physics, &bounds);
    if !debris.has_had_overlaps {
        return;
    }
    let mut inside = std::mem::take(&mut debris.scratch.overlapping);
    let may_be_inside = |other: &Island| other.solidity != Solidity::Always && is_solid_rubble(other);
    find_overlapping(debris, &world.buildings, id, may_be_inside, &mut inside);
    for other in inside.drain(..) {
        dropping::begin(debris, world, physics, other, Trigger::Touched);
    }
    debris.scratch.overlapping = inside;
}

/// Drops the rubble that a new body is wedged in, because its colliders are not those that it fell with.
pub fn make_way_for_new_shapes(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) {
    let placed = |island: &Island| -> Vec<_> {
        let in_world = |(pose, shape): &PlacedShape| (island.body_pose() * *pose, shape.clone());
        let shapes = heap::shapes_of(world, island);
        shapes.iter().map(in_world).map(|(pose, shape)| (shape.compute_aabb(&pose), pose, shape)).collect()
    };
    let (own, bounds) = (placed(&debris.islands[id]), debris.islands[id].bounds());
    let is_wedged_in = |other: &Island| {
        placed(other).iter().any(|(reach, other_pose, other)| {
            let mut near = own.iter().filter(|(bounds, ..)| bounds.intersects(reach));
            near.any(|(_, pose, shape)| is_deeper_than(jam::WEDGED_DEPTH, (pose, &**shape), (other_pose, &**other)))
        })
    };
    let can_move = |other: &Island| is_solid_rubble(other) && !heap::is_too_large_to_move(world, other);
    let inside = debris.rubble_near(&bounds).filter(|(_, other)| can_move(other) && is_wedged_in(other));
    for other in inside.map(|(other, _)| other).collect::<Vec<_>>() {
        dropping::begin(debris, world, physics, other, Trigger::Touched);
    }
}
