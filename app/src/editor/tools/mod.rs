//! The viewport's tools. Each is a small state machine, to which the viewport forwards its input.

mod arrange;
mod boxing;
mod brush;
mod build;
mod cutter;
mod dab;
mod gizmo;
mod handles;
mod machine;
mod projection;
mod removal_preview;
mod remove;
mod select;
mod settings;
mod target;
mod weapon;

pub(crate) use machine::{Aim, Event, Input, Machine};
pub use settings::{Reach, ToolSettings};
pub(crate) use target::Target;
pub use weapon::PROJECTILES;

use crate::editor::widgets::Icon;
use egui::Key;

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
    Denser,
    Pattern,
    Cut,
    Rough,
    Together,
    Seam,
}

impl Tool {
    pub const ALL: [Self; 20] = {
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
            Denser,
            Pattern,
            Cut,
            Rough,
            Together,
            Seam,
        ]
    };

    /// Returns the tool's state machine, at rest.
    pub(crate) fn machine(self) -> Box<dyn Machine> {
        match self {
            Self::Select => Box::<select::SelectTool>::default(),
            Self::Arrange => Box::<arrange::ArrangeTool>::default(),
            Self::Build => Box::<build::BuildTool>::default(),
            Self::Fire | Self::Blast | Self::Ray | Self::Sweep => Box::new(weapon::WeaponTool),
            Self::Remove => Box::<remove::RemoveTool>::default(),
            Self::PaintAnchors
            | Self::EraseAnchors
            | Self::PaintSupport
            | Self::PaintMaterial
            | Self::PaintStrength
            | Self::PaintUnbreakable
            | Self::Denser
            | Self::Rough
            | Self::Together
            | Self::Seam => Box::<brush::BrushTool>::default(),
            Self::Pattern | Self::Cut => Box::<cutter::CutterTool>::default(),
        }
    }

    /// The heading that it is under in the tool strip.
    pub fn group(self) -> &'static str {
        match self {
            Self::Select | Self::Arrange | Self::Build => "Edit",
            Self::Fire | Self::Blast | Self::Ray | Self::Sweep | Self::Remove => "Break",
            Self::Denser | Self::Pattern | Self::Cut | Self::Rough | Self::Together | Self::Seam => "Fracture",
            _ => "Paint",
        }
    }

    fn facts(self) -> (&'static str, Icon, Key, &'static str) {
        match self {
            Self::Select => {
                ("Select", Icon::Select, Key::V, "Click or box parts to change them, or a piece to see why it fell")
            }
            Self::Arrange => {
                ("Arrange buildings", Icon::Arrange, Key::G, "Click a building or scenery to move, turn or scale it")
            }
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
            Self::Denser => ("Paint denser fracture", Icon::Finer, Key::J, "Drag for more chunks, and again for more"),
            Self::Pattern => ("Place a pattern", Icon::Radial, Key::P, "Click the pattern's middle"),
            Self::Cut => ("Cut", Icon::Cut, Key::Y, "Drag a line to cut along"),
            Self::Rough => ("Paint rough edges", Icon::Rough, Key::O, "Drag to make cuts jagged"),
            Self::Together => ("Keep together", Icon::Together, Key::Q, "Drag over what is to break off as one"),
            Self::Seam => ("Draw a seam", Icon::Seam, Key::Z, "Drag along where it is to break"),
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
        matches!(self.group(), "Paint" | "Fracture")
    }

    /// A drag with the left button is the tool's own, and does not orbit.
    pub fn takes_drags(self) -> bool {
        self.group() != "Break"
    }
}
