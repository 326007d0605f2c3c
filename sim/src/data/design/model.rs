//! The settings of a part that comes from a model file.

use super::{Building, Cutout, Field, FilePath, Invalid, Layout, MaterialLibrary, Part, Shape};
use crate::data::Name;
use crate::data::limits::{MAX_MODEL_MATERIALS, MIN_SIZE_METRES};
use crate::data::math::{DMat3, DVec3, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The axis of a model that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UpAxis {
    /// The y axis is up, as in glTF.
    #[default]
    Y,
    /// The z axis is up, as in Blender and most CAD programs.
    Z,
}

impl UpAxis {
    /// Returns a point or direction of the model, rotated so that y is up.
    pub fn upright(self, point: Vec3) -> Vec3 {
        match self {
            Self::Y => point,
            Self::Z => Vec3::new(point.x, point.z, -point.y),
        }
    }

    /// Returns the same rotation, in double precision.
    pub fn turn(self) -> DMat3 {
        let [x, y, z] = Vec3::AXES.map(|axis| self.upright(axis).as_dvec3());
        DMat3::from_cols(x, y, z)
    }
}

/// Turns what is modelled as a solid block into walls and floors. Sizes are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Hollow {
    /// The thickness of the walls and the roof.
    pub walls: f32,
    /// The thickness of the floors between storeys.
    pub floors: f32,
    /// The rough height from floor to floor. A block is divided into equal storeys.
    pub storey: f32,
}

impl Hollow {
    /// Makes walls and floors of one thickness, with storeys of the default height.
    pub fn new(thickness: f32) -> Self {
        Self { walls: thickness, floors: thickness, ..Self::default() }
    }
}

impl Default for Hollow {
    fn default() -> Self {
        Self { walls: 0.3, floors: 0.25, storey: 3.0 }
    }
}

/// An object of a model, or one connected piece of it. It is found again in a new export of the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pick {
    /// The object's name.
    pub object: String,
    /// Only the pieces are meant that are mostly of the model's material of this name, such as all the tiles of a roof.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub material: Option<Name>,
    /// Only the piece is meant whose box has its middle nearest to this point, in the file's own units and axes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near: Option<DVec3>,
}

impl Pick {
    /// Picks a whole object.
    pub fn object(name: impl Into<String>) -> Self {
        Self { object: name.into(), material: None, near: None }
    }

    pub(super) fn validate_all(picks: &[Self], field: &Field) -> Result<(), Invalid> {
        field.require(picks.len() <= MAX_MODEL_MATERIALS, || format!("number {MAX_MODEL_MATERIALS} at most"))?;
        field.each(picks, |pick, field| {
            field.get("near").require(pick.near.is_none_or(DVec3::is_finite), || "be finite".into())
        })
    }
}

impl Building {
    /// Returns the place of the part whose model a part is pieces of.
    pub fn owner_of(&self, part: &Part) -> Option<usize> {
        let Shape::PiecesOf { part: name, .. } = &part.shape else { return None };
        self.parts.iter().position(|other| other.name == *name && matches!(other.shape, Shape::Model { .. }))
    }

    /// Returns a part that is pieces of a model as a model of only those pieces, in the same place.
    pub fn as_own_model(&self, index: usize, library: &MaterialLibrary) -> Option<Part> {
        let mut part = self.parts.get(index)?.clone();
        let owner = self.owner_of(&part)?;
        let model = &self.parts[owner];
        let Shape::PiecesOf { picks, .. } = std::mem::replace(&mut part.shape, model.shape.clone()) else {
            return None;
        };
        if let Shape::Model { only_pieces, skip_pieces, materials, .. } = &mut part.shape {
            *only_pieces = picks;
            // Where two parts have picked the same piece, the later one has it.
            for later in self.parts[index + 1..].iter().filter(|later| self.owner_of(later) == Some(owner)) {
                if let Shape::PiecesOf { picks, .. } = &later.shape {
                    let may_overlap = |pick: &&Pick| only_pieces.iter().any(|own| own.object == pick.object);
                    skip_pieces.extend(picks.iter().filter(may_overlap).cloned());
                }
            }
            // The part is all of its own material, but for its glass.
            materials.retain(|_, name| library.get(name).is_some_and(|own| matches!(own.layout, Layout::Pane { .. })));
        }
        part.rotation_degrees = model.rotation_degrees;
        part.repeat.clone_from(&model.repeat);
        part.after.clone_from(&model.after);
        part.openings.extend(&model.openings);
        part.cutouts.extend(model.cutouts.iter().map(|own| Cutout::new(own.at, own.size, own.yaw_degrees)));
        Some(part)
    }

