//! Single-precision vectors and matrices over six degrees of freedom, laid out for SIMD registers.

use crate::data::math::Vec3;
use crate::rules::stress::spatial::{Mat6, Vec6};
use std::array::from_fn;
use wide::f32x4;

/// Three numbers and a zero. Its operations round as those on single numbers do.
type Triple = f32x4;

#[inline(always)]
fn triple(x: f32, y: f32, z: f32) -> Triple {
    [x, y, z, 0.0].into()
}

#[inline(always)]
fn numbers(triple: Triple) -> [f32; 4] {
    triple.to_array()
}

#[inline(always)]
fn cross(a: Triple, b: Triple) -> Triple {
    #[inline(always)]
    fn turned(triple: Triple) -> Triple {
        let [x, y, z, zero] = numbers(triple);
        [y, z, x, zero].into()
    }
    turned(a * turned(b) - turned(a) * b)
}

#[derive(Clone, Copy)]
pub struct PackedVec6 {
    linear: Triple,
    angular: Triple,
}

impl Default for PackedVec6 {
    #[inline(always)]
    fn default() -> Self {
        Self { linear: Triple::splat(0.0), angular: Triple::splat(0.0) }
    }
}

impl PackedVec6 {
    #[inline(always)]
    pub fn narrow(&[x, y, z, a, b, c]: &Vec6) -> Self {
        Self { linear: triple(x as f32, y as f32, z as f32), angular: triple(a as f32, b as f32, c as f32) }
    }

    #[inline(always)]
    pub fn widen(&self) -> Vec6 {
        let ([x, y, z, _], [a, b, c, _]) = (numbers(self.linear), numbers(self.angular));
        [x.into(), y.into(), z.into(), a.into(), b.into(), c.into()]
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.linear += other.linear;
        self.angular += other.angular;
    }

    /// Returns the motion of a point that is `arm` away on the same body.
    #[inline(always)]
    pub fn motion_at(&self, arm: Vec3) -> Self {
        Self { linear: self.linear + cross(self.angular, triple(arm.x, arm.y, arm.z)), ..*self }
    }

    /// Returns what a force and torque that act `arm` away come to here.
    #[inline(always)]
    pub fn force_from(&self, arm: Vec3) -> Self {
        Self { angular: self.angular + cross(triple(arm.x, arm.y, arm.z), self.linear), ..*self }
    }
}

/// A 6 x 6 matrix, stored by columns.
#[derive(Clone, Copy, Default)]
pub struct PackedMat6([PackedVec6; 6]);

impl PackedMat6 {
    #[inline]
    pub fn narrow(matrix: &Mat6) -> Self {
        Self(from_fn(|column| PackedVec6::narrow(&matrix[column])))
    }

    #[inline(always)]
    pub fn times(&self, vector: &PackedVec6) -> PackedVec6 {
        let ([x, y, z, _], [u, v, w, _]) = (numbers(vector.linear), numbers(vector.angular));
        let (x, y, z) = (Triple::splat(x), Triple::splat(y), Triple::splat(z));
        let (u, v, w) = (Triple::splat(u), Triple::splat(v), Triple::splat(w));
        let [a, b, c, d, e, f] = &self.0;
        PackedVec6 {
            linear: (a.linear * x + b.linear * y + c.linear * z) + (d.linear * u + e.linear * v + f.linear * w),
            angular: (a.angular * x + b.angular * y + c.angular * z) + (d.angular * u + e.angular * v + f.angular * w),
        }
    }
}
