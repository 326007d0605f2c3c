//! What a click in the viewport does.

mod brushes;
mod weapons;

pub use brushes::Reach;
pub use weapons::{PROJECTILES, preview};

use crate::modelling::Kind;
use crate::ui::Icon;
use egui::Key;
use topple_sim::math::Vec3;
use topple_sim::{Blast, Name, Ray, RayHit, Shot, Sweep};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    Select,
    Arrange,
    Build,
    #[default]
    Fire,
    Blast,
    Ray,
    Sweep,
    Remove,
    PaintAnchors,
    EraseAnchors,
    PaintSupport,
    PaintMaterial,
    PaintStrength,
    PaintUnbreakable,
    PaintFiner,
}

impl Tool {
    pub const ALL: [Self; 15] = {
        use Tool::*;
        [
            Select,
            Arrange,
            Build,
            Fire,
            Blast,
            Ray,
            Sweep,
            Remove,
            PaintAnchors,
            EraseAnchors,
            PaintSupport,
            PaintMaterial,
            PaintStrength,
            PaintUnbreakable,
            PaintFiner,
        ]
    };

    /// The heading that it is under in the tool strip.
    pub fn group(self) -> &'static str {
        match self {
            Self::Select | Self::Arrange | Self::Build => "Edit",
            Self::Fire | Self::Blast | Self::Ray | Self::Sweep | Self::Remove => "Break",
            _ => "Paint",
        }
    }

    fn facts(self) -> (&'static str, Icon, Key, &'static str) {
        match self {
            Self::Select => {
                ("Select", Icon::Select, Key::V, "Click a part to change it, or a piece to see why it fell")
            }
            Self::Arrange => ("Arrange buildings", Icon::Arrange, Key::G, "Click a building to move, turn or scale it"),
            Self::Build => ("Build", Icon::Build, Key::N, "Choose a part, then click or drag"),
            Self::Fire => ("Fire", Icon::Fire, Key::C, "Click to fire"),
            Self::Blast => ("Blast", Icon::Blast, Key::B, "Click to set off a charge"),
            Self::Ray => ("Ray", Icon::Ray, Key::T, "Click to hit one spot"),
            Self::Sweep => ("Sweep", Icon::Sweep, Key::W, "Click to drive a capsule through"),
            Self::Remove => ("Remove", Icon::Remove, Key::D, "Click to turn chunks to dust"),
            Self::PaintAnchors => ("Paint anchors", Icon::Anchor, Key::A, "Drag to paint anchors"),
            Self::EraseAnchors => ("Erase anchors", Icon::Erase, Key::E, "Drag to erase anchors"),
            Self::PaintSupport => ("Paint support", Icon::Support, Key::S, "Drag to paint what chunks count for"),
            Self::PaintMaterial => ("Paint material", Icon::Brush, Key::M, "Drag to paint another material"),
            Self::PaintStrength => ("Paint strength", Icon::Strength, Key::H, "Drag to make chunks stronger or weaker"),
            Self::PaintUnbreakable => ("Paint unbreakable", Icon::Shield, Key::U, "Drag to make chunks unbreakable"),
            Self::PaintFiner => ("Paint finer fracture", Icon::Finer, Key::J, "Drag to cut chunks finer"),
        }
    }

    pub fn label(self) -> &'static str {
        self.facts().0
    }

    pub(crate) fn icon(self) -> Icon {
        self.facts().1
    }

    pub fn key(self) -> Key {
        self.facts().2
    }

    pub fn hint(self) -> &'static str {
        self.facts().3
    }

    pub fn is_brush(self) -> bool {
        self.group() == "Paint"
    }

    /// A drag with the left button is the tool's own, and does not orbit.
    pub fn takes_drags(self) -> bool {
        self.is_brush() || self == Self::Build
    }
}

/// The tools' numbers. Their places and directions come from the click.
#[derive(Clone, Debug)]
pub struct ToolSettings {
    pub shot: Shot,
    pub blast: Blast,
    pub ray: Ray,
    pub sweep: Sweep,
    pub sweep_metres: f32,
    /// Of the brushes and the remove tool, in metres.
    pub brush_radius: f32,
    /// What the support brush paints.
    pub support: f32,
    pub strength: f32,
    pub finer_pieces: u32,
    pub material: Name,
    pub reach: Reach,
    /// What the build tool adds.
    pub kind: Kind,
    /// Nothing for each kind's usual one.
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
    /// For another project, which may not have this one's materials and buildings.
    pub fn without_names(self) -> Self {
        Self { material: Self::default().material, build_material: None, kit: None, placing: None, ..self }
    }
}

/// What is under the pointer.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub eye: Vec3,
    pub at: Vec3,
    pub normal: Vec3,
    /// Nothing for the ground or the sky.
    pub hit: Option<RayHit>,
}
