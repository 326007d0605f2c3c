//! Finds the piece that a ray or a ball meets first.
//!
//! These read the archetypes, not rapier's broad phase, which lags a step behind new colliders.

use crate::data::geometry::Fit;
use crate::data::id::PieceId;
use crate::data::math::{Aabb, Pose, Vec3, around, grown, nearest_on_segment};
use crate::data::memory::{Allocation, List};
use crate::rules::building::{BuildingId, Group, Holder};
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d::parry::shape::Ball;
use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, RigidBodyHandle};

/// In the world's space.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub group: Group,
    pub piece: PieceId,
    /// How far along the path, from 0 to 1.
    pub share: f32,
    pub at: Vec3,
    /// Out of the piece.
    pub normal: Vec3,
}

/// The first piece that a ball meets on its way along `path`. A radius of zero makes it a ray.
pub fn first(
    site: &Site,
    from: Vec3,
    path: Vec3,
    radius: f32,
    mut counts: impl FnMut(&Meeting) -> bool,
) -> Option<Meeting> {
    let mut first: Option<Meeting> = None;
    for group in site.groups_near(&grown(Aabb::from_points([from, from + path]), radius)) {
        let Some((pose, motion)) = site.frame_of(group) else { continue };
        if let Holder::Island(id) = group.holder {
            let miss = motion.centre.distance(nearest_on_segment(from, from + path, motion.centre));
            if miss > site.debris.islands[id].radius + radius + 0.01 {
                continue;
            }
        }
        let instance = &site.buildings[group.building];
        let (start, way) = (pose.inverse_transform_point(from), pose.inverse_transform_vector(path));
        let pieces: List<PieceId> = match group.holder {
            Holder::Island(id) if site.debris.islands[id].pieces.len() <= 8 => {
                site.debris.islands[id].pieces.iter().copied().collect()
            }
            holder => {
                let near = instance.archetype.chunks_along(start, start + way, radius);
                near.filter(|&chunk| instance.holder(chunk) == holder).map(Into::into).collect()
            }
        };
        for (piece, solid) in
            pieces.iter().flat_map(|&piece| instance.matter(piece).map(move |own| (piece, instance.solid(own))))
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
                let _reason = Allocation::Rapier.begin();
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
            let meeting = Meeting { group, piece, share, at: from + path * share - normal * radius, normal };
            let is_sooner = first.is_none_or(|first| {
                share < first.share || (share == first.share && (group, piece) < (first.group, first.piece))
            });
            if is_sooner && counts(&meeting) {
                first = Some(meeting);
            }
        }
    }
    first
}

/// Of the pieces that one of a building's colliders stands for, the one nearest a point.
pub fn nearest(site: &Site, building: BuildingId, collider: ColliderHandle, point: Vec3) -> Option<PieceId> {
    let (instance, owner) = (site.buildings.get(building)?, site.owners.get(collider));
    // The small box nearly always has it, and spares a look at every piece.
    [0.1, 1e9].into_iter().find_map(|reach| {
        let mut groups = site.groups_near(&around(point, reach));
        groups.retain(|&group| match owner {
            Some(owner) => owner.group == group,
            None => group.building == building && group.holder != Holder::Standing,
        });
        let mut found = List::new();
        for (group, (pose, _)) in groups.into_iter().filter_map(|group| Some((group, site.frame_of(group)?))) {
            let local = pose.inverse_transform_point(point);
            let (bounds, island) = (around(local, reach), group.holder.island().map(|id| &site.debris.islands[id]));
            let chunks = instance.archetype.chunks_near(&bounds).map(PieceId::from);
            let pieces = chunks.chain(island.map(|island| island.pieces[0]));
            let matter =
                pieces.filter(|&piece| instance.holder(piece) == group.holder).flat_map(|piece| instance.matter(piece));
            found.extend(matter.map(|piece| (instance.solid(piece).distance_to_point(local), piece)));
        }
        found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(_, piece)| piece)
    })
}

/// Whether one of the game's own colliders is in the way of a ball along `path`.
pub fn is_blocked(
    site: &Site,
    physics: &Physics,
    from: Vec3,
    path: Vec3,
    radius: f32,
    own: Option<RigidBodyHandle>,
) -> bool {
    let _reason = Allocation::Rapier.begin();
    let is_foreign = |handle, _: &_| !site.owners.is_ours(handle);
    let filter =
        QueryFilter { exclude_rigid_body: own, ..QueryFilter::default() }.exclude_sensors().predicate(&is_foreign);
    let options =
        ShapeCastOptions { max_time_of_impact: 0.999, stop_at_penetration: false, ..ShapeCastOptions::default() };
    let (start, ball) = (Pose::from_translation(from), Ball::new(radius.max(1e-3)));
    let blocks = |(handle, collider): (_, &Collider)| {
        let cast = || cast_shapes(&start, path, &ball, collider.position(), Vec3::ZERO, collider.shape(), options);
        // A shot fired from inside a character's capsule is not stopped by it.
        filter.test(physics.bodies, handle, collider) && matches!(cast(), Ok(Some(hit)) if hit.time_of_impact > 0.0)
    };
    // Before the first step, the broad phase does not yet hold the scenery.
    if site.step == 0 {
        return physics.colliders.iter_enabled().any(blocks);
    }
    let bounds = grown(Aabb::from_points([from, from + path]), ball.radius);
    physics.queries(filter).intersect_aabb_conservative(bounds).any(blocks)
}
