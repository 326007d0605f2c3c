//! Paint: what a stroke does, and which chunks it takes.

use super::{Building, Field, Invalid, Region};
use crate::data::Name;
use serde::{Deserialize, Serialize};

/// Paint on the chunks that meet all of its conditions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stroke {
    /// What the stroke does to the chunks.
    pub brush: Brush,
    /// The part that the stroke is tied to. The stroke takes only that part's chunks, and moves and rotates with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<Name>,
    /// The stroke takes only the chunks that have this colour before any paint, in sRGB.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<[u8; 3]>,
    /// The stroke takes only the chunks whose centres lie in this region. The region is in the building's space or,
    /// with a part, is measured from that part's `min` or `at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
}

impl Stroke {
    /// Makes a stroke in the building's space.
    pub fn new(brush: Brush, region: Region) -> Self {
        Self { region: Some(region), ..Self::fill(brush) }
    }

    /// Makes a stroke that takes every chunk, until it is given a part or a colour.
    pub fn fill(brush: Brush) -> Self {
        Self { brush, part: None, color: None, region: None }
    }

    pub(super) fn validate(&self, building: &Building, field: &Field) -> Result<(), Invalid> {
        let brush = field.get("brush");
        match self.brush {
            Brush::Support { value } => brush.get("value").within(value, 0.0, 1000.0)?,
            Brush::Strength { factor } => brush.get("factor").within(factor, 0.01, 100.0)?,
            Brush::Finer { pieces } => brush.get("pieces").within(pieces, 1, 32)?,
            _ => {}
        }
        let names = || building.parts.iter().map(|part| &part.name);
        match &self.part {
            Some(name) if !names().any(|known| known == name) => {
                Err(Invalid::unknown(field.get("part").path, "part", name, names()))
            }
            _ => self.region.map_or(Ok(()), |region| region.validate(&field.get("region"))),
        }
    }
}

/// What a stroke does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Brush {
    /// Holds chunks to the world.
    Anchor,
    /// Takes anchors away, those on the ground too.
    EraseAnchor,
    /// Replaces the material's `support`: how much the chunks count for under the storey rules.
    Support {
        /// The support value, on a scale where brick is 1.
        value: f32,
    },
    /// Replaces the part's material. The chunks keep their shapes.
    Material {
        /// A built-in material, or one from `materials.ron`.
        name: Name,
    },
    /// Multiplies the energy and the stress that break the chunks. It replaces `Unbreakable`.
    Strength {
        /// The multiplier. At 1 the chunks are as strong as their material.
        factor: f32,
    },
    /// No hit, blast or load breaks the chunks. They still fall when nothing holds them.
    Unbreakable,
    /// Cuts each chunk into several.
    Finer {
        /// The number of chunks that each becomes. At 1 they stay as they are.
        pieces: u32,
    },
}
