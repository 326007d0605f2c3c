//! Converts solids, with their hulls and skins.

use super::each;
use crate::data::formats::v1;
use crate::data::geometry::{Coat, Corner, Cover, Face, Hull, Patch, Skin, Solid};
use crate::data::id::{ChunkId, FinishId};
use crate::data::math::Mat3;
use std::sync::Arc;

impl From<&Solid> for v1::Solid {
    fn from(solid: &Solid) -> Self {
        let Hull { vertices, corners, faces } = &solid.hull;
        let face = |face: &Face| v1::Face {
            normal: face.normal.into(),
            cut: face.cut,
            covered_by: face.covered_by.map(|chunk| chunk.0),
            first_corner: face.first_corner,
            corner_count: face.corner_count,
        };
        let faces = faces.iter().map(face).collect();
        Self {
            hull: v1::Hull { vertices: each(vertices.iter().copied()), corners: corners.to_vec(), faces },
            centre: solid.centre.into(),
            volume: solid.volume,
            inertia: solid.inertia.to_cols_array(),
            skin: solid.skin.as_deref().map(|skin| Box::new(skin.into())),
        }
    }
}

impl From<v1::Solid> for Solid {
    fn from(solid: v1::Solid) -> Self {
        let v1::Hull { vertices, corners, faces } = solid.hull;
        let face = |face: v1::Face| Face {
            normal: face.normal.into(),
            cut: face.cut,
            covered_by: face.covered_by.map(ChunkId),
            first_corner: face.first_corner,
            corner_count: face.corner_count,
        };
        let faces = faces.into_iter().map(face).collect();
        Self {
            hull: Hull { vertices: each(vertices), corners: corners.into(), faces },
            centre: solid.centre.into(),
            volume: solid.volume,
            inertia: Mat3::from_cols_array(&solid.inertia),
            skin: solid.skin.map(|skin| Arc::new((*skin).into())),
            shapes: Default::default(),
        }
    }
}

impl From<&Skin> for v1::Skin {
    fn from(skin: &Skin) -> Self {
        let patch = |patch: &Patch| v1::Patch {
            coat: match patch.coat {
                Coat::Outer => v1::Coat::Outer,
                Coat::Interior => v1::Coat::Interior,
                Coat::Finish(finish) => v1::Coat::Finish(finish.0),
            },
            cover: match patch.cover {
                Cover::None => v1::Cover::None,
                Cover::Face(face) => v1::Cover::Face(face),
                Cover::Any => v1::Cover::Any,
                Cover::Chunk(chunk) => v1::Cover::Chunk(chunk.0),
            },
            corner_count: patch.corner_count,
        };
        let corner = |&Corner { position, normal, uv, color }: &Corner| v1::Corner {
            position: position.into(),
            normal: normal.into(),
            uv: uv.into(),
            color,
        };
        Self {
            patches: skin.patches.iter().map(patch).collect(),
            corners: skin.corners.iter().map(corner).collect(),
            hull_faces: skin.hull_faces.clone(),
            hull_finish: skin.hull_finish.map(|finish| finish.0),
            color: skin.color,
        }
    }
}

impl From<v1::Skin> for Skin {
    fn from(skin: v1::Skin) -> Self {
        let patch = |patch: v1::Patch| Patch {
            coat: match patch.coat {
                v1::Coat::Outer => Coat::Outer,
                v1::Coat::Interior => Coat::Interior,
                v1::Coat::Finish(finish) => Coat::Finish(FinishId(finish)),
            },
            cover: match patch.cover {
                v1::Cover::None => Cover::None,
                v1::Cover::Face(face) => Cover::Face(face),
                v1::Cover::Any => Cover::Any,
                v1::Cover::Chunk(chunk) => Cover::Chunk(ChunkId(chunk)),
            },
            corner_count: patch.corner_count,
        };
        let corner = |v1::Corner { position, normal, uv, color }| Corner {
            position: position.into(),
            normal: normal.into(),
            uv: uv.into(),
            color,
        };
        Self {
            patches: skin.patches.into_iter().map(patch).collect(),
            corners: skin.corners.into_iter().map(corner).collect(),
            hull_faces: skin.hull_faces,
            hull_finish: skin.hull_finish.map(FinishId),
            color: skin.color,
        }
    }
}
