//! Reads the model files that a design names.

use super::error::ModelError;
use super::mesh::Mesh;
use super::voxels::Grid;
use crate::data::design::{Building, Field, FilePath, Invalid, Shape};
use crate::data::limits::{MAX_MODEL_TRIANGLES, MAX_VOXELS};
use std::fmt::Display;
use std::sync::Arc;

/// Reads the model files that a design names. Each kind of content has a method, which refuses by default.
///
/// `Error` is the reader's own error type, such as [`ModelError`]. The bake reports its message at the part that
/// names the file.
pub trait Models<Error: From<ModelError> = String> {
    /// Returns the triangles of a file.
    fn mesh(&mut self, _file: &FilePath) -> Result<Arc<Mesh>, Error> {
        Err(ModelError::MeshesUnsupported.into())
    }

    /// Returns the voxels of a file.
    fn voxels(&mut self, _file: &FilePath) -> Result<Arc<Grid>, Error> {
        Err(ModelError::VoxelsUnsupported.into())
    }

    /// Returns a material's texture as the bytes of a PNG or JPEG file. Its path is from the project's folder.
    fn texture(&mut self, _file: &FilePath) -> Result<Arc<[u8]>, Error> {
        Err(ModelError::TexturesUnsupported.into())
    }
}

/// `()` serves a design that names no model.
impl Models<ModelError> for () {}

/// A mesh that is made in code stands for every file.
impl Models<ModelError> for Arc<Mesh> {
    fn mesh(&mut self, _: &FilePath) -> Result<Arc<Mesh>, ModelError> {
        Ok(self.clone())
    }
}

/// A grid that is filled in code stands for every file.
impl Models<ModelError> for Arc<Grid> {
    fn voxels(&mut self, _: &FilePath) -> Result<Arc<Grid>, ModelError> {
        Ok(self.clone())
    }
}

/// The content of the file that one part names.
pub enum ModelFile {
    None,
    Mesh(Arc<Mesh>),
    Grid(Arc<Grid>),
}

/// Reads each part's file, and stops as soon as the files are sure to take the building past a limit.
///
/// A file that cannot be read does not stop it, so that the bake reports its errors in the order of the parts.
pub fn read_all<Error: From<ModelError> + Display>(
    building: &Building,
    models: &mut dyn Models<Error>,
) -> Result<Vec<Result<ModelFile, Invalid>>, Invalid> {
    let (mut triangles, mut voxels, mut files) = (0.0, 0.0, Vec::new());
    for (index, part) in building.parts.iter().enumerate() {
        let file = match &part.shape {
            Shape::Model { file, .. } => models.mesh(file).map(ModelFile::Mesh),
            Shape::Voxels { file, .. } => models.voxels(file).map(ModelFile::Grid),
            _ => Ok(ModelFile::None),
        };
        let copies = building.copies(part) as f64;
        let keeps_all_voxels = matches!(part.shape, Shape::Voxels { hollow: None, .. }) && part.openings.is_empty();
        match &file {
            Ok(ModelFile::Mesh(mesh)) => {
                triangles += mesh.objects().iter().map(|object| object.triangles.len() as f64).sum::<f64>() * copies;
            }
            Ok(ModelFile::Grid(grid)) if keeps_all_voxels => {
                voxels += grid.counts().iter().sum::<usize>() as f64 * copies;
            }
            _ => {}
        }
        let field = Field::root().get("parts").item(index);
        check_limit(&field, triangles, MAX_MODEL_TRIANGLES, "triangles")?;
        check_limit(&field, voxels, MAX_VOXELS, "voxels")?;
        files.push(file.map_err(|error| field.get("shape").get("file").invalid(error.to_string())));
    }
    Ok(files)
}

/// Refuses a building that is sure to pass a limit, before the slow work of finding out by how much.
pub fn check_limit(field: &Field, count: f64, limit: usize, what: &str) -> Result<(), Invalid> {
    let cause = || format!("this takes the building to about {count:.0} {what}, and the limit is {limit}");
    if count > limit as f64 { Err(field.invalid(cause())) } else { Ok(()) }
}
