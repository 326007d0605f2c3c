//! Grinds the debris that a heavy body of the game's is about to pinch against what stands.
//!
//! rapier's contacts never give, so one brick between a truck and the next wall would stop the truck dead.

use super::movers::{LOOK_AHEAD, Mover};
use super::ramming::{LEAST_FACING, is_exposed};
use crate::data::id::{ChunkId, IslandId};
use crate::data::memory::Allocation;
use crate::rules::building::Group;
use crate::rules::building::causes::{Reason, Striker};
use crate::rules::building::state::Holder;
use crate::rules::commands::{FractureBatch, FractureCommand};
use crate::runtime::debris::{Debris, lifecycle};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use crate::runtime::{fracture, probe};
use rapier3d::parry::bounding_volume::BoundingVolume;

/// A body grinds a piece if it has this many times the energy that breaks the piece's material.
const GRINDS_FROM: f32 = 10.0;
/// It pushes debris along for up to this many metres ahead, and this many to its sides.
const REACH: f32 = 1.2;
const MARGIN: f32 = 0.05;

pub fn ahead_of(debris: &mut Debris, world: &mut World, physics: &mut Physics, mover: &Mover) {
    let (joules, ahead) = (mover.mass * mover.velocity.length_squared() / 2.0, mover.path(physics, REACH));
    let bounds = probe::swept_bounds(&mover.shape, ahead, MARGIN);
    let mut pushed = std::mem::take(&mut debris.scratch.phase);
    for (id, island) in debris.live().filter(|(_, island)| island.mass < mover.mass / 2.0 && island.may_reach(&bounds))
    {
        let (group, mut is_pushed) = (Group { building: island.building, holder: Holder::Island(id) }, false);
        let can_grind =
            joules >= world.buildings[island.building].material(island.pieces[0]).break_energy() * GRINDS_FROM;
        if can_grind && world.colliders.groups(group).test(mover.groups) {
            probe::sweep(debris, &world.buildings, group, (&mover.shape, ahead, MARGIN), |hit| {
                is_pushed |= -hit.normal.dot(ahead.normalize()) > LEAST_FACING;
            });
        }
        pushed.extend(is_pushed.then_some(id));
    }
    pushed.drain(..).for_each(|id| grind(debris, world, physics, mover, id));
    debris.scratch.phase = pushed;
}

/// Crumbles those parts of an island that the body's path would press against what stands.
fn grind(debris: &mut Debris, world: &mut World, physics: &mut Physics, mover: &Mover, id: IslandId) {
    let (island, path) = (&debris.islands[id], mover.path(physics, LOOK_AHEAD));
    let _allocating = Allocation::Fracturing.begin();
    let (mut is_pinched, mut chunks) = (false, Vec::<ChunkId>::new());
    for &handle in physics.body(island.body).map_or(&[][..], |body| body.colliders()) {
        let Some((collider, owner)) = physics.colliders.get(handle).zip(world.colliders.get(handle)) else { continue };
        let shape = (*collider.position(), collider.shared_shape().clone());
        let (bounds, mut is_blocked) = (probe::swept_bounds(&shape, path, 0.0), false);
        for (building, instance) in world.buildings.iter().filter(|(_, instance)| instance.bounds.intersects(&bounds)) {
            probe::sweep(debris, &world.buildings, Group::standing(building), (&shape, path, 0.0), |hit| {
                is_blocked |=
                    -hit.normal.dot(path.normalize()) > 0.5 && is_exposed(instance, &instance.pose, path, &hit);
            });
        }
        is_pinched |= is_blocked;
        chunks.extend(owner.chunks.iter().filter(|_| is_blocked));
    }
    let group = Group { building: island.building, holder: Holder::Island(id) };
    let instance = &world.buildings[group.building];
    if is_pinched && instance.as_chunk(island.pieces[0]).is_none() {
        return lifecycle::crumble(debris, world, physics, id);
    }
    chunks.retain(|&chunk| instance.holder(chunk) == group.holder);
    if !chunks.is_empty() {
        let by = Striker::Body { mass: mover.mass, speed: mover.velocity.length() };
        let mut batch = FractureBatch::blaming(Reason::Hit { by, at: island.motion.centre, joules: 0.0 }, None);
        batch.commands.extend(chunks.into_iter().map(FractureCommand::Crumble));
        fracture::apply(debris, world, physics, group, batch);
    }
}
