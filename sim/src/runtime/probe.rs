//! Finds the piece that a ray or a ball meets first.
//!
//! These read the archetypes, not rapier's broad phase, which lags a step behind new colliders.

use crate::data::geometry::{Fit, PlacedShape};
use crate::data::id::{BuildingId, PieceId};
use crate::data::math::{Aabb, Pose, Vec3, around, grown, nearest_on_segment};
use crate::data::memory::Allocation;
use crate::rules::building::state::Holder;
use crate::rules::building::{Buildings, Group};
use crate::runtime::colliders::Colliders;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d::parry::shape::Ball;
use rapier3d::prelude::{Collider, ColliderHandle, InteractionGroups, QueryFilter, RigidBodyHandle};

/// Where a ray or a ball meets a piece, in the world's space.
#[derive(Clone, Copy, Debug)]
pub struct CastHit {
    pub group: Group,
    pub piece: PieceId,
    /// How far along the path, from 0 to 1.
    pub share: f32,
    pub at: Vec3,
    /// The normal points out of the piece.
    pub normal: Vec3,
}

/// The first piece that a ball meets on its way along `path`. A radius of zero makes it a ray.
pub fn first(
    debris: &Debris,
    buildings: &Buildings,
    from: Vec3,
    path: Vec3,
    radius: f32,
    mut counts: impl FnMut(&CastHit) -> bool,
) -> Option<CastHit> {
    let mut first: Option<CastHit> = None;
    let bounds = grown(Aabb::from_points([from, from + path]), radius);
    for group in debris.groups_near(buildings, &bounds) {
        let Some((pose, motion)) = debris.frame_of(buildings, group) else { continue };
        if let Holder::Island(id) = group.holder {
            let miss = motion.centre.distance(nearest_on_segment(from, from + path, motion.centre));
            if miss > debris.islands[id].radius + radius + 0.01 {
                continue;
            }
        }
        let instance = &buildings[group.building];
        let (start, way) = (pose.inverse_transform_point(from), pose.inverse_transform_vector(path));
        // The pieces of a small island are quicker to list than to search for, and a fragment is in no tree.
        let listed = group.holder.island().map(|id| &debris.islands[id].pieces).filter(|pieces| pieces.len() <= 8);
        let near = listed.is_none().then(|| instance.archetype.chunks_along(start, start + way, radius));
        let near = near.into_iter().flatten().filter(|&chunk| instance.holder(chunk) == group.holder);
        let pieces = listed.into_iter().flatten().copied().chain(near.map(PieceId::from));
        for (piece, solid) in
            pieces.flat_map(|piece| instance.matter(piece).map(move |own| (piece, instance.solid(own))))
        {
            let found = if radius == 0.0 {
                let chord = solid
                    .hull
                    .chord(start, way.normalize_or_zero())
                    .filter(|&(entry, exit, _)| exit >= 0.0 && entry <= way.length());
                chord.map(|(entry, _, normal)| (entry.max(0.0) / way.length(), normal))
            } else {
                let (shape_pose, shape) = solid.shape(Fit::Exact);
                let options = ShapeCastOptions::with_max_time_of_impact(1.0);
                let _allocating = Allocation::Rapier.begin();
                let cast = cast_shapes(
                    shape_pose,
                    Vec3::ZERO,
                    &**shape,
                    &Pose::from_translation(start),
                    way,
                    &Ball::new(radius),
                    options,
                );
                cast.ok().flatten().map(|hit| (hit.time_of_impact, shape_pose.rotation * hit.normal1))
            };
            let Some((share, normal)) = found else { continue };
            let normal = pose.rotation * normal;
            let hit = CastHit { group, piece, share, at: from + path * share - normal * radius, normal };
            let is_sooner = first.is_none_or(|first| {
                share < first.share || (share == first.share && (group, piece) < (first.group, first.piece))
            });
            if is_sooner && counts(&hit) {
                first = Some(hit);
            }
        }
    }
    first
}

