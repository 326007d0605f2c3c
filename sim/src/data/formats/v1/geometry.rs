//! Solids, with their hulls and skins.

use serde::{Deserialize, Serialize};

/// The inertia is stored by columns.
#[derive(Serialize, Deserialize)]
pub(crate) struct Solid {
    pub hull: Hull,
    pub centre: [f32; 3],
    pub volume: f32,
    pub inertia: [f32; 9],
    pub skin: Option<Box<Skin>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Hull {
    pub vertices: Vec<[f32; 3]>,
    pub corners: Vec<u16>,
    pub faces: Vec<Face>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Face {
    pub normal: [f32; 3],
    pub cut: bool,
    pub covered_by: Option<u32>,
    pub first_corner: u16,
    pub corner_count: u16,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Skin {
    pub patches: Vec<Patch>,
    pub corners: Vec<Corner>,
    pub hull_faces: Vec<u16>,
    pub hull_finish: Option<u32>,
    pub color: Option<[u8; 3]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Patch {
    pub coat: Coat,
    pub cover: Cover,
    pub corner_count: u16,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Corner {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub color: [u8; 4],
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Coat {
    Outer,
    Interior,
    Finish(u32),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Cover {
    None,
    Face(u16),
    Any,
    Chunk(u32),
}
