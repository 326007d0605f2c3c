//! The forms that a part can have.

use super::{Field, FilePath, Invalid, is_default, is_one, one};
use crate::Name;
use crate::limits;
use crate::math::Vec3;
use serde::{Deserialize, Serialize};

/// The form of a part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Box {
        /// The lowest corner.
        min: Vec3,
        /// The highest corner.
        max: Vec3,
    },
    /// The triangular end wall of a roof, with its peak over the middle of its longer side.
    Gable {
        /// The lowest corner of the box around it.
        min: Vec3,
        /// The highest corner of the box around it.
        max: Vec3,
    },
    /// Two slopes that rise from the eaves to a ridge.
    Roof {
        /// The lowest corner of the box around it.
        min: Vec3,
        /// The highest corner of the box around it.
        max: Vec3,
        /// Square to the slope, in metres.
        thickness: f32,
        /// The axis that the ridge runs along.
        #[serde(default)]
        ridge: Ridge,
    },
    /// Half an ellipse of wedges, spanning the longer level side of its box.
    Arch {
        /// The lowest corner of the box around it.
        min: Vec3,
        /// The highest corner of the box around it.
        max: Vec3,
        /// Of the ring, in metres.
        thickness: f32,
        /// The number of wedges.
        #[serde(default = "voussoirs")]
        voussoirs: u32,
        /// The corners of the box over the ring are solid too.
        #[serde(default, skip_serializing_if = "is_default")]
        filled: bool,
    },
    /// The objects of a model file, each of them convex. They stay whole unless the part has a layout.
    Model {
        /// Relative to the building's file.
        file: FilePath,
        /// Takes only the objects that are mostly of this material of the model's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        source_material: Option<Name>,
        /// Metres for each of the model's units.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        scale: f32,
        /// Where the model's origin is.
        #[serde(default, skip_serializing_if = "is_default")]
        at: Vec3,
    },
}

fn voussoirs() -> u32 {
    13
}

/// The axis that a roof's ridge runs along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ridge {
    /// Along x.
    #[default]
    X,
    /// Along z.
    Z,
}

impl Shape {
    pub(super) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let sized = |min: Vec3, max: Vec3| {
            field.corners(min, max)?;
            let least = limits::MIN_SIZE_METRES;
            let is_thick = (max - min).min_element() >= least * 0.99;
            field.get("max").require(is_thick, || format!("be at least {least} m from `min` on every axis"))
        };
        match *self {
            Self::Box { min, max } | Self::Gable { min, max } => sized(min, max),
            Self::Roof { min, max, thickness, .. } => sized(min, max).and(field.get("thickness").length(thickness)),
            Self::Arch { min, max, thickness, voussoirs, .. } => {
                sized(min, max)?;
                let size = max - min;
                field.get("thickness").positive(thickness, size.y.min(size.x.max(size.z) / 2.0) * 0.9)?;
                field.get("voussoirs").within(voussoirs, 2, 200)
            }
            Self::Model { scale, at, .. } => field.get("scale").positive(scale, 1e6).and(field.get("at").point(at)),
        }
    }
}
