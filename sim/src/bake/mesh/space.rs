//! Where the points of a model's file are in its part.

use super::Mesh;
use crate::data::design::{Shape, UpAxis};
use crate::data::math::{DVec3, Vec3};

/// Takes a mesh's points to metres from its part's `at`, before the part is turned.
#[derive(Clone, Copy, Debug)]
pub struct ModelSpace {
    scale: f32,
    up: UpAxis,
    /// The point that the mesh's positions are measured from, as seen from the shape's `origin`.
    offset: DVec3,
    pub(super) is_mirrored: bool,
}

impl ModelSpace {
    /// Returns nothing for a shape that is no model.
    pub fn of(shape: &Shape, mesh: &Mesh) -> Option<Self> {
        let &Shape::Model { scale, up, origin, mirrored, .. } = shape else { return None };
        Some(Self { scale, up, offset: mesh.origin() - origin, is_mirrored: mirrored })
    }

    /// Returns where one of the mesh's positions is.
    pub fn in_metres(&self, point: Vec3) -> DVec3 {
        self.up.turn() * (point.as_dvec3() + self.offset) * f64::from(self.scale) * self.mirror().as_dvec3()
    }

    pub(super) fn normal(&self, normal: Vec3) -> Vec3 {
        (self.up.upright(normal) * self.mirror()).normalize_or_zero()
    }

    fn mirror(&self) -> Vec3 {
        Vec3::ONE.with_x(if self.is_mirrored { -1.0 } else { 1.0 })
    }
}
