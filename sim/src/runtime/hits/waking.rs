//! Wakes the rubble that something is about to move. It is fixed, and would stop anything dead.

use super::movers::{LOOK_AHEAD, Mover};
use crate::data::id::{BuildingId, ChunkId, IslandId, PieceId};
use crate::data::math::{Aabb, Vec3, grown};
use crate::data::memory::Allocation;
use crate::data::state::{DebrisState, Lod, Trigger};
use crate::rules::building::Group;
use crate::rules::building::state::Holder;
use crate::runtime::debris::island::Island;
use crate::runtime::debris::{Debris, dropping, rest};
use crate::runtime::hinges::latches;
use crate::runtime::physics::Physics;
use crate::runtime::probe;
use crate::runtime::probe::CastHit;
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::QueryFilter;

/// A piece is woken by a blow that would give it this many m/s, or by anything this many times as heavy.
const LEAST_SPEED: f32 = 0.5;
const OUTWEIGHS: f32 = 4.0;
/// What comes down on a piece, with a normal this steep and under this many m/s, only stands on it.
const STANDING_NORMAL: f32 = 0.7;
const STANDING_SPEED: f32 = 6.0;
/// A body of this many kilograms pushes pieces into others, so all are woken that it will near within these metres.
pub const PLOUGHING_KG: f32 = 500.0;
const PLOUGHING_REACH: f32 = 1.5;
const PLOUGHING_MARGIN: f32 = 0.3;
/// An island wakes what it lands on from this many kilograms, and from this many m/s.
const LANDING_KG: f32 = 1000.0;
const LANDING_SPEED: f32 = 3.0;

fn is_rubble(island: &Island) -> bool {
    island.pool.is_none() && !matches!(island.state, DebrisState::Dropping | DebrisState::Scripted)
}

fn can_move(mover: &Mover, island: &Island, hit: &CastHit) -> bool {
    let closing_speed = -mover.velocity.dot(hit.normal);
    let is_heavy = mover.mass >= PLOUGHING_KG;
    let only_stands = hit.normal.y > STANDING_NORMAL && closing_speed < STANDING_SPEED && !is_heavy;
    let shared_speed = closing_speed * mover.mass / (mover.mass + island.mass);
    let pushes = is_heavy && closing_speed > mover.velocity.length() * 0.1 && hit.normal.y < STANDING_NORMAL;
    !only_stands
        && (shared_speed > LEAST_SPEED || (pushes && (mover.is_kinematic || mover.mass > island.mass * OUTWEIGHS)))
}

/// Adds to `found` the rubble that a body comes within `margin` of along `path`, if a hit on it `counts`.
fn find_along(
    debris: &Debris,
    world: &World,
    (mover, path, margin): (&Mover, Vec3, f32),
    counts: impl Fn(&Island, &CastHit) -> bool,
    found: &mut Vec<IslandId>,
) {
    let bounds = probe::swept_bounds(&mover.shape, path, margin);
    for (id, island) in debris.rubble_near(&bounds).filter(|(_, island)| is_rubble(island)) {
        let (group, mut is_moved) = (Group { building: island.building, holder: Holder::Island(id) }, false);
        if world.colliders.groups(group).test(mover.groups) {
            probe::sweep(debris, &world.buildings, group, (&mover.shape, path, margin), |hit| {
                is_moved |= counts(island, &hit)
            });
        }
        found.extend(is_moved.then_some(id));
    }
}

