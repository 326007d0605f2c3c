//! The tables of an archetype.

use super::appearance::{Appearance, Look};
use super::geometry::Solid;
use serde::{Deserialize, Serialize};

/// The first record of a `.topple` file.
#[derive(Serialize, Deserialize)]
pub(crate) struct Archetype {
    pub parts: Vec<Part>,
    pub materials: Vec<Material>,
    pub blocks: Vec<Block>,
    pub chunks: Vec<Chunk>,
    pub fragments: Vec<Solid>,
    pub bonds: Vec<Bond>,
    pub storeys: Vec<Storey>,
    pub appearance: Appearance,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    pub name: String,
    pub material: u32,
    pub units: Vec<String>,
    pub tags: Vec<String>,
    pub is_voxels: bool,
    pub origin: Origin,
}

/// The rotation is a quaternion, with w last.
#[derive(Serialize, Deserialize)]
pub(crate) struct Origin {
    pub position: [f32; 3],
    pub rotation: [f32; 4],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Material {
    pub name: String,
    pub look: Look,
    pub strength: f32,
}

/// The block's chunks run from `first_chunk` up to, but not including, `end_chunk`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Block {
    pub solid: Option<Solid>,
    pub first_chunk: u32,
    pub end_chunk: u32,
    pub brick: Option<[f32; 2]>,
    pub texture_origin: Origin,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub solid: Solid,
    pub part: u32,
    pub material: u32,
    pub anchor: bool,
    pub storey: Option<u32>,
    pub support: Option<f32>,
    pub block: u32,
    pub joins_next: bool,
    pub breakup: Breakup,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Breakup {
    Fragments { first: u32, count: u32 },
    Shards { count: u32 },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Bond {
    pub chunks: [u32; 2],
    pub centre: [f32; 3],
    pub normal: [f32; 3],
    pub area: f32,
    pub seam: Seam,
    pub section: Section,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Seam {
    None,
    Fine,
    Coarse,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub axis: [f32; 3],
    pub spread: [f32; 2],
    pub outline: Vec<[f32; 2]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Storey {
    pub unit: Option<String>,
    pub number: u32,
    pub floor: f32,
    pub ceiling: f32,
    pub centre: [f32; 3],
    pub carriers: Vec<u32>,
    pub lines: Vec<PlumbLine>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PlumbLine {
    pub area: f32,
    pub chunks: Vec<u32>,
}
