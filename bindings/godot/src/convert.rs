//! Carries values and errors between Topple and Godot.

use godot::prelude::*;
use slotmap::{Key, KeyData};
use std::fmt::Display;
use topple_sim::Instigator;
use topple_sim::math::{self, Mat3, Pose, Quat, Vec3};

/// The number that scripts use for no building, no body and no instigator.
pub const NONE: i64 = -1;
/// Scales that differ by less than this share count as equal.
const SCALE_TOLERANCE: f32 = 1e-3;

pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn vector3(vector: impl Into<[f32; 3]>) -> Vector3 {
    Vector3::from_array(vector.into())
}

pub fn aabb(bounds: math::Aabb) -> Aabb {
    Aabb::new(vector3(bounds.mins), vector3(bounds.maxs - bounds.mins))
}

pub fn scaled_transform(pose: Pose, scale: f32) -> Transform3D {
    let axes = Mat3::from_quat(pose.rotation) * scale;
    Transform3D::from_cols(vector3(axes.x_axis), vector3(axes.y_axis), vector3(axes.z_axis), vector3(pose.translation))
}

pub fn transform(pose: Pose) -> Transform3D {
    scaled_transform(pose, 1.0)
}

/// Splits a transform into a pose, and the scale, shear or mirroring that comes before it.
pub fn split(transform: Transform3D) -> Result<(Pose, Mat3), &'static str> {
    let [x, y, z] = transform.basis.to_cols().map(vec3);
    let (Some(right), Some(back)) = (x.try_normalize(), x.cross(y).try_normalize()) else {
        return Err("its transform must be finite, with no scale of zero");
    };
    let turn = Mat3::from_cols(right, back.cross(right), back);
    let pose = Pose::from_parts(vec3(transform.origin), Quat::from_mat3(&turn).normalize());
    Ok((pose, turn.transpose() * Mat3::from_cols(x, y, z)))
}

/// Splits a transform into a pose and one scale for all axes.
pub fn split_uniform(transform: Transform3D) -> Result<(Pose, f32), &'static str> {
    let (pose, stretch) = split(transform)?;
    let scale = stretch.x_axis.x;
    if !stretch.abs_diff_eq(Mat3::IDENTITY * scale, scale * SCALE_TOLERANCE) {
        return Err("its scale must be positive, and the same on all axes");
    }
    // Set pieces and clients need the exact scale, and a turned basis has it only to within rounding.
    Ok((pose, (f64::from(scale) * 1e4).round() as f32 / 1e4))
}

pub fn number_of(key: impl Key) -> i64 {
    key.data().as_ffi() as i64
}

/// Any number gives a key. One that names nothing is harmless.
pub fn key_of<K: Key>(number: i64) -> K {
    KeyData::from_ffi(number as u64).into()
}

pub fn instigator(number: i64) -> Option<Instigator> {
    u64::try_from(number).ok().map(Instigator)
}

pub fn instigator_number(by: Option<Instigator>) -> i64 {
    by.map_or(NONE, |by| by.0 as i64)
}

/// Makes a dictionary with these string keys.
macro_rules! record {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::convert::dictionary_of(&[$(($key, godot::meta::ToGodot::to_variant(&$value))),*])
    };
}
pub(crate) use record;

pub fn dictionary_of(entries: &[(&str, Variant)]) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (key, value) in entries {
        dictionary.set(&key.to_variant(), value);
    }
    dictionary
}

/// Shows a failure among Godot's errors, as "Topple cannot `action`", and returns the value if there is one.
pub fn report<T>(action: impl Display, result: Result<T, impl Display>) -> Option<T> {
    // A refusal that is about no one field begins with an empty name.
    result
        .inspect_err(|cause| godot_error!("Topple cannot {action}: {}", cause.to_string().trim_start_matches(": ")))
        .ok()
}
