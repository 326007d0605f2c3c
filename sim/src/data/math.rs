//! The vector types of the rapier version in use.

pub use glam::{Affine3A, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, IVec3, Mat3, Mat4, Quat, Vec2, Vec3};
pub use rapier3d::math::Pose;
pub use rapier3d::parry::bounding_volume::Aabb;

/// Returns a rotation about a unit axis, with the same bits on every platform.
pub fn turn_degrees(axis: Vec3, degrees: f32) -> Quat {
    turn_degrees_f64(axis.as_dvec3(), degrees).as_quat()
}

/// Returns the rotation that turns about x, then z and then y, by these many degrees.
pub fn euler_degrees(Vec3 { x, y, z }: Vec3) -> Quat {
    turn_degrees(Vec3::Y, y) * turn_degrees(Vec3::Z, z) * turn_degrees(Vec3::X, x)
}

/// Returns the angles that [`euler_degrees`] makes this rotation of. Of the two answers, it is the one that turns less.
pub fn degrees_of(turn: Quat) -> Vec3 {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_quat(turn.as_dquat().normalize());
    let level = libm::hypot(x_axis.x, x_axis.z);
    let (x, y) = if level < 1e-5 {
        (0.0, libm::atan2(z_axis.x, z_axis.z))
    } else {
        (libm::atan2(-z_axis.y, y_axis.y), libm::atan2(-x_axis.z, x_axis.x))
    };
    let one = DVec3::new(x, y, libm::atan2(x_axis.y, level)).map(f64::to_degrees);
    let other =
        DVec3::new(one.x + 180.0, one.y + 180.0, 180.0 - one.z).map(|angle| 180.0 - (180.0 - angle).rem_euclid(360.0));
    if other.abs().element_sum() < one.abs().element_sum() - 1e-3 { other } else { one }.as_vec3()
}

/// Returns the linear value of one channel of an sRGB colour, alike on every platform.
pub fn linear_from_srgb(channel: u8) -> f32 {
    match f32::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::powf((light + 0.055) / 1.055, 2.4).min(1.0),
    }
}

pub(crate) fn turn_degrees_f64(axis: DVec3, degrees: f32) -> DQuat {
    let (sine, cosine) = libm::sincos(f64::from(degrees).to_radians() / 2.0);
    let vector = axis * sine;
    DQuat::from_xyzw(vector.x, vector.y, vector.z, cosine)
}

pub(crate) fn cube_root(value: f32) -> f32 {
    libm::cbrtf(value)
}

pub(crate) fn squared(value: f32) -> f32 {
    value * value
}

pub(crate) fn around(centre: Vec3, radius: f32) -> Aabb {
    Aabb::from_half_extents(centre, Vec3::splat(radius))
}

pub(crate) fn grown(bounds: Aabb, margin: f32) -> Aabb {
    bounds.add_half_extents(Vec3::splat(margin))
}

pub(crate) fn upper_half(bounds: &Aabb) -> Aabb {
    Aabb::new(bounds.mins.with_y(bounds.center().y), bounds.maxs)
}

pub(crate) fn distance_to_bounds(bounds: &Aabb, point: Vec3) -> f32 {
    point.distance(point.max(bounds.mins).min(bounds.maxs))
}

pub(crate) fn nearest_on_segment(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    let along = to - from;
    let length_squared = along.length_squared();
    if length_squared < 1e-12 {
        return from;
    }
    from + along * ((point - from).dot(along) / length_squared).clamp(0.0, 1.0)
}

/// Returns the `index`th of a sequence from 0 to 1 of which any stretch is evenly spread: multiples of the golden
/// ratio.
pub(crate) fn spread_evenly(index: u32) -> f32 {
    (index.wrapping_mul(0x9E37_79B9) >> 8) as f32 / (1 << 24) as f32
}

/// Returns the eigenvalues of a symmetric matrix, and its eigenvectors as columns.
pub(crate) fn principal_axes(matrix: Mat3) -> (DVec3, DMat3) {
    // rapier's own decomposition is closed-form and loses the axes of nearly round shapes.
    let eigen = rapier3d::na::Matrix3::from_column_slice(&matrix.as_dmat3().to_cols_array()).symmetric_eigen();
    (DVec3::from_slice(eigen.eigenvalues.as_slice()), DMat3::from_cols_slice(eigen.eigenvectors.as_slice()))
}

/// Returns a rotation's axis times its angle, from 0 to π, with the same bits on every platform.
pub(crate) fn rotation_vector(turn: Quat) -> Vec3 {
    let (axis, sine) = (turn.xyz() * turn.w.signum()).normalize_and_length();
    axis * (2.0 * libm::atan2f(sine, turn.w.abs()))
}
