//! The forms that a part can have.

use super::model::{Hollow, Pick, UpAxis, default_sheet, is_default_sheet};
use super::{Field, FilePath, Hole, Invalid, Outline, WallOpening, is_default, is_one, one};
use crate::data::Name;
use crate::data::limits;
use crate::data::math::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The most steps in one flight of stairs.
const MAX_STEPS: u32 = 200;

const DEFAULT_RISE_METRES: f32 = 0.18;

/// Returns the number of steps in a flight of stairs of this height, with this `steps` field.
#[doc(hidden)]
pub fn steps_of(height: f32, steps: Option<u32>) -> u32 {
    steps.unwrap_or(((height / DEFAULT_RISE_METRES).round() as u32).clamp(1, MAX_STEPS))
}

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
    /// A box with doors and windows. It runs along the longer level side of its box.
    Wall {
        /// The lowest corner.
        min: Vec3,
        /// The highest corner.
        max: Vec3,
        /// The doorways, which stay open.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        doors: Vec<WallOpening>,
        /// The windows, which stay open unless the building has a [`Glazing`](Self::Glazing) part.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        windows: Vec<WallOpening>,
    },
    /// A pane in every window of the building's walls.
    Glazing {
        /// The thickness of a pane, in metres.
        #[serde(default = "pane_thickness")]
        thickness: f32,
    },
    /// A hinged leaf in every door or window that has a `leaf`. The part's own `hinge` gives their limits and force.
    Leaves {
        /// The thickness of a leaf, in metres.
        #[serde(default = "joinery")]
        thickness: f32,
    },
    /// A frame in every door or window that has `frame`.
    Frames {
        /// The width of a frame's bars, in metres.
        #[serde(default = "joinery")]
        width: f32,
    },
    /// A floor with a plan of its own.
    Floor {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
        /// The shape's plan.
        #[serde(default, skip_serializing_if = "is_default")]
        outline: Outline,
        /// The holes, such as stairwells and shafts.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        holes: Vec<Hole>,
    },
    /// A round wall.
    Tower {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
        /// The thickness of the walls, in metres.
        thickness: f32,
        /// The number of flat sides.
        #[serde(default = "tower_sides")]
        sides: u32,
    },
    /// A roof that slopes up from every edge of its plan, all at one pitch.
    HippedRoof {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
        /// The roof's thickness at right angles to the slope, in metres.
        thickness: f32,
        /// The shape's plan.
        #[serde(default, skip_serializing_if = "is_default")]
        outline: Outline,
    },
    /// A roof of one slope, from the bottom of its box to the top.
    ShedRoof {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
        /// The roof's thickness at right angles to the slope, in metres.
        thickness: f32,
        /// The direction in which the slope climbs.
        #[serde(default)]
        up: Heading,
        /// The shape's plan.
        #[serde(default, skip_serializing_if = "is_default")]
        outline: Outline,
    },
    /// The walls round a plan, up to the slope of a [`ShedRoof`](Self::ShedRoof) with the same box.
    ShedWalls {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
        /// The thickness of the walls, in metres.
        thickness: f32,
        /// The direction in which the slope climbs.
        #[serde(default)]
        up: Heading,
        /// The shape's plan.
        #[serde(default, skip_serializing_if = "is_default")]
        outline: Outline,
    },
    /// Some objects or connected pieces of another part's model. They stay in place, and that part goes without them.
    PiecesOf {
        /// The name of the part whose shape is the model.
        part: Name,
        /// The objects and pieces.
        picks: Vec<Pick>,
    },
    /// A floor, with holes from top to bottom.
    Slab {
        /// The lowest corner.
        min: Vec3,
        /// The highest corner.
        max: Vec3,
        /// The holes, such as stairwells and shafts.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        holes: Vec<Hole>,
    },
    /// An upright prism.
    Column {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
        /// The column's cross-section.
        #[serde(default, skip_serializing_if = "is_default")]
        profile: Profile,
    },
    /// A prism along the longer level side of its box.
    Beam {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
        /// The beam's cross-section.
        #[serde(default, skip_serializing_if = "is_default")]
        profile: Profile,
    },
    /// A straight flight from the bottom of its box to the top.
    Stairs {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
        /// The direction in which the stairs climb.
        #[serde(default)]
        up: Heading,
        /// The number of steps. The default is one for about each 0.18 m of height.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        steps: Option<u32>,
    },
    /// The triangular end wall of a roof, with its peak over the middle of its longer side.
    Gable {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
    },
    /// Two slopes that rise from the eaves to a ridge.
    Roof {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
        /// The roof's thickness at right angles to the slope, in metres.
        thickness: f32,
        /// The axis that the ridge runs along.
        #[serde(default)]
        ridge: Ridge,
    },
    /// Half an ellipse of wedges, spanning the longer level side of its box.
    Arch {
        /// The lowest corner of the shape's bounding box.
        min: Vec3,
        /// The highest corner of the shape's bounding box.
        max: Vec3,
        /// The thickness of the ring, in metres.
        thickness: f32,
        /// The number of wedges.
        #[serde(default = "voussoirs")]
        voussoirs: u32,
        /// The corners of the box over the ring are solid too.
        #[serde(default, skip_serializing_if = "is_default")]
        filled: bool,
    },
    /// The meshes of a model file, repaired. Pieces that were fractured beforehand stay whole unless the part has a layout.
    #[non_exhaustive]
    Model {
        /// The model's file, relative to the building's.
        file: FilePath,
        /// The length of one of the model's units, in metres.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        scale: f32,
        /// The position of the model's origin.
        #[serde(default, skip_serializing_if = "is_default")]
        at: Vec3,
        /// The model's axis that points up.
        #[serde(default, skip_serializing_if = "is_default")]
        up: UpAxis,
        /// The point of the file that counts as the model's origin, in its own units and axes.
        #[serde(default, skip_serializing_if = "is_default")]
        origin: crate::data::math::DVec3,
        /// The names of objects to leave out, in any letter case. `*` stands for any letters, and `?` for one.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        skip: Vec<String>,
        /// Connected pieces to leave out.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        skip_pieces: Vec<Pick>,
        /// If any are listed, all other objects and pieces are left out.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        only_pieces: Vec<Pick>,
        /// It is mirrored in x, about its `at`.
        #[serde(default, skip_serializing_if = "is_default")]
        mirrored: bool,
        /// The Topple material for each of the model's own materials. Those not listed get the part's material.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        materials: BTreeMap<Name, Name>,
        /// The walls and floors that replace the model's solid volume, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hollow: Option<Hollow>,
        /// The thickness that a surface gets if it encloses nothing, in metres.
        #[serde(default = "default_sheet", skip_serializing_if = "is_default_sheet")]
        sheet: f32,
    },
    /// A grid of voxels, from a MagicaVoxel file or from a game's code.
    #[non_exhaustive]
    Voxels {
        /// The grid's file, relative to the building's.
        file: FilePath,
        /// The side of a voxel, in metres.
        #[serde(default = "super::layout::voxel")]
        cell: f32,
        /// The position of the grid's origin.
        #[serde(default, skip_serializing_if = "is_default")]
        at: Vec3,
        /// It is mirrored in x, about its `at`.
        #[serde(default, skip_serializing_if = "is_default")]
        mirrored: bool,
        /// The material for each colour of the palette. Those not listed get the part's material.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        materials: BTreeMap<Name, Name>,
        /// The walls and floors that replace the grid's solid volume, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hollow: Option<Hollow>,
    },
}

