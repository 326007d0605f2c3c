//! Stretches of space that select chunks.

use super::{Field, Invalid};
use crate::data::math::{Aabb, Vec3, around};
use serde::{Deserialize, Serialize};

/// A volume of space, which selects the chunks whose centres lie in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Region {
    /// A box along the axes.
    Box {
        /// The lowest corner.
        min: Vec3,
        /// The highest corner.
        max: Vec3,
    },
    /// A ball.
    Sphere {
        /// The centre of the ball.
        at: Vec3,
        /// The radius of the ball, in metres.
        radius: f32,
    },
}

impl Region {
    /// Returns whether the point lies inside or on the boundary.
    pub fn contains(&self, point: Vec3) -> bool {
        match *self {
            Self::Box { min, max } => point.cmpge(min).all() && point.cmple(max).all(),
            Self::Sphere { at, radius } => point.distance_squared(at) <= radius * radius,
        }
    }

    /// Returns the region's bounding box.
    pub fn bounds(&self) -> Aabb {
        match *self {
            Self::Box { min, max } => Aabb::new(min, max),
            Self::Sphere { at, radius } => around(at, radius),
        }
    }

    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        match *self {
            Self::Box { min, max } => field.corners(min, max),
            Self::Sphere { at, radius } => field.get("at").point(at).and(field.get("radius").length(radius)),
        }
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Box")]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}