/// Wakes the rubble in the way of one of the game's bodies. What finds no body is thrown aside without one.
pub fn ahead_of(debris: &mut Debris, world: &mut World, physics: &mut Physics, mover: &Mover) {
    let mut found = std::mem::take(&mut debris.scratch.phase);
    // A character controller stops just short of what it walks on, and so wakes nothing.
    let path = mover.path(physics, if mover.is_kinematic { 0.0 } else { LOOK_AHEAD });
    find_along(debris, world, (mover, path, 0.0), |island, hit| can_move(mover, island, hit), &mut found);
    let touched = found.len();
    if touched > 0 && mover.mass >= PLOUGHING_KG {
        let ahead = (mover, mover.path(physics, PLOUGHING_REACH), PLOUGHING_MARGIN);
        find_along(debris, world, ahead, |island, _| island.mass < mover.mass, &mut found);
    }
    for (order, id) in found.drain(..).enumerate() {
        if !is_rubble(&debris.islands[id]) {
            continue;
        }
        let is_far = world.buildings[debris.islands[id].building].lod == Lod::Far;
        if (is_far || !rest::thaw(debris, world, physics, id, Trigger::Touched)) && order < touched {
            dropping::begin(debris, world, physics, id, Trigger::Touched);
            let island = &mut debris.islands[id];
            let aside = (island.motion.centre - mover.shape.0.translation).reject_from(mover.velocity).with_y(0.0);
            island.motion.linear = aside.normalize_or(Vec3::X) * mover.velocity.length().clamp(4.0, 12.0);
        }
    }
    debris.scratch.phase = found;
}

/// Wakes the rubble that heavy islands are about to land on, while there are bodies to spare.
pub fn under_islands(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    if world.report.counters.rubble() == 0 || debris.pools.free_for(None).is_short() {
        return;
    }
    let mut found = std::mem::take(&mut debris.scratch.phase);
    let lands = |island: &Island| island.mass >= LANDING_KG && island.motion.linear.length() >= LANDING_SPEED;
    for (_, heavy) in debris.live().filter(|(_, island)| lands(island)) {
        let _allocating = Allocation::Rapier.begin();
        let path = heavy.motion.linear * physics.step_secs();
        let queries = physics.queries(QueryFilter::only_dynamic());
        let is_reached = |bounds: Aabb| {
            let swept = bounds.merged(&bounds.translated(-path));
            heavy.may_reach(&swept)
                && queries.intersect_aabb_conservative(swept).any(|(_, collider)| collider.parent() == heavy.body)
        };
        let reach = grown(heavy.bounds(), path.length());
        let moves = |island: &Island| {
            is_rubble(island)
                && island.mass < heavy.mass
                && world.buildings[island.building].lod != Lod::Far
                && island.rest_pose.is_some_and(|rest_pose| is_reached(rest_pose.bounds))
        };
        found.extend(debris.rubble_near(&reach).filter(|(_, island)| moves(island)).map(|(id, _)| id));
    }
    for id in found.drain(..) {
        if !debris.pools.free_for(None).is_short() {
            rest::thaw(debris, world, physics, id, Trigger::Touched);
        }
    }
    debris.scratch.phase = found;
}

/// Gives an impulse to the island that holds a piece, and wakes it if it is rubble.
pub fn push(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    (building, piece): (BuildingId, PieceId),
    impulse: Vec3,
) {
    if let Some(instance) = world.buildings.get(building).filter(|own| own.archetype.hinge_count() > 0)
        && let Some(chunk) = instance.archetype.chunks().get(ChunkId(piece.0))
    {
        let centre = instance.pose.transform_point(chunk.solid.centre);
        latches::free_near(debris, world, physics, Aabb::new(centre, centre), 0.0);
    }
    let instance = world.buildings.get(building).filter(|instance| instance.state.pieces.get(piece).is_some());
    let holder = instance.map(|instance| instance.holder(instance.carrier(piece)));
    let Some(id) = holder.and_then(Holder::island) else { return };
    if is_rubble(&debris.islands[id]) && !rest::thaw(debris, world, physics, id, Trigger::Struck) {
        dropping::begin(debris, world, physics, id, Trigger::Struck);
    }
    let island = &mut debris.islands[id];
    island.push(physics, impulse / island.mass, Vec3::ZERO, world.settings.budgets.launch_speed);
}
