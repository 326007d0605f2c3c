//! Vectors and poses.

use topple_sim::math::{Aabb, Pose, Quat, Vec3};

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, of unit length. The identity is {0, 0, 0, 1}.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Turns a point, and then moves it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpPose {
    pub position: tpVec3,
    pub rotation: tpQuat,
}

/// A box along the axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpBounds {
    pub min: tpVec3,
    pub max: tpVec3,
}

impl From<Vec3> for tpVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<tpVec3> for Vec3 {
    fn from(tpVec3 { x, y, z }: tpVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Quat> for tpQuat {
    fn from(rotation: Quat) -> Self {
        let [x, y, z, w] = rotation.to_array();
        Self { x, y, z, w }
    }
}

impl From<Pose> for tpPose {
    fn from(pose: Pose) -> Self {
        Self { position: pose.translation.into(), rotation: pose.rotation.into() }
    }
}

impl From<tpPose> for Pose {
    fn from(tpPose { position, rotation: tpQuat { x, y, z, w } }: tpPose) -> Self {
        Self::from_parts(position.into(), Quat::from_xyzw(x, y, z, w))
    }
}

impl From<Aabb> for tpBounds {
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.mins.into(), max: bounds.maxs.into() }
    }
}
