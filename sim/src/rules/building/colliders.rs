//! The fixed colliders of what stands: one for an untouched building, finer ones only near damage.

use super::{BuildingId, Group, Instance, State};
use crate::data::archetype::Archetype;
use crate::data::geometry::Fit;
use crate::data::id::{ChunkId, Id, PieceId, Span};
use crate::data::math::{Aabb, Pose, grown};
use crate::data::memory::{self, Allocation, List};
use crate::runtime::physics::{Owner, Owners, Physics};
use crate::runtime::site::Site;
use rapier3d::parry::query;
use rapier3d::parry::shape::{Cuboid, SharedShape};

const TOUCH_METRES: f32 = 0.005;

pub fn chunks_touching(archetype: &Archetype, pose: &Pose, bounds: &Aabb) -> Vec<ChunkId> {
    let bounds = grown(*bounds, TOUCH_METRES);
    let (cuboid, cuboid_pose) =
        (Cuboid::new(bounds.half_extents()), pose.inv_mul(&Pose::from_translation(bounds.center())));
    let touches = |&chunk: &ChunkId| {
        let (chunk_pose, shape) = archetype.chunks()[chunk].solid.shape(Fit::Exact);
        query::distance(chunk_pose, &**shape, &cuboid_pose, &cuboid).is_ok_and(|apart| apart.distance <= 0.0)
    };
    archetype.chunks_near(&bounds.transform_by(&pose.inverse())).filter(touches).collect()
}

/// Stands a building as it was baked.
pub(crate) fn stand_intact(site: &mut Site, physics: &mut Physics, id: BuildingId) {
    let instance = &mut site.buildings[id];
    let archetype = &instance.archetype;
    let owner = Owner { group: Group::standing(id), chunks: Span::new(0, archetype.chunks().len()) };
    let shape = (instance.pose, archetype.intact_shape().clone());
    instance.intact = Some(site.owners.insert(physics, shape, instance.material(ChunkId(0)), None, owner));

    if !instance.archetype.unsupported().is_empty() || instance.is_overloaded_at_rest() {
        wake(site, physics, id);
        let Instance { archetype, state, .. } = &mut site.buildings[id];
        state.support.suspect(archetype.unsupported().iter().copied());
    }
}

/// Gives a building state of its own, and a collider for each block.
pub(crate) fn wake(site: &mut Site, physics: &mut Physics, id: BuildingId) {
    let instance = &mut site.buildings[id];
    if instance.is_awake() {
        return;
    }
    let _reason = Allocation::WakingBuilding.begin();
    let hooks = std::mem::take(&mut instance.state.hooks);
    instance.state = State { hooks, ..State::new(&instance.archetype, &instance.extra_anchors) };
    instance.state.make_room_for_fragments(&instance.archetype, 0);
    instance.archetype.slabs();
    instance.archetype.prepare_hulls();
    let count = instance.archetype.chunks().len();
    instance.state.support.make_room_for(count);
    site.debris.make_room_for(id, count);
    List::<ChunkId>::stock(count);
    List::<PieceId>::stock(count);
    memory::top_up();
    if let Some(collider) = instance.intact.take() {
        physics.remove_collider(collider);
    }
    let chunks: Vec<ChunkId> = instance.archetype.chunks().ids().collect();
    cover(instance, id, &chunks, &mut site.owners, physics);
    site.awake.push(id);
}

fn cover(instance: &mut Instance, id: BuildingId, chunks: &[ChunkId], owners: &mut Owners, physics: &mut Physics) {
    let _reason = Allocation::Rapier.begin();
    let mut shapes = List::new();
    instance.archetype.cover(&instance.uncarved(chunks), Fit::Exact, |span, shape| shapes.push((span, shape)));
    for &clump in chunks.iter().filter(|&&chunk| instance.carved(chunk).is_some()) {
        let voxels = instance.voxels(clump).map(|voxel| voxel.shape(Fit::Exact).clone()).collect();
        shapes.push((Span::new(clump.index(), clump.index() + 1), (Pose::IDENTITY, SharedShape::compound(voxels))));
    }
    for (span, (building_from_shape, shape)) in shapes {
        let owner = Owner { group: Group::standing(id), chunks: span };
        let placed = (instance.pose * building_from_shape, shape);
        let collider = owners.insert(physics, placed, instance.material(span.first()), None, owner);
        span.iter().for_each(|chunk| instance.state.chunk_mut(chunk).collider = Some(collider));
    }
}

/// Removes the colliders of chunks that no longer stand, or have been carved, and covers what is left.
pub(crate) fn take_standing(site: &mut Site, physics: &mut Physics, id: BuildingId, gone: &[ChunkId]) {
    let instance = &mut site.buildings[id];
    instance.count_fallen(gone);
    let mut uncovered = List::new();
    for &chunk in gone {
        let solid = &instance.archetype.chunks()[chunk].solid;
        site.debris.disturb(solid.hull.bounds().transform_by(&instance.pose));

        let Some(collider) = instance.state.chunk_mut(chunk).collider.take() else { continue };
        physics.remove_collider(collider);
        let own = Span::new(chunk.index(), chunk.index() + 1);
        for shared in site.owners.get(collider).map_or(own, |owner| owner.chunks).iter() {
            instance.state.chunk_mut(shared).collider = None;
            uncovered.extend(instance.state.stands(shared).then_some(shared));
        }
    }
    uncovered.sort_unstable();
    cover(instance, id, &uncovered, &mut site.owners, physics);
}

pub(crate) fn remove_standing(instance: &mut Instance, physics: &mut Physics) {
    let fine = instance.state.pieces.iter().filter_map(|piece| piece.collider);
    instance.intact.take().into_iter().chain(fine).for_each(|collider| physics.remove_collider(collider));
}

/// Gives a building's colliders the friction and restitution that its tuning now has.
pub(crate) fn refresh_surfaces(site: &Site, physics: &mut Physics, id: BuildingId) {
    let instance = &site.buildings[id];
    let fine = instance.state.pieces.entries().filter_map(|(piece, slot)| Some((slot.collider?, piece)));
    let mut colliders: Vec<_> =
        instance.intact.map(|collider| (collider, ChunkId(0).into())).into_iter().chain(fine).collect();
    for (_, island) in site.debris.of(id) {
        for &collider in physics.body(island.body).map_or(&[][..], |body| body.colliders()) {
            let chunk = site.owners.get(collider).and_then(|owner| owner.chunks.iter().next());
            colliders.push((collider, chunk.map_or(island.pieces[0], Into::into)));
        }
    }
    for (handle, piece) in colliders {
        let material = instance.material(piece);
        let surface = (material.friction, material.restitution);
        // Touching a collider makes rapier redo its contacts, which would change the run.
        let differs = physics.colliders.get(handle).is_some_and(|old| (old.friction(), old.restitution()) != surface);
        if let Some(collider) = differs.then(|| physics.colliders.get_mut(handle)).flatten() {
            collider.set_friction(material.friction);
            collider.set_restitution(material.restitution);
        }
    }
}
