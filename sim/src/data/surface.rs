//! The content of a scenery file: triangles, or a grid of heights.

use crate::data::design::Invalid;
use crate::data::limits::{MAX_COORDINATE_METRES, MAX_HEIGHTMAP_SIDE, MAX_MODEL_TRIANGLES};
use crate::data::math::Vec3;
use crate::data::text::FieldPath;
use rapier3d::parry::shape::{HeightField, HeightFieldFlags, SharedShape, TriMeshFlags};
use rapier3d::parry::utils::Array2;
use std::sync::{Mutex, PoisonError};

/// The shapes of this many sizes of one surface are kept.
const KEPT_SHAPES: usize = 8;

/// What a [`Scenery`](crate::design::Scenery)'s file holds, in the file's own units.
#[derive(Debug)]
pub struct Surface {
    pub(crate) content: Content,
    /// Making a shape takes far longer than starting a run, so the latest are kept with their scales.
    shapes: Mutex<Vec<(Vec3, SharedShape)>>,
}

impl PartialEq for Surface {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum Content {
    Mesh { positions: Vec<Vec3>, triangles: Vec<[u32; 3]> },
    Heights { columns: u32, heights: Vec<u16> },
}

fn refusal(cause: impl Into<String>) -> Invalid {
    Invalid::new(FieldPath::root(), cause.into())
}

impl Surface {
    /// Makes a surface of triangles, which may face either way.
    pub fn mesh(positions: Vec<Vec3>, mut triangles: Vec<[u32; 3]>) -> Result<Self, Invalid> {
        if triangles.len() > MAX_MODEL_TRIANGLES {
            return Err(refusal(format!(
                "it has {} triangles, and the limit is {MAX_MODEL_TRIANGLES}",
                triangles.len()
            )));
        }
        let is_known = |&corner: &u32| positions.get(corner as usize).is_some_and(|position| position.is_finite());
        if !triangles.iter().flatten().all(is_known) {
            return Err(refusal("a triangle has a corner that is missing or not finite"));
        }
        triangles.retain(|corners| {
            let [a, b, c] = corners.map(|corner| positions[corner as usize]);
            (b - a).cross(c - a) != Vec3::ZERO
        });
        if triangles.is_empty() {
            return Err(refusal("it has no triangles"));
        }
        Ok(Self { content: Content::Mesh { positions, triangles }, shapes: Mutex::default() })
    }

    /// Makes terrain of heights from black, 0, to white, in rows of `columns` from the image's top.
    pub fn heights(columns: u32, heights: Vec<u16>) -> Result<Self, Invalid> {
        let rows = heights.len() / columns.max(1) as usize;
        let fits = |side: usize| (2..=MAX_HEIGHTMAP_SIDE as usize).contains(&side);
        if !fits(rows) || !fits(columns as usize) || rows * columns as usize != heights.len() {
            return Err(refusal(format!(
                "it is {columns} by {rows} pixels, and each side must have 2 to {MAX_HEIGHTMAP_SIDE}"
            )));
        }
        Ok(Self { content: Content::Heights { columns, heights }, shapes: Mutex::default() })
    }

    pub(crate) fn is_mesh(&self) -> bool {
        matches!(self.content, Content::Mesh { .. })
    }

    /// Returns its collision shape. Heights span a unit box that stands on the origin, before they are scaled.
    pub(crate) fn shape(&self, scale: Vec3) -> Result<SharedShape, String> {
        let mut shapes = self.shapes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, shape)) = shapes.iter().find(|(known, _)| *known == scale) {
            return Ok(shape.clone());
        }
        let shape = match &self.content {
            Content::Mesh { positions, triangles } => {
                let positions: Vec<Vec3> = positions.iter().map(|&position| position * scale).collect();
                let reach = triangles.iter().flatten().map(|&corner| positions[corner as usize].abs().max_element());
                if reach.fold(0.0, f32::max) > MAX_COORDINATE_METRES {
                    return Err(format!(
                        "it reaches more than {MAX_COORDINATE_METRES} m from its origin; lower `scale`"
                    ));
                }
                let shape = SharedShape::trimesh_with_flags(
                    positions,
                    triangles.clone(),
                    TriMeshFlags::MERGE_DUPLICATE_VERTICES,
                );
                shape.map_err(|error| error.to_string())?
            }
            &Content::Heights { columns, ref heights } => {
                let (columns, rows) = (columns as usize, heights.len() / columns as usize);
                let by_column = (0..heights.len()).map(|place| heights[place % rows * columns + place / rows]);
                let shares = by_column.map(|height| f32::from(height) / f32::from(u16::MAX)).collect();
                let flags = HeightFieldFlags::FIX_INTERNAL_EDGES;
                SharedShape::new(HeightField::with_flags(Array2::new(rows, columns, shares), scale, flags))
            }
        };
        shapes.truncate(KEPT_SHAPES - 1);
        shapes.insert(0, (scale, shape.clone()));
        Ok(shape)
    }
}
