//! A model's triangles, as its file has them.

use crate::bake::error::ModelError;
use crate::data::archetype::Finish;
use crate::data::id::{FinishId, Id};
use crate::data::limits::MAX_MODEL_TRIANGLES;
use crate::data::math::{DVec3, Vec2, Vec3};
use serde::Serialize;
use std::sync::{Arc, OnceLock};

/// One named mesh of a model, where it stands in the model's scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Object {
    /// The object's name, which need not be unique. A suffix such as `_LOD1` or `_debris` gives it a
    /// [`Role`](super::Role).
    pub name: String,
    /// The vertices, which need not be welded.
    pub positions: Vec<Vec3>,
    /// The shading at each position. The list may also be empty.
    pub shading: Vec<Shading>,
    /// The faces, which need not enclose anything.
    pub triangles: Vec<Triangle>,
}

/// How the surface looks at a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shading {
    /// The normal. Zero stands for that of the triangle.
    pub normal: Vec3,
    /// The vertex's place in its finish's image, from the top left.
    pub uv: Vec2,
    /// The colour, as red, green and blue in sRGB, then opacity.
    pub color: [u8; 4],
}

impl Object {
    /// Makes an object with no shading.
    pub fn new(name: impl Into<String>, positions: Vec<Vec3>, triangles: Vec<Triangle>) -> Self {
        Self { name: name.into(), positions, shading: Vec::new(), triangles }
    }

    /// Gives the object one shading for each position.
    #[must_use]
    pub fn shaded(self, shading: Vec<Shading>) -> Self {
        Self { shading, ..self }
    }
}

impl Shading {
    /// Makes a shading of its three values.
    pub fn new(normal: Vec3, uv: Vec2, color: [u8; 4]) -> Self {
        Self { normal, uv, color }
    }
}

impl Default for Shading {
    fn default() -> Self {
        Self { normal: Vec3::ZERO, uv: Vec2::ZERO, color: [255; 4] }
    }
}

/// A face of an [`Object`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Triangle {
    /// The indices of the corners, counter-clockwise from outside.
    pub corners: [u32; 3],
    /// The finish. With none, the triangle looks like the material that it is made of.
    pub finish: Option<FinishId>,
    /// The overall colour of a triangle with a finish, in sRGB, by which paint can pick chunks.
    pub color: [u8; 3],
}

impl Triangle {
    /// Makes a white triangle.
    pub fn new(corners: [u32; 3], finish: Option<FinishId>) -> Self {
        Self { corners, finish, color: [255; 3] }
    }
}

/// The content of a model file.
#[derive(Debug)]
pub struct Mesh {
    objects: Vec<Object>,
    finishes: Vec<Finish>,
    images: Vec<Arc<[u8]>>,
    origin: DVec3,
    pub(crate) fingerprint: u128,
    pub(super) pieces: OnceLock<Vec<super::ConnectedPiece>>,
}

impl Mesh {
    /// Makes a mesh, or fails if the lists do not fit together. `images` are the bytes of PNG or JPEG files.
    pub fn new(mut objects: Vec<Object>, finishes: Vec<Finish>, images: Vec<Arc<[u8]>>) -> Result<Self, ModelError> {
        if objects.iter().map(|object| object.triangles.len()).sum::<usize>() > MAX_MODEL_TRIANGLES {
            return Err(ModelError::TooManyTriangles);
        }
        if let Some(finish) = finishes.iter().find(|finish| !finish.is_well_formed(images.len())) {
            return Err(ModelError::FinishOutOfRange(finish.name.clone()));
        }
        for Object { name, positions, shading, triangles } in &objects {
            let is_finite = |shading: &Shading| shading.normal.is_finite() && shading.uv.is_finite();
            if !positions.iter().all(|position| position.is_finite()) || !shading.iter().all(is_finite) {
                return Err(ModelError::VertexNotFinite(name.clone()));
            }
            let fits = |triangle: &Triangle| {
                triangle.corners.iter().all(|&corner| (corner as usize) < positions.len())
                    && triangle.finish.is_none_or(|finish| finish.index() < finishes.len())
            };
            if !triangles.iter().all(fits) || ![0, positions.len()].contains(&shading.len()) {
                return Err(ModelError::IndexOutOfRange(name.clone()));
            }
        }
        // A mesh is kept for as long as its building is open, and readers leave its lists with room to grow.
        for Object { positions, shading, triangles, .. } in &mut objects {
            positions.shrink_to_fit();
            shading.shrink_to_fit();
            triangles.shrink_to_fit();
        }
        let content = crate::data::formats::framing::encode(&(&objects, format!("{finishes:?}"), &images));
        let fingerprint = xxhash_rust::xxh3::xxh3_128(&content);
        Ok(Self { objects, finishes, images, origin: DVec3::ZERO, fingerprint, pieces: OnceLock::new() })
    }

    /// Says that the positions are measured from this point of the file. Survey coordinates need more than `f32` has.
    #[must_use]
    pub fn measured_from(self, origin: DVec3) -> Self {
        Self { origin, ..self }
    }

    /// Returns the point of the file that the positions are measured from.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Returns the objects, in the file's order.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// Returns the finishes, which [`Triangle::finish`] indexes.
    pub fn finishes(&self) -> &[Finish] {
        &self.finishes
    }

    /// Returns the images, which [`Finish::image`] indexes.
    pub fn images(&self) -> &[Arc<[u8]>] {
        &self.images
    }
}