fn joinery() -> f32 {
    0.05
}

fn tower_sides() -> u32 {
    16
}

fn voussoirs() -> u32 {
    13
}

/// The axis that a roof's ridge runs along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ridge {
    /// The ridge runs along x.
    #[default]
    X,
    /// The ridge runs along z.
    Z,
}

fn pane_thickness() -> f32 {
    0.02
}

/// The cross-section of a column or a beam.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Profile {
    /// A rectangle that fills the box.
    #[default]
    Square,
    /// A polygon of twelve sides.
    Round,
    /// Two flanges and the web between them.
    I {
        /// The thickness of the flanges and the web, in metres.
        thickness: f32,
    },
}

/// A level direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Heading {
    #[default]
    PlusX,
    MinusX,
    PlusZ,
    MinusZ,
}

impl Heading {
    /// Every heading.
    pub const ALL: [Self; 4] = [Self::PlusX, Self::MinusX, Self::PlusZ, Self::MinusZ];

    /// Returns the direction as a unit vector.
    pub fn direction(self) -> Vec3 {
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z][self as usize]
    }
}

/// Returns the axis, 0 for x or 2 for z, that a wall, a beam, an arch or a gable of this size runs along.
#[doc(hidden)]
pub fn long_axis(size: Vec3) -> usize {
    if size.x >= size.z { 0 } else { 2 }
}

/// Binds the lowest and highest corners of any shape that has them, by reference.
macro_rules! corners {
    ($shape:expr) => {
        match $shape {
            Self::Box { min, max }
            | Self::Wall { min, max, .. }
            | Self::Slab { min, max, .. }
            | Self::Floor { min, max, .. }
            | Self::Tower { min, max, .. }
            | Self::HippedRoof { min, max, .. }
            | Self::ShedRoof { min, max, .. }
            | Self::ShedWalls { min, max, .. }
            | Self::Column { min, max, .. }
            | Self::Beam { min, max, .. }
            | Self::Stairs { min, max, .. }
            | Self::Gable { min, max }
            | Self::Roof { min, max, .. }
            | Self::Arch { min, max, .. } => Some([min, max]),
            _ => None,
        }
    };
}

