//! Topple's colliders, for the host's characters to walk on.

use crate::error::{Error, tpResult};
use crate::ids::{tpBuildingId, tpColliderId, tpWorldId};
use crate::math::{tpPose, tpVec3};
use crate::pointers::{ArrayOut, address_of};
use crate::world::{World, with_world};
use std::mem::MaybeUninit;
use topple_sim::host::{ColliderChange, Convex};
use topple_sim::math::{Pose, Vec3};

const _: () = assert!(size_of::<Vec3>() == size_of::<tpVec3>());

#[repr(C)]
#[derive(Clone, Copy)]
pub enum tpColliderChangeKind {
    /// Get its shapes from tpCollider_GetShapes.
    Added,
    /// Its pose has changed, or whether it is moving.
    Moved,
    /// Only `collider` is set.
    Removed,
}

/// Something to do in the host's physics.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpColliderChange {
    pub collider: tpColliderId,
    pub building: tpBuildingId,
    pub kind: tpColliderChangeKind,
    pub pose: tpPose,
    /// It is debris, and may move at any time. What is not never moves.
    pub is_debris: bool,
    /// It moves now. In the host it has no mass, so only characters should meet it: other bodies get impulses instead.
    pub is_moving: bool,
}

/// A shape in its collider's space: the hull of its points, or if it has none a box.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpConvex {
    /// The box's middle and turn, and half its size.
    pub pose: tpPose,
    pub half_size: tpVec3,
    pub points: *const tpVec3,
    pub point_count: usize,
}

/// Gives the colliders that have come, moved and gone since the last such call, in the order to do it in.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_UpdateColliders(
    world: tpWorldId,
    items: Option<&mut MaybeUninit<*const tpColliderChange>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, colliders, lent, .. }| {
        let mut out = ArrayOut::new(items, count)?;
        colliders.update(hosted);
        let changes = colliders.changes().iter().map(|&change| {
            let (kind, id) = match change {
                ColliderChange::Added(id) => (tpColliderChangeKind::Added, id),
                ColliderChange::Moved(id) => (tpColliderChangeKind::Moved, id),
                ColliderChange::Removed(id) => (tpColliderChangeKind::Removed, id),
            };
            let own = colliders.get(id);
            tpColliderChange {
                collider: id.into(),
                building: own.map(|own| own.building.into()).unwrap_or_default(),
                kind,
                pose: own.map_or(Pose::IDENTITY, |own| own.pose).into(),
                is_debris: own.is_some_and(|own| own.is_debris),
                is_moving: own.is_some_and(|own| own.is_moving),
            }
        });
        out.fill(&mut lent.collider_changes, changes);
        Ok(())
    })
}

/// Gives a collider's shapes, which never change. Their points last until tpWorld_UpdateColliders is next called.
#[unsafe(no_mangle)]
pub extern "C" fn tpCollider_GetShapes(
    world: tpWorldId,
    collider: tpColliderId,
    items: Option<&mut MaybeUninit<*const tpConvex>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { colliders, lent, .. }| {
        let mut out = ArrayOut::new(items, count)?;
        let shapes = colliders.get(collider.key()).ok_or_else(|| Error::no_such("collider"))?.shapes.iter();
        let shapes = shapes.map(|shape| {
            let (pose, half_size, points) = match shape {
                &Convex::Box { pose, half_size } => (pose, half_size, &[][..]),
                Convex::Hull { points } => (Pose::IDENTITY, Vec3::ZERO, &points[..]),
            };
            let (pose, half_size) = (pose.into(), half_size.into());
            tpConvex { pose, half_size, points: address_of(points).cast(), point_count: points.len() }
        });
        out.fill(&mut lent.convexes.0, shapes);
        Ok(())
    })
}
