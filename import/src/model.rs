//! The content of a model file, whatever its format.

use crate::{Cause, Error, MAX_IMAGE_PIXELS, palette};
use std::path::PathBuf;
use std::sync::Arc;
use topple_sim::archetype::Finish;
use topple_sim::math::Vec3;
use topple_sim::mesh::{Mesh, Object};
use topple_sim::{Id, ImageId};

/// The triangles, materials and textures of a glTF or OBJ file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The objects, in world space. Each has only the vertices that its triangles use.
    pub objects: Vec<Object>,
    /// The model's own materials, which its triangles refer to.
    pub finishes: Vec<Finish>,
    /// The textures, as PNG or JPEG files.
    pub images: Vec<Arc<[u8]>>,
    /// What was left out or could not be found, in words for the artist.
    pub warnings: Vec<String>,
    /// The side files to copy along with the model, relative to its folder.
    /// None leads out of that folder, so each is safe to join to a destination.
    pub side_files: Vec<PathBuf>,
    /// The files to watch for changes: every side file that was used or was missing, relative to the model's folder.
    pub sought_files: Vec<PathBuf>,
}

impl Model {
    /// Counts the triangles of all objects.
    pub fn triangles(&self) -> usize {
        self.objects.iter().map(|object| object.triangles.len()).sum()
    }

    /// Returns the lowest and highest corner, unless the model is empty.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let corners = self.objects.iter().flat_map(|object| &object.positions).map(|&position| (position, position));
        corners.reduce(|(min, max), (low, high)| (min.min(low), max.max(high)))
    }

    /// Keeps a texture once, however often it is used. The error is the middle of a warning about the texture.
    pub(crate) fn add_image(&mut self, bytes: &[u8]) -> Result<ImageId, String> {
        if let Some(known) = self.images.iter().position(|known| **known == *bytes) {
            return Ok(ImageId::from_index(known));
        }
        let format = image::guess_format(bytes).ok();
        let format = format.filter(|format| matches!(format, image::ImageFormat::Png | image::ImageFormat::Jpeg));
        let reader =
            image::ImageReader::with_format(std::io::Cursor::new(bytes), format.ok_or("is not a PNG or JPEG file")?);
        let (width, height) = reader.into_dimensions().map_err(|_| "is damaged")?;
        if width.max(height) > MAX_IMAGE_PIXELS {
            return Err(format!("is {width} by {height} pixels, and the limit is {MAX_IMAGE_PIXELS}"));
        }
        self.images.push(bytes.into());
        Ok(ImageId::from_index(self.images.len() - 1))
    }

    /// Returns the mesh that the bake takes, and the warnings. This decodes the textures, to find each face's colour.
    pub fn into_mesh(mut self) -> Result<(Mesh, Vec<String>), Error> {
        palette::assign_colors(&mut self);
        let mesh = Mesh::new(self.objects, self.finishes, self.images);
        Ok((mesh.map_err(Cause::Unbakeable)?, self.warnings))
    }
}
