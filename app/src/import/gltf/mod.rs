//! Reads a `.gltf` or `.glb` file.
//!
//! Only the JSON types of the `gltf` crate are used. Its GLB splitter, validation and accessor
//! readers panic on some damaged files, and it decodes neither quantised nor instanced meshes.

mod accessor;
mod buffers;
mod container;
mod document;
mod error;
mod finishes;
mod mesh;
mod scene;
#[cfg(test)]
mod tests;
mod transform;
mod uri;

use super::model::Model;
use buffers::Buffers;
pub(super) use buffers::read_file;
use document::Document;
pub use error::GltfError;
use error::{At, Fault};
use std::path::{Path, PathBuf};
pub(super) use uri::{find_file, sought_files, stays_in_folder};

/// The most triangles in a model, with every instance counted.
pub const MAX_TRIANGLES: usize = topple_sim::limits::MAX_MODEL_TRIANGLES;
/// The most objects in a scene, with groups and instances counted.
pub const MAX_OBJECTS: usize = 1_000_000;
/// Every instance holds a copy of its name.
pub const MAX_NAME_CHARS: usize = 200;
/// The largest model file, and the most that its buffers may add up to.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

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

    let mut model = Model::default();
    model.objects = scene::objects(&document, &buffers, &mut model.warnings)?;
    if model.objects.is_empty() {
        model.warnings.push("the scene has no faces; check that the export included the meshes".into());
    }
    finishes::add(&document, &buffers, &mut model);
    let mut finishes = model.objects.iter().flat_map(|object| &object.triangles).flat_map(|triangle| triangle.finish);
    if finishes.any(|finish| finish == mesh::vertex_colors(&document)) {
        model.finishes.push(topple_sim::archetype::Finish::new(super::VERTEX_COLORS));
    }
    model.side_files = buffers.side_files(&mut model.warnings);
    model.sought_files = buffers.sought_files();
    Ok(model)
}

/// The files that a model names, even if they are too broken for it to be read.
pub fn named_files(path: &Path) -> Option<Vec<PathBuf>> {
    let bytes = buffers::read_file(path, MAX_FILE_BYTES).ok()?;
    let document = Document::parse(&container::split(&bytes).ok()?.json).ok()?;
    Some(Buffers::new(&document, path.parent()?, None).sought_files())
}