    pub(super) fn validate_owner(&self, part: &Part, field: &Field) -> Result<(), Invalid> {
        match &part.shape {
            Shape::PiecesOf { part: name, .. } if self.owner_of(part).is_none() => {
                let models = self.parts.iter().filter(|other| matches!(other.shape, Shape::Model { .. }));
                Err(Invalid::unknown(field.get("shape").get("part").path, "model", name, models.map(|own| &own.name)))
            }
            _ => Ok(()),
        }
    }
}

pub(super) const fn default_sheet() -> f32 {
    0.05
}

pub(super) fn is_default_sheet(metres: &f32) -> bool {
    *metres == default_sheet()
}

impl Shape {
    /// Makes the shape of a model file that is in metres and has y up.
    pub fn model(file: FilePath) -> Self {
        let (up, materials) = (UpAxis::Y, BTreeMap::new());
        Self::Model {
            file,
            scale: 1.0,
            at: Vec3::ZERO,
            up,
            origin: DVec3::ZERO,
            skip: Vec::new(),
            skip_pieces: Vec::new(),
            only_pieces: Vec::new(),
            mirrored: false,
            materials,
            hollow: None,
            sheet: default_sheet(),
        }
    }

    /// Makes the shape of a voxel file, with voxels of the default size.
    pub fn voxels(file: FilePath) -> Self {
        Self::Voxels {
            file,
            cell: super::layout::voxel(),
            at: Vec3::ZERO,
            mirrored: false,
            materials: BTreeMap::new(),
            hollow: None,
        }
    }

    /// Returns the materials that the shape uses beside its part's own.
    pub fn materials(&self) -> impl Iterator<Item = &Name> {
        let mapped = if let Self::Model { materials, .. } | Self::Voxels { materials, .. } = self {
            Some(materials.values())
        } else {
            None
        };
        mapped.into_iter().flatten()
    }

    pub(super) fn validate_model(&self, field: &Field) -> Result<(), Invalid> {
        let (Self::Model { at, materials, hollow, .. } | Self::Voxels { at, materials, hollow, .. }) = self else {
            return Ok(());
        };
        field.get("at").point(*at)?;
        let limit = MAX_MODEL_MATERIALS;
        field.get("materials").require(materials.len() <= limit, || format!("number {limit} at most"))?;
        if let Some(Hollow { walls, floors, storey }) = *hollow {
            let field = field.get("hollow");
            field.get("walls").within(walls, 0.02, 100.0)?;
            field.get("floors").within(floors, 0.02, 100.0)?;
            field.get("storey").within(storey, floors * 2.0, 10_000.0)?;
        }
        match *self {
            Self::Model { scale, sheet, origin, ref skip, ref skip_pieces, ref only_pieces, .. } => {
                Pick::validate_all(only_pieces, &field.get("only_pieces"))?;
                Pick::validate_all(skip_pieces, &field.get("skip_pieces"))?;
                field.get("origin").require(origin.is_finite(), || "be finite".into())?;
                field.get("skip").require(skip.len() <= limit, || format!("number {limit} at most"))?;
                field.get("scale").positive(scale, 1e6).and(field.get("sheet").within(sheet, 0.005, 10.0))
            }
            Self::Voxels { cell, .. } => field.get("cell").within(cell, MIN_SIZE_METRES, 1_000.0),
            _ => Ok(()),
        }
    }
}
