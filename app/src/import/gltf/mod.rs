//! Reads the geometry of a `.gltf` or `.glb` file.
//!
//! Only the JSON types of the `gltf` crate are used. Its GLB splitter, validation and accessor
//! readers panic on some damaged files, and it decodes neither quantised nor instanced meshes.

mod accessor;
mod buffers;
mod container;
mod document;
mod error;
mod mesh;
mod scene;
#[cfg(test)]
mod tests;
mod transform;
mod uri;

use std::path::{Path, PathBuf};

use topple_sim::math::Vec3;

use buffers::Buffers;
use document::Document;
pub use error::GltfError;
use error::{At, Fault};

/// The most triangles in a model, with every instance counted.
pub const MAX_TRIANGLES: usize = 5_000_000;
/// The most objects in a scene, with groups and instances counted.
pub const MAX_OBJECTS: usize = 1_000_000;
/// The largest model file, and the most that its buffers may add up to.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// One for each mesh node or GPU instance of the scene that has any triangles.
    pub objects: Vec<Object>,
    pub materials: Vec<SourceMaterial>,
    pub warnings: Vec<String>,
    /// The external buffers and images that exist, relative to the model's folder.
    /// None leads out of that folder, so each is safe to join to a destination.
    pub side_files: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// The node's name, else its mesh's, else "object N". Names may repeat.
    pub name: String,
    /// In world space; only the vertices that triangles use.
    pub positions: Vec<Vec3>,
    pub triangles: Vec<Triangle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triangle {
    /// Counter-clockwise from outside.
    pub corners: [u32; 3],
    pub material: Option<MaterialIndex>,
}

/// A position in [`Model::materials`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialIndex(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub struct SourceMaterial {
    /// The name in the file, else "material N".
    pub name: String,
    /// Linear red, green, blue and opacity, each from 0 to 1.
    pub base_color: [f32; 4],
}

impl Model {
    pub fn triangles(&self) -> usize {
        self.objects.iter().map(|object| object.triangles.len()).sum()
    }

    /// The lowest and highest corner, unless the model is empty.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        self.objects
            .iter()
            .flat_map(|object| &object.positions)
            .map(|&position| (position, position))
            .reduce(|(min, max), (low, high)| (min.min(low), max.max(high)))
    }
}

/// Reads the file's default scene, or else its first.
pub fn read(path: &Path) -> Result<Model, GltfError> {
    read_model(path).map_err(|fault| fault.in_file(path))
}

fn read_model(path: &Path) -> Result<Model, Fault> {
    let bytes = buffers::read_file(path, MAX_FILE_BYTES).at(String::new)?;
    let container = container::split(&bytes)?;
    let document = Document::parse(&container.json)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let buffers = Buffers::new(&document, folder, container.binary);

    let mut warnings = Vec::new();
    let objects = scene::objects(&document, &buffers, &mut warnings)?;
    if objects.is_empty() {
        warnings.push("the scene has no faces; check that the export included the meshes".into());
    }
    let side_files = buffers.side_files(&mut warnings);
    Ok(Model { objects, materials: document.source_materials(), warnings, side_files })
}
