//! A model's triangles, before they are uploaded.

use std::f32::consts::{PI, TAU};

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::{Image, RenderError, Srgb, Surface};

/// The triangles of all the pieces of a model, where they lie when it is intact.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ModelData {
    /// The corners of the triangles.
    pub vertices: Vec<Vertex>,
    /// Three vertex indices for each triangle, counter-clockwise seen from outside.
    pub indices: Vec<u32>,
    /// What [`Vertex::surface`] indexes.
    pub surfaces: Vec<Surface>,
    /// What [`Surface::image`] indexes. Models that hold the same `Arc` share one copy on the device.
    ///
    /// Images repeat, and pixels that are less than half opaque are cut out.
    pub images: Vec<Arc<Image>>,
    /// How many pieces there are.
    pub pieces: u32,
}

/// A corner of a face. The three of a triangle must agree on `piece` and `covered_by`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// The position in model space, in metres.
    pub position: Vec3,
    /// The normal in model space, pointing out.
    pub normal: Vec3,
    /// Where it lies on its surface's image: (0, 0) is the top left corner, and (1, 1) the bottom right.
    pub uv: Vec2,
    /// A colour that multiplies the surface's.
    pub color: Option<Srgb>,
    /// The piece that it moves with.
    pub piece: u32,
    /// An index into [`ModelData::surfaces`].
    pub surface: u32,
    /// Whether this is a fracture face: rough, lighter, and without the outer pattern.
    pub cut: bool,
    /// The piece that wholly covers this face in the intact model.
    ///
    /// The face is not drawn while that piece is visible and has the identical pose. Glass never
    /// hides an opaque face.
    pub covered_by: Option<u32>,
}

impl ModelData {
    /// Makes a smooth ball of one piece, centred on the origin.
    pub fn sphere(radius: f32, surface: Surface) -> Self {
        const RINGS: u32 = 16;
        const SEGMENTS: u32 = 32;
        let mut data = Self { surfaces: vec![surface], pieces: 1, ..Self::default() };
        for ring in 0..=RINGS {
            let (width, y) = (PI * ring as f32 / RINGS as f32).sin_cos();
            for segment in 0..SEGMENTS {
                let (x, z) = (TAU * segment as f32 / SEGMENTS as f32).sin_cos();
                let normal = Vec3::new(x * width, y, z * width);
                data.vertices.push(Vertex { position: normal * radius, normal, ..Vertex::default() });
                if ring < RINGS {
                    let left = ring * SEGMENTS + segment;
                    let right = ring * SEGMENTS + (segment + 1) % SEGMENTS;
                    data.indices.extend([left, left + SEGMENTS, right + SEGMENTS]);
                    data.indices.extend([left, right + SEGMENTS, right]);
                }
            }
        }
        data
    }

    /// Makes an upright capsule of one piece, centred on the origin. `height` includes its round ends.
    pub fn capsule(radius: f32, height: f32, surface: Surface) -> Self {
        let mut data = Self::sphere(radius, surface);
        for vertex in &mut data.vertices {
            vertex.position.y += (height / 2.0 - radius).max(0.0) * vertex.normal.y.signum();
        }
        data
    }

    /// Checks the model, so that every index in it can be followed.
    pub(crate) fn validate(&self) -> Result<(), RenderError> {
        for (index, vertex) in self.vertices.iter().enumerate() {
            if !vertex.position.is_finite() {
                return Err(RenderError::NonFiniteVertex(index));
            }
            check_index("surface", vertex.surface, self.surfaces.len())?;
            for piece in [vertex.piece].into_iter().chain(vertex.covered_by) {
                check_index("piece", piece, self.pieces as usize)?;
            }
        }
        for image in self.surfaces.iter().flat_map(Surface::images).flatten() {
            check_index("image", image, self.images.len())?;
        }
        let is_whole = |image: &Arc<Image>| {
            !image.rgba.is_empty()
                && image.rgba.len() as u128 == 4 * u128::from(image.size.x) * u128::from(image.size.y)
        };
        if let Some(index) = self.images.iter().position(|image| !is_whole(image)) {
            return Err(RenderError::BadImage(index));
        }
        for &index in &self.indices {
            check_index("vertex", index, self.vertices.len())?;
        }
        let (triangles, []) = self.indices.as_chunks::<3>() else {
            return Err(RenderError::PartialTriangle(self.indices.len()));
        };
        let torn = triangles.iter().position(|triangle| {
            let [a, b, c] =
                triangle.map(|index| &self.vertices[index as usize]).map(|vertex| (vertex.piece, vertex.covered_by));
            a != b || a != c
        });
        torn.map_or(Ok(()), |index| Err(RenderError::TornTriangle(index)))
    }
}

fn check_index(what: &'static str, index: u32, count: usize) -> Result<(), RenderError> {
    if index as usize >= count {
        return Err(RenderError::BadIndex { what, index, count });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ball() -> ModelData {
        ModelData::sphere(2.0, Surface::plain(Srgb([0; 3])))
    }

    #[test]
    fn a_sphere_is_closed_and_faces_outwards() {
        let ball = ball();
        let volume: f32 = (ball.indices.as_chunks::<3>().0.iter())
            .map(|triangle| triangle.map(|index| ball.vertices[index as usize].position))
            .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
            .sum();
        assert!((volume / (4.0 / 3.0 * PI * 8.0) - 1.0).abs() < 0.02, "{volume}");
    }

    #[test]
    fn each_flaw_is_named() {
        let message = |spoil: fn(&mut ModelData)| {
            let mut data = ball();
            spoil(&mut data);
            data.validate().unwrap_err().to_string()
        };
        assert_eq!(ball().validate(), Ok(()));
        assert!(message(|data| data.indices[4] = 9999).contains("vertex 9999"));
        assert!(message(|data| data.indices.push(0)).contains("multiple of three"));
        assert!(message(|data| data.vertices[0].piece = 1).contains("piece 1"));
        assert!(message(|data| data.vertices[0].covered_by = Some(7)).contains("piece 7"));
        assert!(message(|data| data.vertices[0].covered_by = Some(0)).contains("triangle 0"));
        assert!(message(|data| data.surfaces.clear()).contains("surface 0"));
        assert!(message(|data| data.surfaces[0].image = Some(2)).contains("image 2"));
        assert!(
            message(|data| data.images.push(Image { size: [2, 2].into(), rgba: vec![0; 4] }.into()))
                .contains("image 0")
        );
        assert!(message(|data| data.vertices[3].position.x = f32::NAN).contains("vertex 3"));
    }
}
