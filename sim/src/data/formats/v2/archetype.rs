//! The third record of an archetype.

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
