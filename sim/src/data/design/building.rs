//! A building file: parts, paint and support rules.

use super::{
    Bounds, Brush, Cutout, Design, Field, Hinge, Invalid, Layout, Overrides, Repeat, Rule, Shape, Stroke, is_default,
};
use crate::data::Name;
use crate::data::limits;
use crate::data::math::{Quat, Vec3, euler_degrees};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A building as its designer wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Building {
    /// The format's version.
    pub version: u32,
    /// The support rules. Whatever has no path to an anchor falls too, whichever rules are listed.
    pub support: Vec<Rule>,
    /// The impact energy that collapses the building at LOD2, in joules. The default is 20 for each kilogram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collapse_energy: Option<f32>,
    /// Chunks that touch the building's own y = 0 are anchors.
    pub anchor_ground: bool,
    /// A prop has no anchors. It can be pushed about, breaks like anything else, and never becomes rubble while it is
    /// whole.
    #[serde(skip_serializing_if = "is_default")]
    pub prop: bool,
    /// The seed that varies every part's layout.
    pub seed: u64,
    /// The widest gap across which two faces bond, in metres. The gap is smaller between small chunks.
    #[serde(skip_serializing_if = "is_default_gap")]
    pub bond_gap: f32,
    /// The storeys and bays that parts can be repeated over.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub repeats: BTreeMap<Name, Repeat>,
    /// The parts. Where two overlap, the later one keeps the volume.
    pub parts: Vec<Part>,
    /// Changes to the storeys that the bake finds, and storeys that it does not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub storeys: Vec<StoreyChange>,
    /// The strokes of paint. Where two overlap, the later one wins.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paint: Vec<Stroke>,
    /// The values that this building uses in place of the project's.
    #[serde(skip_serializing_if = "is_default")]
    pub overrides: Overrides,
}

const DEFAULT_GAP_METRES: f32 = 0.005;

fn is_default_gap(gap: &f32) -> bool {
    *gap == DEFAULT_GAP_METRES
}

impl Default for Building {
    fn default() -> Self {
        Self {
            version: super::VERSION,
            support: Vec::new(),
            collapse_energy: None,
            anchor_ground: true,
            prop: false,
            seed: 0,
            bond_gap: DEFAULT_GAP_METRES,
            repeats: BTreeMap::new(),
            parts: Vec::new(),
            storeys: Vec::new(),
            paint: Vec::new(),
            overrides: Overrides::default(),
        }
    }
}

/// A shape with a material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The part's name. It also seeds the layout, so adding or changing another part leaves this one as it is.
    #[serde(default)]
    pub name: Name,
    /// The part's shape, before it is rotated.
    pub shape: Shape,
    /// A built-in material, or one from `materials.ron`.
    pub material: Name,
    /// The layout to use in place of the material's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    /// Boxes that are taken out of the shape, such as doors, windows and stairwells.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub openings: Vec<Bounds>,
    /// Doors and windows at any angle, in a shape that has none of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cutouts: Vec<Cutout>,
    /// The hinge that the part swings on. It then takes no bonds to other parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hinge: Option<Hinge>,
    /// The rotation of the part and its openings about its middle, or of a model about its `at`: first about x, then z,
    /// then y.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation_degrees: Vec3,
    /// The building's `repeats` that the part is copied along. Several make a grid.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeat: Vec<Name>,
    /// A repeat whose last copy the part follows, as a roof follows the top storey. The part is written as if the
    /// repeat had only its first copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Name>,
    /// The units of collapse that the part belongs to. Each unit has storeys of its own, found among the parts that are
    /// in it alone. A part in several, such as an arch between piers, falls with any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<Name>,
    /// More names by which a game or a scenario can refer to the part. Several parts can share one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<Name>,
    /// The group that the editor lists the part in. It changes nothing in the bake.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<Name>,
    /// The seed that varies this part's layout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u64,
}

