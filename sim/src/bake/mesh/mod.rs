//! Triangle meshes as parts of a building, and what the bake reports of repairing them.
//!
//! A mesh is repaired into closed shells, filled with convex blocks, and cut like any other part.
//! Its own triangles are then shared out among the chunks, to be drawn in place of their hulls.

mod body;
mod clip;
mod debris;
mod decompose;
mod misfit;
mod part;
mod picks;
mod pieces;
mod prepared;
mod repair;
mod role;
mod rooms;
mod shell;
mod source;
mod space;
mod volume;

pub(super) use part::ModelPart;
pub use picks::ConnectedPiece;
pub(super) use prepared::PreparedModel;
pub use role::Role;
pub use source::{Mesh, Object, Shading, Triangle};
pub use space::ModelSpace;

use crate::data::design::Hollow;
use crate::data::geometry::Polytope;
use crate::data::id::PartId;
use crate::data::math::Aabb;

/// What the bake did to make a solid of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum RepairKind {
    /// Vertices that nearly met were joined.
    Welded,
    /// Faces that looked inward were turned.
    Flipped,
    /// A hole was closed.
    Capped,
    /// A sheet was given a thickness.
    Thickened,
    /// A shell reaches into another, and the volume that they share counts once.
    Overlap,
    /// A shell is too small to be a chunk, and rides on those that it touches.
    Trim,
    /// The chunks do not follow the model here, so what collides is not what is seen.
    Mismatch,
}

/// One [`RepairKind`], and where it was made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Repair {
    /// The kind of repair.
    pub kind: RepairKind,
    /// The name of the model's object.
    pub object: String,
    /// The box around the repair, in the building's space.
    pub bounds: Aabb,
}

/// What became of one part's model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelReport {
    /// The part that has the model as its shape.
    pub part: PartId,
    /// Everything that was repaired.
    pub repairs: Vec<Repair>,
    /// The number of the model's objects that are pieces, and stay as they are.
    pub pieces: usize,
    /// The share of the model's volume that is in no chunk, and only rides on one.
    pub trim: f64,
    /// How thick its thickest part is, in metres.
    pub thickest: f64,
}

/// A list of repairs, each with the index of its object in the model and its box.
type Repairs = Vec<(RepairKind, usize, shell::Bounds)>;

/// All that preparing a mesh depends on.
#[derive(Debug)]
struct Settings {
    space: ModelSpace,
    skip: Vec<String>,
    hollow: Option<Hollow>,
    sheet: f32,
    /// The openings, measured from the model's origin.
    openings: Vec<Polytope>,
    /// The index of each finish's material among the part's.
    materials: Vec<usize>,
    /// Whether each of the part's materials makes panes.
    is_pane: Vec<bool>,
}
