//! A building file: parts, paint and support rules.

use super::{Bounds, Design, Field, FilePath, Invalid, Layout, Region, Rule, is_default, is_one, one};
use crate::Name;
use crate::limits;
use crate::math::Vec3;
use serde::{Deserialize, Serialize};

/// A building as its designer wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Building {
    /// The format's version.
    pub version: u32,
    /// The reasons to fall, beside having no path to an anchor.
    pub support: Vec<Rule>,
    /// The impact energy, in joules, that fells it at LOD2. By default, 20 for each kilogram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collapse_energy: Option<f32>,
    /// Chunks that touch the building's own y = 0 are anchors.
    pub anchor_ground: bool,
    /// Varies every part's layout.
    pub seed: u64,
    /// Faces this near each other bond, in metres; less between small chunks.
    #[serde(skip_serializing_if = "is_usual_gap")]
    pub bond_gap: f32,
    /// Where parts overlap, the later one keeps the volume.
    pub parts: Vec<Part>,
    /// Where strokes overlap, the later one wins.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paint: Vec<Stroke>,
}

const USUAL_GAP_METRES: f32 = 0.005;

fn is_usual_gap(gap: &f32) -> bool {
    *gap == USUAL_GAP_METRES
}

impl Default for Building {
    fn default() -> Self {
        Self {
            version: super::VERSION,
            support: Vec::new(),
            collapse_energy: None,
            anchor_ground: true,
            seed: 0,
            bond_gap: USUAL_GAP_METRES,
            parts: Vec::new(),
            paint: Vec::new(),
        }
    }
}

/// A shape with a material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// Also seeds the layout, so adding or changing another part leaves this one as it is.
    #[serde(default)]
    pub name: Name,
    /// The shape, before it is turned.
    pub shape: Shape,
    /// A built-in material, or one from `materials.ron`.
    pub material: Name,
    /// Replaces the material's own layout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    /// Boxes that are taken out of the shape, such as doors, windows and stairwells.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub openings: Vec<Bounds>,
    /// Turns the part and its openings about its middle: first about x, then z, then y.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation_degrees: Vec3,
    /// Varies this part's layout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u64,
}

impl Part {
    /// A part with its material's own layout.
    pub fn new(name: impl Into<Name>, shape: Shape, material: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            shape,
            material: material.into(),
            layout: None,
            openings: Vec::new(),
            rotation_degrees: Vec3::ZERO,
            seed: 0,
        }
    }

    /// The same part, cut another way.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }

    fn validate(&self, field: &Field) -> Result<(), Invalid> {
        self.shape.validate(&field.get("shape"))?;
        self.layout.map_or(Ok(()), |layout| layout.validate(&field.get("layout")))?;
        let most = limits::MAX_OPENINGS;
        field.get("openings").require(self.openings.len() <= most, || format!("number {most} at most"))?;
        field.get("openings").each(&self.openings, |opening, field| field.corners(opening.min, opening.max))?;
        let degrees = self.rotation_degrees.to_array();
        field.get("rotation_degrees").each(&degrees, |&angle, field| field.within(angle, -3600.0, 3600.0))
    }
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
    fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let sized = |min: Vec3, max: Vec3| {
            field.corners(min, max)?;
            let least = limits::MIN_SIZE_METRES;
            let is_thick = (max - min).min_element() >= least * 0.99;
            field.get("max").require(is_thick, || format!("be at least {least} m from `min` on every axis"))
        };
        match *self {
            Self::Box { min, max } | Self::Gable { min, max } => sized(min, max),
            Self::Roof { min, max, thickness, .. } => sized(min, max).and(field.get("thickness").length(thickness)),
            Self::Model { scale, at, .. } => field.get("scale").positive(scale, 1e6).and(field.get("at").point(at)),
        }
    }
}

/// Paint on the chunks whose centres lie in a region.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stroke {
    /// What it does to them.
    pub brush: Brush,
    /// Ties it to a part: it takes only that part's chunks, and moves and turns with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<Name>,
    /// In the building's space or, with a part, measured from that part's `min` or `at`.
    pub region: Region,
}

impl Stroke {
    /// A stroke in the building's space.
    pub fn new(brush: Brush, region: Region) -> Self {
        Self { brush, part: None, region }
    }
}

/// What a stroke does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Brush {
    /// Holds chunks to the world.
    Anchor,
    /// Takes anchors away, those on the ground too.
    EraseAnchor,
}

impl Design for Building {
    fn validate(&self) -> Result<(), Invalid> {
        let root = Field::root();
        root.version(self.version)?;
        Rule::validate_all(&self.support, &root.get("support"))?;
        self.collapse_energy.map_or(Ok(()), |joules| root.get("collapse_energy").positive(joules, f32::MAX))?;
        root.get("bond_gap").positive(self.bond_gap, 1.0)?;
        root.get("parts").require(!self.parts.is_empty(), || "list at least one part".into())?;
        root.get("parts").each(&self.parts, Part::validate)?;
        root.get("paint").each(&self.paint, |stroke, field| {
            let names = || self.parts.iter().map(|part| &part.name);
            match &stroke.part {
                Some(name) if !names().any(|known| known == name) => {
                    Err(Invalid::unknown(field.get("part").path, "part", name, names()))
                }
                _ => stroke.region.validate(&field.get("region")),
            }
        })
    }
}