/// Calls `found` for each piece of a group that a shape comes within `margin` of, on its way along `path`.
pub fn sweep(
    debris: &Debris,
    buildings: &Buildings,
    group: Group,
    (placed, path, margin): (&PlacedShape, Vec3, f32),
    mut found: impl FnMut(CastHit),
) {
    let Some((pose, _)) = debris.frame_of(buildings, group) else { return };
    let _allocating = Allocation::Rapier.begin();
    let instance = &buildings[group.building];
    let (start, way) = (pose.inv_mul(&placed.0), pose.inverse_transform_vector(path));
    let bounds = swept_bounds(&(start, placed.1.clone()), way, margin);
    let listed = group.holder.island().map(|id| &debris.islands[id].pieces).filter(|pieces| pieces.len() <= 8);
    let near = listed.is_none().then(|| instance.archetype.chunks_near(&bounds));
    let near = near.into_iter().flatten().filter(|&chunk| instance.holder(chunk) == group.holder);
    let options = ShapeCastOptions { target_distance: margin, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
    for piece in listed.into_iter().flatten().copied().chain(near.map(PieceId::from)) {
        for (own, shape) in instance.matter(piece).map(|matter| instance.solid(matter).shape(Fit::Exact)) {
            if let Ok(Some(hit)) = cast_shapes(own, Vec3::ZERO, &**shape, &start, way, &*placed.1, options) {
                let own = pose * *own;
                let (at, normal) = (own.transform_point(hit.witness1), own.rotation * hit.normal1);
                found(CastHit { group, piece, share: hit.time_of_impact, at, normal });
            }
        }
    }
}

/// The box around all that a shape comes within `margin` of along `path`.
pub fn swept_bounds((pose, shape): &PlacedShape, path: Vec3, margin: f32) -> Aabb {
    grown(shape.compute_swept_aabb(pose, &pose.append_translation(path)), margin)
}

/// Of the pieces that one of a building's colliders stands for, the one nearest a point.
pub fn nearest(
    debris: &Debris,
    buildings: &Buildings,
    colliders: &Colliders,
    building: BuildingId,
    collider: ColliderHandle,
    point: Vec3,
) -> Option<PieceId> {
    let (instance, owner) = (buildings.get(building)?, colliders.get(collider));
    // The small box nearly always has it, and spares a look at every piece.
    [0.1, 1e9].into_iter().find_map(|reach| {
        let mut groups: Vec<Group> = debris.groups_near(buildings, &around(point, reach)).collect();
        groups.retain(|&group| match owner {
            Some(owner) => owner.group == group,
            None => group.building == building && group.holder != Holder::Standing,
        });
        let mut found = Vec::new();
        for (group, (pose, _)) in
            groups.into_iter().filter_map(|group| Some((group, debris.frame_of(buildings, group)?)))
        {
            let local = pose.inverse_transform_point(point);
            let (bounds, island) = (around(local, reach), group.holder.island().map(|id| &debris.islands[id]));
            let chunks = instance.archetype.chunks_near(&bounds).map(PieceId::from);
            let pieces = chunks.chain(island.map(|island| island.pieces[0]));
            let matter =
                pieces.filter(|&piece| instance.holder(piece) == group.holder).flat_map(|piece| instance.matter(piece));
            found.extend(matter.map(|piece| (instance.solid(piece).distance_to_point(local), piece)));
        }
        found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(_, piece)| piece)
    })
}

/// Whether one of the game's own colliders is in the way of a ball of these groups along `path`.
pub fn is_blocked(
    world: &World,
    physics: &Physics,
    ball: (Vec3, Vec3, f32),
    groups: InteractionGroups,
    own: Option<RigidBodyHandle>,
) -> bool {
    meets_foreign(
        world,
        physics,
        ball,
        QueryFilter { exclude_rigid_body: own, ..QueryFilter::default().groups(groups) },
    )
}

/// Whether one of the game's fixed colliders that would stop a shot lies between two points.
pub fn is_behind_scenery(world: &World, physics: &Physics, from: Vec3, to: Vec3) -> bool {
    let filter = QueryFilter::only_fixed().groups(world.settings.projectile_groups);
    meets_foreign(world, physics, (from, to - from, 0.0), filter)
}

fn meets_foreign(
    world: &World,
    physics: &Physics,
    (from, path, radius): (Vec3, Vec3, f32),
    filter: QueryFilter,
) -> bool {
    let _allocating = Allocation::Rapier.begin();
    let is_foreign = |handle, collider: &Collider| {
        !world.colliders.is_ours(handle) && collider.solver_groups().test(InteractionGroups::all())
    };
    let filter = QueryFilter { predicate: Some(&is_foreign), ..filter.exclude_sensors() };
    let options =
        ShapeCastOptions { max_time_of_impact: 0.999, stop_at_penetration: false, ..ShapeCastOptions::default() };
    let (start, ball) = (Pose::from_translation(from), Ball::new(radius.max(1e-3)));
    let blocks = |(handle, collider): (_, &Collider)| {
        let cast = || cast_shapes(&start, path, &ball, collider.position(), Vec3::ZERO, collider.shape(), options);
        // A shot fired from inside a character's capsule is not stopped by it.
        filter.test(physics.bodies, handle, collider) && matches!(cast(), Ok(Some(hit)) if hit.time_of_impact > 0.0)
    };
    if let Some(all) = &world.first_colliders {
        return all.iter().filter_map(|&handle| Some((handle, physics.colliders.get(handle)?))).any(blocks);
    }
    let bounds = grown(Aabb::from_points([from, from + path]), ball.radius);
    physics.queries(filter).intersect_aabb_conservative(bounds).any(blocks)
}