impl Shape {
    /// Makes glazing of the default thickness.
    pub fn glazing() -> Self {
        Self::Glazing { thickness: pane_thickness() }
    }

    /// Makes leaves of the default thickness.
    pub fn leaves() -> Self {
        Self::Leaves { thickness: joinery() }
    }

    /// Makes frames of the default width.
    pub fn frames() -> Self {
        Self::Frames { width: joinery() }
    }

    /// Makes a tower with the default number of sides.
    pub fn tower(min: Vec3, max: Vec3, thickness: f32) -> Self {
        Self::Tower { min, max, thickness, sides: tower_sides() }
    }

    /// Returns whether the shape goes in the doors and windows of other parts.
    pub fn is_fitting(&self) -> bool {
        matches!(self, Self::Glazing { .. } | Self::Leaves { .. } | Self::Frames { .. })
    }

    /// Returns the shape's `min` and `max`, if it is written with them.
    pub fn corners(&self) -> Option<[Vec3; 2]> {
        corners!(self).map(|corners| corners.map(|corner| *corner))
    }

    /// Returns the shape's `min` and `max`, for changing them.
    pub fn corners_mut(&mut self) -> Option<[&mut Vec3; 2]> {
        corners!(self)
    }

    /// Returns the `file`, `at` and `scale` of a shape that comes from a file.
    pub fn placing(&self) -> Option<(&FilePath, Vec3, f32)> {
        match self {
            Self::Model { file, at, scale, .. } | Self::Voxels { file, at, cell: scale, .. } => {
                Some((file, *at, *scale))
            }
            _ => None,
        }
    }

    /// Returns the `at` and `scale` of a shape that comes from a file, for changing them.
    pub fn placing_mut(&mut self) -> Option<(&mut Vec3, &mut f32)> {
        match self {
            Self::Model { at, scale, .. } | Self::Voxels { at, cell: scale, .. } => Some((at, scale)),
            _ => None,
        }
    }

    pub(super) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let sized = |min: Vec3, max: Vec3| {
            field.corners(min, max)?;
            let limit = limits::MIN_SIZE_METRES;
            let is_thick = (max - min).min_element() >= limit * 0.99;
            field.get("max").require(is_thick, || format!("be at least {limit} m from `min` on every axis"))
        };
        match *self {
            Self::Box { min, max } | Self::Gable { min, max } => sized(min, max),
            Self::Wall { min, max, ref doors, ref windows } => {
                sized(min, max)?;
                WallOpening::validate_all(doors, &field.get("doors"))?;
                WallOpening::validate_all(windows, &field.get("windows"))
            }
            Self::Glazing { thickness } | Self::Leaves { thickness } => {
                field.get("thickness").within(thickness, limits::MIN_SIZE_METRES, 1.0)
            }
            Self::Frames { width } => field.get("width").within(width, limits::MIN_SIZE_METRES, 1.0),
            Self::Floor { min, max, ref outline, ref holes } => {
                sized(min, max).and(outline.validate(&field.get("outline")))?;
                Hole::validate_all(holes, &field.get("holes"))
            }
            Self::Tower { min, max, thickness, sides } => {
                sized(min, max).and(field.get("sides").within(sides, 3, 128))?;
                field.get("thickness").positive(thickness, (max.x - min.x).min(max.z - min.z) * 0.45)
            }
            Self::HippedRoof { min, max, thickness, ref outline }
            | Self::ShedRoof { min, max, thickness, ref outline, .. }
            | Self::ShedWalls { min, max, thickness, ref outline, .. } => {
                sized(min, max).and(field.get("thickness").length(thickness))?;
                outline.validate(&field.get("outline"))
            }
            Self::PiecesOf { ref picks, .. } => Pick::validate_all(picks, &field.get("picks")),
            Self::Slab { min, max, ref holes } => sized(min, max).and(Hole::validate_all(holes, &field.get("holes"))),
            Self::Column { min, max, profile } | Self::Beam { min, max, profile } => {
                sized(min, max)?;
                let Profile::I { thickness } = profile else { return Ok(()) };
                let limit = (max - min).min_element() * 0.4;
                field.get("profile").get("thickness").within(thickness, limits::MIN_SIZE_METRES.min(limit), limit)
            }
            Self::Stairs { min, max, steps, .. } => {
                sized(min, max).and(field.get("steps").within(steps.unwrap_or(1), 1, MAX_STEPS))
            }
            Self::Roof { min, max, thickness, .. } => sized(min, max).and(field.get("thickness").length(thickness)),
            Self::Arch { min, max, thickness, voussoirs, .. } => {
                sized(min, max)?;
                let size = max - min;
                field.get("thickness").positive(thickness, size.y.min(size.x.max(size.z) / 2.0) * 0.9)?;
                field.get("voussoirs").within(voussoirs, 2, 200)
            }
            Self::Model { .. } | Self::Voxels { .. } => self.validate_model(field),
        }
    }
}
