//! Vectors and matrices over the six freedoms of a rigid body.

use crate::data::math::DVec3;
use std::array::from_fn;

/// A shift and a small turn, or a force and a torque.
pub type Six = [f64; 6];
/// By columns.
pub type Matrix = [Six; 6];

pub const ZERO: Six = [0.0; 6];
pub const ZERO_MATRIX: Matrix = [ZERO; 6];

#[inline(always)]
pub fn join(linear: DVec3, angular: DVec3) -> Six {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}

#[inline(always)]
pub fn split(six: &Six) -> (DVec3, DVec3) {
    (DVec3::new(six[0], six[1], six[2]), DVec3::new(six[3], six[4], six[5]))
}

/// The motion of a point that is `arm` away on the same body.
#[inline(always)]
pub fn motion_at(motion: &Six, arm: DVec3) -> Six {
    let (shift, turn) = split(motion);
    join(shift + turn.cross(arm), turn)
}

/// What a force and torque that act `arm` away come to here.
#[inline(always)]
pub fn force_from(wrench: &Six, arm: DVec3) -> Six {
    let (force, torque) = split(wrench);
    join(force, torque + arm.cross(force))
}

#[inline(always)]
pub fn dot(a: &Six, b: &Six) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}

#[inline(always)]
pub fn add_scaled(sum: &mut Six, six: &Six, scale: f64) {
    *sum = from_fn(|i| sum[i] + six[i] * scale);
}

#[inline(always)]
pub fn times(matrix: &Matrix, six: &Six) -> Six {
    let mut sum = ZERO;
    for (column, &scale) in matrix.iter().zip(six) {
        add_scaled(&mut sum, column, scale);
    }
    sum
}

#[inline(always)]
pub fn transposed_times(matrix: &Matrix, six: &Six) -> Six {
    from_fn(|i| dot(&matrix[i], six))
}

#[inline(always)]
pub fn transposed(matrix: &Matrix) -> Matrix {
    from_fn(|column| from_fn(|row| matrix[row][column]))
}

#[inline(always)]
pub fn add_matrix(sum: &mut Matrix, matrix: &Matrix, scale: f64) {
    for (sum, column) in sum.iter_mut().zip(matrix) {
        add_scaled(sum, column, scale);
    }
}

/// Adds `scale · a · bᵀ`.
#[inline(always)]
pub fn add_product(sum: &mut Matrix, a: &Matrix, b: &Matrix, scale: f64) {
    for (column, sum) in sum.iter_mut().enumerate() {
        add_scaled(sum, &times(a, &from_fn(|row| b[row][column])), scale);
    }
}

/// Makes a stiffness that answers to the motion of a point `arm` away answer to the motion here.
#[inline(always)]
pub fn driven_from(stiffness: &Matrix, arm: DVec3) -> Matrix {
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

/// What a symmetric stiffness that is `arm` away comes to here.
#[inline(always)]
pub fn stiffness_from(stiffness: &Matrix, arm: DVec3) -> Matrix {
    driven_from(&transposed(&driven_from(stiffness, arm)), arm)
}

/// `R` such that `R · Rᵀ` is the inverse of a symmetric matrix. Pivots lost to rounding are replaced.
pub fn inverse_root(matrix: &Matrix) -> Matrix {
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
