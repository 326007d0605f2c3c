//! Gives a door a body only when something could move it. Until then it is part of its building, and costs nothing.

use super::joint::RUBBING_ARM;
use crate::data::archetype::{Archetype, Pivot};
use crate::data::id::{BondId, BuildingId, ChunkId, Id};
use crate::data::math::{Aabb, Vec3, grown};
use crate::data::memory::Allocation;
use crate::data::state::{Lod, Pool, Trigger};
use crate::rules::building::state::Holder;
use crate::rules::building::{Group, Instance};
use crate::rules::commands::FractureBatch;
use crate::runtime::debris::{Debris, rest};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use crate::runtime::{fracture, standing};
use rapier3d::parry::bounding_volume::BoundingVolume;

/// A leaf is freed this many metres ahead, because a character controller stops short of what is fixed.
const REACH: f32 = 0.3;
/// Debris or a ball that is slower than this, in m/s, frees no leaf.
pub const LEAST_SPEED: f32 = 1.0;

/// Returns the chunk of a leaf that its hinge is on.
pub fn own_chunk(archetype: &Archetype, pivot: &Pivot) -> ChunkId {
    let [first, second] = archetype.bonds()[pivot.bond].chunks;
    if pivot.leaf.range().contains(&first.index()) { first } else { second }
}

fn is_latched(instance: &Instance, bond: BondId) -> bool {
    !instance.is_active() || instance.state.holds(bond)
}

/// Returns the box around a leaf that is shut, in the world.
fn bounds_of(instance: &Instance, pivot: &Pivot) -> Aabb {
    // The unscaled tables are asked, so that passing by does not fill in those of a scaled copy.
    let (chunks, scale) = (instance.archetype.base().chunks(), instance.archetype.scale());
    let own = pivot.leaf.iter().fold(Aabb::new_invalid(), |all, chunk| all.merged(&chunks[chunk].solid.hull.bounds()));
    own.scaled(Vec3::splat(scale)).transform_by(&instance.pose)
}

/// Frees the leaves of a building that are still shut and `is_moved` picks, while there are bodies for them.
fn unlatch(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    building: BuildingId,
    is_moved: impl Fn(&Debris, &Instance, &Pivot) -> bool,
) {
    for place in 0..world.buildings[building].archetype.hinge_count() {
        let instance = &world.buildings[building];
        let pivot = instance.archetype.base().baked.pivots[place];
        let can_swing = instance.lod != Lod::Far && !instance.state.hooks.is_performing;
        let is_jammed = || pivot.leaf.iter().any(|chunk| instance.is_held_by_scenery(chunk));
        if !(can_swing && is_latched(instance, pivot.bond) && is_moved(debris, instance, &pivot)) || is_jammed() {
            continue;
        }
        if debris.free_bodies(building).find(Pool::Small).is_none() {
            return;
        }
        let _allocating = Allocation::Fracturing.begin();
        standing::activate(debris, world, physics, building);
        let instance = &mut world.buildings[building];
        instance.state.unlatch(&instance.archetype, pivot.bond);
        let holder = instance.holder(own_chunk(&instance.archetype, &pivot));
        fracture::apply(debris, world, physics, Group { building, holder }, FractureBatch::default());
    }
}

/// Frees the leaves that something within `bounds` could move, and wakes those that have come to rest. One that these
/// `joules` would break stays shut, so that it is shot through as a wall is.
pub fn free_near(debris: &mut Debris, world: &mut World, physics: &mut Physics, bounds: Aabb, joules: f32) {
    if world.hinged.is_empty() {
        return;
    }
    let bounds = grown(bounds, REACH);
    for place in 0..world.hinged.len() {
        let building = world.hinged[place];
        if world.buildings[building].bounds.intersects(&bounds) {
            unlatch(debris, world, physics, building, |_, instance, pivot| {
                bounds_of(instance, pivot).intersects(&bounds)
                    && joules < instance.material(pivot.leaf.first()).break_energy()
            });
        }
    }
    let mut resting = std::mem::take(&mut debris.scratch.phase);
    resting.extend(debris.rubble_near(&bounds).filter(|(_, island)| island.hinged.swings).map(|(id, _)| id));
    resting.drain(..).for_each(|id| _ = rest::thaw(debris, world, physics, id, Trigger::Touched));
    debris.scratch.phase = resting;
}

/// Returns whether a leaf's own weight turns it.
fn is_unbalanced(instance: &Instance, pivot: &Pivot, gravity: Vec3) -> bool {
    let solids = || pivot.leaf.iter().map(|chunk| &instance.archetype.base().chunks()[chunk].solid);
    let volume: f32 = solids().map(|solid| solid.volume).sum();
    let arm = solids().map(|solid| (solid.centre - pivot.hinge.at) * solid.volume).sum::<Vec3>() / volume;
    let down = instance.pose.rotation.inverse() * gravity.normalize_or_zero();
    arm.cross(down).dot(pivot.hinge.axis).abs() * instance.archetype.scale() > RUBBING_ARM
}

/// Frees the leaves that their weight turns, those that fall with their wall, and those that debris flies at.
pub fn step(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let gravity = physics.gravity;
    while let Some(building) = world.newly_hinged.pop() {
        unlatch(debris, world, physics, building, |_, instance, pivot| is_unbalanced(instance, pivot, gravity));
    }
    for place in 0..world.active.len() {
        unlatch(debris, world, physics, world.active[place], |debris, instance, pivot| {
            let bounds = grown(bounds_of(instance, pivot), REACH);
            let mut flying =
                debris.live().filter(|(_, own)| !own.hinged.swings && own.motion.linear.length() > LEAST_SPEED);
            match instance.holder(pivot.leaf.first()) {
                Holder::Standing => flying.any(|(_, island)| island.may_reach(&bounds)),
                Holder::Island(id) => debris.islands[id].pool.is_some(),
                _ => false,
            }
        });
    }
}
