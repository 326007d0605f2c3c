//! The third and fourth records of an archetype.

use serde::{Deserialize, Serialize};

/// What a finish has beside its colour. The record has one for each finish.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sheen {
    pub roughness: f32,
    pub metalness: f32,
    pub normal_scale: f32,
    pub emission: [f32; 3],
    pub transmission: f32,
    pub is_double_sided: bool,
    /// Those of roughness, normals and emission.
    pub images: [Option<u32>; 3],
}

/// What the first record has no place for.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Additions {
    /// It has one item for each material.
    pub materials: Vec<MaterialAdditions>,
    pub fused_bonds: Vec<u32>,
    pub drawn_bonds: Vec<u32>,
    pub hinges: Vec<Hinge>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MaterialAdditions {
    pub interior_color: Option<[u8; 3]>,
    /// A finish, and the metres that one tile of it covers.
    pub texture: Option<(u32, f32)>,
}

/// The leaf's chunks run from `first_chunk` up to, but not including, `end_chunk`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hinge {
    pub bond: u32,
    pub first_chunk: u32,
    pub end_chunk: u32,
    pub at: [f32; 3],
    pub axis: [f32; 3],
    pub limits_degrees: Option<[f32; 2]>,
    pub breaking_force: Option<f32>,
    /// The chunks that are in the leaf's way, each with the degrees that it can turn before them.
    pub stops: Vec<(u32, f32)>,
}