impl Part {
    /// Makes a part with its material's own layout.
    pub fn new(name: impl Into<Name>, shape: Shape, material: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            shape,
            material: material.into(),
            layout: None,
            openings: Vec::new(),
            cutouts: Vec::new(),
            hinge: None,
            group: None,
            rotation_degrees: Vec3::ZERO,
            repeat: Vec::new(),
            after: None,
            units: Vec::new(),
            tags: Vec::new(),
            seed: 0,
        }
    }

    /// Returns the part with another layout.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }

    /// Returns `rotation_degrees` as a quaternion.
    pub fn turn(&self) -> Quat {
        euler_degrees(self.rotation_degrees)
    }

    /// Returns the shape's `min` or `at`.
    pub fn origin(&self) -> Vec3 {
        self.shape.corners().map(|[min, _]| min).or(self.shape.placing().map(|(_, at, _)| at)).unwrap_or_default()
    }

    /// Returns the point that the part turns about: the middle of its box, or its `at`.
    pub fn pivot(&self) -> Vec3 {
        self.shape.corners().map_or(self.origin(), |[min, max]| min.midpoint(max))
    }

    /// Moves the shape, its openings and its hinge.
    pub fn shift(&mut self, by: Vec3) {
        self.hinge.iter_mut().for_each(|hinge| hinge.at += by);
        self.shape.corners_mut().into_iter().flatten().for_each(|corner| *corner += by);
        self.shape.placing_mut().into_iter().for_each(|(at, _)| *at += by);
        for opening in &mut self.openings {
            opening.min += by;
            opening.max += by;
        }
    }

    fn validate(&self, field: &Field) -> Result<(), Invalid> {
        self.shape.validate(&field.get("shape"))?;
        self.layout.map_or(Ok(()), |layout| layout.validate(&field.get("layout")))?;
        let limit = limits::MAX_OPENINGS;
        field.get("openings").require(self.openings.len() <= limit, || format!("number {limit} at most"))?;
        field.get("openings").each(&self.openings, |opening, field| field.corners(opening.min, opening.max))?;
        Cutout::validate_all(&self.cutouts, &field.get("cutouts"))?;
        self.hinge.map_or(Ok(()), |hinge| hinge.validate(&field.get("hinge")))?;
        let degrees = self.rotation_degrees.to_array();
        field.get("rotation_degrees").each(&degrees, |&angle, field| field.within(angle, -3600.0, 3600.0))
    }
}

/// A designer's changes to one storey. Whatever is left out stays as the bake found it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Storey")]
#[non_exhaustive]
pub struct StoreyChange {
    /// The unit of collapse that the storey belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<Name>,
    /// The storey's number in its unit, from 1. One past the last adds a storey, and needs both heights.
    pub storey: u32,
    /// The height of the storey's floor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<f32>,
    /// The height of the underside of what the storey carries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ceiling: Option<f32>,
    /// The threshold to use in place of that of the building's `Counter` rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f32>,
    /// The margin to use in place of that of the building's `Margin` rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin: Option<f32>,
}

impl StoreyChange {
    /// Makes an entry for a storey that changes nothing yet.
    pub fn new(unit: Option<Name>, storey: u32) -> Self {
        Self { unit, storey, ..Self::default() }
    }

    pub(crate) fn validate_all(changes: &[Self], field: &Field) -> Result<(), Invalid> {
        field.each(changes, |change, field| {
            field.get("storey").within(change.storey, 1, 10_000)?;
            let is_twin = |other: &&Self| (&other.unit, other.storey) == (&change.unit, change.storey);
            if changes.iter().find(is_twin).is_some_and(|first| !std::ptr::eq(first, change)) {
                return Err(field.invalid("this storey is listed twice"));
            }
            field.get("floor").point(Vec3::Y * change.floor.unwrap_or(0.0))?;
            field.get("ceiling").point(Vec3::Y * change.ceiling.unwrap_or(0.0))?;
            field.get("threshold").within(change.threshold.unwrap_or(0.0), 0.0, 1.0)?;
            field.get("margin").within(change.margin.unwrap_or(1.0), 1.0, 1000.0)
        })
    }
}

impl Building {
    /// Returns the materials that the building's parts and paint name. Some may come more than once.
    pub fn materials(&self) -> impl Iterator<Item = &Name> {
        let painted = self.paint.iter().filter_map(|stroke| match &stroke.brush {
            Brush::Material { name } => Some(name),
            _ => None,
        });
        self.parts.iter().flat_map(|part| [&part.material].into_iter().chain(part.shape.materials())).chain(painted)
    }
}

impl crate::data::Sealed for Building {}

impl Design for Building {
    fn validate(&self) -> Result<(), Invalid> {
        let root = Field::root();
        root.version(self.version)?;
        Rule::validate_all(&self.support, &root.get("support"))?;
        self.collapse_energy.map_or(Ok(()), |joules| root.get("collapse_energy").positive(joules, f32::MAX))?;
        self.overrides.validate(&root.get("overrides"))?;
        root.get("bond_gap").positive(self.bond_gap, 1.0)?;
        root.get("parts").require(!self.parts.is_empty(), || "list at least one part".into())?;
        root.get("parts").each(&self.parts, Part::validate)?;
        root.get("parts").each(&self.parts, |part, field| self.validate_owner(part, field))?;
        self.validate_repeats(&root)?;
        StoreyChange::validate_all(&self.storeys, &root.get("storeys"))?;
        root.get("paint").each(&self.paint, |stroke, field| stroke.validate(self, field))
    }
}
