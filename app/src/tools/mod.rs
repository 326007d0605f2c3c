//! What a click in the viewport does.

mod paint;
mod weapons;

pub use paint::{Dab, shows};
pub use weapons::{PROJECTILES, preview};

use crate::ui::Icon;
use egui::Key;
use topple_sim::math::Vec3;
use topple_sim::{Blast, Ray, RayHit, Shot, Sweep};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    Select,
    #[default]
    Fire,
    Blast,
    Ray,
    Sweep,
    Remove,
    PaintAnchors,
    EraseAnchors,
    PaintSupport,
}

impl Tool {
    pub const ALL: [Self; 9] = [
        Self::Select,
        Self::Fire,
        Self::Blast,
        Self::Ray,
        Self::Sweep,
        Self::Remove,
        Self::PaintAnchors,
        Self::EraseAnchors,
        Self::PaintSupport,
    ];

    fn facts(self) -> (&'static str, Icon, Key, &'static str) {
        match self {
            Self::Select => ("Select", Icon::Select, Key::V, "Click a piece to see why it fell, or what holds it up"),
            Self::Fire => ("Fire", Icon::Fire, Key::C, "Click to fire"),
            Self::Blast => ("Blast", Icon::Blast, Key::B, "Click to set off a charge"),
            Self::Ray => ("Ray", Icon::Ray, Key::T, "Click to hit one spot"),
            Self::Sweep => ("Sweep", Icon::Sweep, Key::W, "Click to drive a capsule through"),
            Self::Remove => ("Remove", Icon::Remove, Key::D, "Click to turn chunks to dust"),
            Self::PaintAnchors => ("Paint anchors", Icon::Anchor, Key::A, "Drag to paint anchors"),
            Self::EraseAnchors => ("Erase anchors", Icon::Erase, Key::E, "Drag to erase anchors"),
            Self::PaintSupport => ("Paint support", Icon::Support, Key::S, "Drag to paint what chunks count for"),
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
        matches!(self, Self::PaintAnchors | Self::EraseAnchors | Self::PaintSupport)
    }
}

/// The tools' numbers. Their places and directions come from the click.
#[derive(Clone, Copy, Debug)]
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
        }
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
