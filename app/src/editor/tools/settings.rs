//! The tools' settings, which the inspector edits.

use crate::project::edits::{Kind, Style};
use topple_sim::design::Brush;
use topple_sim::math::Vec3;
use topple_sim::{Blast, Name, Ray, Shot, Sweep};

/// The reach says which chunks a brush takes along with the one under the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Radius,
    Part,
    Storey,
    Color,
}

impl Reach {
    pub const ALL: [(&str, Self); 4] = [
        ("Within a radius", Self::Radius),
        ("The whole part", Self::Part),
        ("The whole storey", Self::Storey),
        ("The same colour", Self::Color),
    ];
}

/// The tools' numbers. Their places and directions come from the click.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolSettings {
    pub shot: Shot,
    pub blast: Blast,
    pub ray: Ray,
    pub sweep: Sweep,
    pub sweep_metres: f32,
    /// The brushes and the remove tool reach this many metres.
    pub brush_radius: f32,
    /// The support brush paints this value.
    pub support: f32,
    pub strength: f32,
    /// The fracture tools paint these. A pattern's or a cut's direction comes from the pointer.
    pub denser: Brush,
    pub pattern: Brush,
    pub cut: Brush,
    pub rough: Brush,
    pub pattern_radius: f32,
    pub material: Name,
    pub reach: Reach,
    /// The build tool adds this kind of part.
    pub kind: Kind,
    pub style: Style,
    /// With no material here, each kind gets its usual one.
    pub build_material: Option<Name>,
    pub storey_height: f32,
    /// The building whose models the build tool adds as a kit piece.
    pub kit: Option<Name>,
    /// The building that a click on the ground places, with the arrange tool.
    pub placing: Option<Name>,
    pub snaps: bool,
    pub grid_metres: f32,
}

impl Default for ToolSettings {
    fn default() -> Self {
        Self {
            shot: Shot::default(),
            blast: Blast::default(),
            ray: Ray::default(),
            sweep: Sweep::default(),
            sweep_metres: 4.0,
            brush_radius: 0.5,
            support: 3.0,
            strength: 2.0,
            denser: Brush::Denser { times: 4.0, falloff: 0.5 },
            pattern: Self::PATTERNS[0].1.clone(),
            cut: Brush::Cut { normal: Vec3::Y, slices: 1, spacing: 0.5, tilt_degrees: 0.0 },
            rough: Brush::Rough { depth: 0.06 },
            pattern_radius: 1.2,
            material: "wood".into(),
            reach: Reach::Radius,
            kind: Kind::default(),
            style: Style::default(),
            build_material: None,
            storey_height: 3.0,
            kit: None,
            placing: None,
            snaps: true,
            grid_metres: 0.1,
        }
    }
}

impl ToolSettings {
    pub const PATTERNS: [(&str, Brush); 2] = [
        ("Radial", Brush::Radial { normal: Vec3::Z, spokes: 12, rings: 4 }),
        ("Clustered", Brush::Cluster { normal: Vec3::Z, pieces: 40 }),
    ];

    /// Returns the settings for another project, which may not have this one's materials and buildings.
    pub fn without_names(self) -> Self {
        Self { material: Self::default().material, build_material: None, kit: None, placing: None, ..self }
    }
}
