//! What an archetype keeps for drawing.

use super::geometry::{Skin, Solid};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Appearance {
    pub finishes: Vec<Finish>,
    pub images: Vec<Vec<u8>>,
    pub damaged: Vec<(u32, Solid)>,
    pub stand_ins: Vec<StandIn>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Finish {
    pub name: String,
    pub color: [f32; 4],
    pub image: Option<u32>,
    pub wrap: [Wrap; 2],
    pub is_pixelated: bool,
    pub alpha: Alpha,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Alpha {
    Opaque,
    Mask { cutoff: f32 },
    Blend,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StandIn {
    pub part: u32,
    pub purpose: Purpose,
    pub skin: Skin,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Purpose {
    Lod(u8),
    Rubble,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Look {
    pub color: [u8; 3],
    pub opacity: f32,
    pub pattern: Pattern,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Pattern {
    Plain,
    Concrete,
    Stone,
    Brick,
    Wood,
    Tile,
    Plaster,
    Metal,
    Glass,
}
