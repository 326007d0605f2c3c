//! The fixed colliders of what stands: one for an untouched building, and finer ones only near damage.

use crate::data::archetype::{Covered, Detail};
use crate::data::geometry::Fit;
use crate::data::id::{BuildingId, ChunkId, Id, PieceId, Span, Table};
use crate::data::math::Pose;
use crate::data::memory::Allocation;
use crate::rules::building::{Buildings, Group, Instance};
use crate::runtime::colliders::{Colliders, Owner, Standing};
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::parry::shape::SharedShape;
use rapier3d::prelude::ColliderHandle;

/// Memory is set aside for no more moving pieces than this. A larger collapse takes more as it needs it.
const MOST_RESERVED_PIECES: usize = 1 << 15;

/// Stands a building as it was baked. One that cannot stand by itself is active at once.
pub fn stand_intact(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    id: BuildingId,
    is_overloaded: bool,
) {
    add_intact_collider(world, physics, id);
    if !world.buildings[id].archetype.unsupported().is_empty() || is_overloaded {
        activate(debris, world, physics, id);
        let Instance { archetype, state, .. } = &mut world.buildings[id];
        state.support.suspect(archetype.unsupported().iter().copied());
    }
}

pub fn add_intact_collider(world: &mut World, physics: &mut Physics, id: BuildingId) {
    let instance = &world.buildings[id];
    let archetype = &instance.archetype;
    let owner =
        Owner { group: Group::standing(id), chunks: Covered::Run(Span::new(0, archetype.base().chunks().len())) };
    let shape = (instance.pose, archetype.intact_shape().clone());
    let collider = world.colliders.insert(
        physics,
        shape,
        &instance.tuned.materials[archetype.base().chunks()[ChunkId(0)].material],
        None,
        owner,
    );
    world.colliders.standing[id].intact = Some(collider);
}

/// Gives a building state of its own and a collider for each block, unless it has them already.
pub fn activate(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: BuildingId) {
    let instance = &mut world.buildings[id];
    if instance.is_active() {
        return;
    }
    let _allocating = Allocation::WakingBuilding.begin();
    instance.activate();
    instance.archetype.prepare();
    instance.archetype.prepare_hulls();
    let chunks: Vec<ChunkId> = instance.archetype.chunks().ids().collect();
    remove(&mut world.colliders.standing[id], physics);
    world.colliders.standing[id].by_chunk = Table::filled(chunks.len(), None);
    cover(instance, id, &chunks, &mut world.colliders, physics);
    world.active.push(id);

    // Most damaged buildings are only chipped, so the lists that they share are sized for one to fall at a time.
    let pieces = (chunks.len() + world.settings.budgets.bodies as usize).min(MOST_RESERVED_PIECES);
    debris.reserve(id, pieces);
    world.report.reserve(pieces, world.active.len());
}

fn cover(instance: &Instance, id: BuildingId, chunks: &[ChunkId], colliders: &mut Colliders, physics: &mut Physics) {
    let _allocating = Allocation::Rapier.begin();
    let mut shapes = Vec::new();
    instance.archetype.cover(&instance.uncarved(chunks), Detail::Exact, |own, shape| shapes.push((own, shape)));
    for &clump in chunks.iter().filter(|&&chunk| instance.carved(chunk).is_some()) {
        let voxels = instance.voxels(clump).map(|voxel| voxel.shape(Fit::Exact).clone()).collect();
        shapes.push((Covered::of(&[clump]), (Pose::IDENTITY, SharedShape::compound(voxels))));
    }
    for (own, (building_from_shape, shape)) in shapes {
        let owner = Owner { group: Group::standing(id), chunks: own.clone() };
        let placed = (instance.pose * building_from_shape, shape);
        let collider = colliders.insert(physics, placed, instance.material(own.first()), None, owner);
        own.iter().for_each(|chunk| colliders.standing[id].by_chunk[chunk] = Some(collider));
    }
}

/// Removes the colliders of chunks that no longer stand, or have been carved, and covers what is left.
pub fn remove_chunks(
    debris: &mut Debris,
    buildings: &mut Buildings,
    colliders: &mut Colliders,
    physics: &mut Physics,
    id: BuildingId,
    gone: &[ChunkId],
) {
    let instance = &mut buildings[id];
    instance.state.revision += 1;
    let Instance { archetype, state, pose, .. } = &*instance;
    let by_chunk = &colliders.standing[id].by_chunk;
    let mut stale: Vec<ColliderHandle> = Vec::new();
    let mut gone = gone.to_vec();
    gone.sort_unstable();
    for &chunk in &gone {
        debris.disturb(archetype.chunks()[chunk].solid.hull.bounds().transform_by(pose));
    }
    for gone in gone.chunk_by(|&a, &b| archetype.covered_with(a).range().contains(&b.index())) {
        let block = archetype.covered_with(gone[0]);
        let is_first =
            |&(chunk, collider): &(ChunkId, _)| colliders.get(collider).is_some_and(|own| own.chunks.first() == chunk);
        let own = block.iter().filter_map(|chunk| Some((chunk, by_chunk[chunk]?))).filter(is_first);
        let is_stale =
            |&collider: &_| colliders.get(collider).is_some_and(|own| archetype.reaches_any(&own.chunks, gone));
        stale.extend(own.map(|(_, collider)| collider).filter(is_stale));
    }
    let mut uncovered: Vec<ChunkId> =
        stale.iter().filter_map(|&collider| colliders.get(collider)).flat_map(|owner| owner.chunks.iter()).collect();
    stale.into_iter().for_each(|collider| physics.remove_collider(collider));
    uncovered.iter().for_each(|&chunk| colliders.standing[id].by_chunk[chunk] = None);
    uncovered.retain(|&chunk| state.stands(chunk));
    uncovered.sort_unstable();
    cover(instance, id, &uncovered, colliders, physics);
}

pub fn remove(standing: &mut Standing, physics: &mut Physics) {
    std::mem::take(standing).iter().for_each(|(collider, _)| physics.remove_collider(collider));
}

/// Gives a building's colliders the friction and restitution that its tuning now has.
pub fn refresh_surfaces(
    debris: &Debris,
    buildings: &Buildings,
    colliders: &Colliders,
    physics: &mut Physics,
    id: BuildingId,
) {
    let instance = &buildings[id];
    let mut handles: Vec<(_, PieceId)> =
        colliders.standing[id].iter().map(|(collider, chunk)| (collider, chunk.into())).collect();
    for (_, island) in debris.of(id) {
        for &collider in physics.body(island.body).map_or(&[][..], |body| body.colliders()) {
            let chunk = colliders.get(collider).and_then(|owner| owner.chunks.iter().next());
            handles.push((collider, chunk.map_or(island.pieces[0], Into::into)));
        }
    }
    for (handle, piece) in handles {
        let material = instance.material(piece);
        let surface = (material.friction, material.restitution);
        // Touching a collider makes rapier redo its contacts, which would change the run.
        let differs = physics.colliders.get(handle).is_some_and(|old| (old.friction(), old.restitution()) != surface);
        if differs && let Some(collider) = physics.colliders.get_mut(handle) {
            collider.set_friction(material.friction);
            collider.set_restitution(material.restitution);
        }
    }
}
