//! What a door, a shutter or a sign swings on.

use super::{Field, Invalid};
use crate::data::math::Vec3;
use serde::{Deserialize, Serialize};

/// A hinge on which a part hangs. It is written in the same space as the part's shape, and turns with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Hinge {
    /// A point on the axis. The part hangs on the chunk of another part that is nearest to it.
    pub at: Vec3,
    /// The direction of the axis.
    pub axis: Vec3,
    /// The least and the most that the part can turn, anticlockwise about the axis. With none, it swings freely.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits_degrees: Option<[f32; 2]>,
    /// The force that tears the part off, in newtons. The default is 8 kN more than ten times its weight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breaking_force: Option<f32>,
}

impl Default for Hinge {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::Y)
    }
}

impl Hinge {
    /// Makes a hinge that swings freely.
    pub fn new(at: Vec3, axis: Vec3) -> Self {
        Self { at, axis, limits_degrees: None, breaking_force: None }
    }

    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        field.get("at").point(self.at)?;
        field.get("axis").direction(self.axis)?;
        if let Some([least, most]) = self.limits_degrees {
            let field = field.get("limits_degrees");
            field.item(0).within(least, -180.0, 0.0).and(field.item(1).within(most, 0.0, 180.0))?;
        }
        self.breaking_force.map_or(Ok(()), |newtons| field.get("breaking_force").positive(newtons, 1e12))
    }
}
