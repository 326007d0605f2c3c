//! Keeps bodies out of rubble that was not solid when they came.
//!
//! Pieces can be frozen while they are wedged, and others can fall into disabled ones. rapier would throw such a
//! pair apart, so one of the two drops to a place of its own.

use super::island::Island;
use super::world_shapes::WorldShapes;
use super::{Debris, dropping, heap, island, jam, proxy};
use crate::data::geometry::Fit;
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
use std::cell::LazyCell;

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

fn is_solid_rubble(island: &Island) -> bool {
    matches!(island.state, DebrisState::Frozen | DebrisState::Merged)
}

/// A ruin that had to drop would find no room, and fall apart. So it keeps its place, and the rubble in it gives way.
fn is_ruin(world: &World, island: &Island) -> bool {
    island.state != DebrisState::Dropping && heap::is_too_large_to_move(world, island)
}

/// Whether a resting island can be a body where it lies.
pub fn is_free(debris: &Debris, world: &World, id: IslandId) -> bool {
    let is_clear_of = |wanted: &dyn Fn(&Island) -> bool| !overlaps_any(debris, &world.buildings, id, wanted);
    let is_sound = |other: &Island| other.solidity == Solidity::Always;
    let is_wedged_ruin = |other: &Island| !is_sound(other) && is_solid_rubble(other) && is_ruin(world, other);
    let island = &debris.islands[id];
    let is_in_a_wedged_ruin = || {
        let bounds = island.bounds();
        debris
            .rubble_near(&bounds)
            .any(|(_, other)| is_wedged_ruin(other) && overlap(&world.buildings, [other, island]))
    };
    match (island.solidity, is_ruin(world, island)) {
        (Solidity::Always, false) => !(debris.has_had_overlaps && is_in_a_wedged_ruin()),
        (Solidity::Lapsed, false) => is_clear_of(&|other| is_sound(other) || is_wedged_ruin(other)),
        (Solidity::Overlapping, false) => false,
        (Solidity::Lapsed, true) => {
            is_clear_of(&|other| is_sound(other) && (other.pool.is_some() || is_ruin(world, other)))
        }
        (Solidity::Always | Solidity::Overlapping, true) => true,
    }
}

/// The rubble that a new body may lie in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Suspects {
    /// Only what was wedged or disabled.
    Unsound,
    /// Any, as the body was a ruin that kept its place, or its colliders are not those that it fell with.
    All,
}

impl Suspects {
    /// Returns them for a body that is made of this resting island.
    pub fn of(world: &World, island: &Island) -> Self {
        if island.solidity != Solidity::Always && is_ruin(world, island) { Self::All } else { Self::Unsound }
    }
}

/// Takes whatever is solid inside a new body out of its way.
pub fn make_way_for(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, suspects: Suspects) {
    let bounds = debris.islands[id].bounds();
    proxy::withdraw_around(debris, world, physics, &bounds);
    if suspects == Suspects::Unsound && !debris.has_had_overlaps {
        return;
    }
    let mut inside = std::mem::take(&mut debris.scratch.overlapping);
    let island = &debris.islands[id];
    let colliders_of = |island: &Island| WorldShapes::of(world, island, island.detail(), 0.0);
    let own = LazyCell::new(|| colliders_of(island));
    let is_wedged_in = |other: &Island| {
        let _allocating = Allocation::Rapier.begin();
        own.any_pair(&colliders_of(other), |own, other| is_deeper_than(jam::WEDGED_DEPTH, own, other))
    };
    // Sound rubble lies on colliders, and so may reach into the chunks that stick out of those.
    let is_inside = |other: &Island| {
        (other.solidity != Solidity::Always && overlap(&world.buildings, [other, island]))
            || (suspects == Suspects::All && is_wedged_in(other))
    };
    let rubble = debris.rubble_near(&bounds).filter(|(_, other)| is_solid_rubble(other) && !is_ruin(world, other));
    inside.extend(rubble.filter(|(_, other)| is_inside(other)).map(|(other, _)| other));
    drop(own);
    for other in inside.drain(..) {
        dropping::begin(debris, world, physics, other, Trigger::Touched);
    }
    debris.scratch.overlapping = inside;
}
