//! The content of a model file, whatever its format.

use super::{gltf, obj, palette, vox};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_sim::archetype::Finish;
use topple_sim::math::Vec3;
use topple_sim::mesh::{Mesh, Object};
use topple_sim::text::Diagnostic;
use topple_sim::{Id, ImageId};

/// The longest side of a texture, in pixels.
pub const MAX_IMAGE_PIXELS: u32 = 8192;

type Reader = fn(&Path) -> Result<Model, Diagnostic>;

const READERS: [(&str, Reader); 3] = [("glb", read_gltf), ("gltf", read_gltf), ("obj", obj::read)];

fn read_gltf(path: &Path) -> Result<Model, Diagnostic> {
    gltf::read(path).map_err(|error| Diagnostic::new(path, error.without_path()))
}

/// What the names of the files that can be imported end in.
pub fn endings() -> Vec<&'static str> {
    READERS.iter().map(|&(ending, _)| ending).chain([vox::ENDING]).collect()
}

pub fn is_model(path: &Path) -> bool {
    reader_for(path).is_some() || vox::is_vox(path)
}

fn reader_for(path: &Path) -> Option<Reader> {
    let own = path.extension()?;
    READERS.iter().find(|(ending, _)| own.eq_ignore_ascii_case(ending)).map(|&(_, reader)| reader)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// In world space, each with only the vertices that its triangles use.
    pub objects: Vec<Object>,
    pub finishes: Vec<Finish>,
    pub images: Vec<Arc<[u8]>>,
    pub warnings: Vec<String>,
    /// The other files that it uses and that exist, relative to the model's folder.
    /// None leads out of that folder, so each is safe to join to a destination.
    pub side_files: Vec<PathBuf>,
    /// Every other file that it uses or looked for in vain, relative to the model's folder.
    pub sought_files: Vec<PathBuf>,
}

impl Model {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        if vox::is_vox(path) {
            return Err(
                Diagnostic::new(path, "it holds voxels, and not meshes").with_help("name it in a `Voxels` shape")
            );
        }
        let unknown = || {
            let cause = format!("only .{} files can be imported", endings().join(", ."));
            Diagnostic::new(path, cause).with_help("export it as glTF 2.0")
        };
        reader_for(path).ok_or_else(unknown)?(path)
    }

    pub fn triangles(&self) -> usize {
        self.objects.iter().map(|object| object.triangles.len()).sum()
    }

    /// The lowest and highest corner, unless the model is empty.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let corners = self.objects.iter().flat_map(|object| &object.positions).map(|&position| (position, position));
        corners.reduce(|(min, max), (low, high)| (min.min(low), max.max(high)))
    }

    /// Keeps a texture once, however often it is used. Fails with what is wrong with it.
    pub fn add_image(&mut self, bytes: &[u8]) -> Result<ImageId, String> {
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

    /// What the bake takes, and the warnings.
    pub fn into_mesh(mut self) -> Result<(Mesh, Vec<String>), String> {
        palette::tell_colors(&mut self);
        Ok((Mesh::new(self.objects, self.finishes, self.images)?, self.warnings))
    }
}

/// The pixels of a texture that [`Model::add_image`] would take.
pub fn decode_image(bytes: &[u8]) -> Option<image::RgbaImage> {
    let mut reader = image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().ok()?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_IMAGE_PIXELS), Some(MAX_IMAGE_PIXELS));
    reader.limits(limits);
    Some(reader.decode().ok()?.into_rgba8())
}
