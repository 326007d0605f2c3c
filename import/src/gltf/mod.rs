//! Reads a `.gltf` or `.glb` file.
//!
//! Only the JSON types of the `gltf` crate are used. Its GLB splitter, validation and accessor
//! readers panic on some damaged files, and it decodes neither quantised nor instanced meshes.

mod accessor;
mod buffers;
mod container;
mod document;
mod draco;
mod finishes;
mod mesh;
mod meshopt;
mod scene;
#[cfg(test)]
mod tests;
mod transform;

use crate::resolver::check_file;
use crate::{Error, MAX_FILE_BYTES, Model, Resolver};
use buffers::Buffers;
use document::Document;
use std::path::PathBuf;

/// Reads the file's default scene, or else its first.
pub fn read(bytes: &[u8], resolver: &dyn Resolver) -> Result<Model, Error> {
    check_file(bytes, MAX_FILE_BYTES)?;
    let container = container::split(bytes)?;
    let document = Document::parse(&container.json)?;
    let buffers = Buffers::new(&document, resolver, container.binary);

    let mut model = Model::default();
    scene::add_objects(&document, &buffers, &mut model)?;
    if model.objects.is_empty() {
        model.warnings.push("the scene has no faces; check that the export included the meshes".into());
    }
    finishes::add(&document, &buffers, &mut model);
    let mut finishes = model.objects.iter().flat_map(|object| &object.triangles).flat_map(|triangle| triangle.finish);
    if finishes.any(|finish| finish == mesh::vertex_colors(&document)) {
        model.finishes.push(topple_sim::archetype::Finish::new(crate::VERTEX_COLORS));
    }
    model.side_files = buffers.side_files(&mut model.warnings);
    model.sought_files = buffers.sought_files();
    Ok(model)
}

/// Lists the side files as [`Model::sought_files`] does, even if they are too broken for the model to be read.
pub fn sought_files(bytes: &[u8], resolver: &dyn Resolver) -> Result<Vec<PathBuf>, Error> {
    let document = Document::parse(&container::split(bytes)?.json)?;
    Ok(Buffers::new(&document, resolver, None).sought_files())
}
