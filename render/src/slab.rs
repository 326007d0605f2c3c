//! The part of the world that a section leaves in view.

use glam::Vec3;

/// The space between two parallel planes, either of which may be at infinity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slab {
    pub(crate) normal: Vec3,
    pub(crate) low: f32,
    pub(crate) high: f32,
}

impl Slab {
    pub(crate) const EVERYWHERE: Self = Self { normal: Vec3::Y, low: f32::MIN, high: f32::MAX };

    /// Returns what is left when everything on the side of a plane that `normal` points to is taken away.
    pub fn behind(point: Vec3, normal: Vec3) -> Self {
        let normal = normal.normalize_or(Vec3::Y);
        Self { normal, high: normal.dot(point).min(f32::MAX), ..Self::EVERYWHERE }
    }

    /// Returns the level band between two heights.
    pub fn between_heights(low: f32, high: f32) -> Self {
        Self { normal: Vec3::Y, low: low.max(f32::MIN), high: high.min(f32::MAX) }
    }

    /// Returns whether a point stays in view.
    pub fn contains(&self, point: Vec3) -> bool {
        (self.low..=self.high).contains(&self.normal.dot(point))
    }

    /// `Slab` in `slab.wgsl`.
    pub(crate) fn to_array(self) -> [f32; 8] {
        let Vec3 { x, y, z } = self.normal;
        [x, y, z, self.low, self.high, 0.0, 0.0, 0.0]
    }
}
