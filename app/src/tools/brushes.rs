//! What each brush paints, and how far it reaches.

use super::{Tool, ToolSettings};
use topple_sim::design::Brush;

/// What a touch takes, with the chunk under the pointer.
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

impl ToolSettings {
    pub fn brush(&self, tool: Tool) -> Brush {
        match tool {
            Tool::PaintSupport => Brush::Support { value: self.support },
            Tool::PaintMaterial => Brush::Material { name: self.material.clone() },
            Tool::PaintStrength => Brush::Strength { factor: self.strength },
            Tool::PaintUnbreakable => Brush::Unbreakable,
            Tool::PaintFiner => Brush::Finer { pieces: self.finer_pieces },
            Tool::EraseAnchors => Brush::EraseAnchor,
            _ => Brush::Anchor,
        }
    }
}
