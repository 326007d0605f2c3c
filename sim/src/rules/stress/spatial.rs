//! Spatial vectors and matrices, over the six degrees of freedom of a rigid body.

use crate::data::math::DVec3;
use std::array::from_fn;

/// A translation and a small rotation, or a force and a torque.
pub type Vec6 = [f64; 6];
/// A 6 x 6 matrix, stored by columns.
pub type Mat6 = [Vec6; 6];

pub const ZERO: Vec6 = [0.0; 6];
pub const ZERO_MATRIX: Mat6 = [ZERO; 6];

#[inline(always)]
pub fn join(linear: DVec3, angular: DVec3) -> Vec6 {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}

#[inline(always)]
pub fn split(vector: &Vec6) -> (DVec3, DVec3) {
    (DVec3::new(vector[0], vector[1], vector[2]), DVec3::new(vector[3], vector[4], vector[5]))
}

/// Returns the motion of a point that is `arm` away on the same body.
#[inline(always)]
pub fn motion_at(motion: &Vec6, arm: DVec3) -> Vec6 {
    let (shift, turn) = split(motion);
    join(shift + turn.cross(arm), turn)
}

/// Returns what a force and torque that act `arm` away come to here.
#[inline(always)]
pub fn force_from(wrench: &Vec6, arm: DVec3) -> Vec6 {
    let (force, torque) = split(wrench);
    join(force, torque + arm.cross(force))
}

#[inline(always)]
pub fn dot(a: &Vec6, b: &Vec6) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}

#[inline(always)]
pub fn add_scaled(sum: &mut Vec6, vector: &Vec6, scale: f64) {
    *sum = from_fn(|i| sum[i] + vector[i] * scale);
}

#[inline(always)]
pub fn times(matrix: &Mat6, vector: &Vec6) -> Vec6 {
    let mut sum = ZERO;
    for (column, &scale) in matrix.iter().zip(vector) {
        add_scaled(&mut sum, column, scale);
    }
    sum
}

#[inline(always)]
pub fn transposed_times(matrix: &Mat6, vector: &Vec6) -> Vec6 {
    from_fn(|i| dot(&matrix[i], vector))
}

#[inline(always)]
pub fn transposed(matrix: &Mat6) -> Mat6 {
    from_fn(|column| from_fn(|row| matrix[row][column]))
}

#[inline(always)]
pub fn add_matrix(sum: &mut Mat6, matrix: &Mat6, scale: f64) {
    for (sum, column) in sum.iter_mut().zip(matrix) {
        add_scaled(sum, column, scale);
    }
}

/// Adds `scale · a · bᵀ`.
#[inline(always)]
pub fn add_product(sum: &mut Mat6, a: &Mat6, b: &Mat6, scale: f64) {
    for (column, sum) in sum.iter_mut().enumerate() {
        add_scaled(sum, &times(a, &from_fn(|row| b[row][column])), scale);
    }
}

/// Makes a stiffness that answers to the motion of a point `arm` away answer to the motion here.
#[inline(always)]
pub fn driven_from(stiffness: &Mat6, arm: DVec3) -> Mat6 {
    let [x, y, z, about_x, about_y, about_z] = stiffness;
    [
        *x,
        *y,
        *z,
        from_fn(|i| about_x[i] + z[i] * arm.y - y[i] * arm.z),
        from_fn(|i| about_y[i] + x[i] * arm.z - z[i] * arm.x),
        from_fn(|i| about_z[i] + y[i] * arm.x - x[i] * arm.y),
    ]
}

/// Returns what a symmetric stiffness that is `arm` away comes to here.
#[inline(always)]
pub fn stiffness_from(stiffness: &Mat6, arm: DVec3) -> Mat6 {
    driven_from(&transposed(&driven_from(stiffness, arm)), arm)
}

/// Returns `R` such that `R · Rᵀ` is the inverse of a symmetric matrix. Pivots lost to rounding are replaced.
#[inline(always)]
pub fn inverse_root(matrix: &Mat6) -> Mat6 {
    let (mut rest, mut root) = (*matrix, ZERO_MATRIX);
    (0..6).for_each(|i| root[i][i] = 1.0);
    for i in 0..6 {
        let diagonal = matrix[i][i].abs().max(1e-30);
        let pivot = if rest[i][i] > diagonal * 1e-14 { rest[i][i] } else { diagonal };
        let (column, basis, inverse) = (rest[i], root[i], 1.0 / pivot);
        for j in i + 1..6 {
            add_scaled(&mut rest[j], &column, -column[j] * inverse);
            add_scaled(&mut root[j], &basis, -column[j] * inverse);
        }
        let scale = inverse.sqrt();
        root[i] = from_fn(|row| basis[row] * scale);
    }
    root
}
