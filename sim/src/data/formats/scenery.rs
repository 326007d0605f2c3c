//! `scene.scenery`: the content of the files that a scene's scenery names.

use super::framing::{Format, FormatError};
use crate::data::design::FilePath;
use crate::data::math::Vec3;
use crate::data::surface::{Content, Surface};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

const FORMAT: Format = Format { kind: "scenery file", magic: *b"TOPPLE\0G", version: 1 };

/// The one record is a list of these, each after its path. Like those of [`v1`](super::v1), it must never change.
#[derive(Serialize, Deserialize)]
enum Record {
    Mesh { positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]> },
    Heights { columns: u32, heights: Vec<u16> },
}

pub fn to_bytes(surfaces: &BTreeMap<FilePath, Arc<Surface>>) -> Vec<u8> {
    let record = |surface: &Surface| match &surface.content {
        Content::Mesh { positions, triangles } => {
            Record::Mesh { positions: positions.iter().map(Vec3::to_array).collect(), triangles: triangles.clone() }
        }
        Content::Heights { columns, heights } => Record::Heights { columns: *columns, heights: heights.clone() },
    };
    FORMAT.single(&surfaces.iter().map(|(file, surface)| (file, record(surface))).collect::<Vec<_>>())
}

pub fn from_bytes(bytes: &[u8]) -> Result<BTreeMap<FilePath, Arc<Surface>>, FormatError> {
    let surface = |(file, record): (FilePath, Record)| {
        let surface = match record {
            Record::Mesh { positions, triangles } => {
                Surface::mesh(positions.into_iter().map(Vec3::from).collect(), triangles)
            }
            Record::Heights { columns, heights } => Surface::heights(columns, heights),
        };
        Ok((file, surface.map_err(|invalid| FormatError::Damaged(invalid.cause))?.into()))
    };
    FORMAT.open_single::<Vec<_>>(bytes)?.into_iter().map(surface).collect()
}
