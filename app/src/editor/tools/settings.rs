//! The tools' settings, which the inspector edits.

use crate::project::edits::Kind;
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
    pub finer_pieces: u32,
    pub material: Name,
    pub reach: Reach,
    /// The build tool adds this kind of part.
    pub kind: Kind,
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
            finer_pieces: 6,
            material: "wood".into(),
            reach: Reach::Radius,
            kind: Kind::default(),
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
    /// Returns the settings for another project, which may not have this one's materials and buildings.
    pub fn without_names(self) -> Self {
        Self { material: Self::default().material, build_material: None, kit: None, placing: None, ..self }
    }
}
