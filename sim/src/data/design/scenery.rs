//! The unbreakable surroundings of a project's buildings.

use super::{Field, FilePath, Invalid, UpAxis, is_default, is_one, one};
use crate::data::Name;
use crate::data::math::Vec3;
use serde::{Deserialize, Serialize};

/// An unbreakable obstacle. Rotations turn about x, then z and then y.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Scenery {
    /// A box, which is turned about its middle.
    Box {
        /// The name that the editor lists it by.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<Name>,
        /// The group that the editor lists it in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        group: Option<Name>,
        /// The lowest corner before it is turned.
        min: Vec3,
        /// The highest corner before it is turned.
        max: Vec3,
        /// The box's rotation.
        #[serde(default, skip_serializing_if = "is_default")]
        rotation_degrees: Vec3,
    },
    /// The triangles of a model file, which need not enclose anything.
    Model {
        /// The name that the editor lists it by.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<Name>,
        /// The group that the editor lists it in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        group: Option<Name>,
        /// The file's path from the project's folder.
        file: FilePath,
        /// The metres in one of the model's units. Below zero, the model is mirrored through its origin.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        scale: f32,
        /// The position of the model's origin.
        #[serde(default, skip_serializing_if = "is_default")]
        at: Vec3,
        /// The model's axis that points up.
        #[serde(default, skip_serializing_if = "is_default")]
        up: UpAxis,
        /// The model's rotation about its origin.
        #[serde(default, skip_serializing_if = "is_default")]
        rotation_degrees: Vec3,
    },
    /// Terrain from a grey image, whose left edge is at the lowest x and whose top edge is at the lowest z.
    Heightmap {
        /// The name that the editor lists it by.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<Name>,
        /// The group that the editor lists it in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        group: Option<Name>,
        /// The image's path from the project's folder.
        file: FilePath,
        /// The lowest corner. Black is at its height.
        min: Vec3,
        /// The highest corner. White is at its height.
        max: Vec3,
    },
}

impl Scenery {
    /// Makes a box along the world's axes.
    pub fn cuboid(min: Vec3, max: Vec3) -> Self {
        Self::Box { name: None, group: None, min, max, rotation_degrees: Vec3::ZERO }
    }

    /// Returns the file that it is made from, if any.
    pub fn file(&self) -> Option<&FilePath> {
        match self {
            Self::Box { .. } => None,
            Self::Model { file, .. } | Self::Heightmap { file, .. } => Some(file),
        }
    }

    /// Returns the name that it has been given, if any.
    pub fn name(&self) -> Option<&Name> {
        let (Self::Box { name, .. } | Self::Model { name, .. } | Self::Heightmap { name, .. }) = self;
        name.as_ref()
    }

    /// Gives it a name.
    pub fn rename(&mut self, new: Name) {
        let (Self::Box { name, .. } | Self::Model { name, .. } | Self::Heightmap { name, .. }) = self;
        *name = Some(new);
    }

    /// Returns the group that it is listed in, if any.
    pub fn group(&self) -> Option<&Name> {
        let (Self::Box { group, .. } | Self::Model { group, .. } | Self::Heightmap { group, .. }) = self;
        group.as_ref()
    }

    /// Puts it in a group, or in none.
    pub fn regroup(&mut self, new: Option<Name>) {
        let (Self::Box { group, .. } | Self::Model { group, .. } | Self::Heightmap { group, .. }) = self;
        *group = new;
    }

    /// Moves it.
    pub fn shift(&mut self, by: Vec3) {
        match self {
            Self::Box { min, max, .. } | Self::Heightmap { min, max, .. } => (*min, *max) = (*min + by, *max + by),
            Self::Model { at, .. } => *at += by,
        }
    }

    pub(super) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let check_rotation = |degrees: Vec3| {
            field
                .get("rotation_degrees")
                .each(&degrees.to_array(), |&angle, field| field.within(angle, -3600.0, 3600.0))
        };
        match *self {
            Self::Box { min, max, rotation_degrees, .. } => {
                field.corners(min, max).and(check_rotation(rotation_degrees))
            }
            Self::Model { scale, at, rotation_degrees, .. } => {
                field.get("scale").positive(scale.abs(), 1e6)?;
                field.get("at").point(at).and(check_rotation(rotation_degrees))
            }
            Self::Heightmap { min, max, .. } => field.corners(min, max),
        }
    }
}
