//! The model files that a building names, each read once for as long as it stays the same.

use super::plan::Content;
use super::reading::{is_vox, read_model, read_vox};
use super::stamps::Stamps;
use super::textures::TextureFiles;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_sim::Models;
use topple_sim::design::FilePath;
use topple_sim::mesh::Mesh;
use topple_sim::voxels::Grid;

struct Loaded {
    stamps: Stamps,
    content: Content,
    warnings: Vec<String>,
}

impl Loaded {
    fn read(path: &Path) -> Result<Self, String> {
        let mut stamps = Stamps::of(path);
        if is_vox(path) {
            let vox = read_vox(path).map_err(|error| error.to_string())?;
            return Ok(Self { stamps, content: Content::Voxels(vox.grid.into()), warnings: vox.warnings });
        }
        let model = read_model(path).map_err(|error| error.to_string())?;
        stamps.add_side_files(path, &model);
        let (mesh, warnings) = model.into_mesh().map_err(|error| error.in_file(path).to_string())?;
        Ok(Self { stamps, content: Content::Mesh(mesh.into()), warnings })
    }
}

/// The models and textures of one building, as they were last read. It is cheap to clone.
#[derive(Clone, Default)]
pub struct ModelFiles {
    folder: PathBuf,
    loaded: BTreeMap<PathBuf, Arc<Loaded>>,
    textures: TextureFiles,
}

impl ModelFiles {
    /// Returns a copy for a building in `folder` that names these models. The rest are forgotten.
    pub fn for_building(&self, folder: &Path, models: impl Iterator<Item = PathBuf>) -> Self {
        let kept = models.filter_map(|path| Some((path.clone(), self.loaded.get(&path)?.clone())));
        Self { folder: folder.to_owned(), loaded: kept.collect(), textures: self.textures.clone() }
    }

    /// Makes it read textures from the project in `root`. Any but these are forgotten.
    pub fn with_textures<'a>(self, root: &Path, files: impl Iterator<Item = &'a FilePath>) -> Self {
        Self { textures: self.textures.keeping(root, files), ..self }
    }

    /// Returns whether the textures were read from this project, and none saved since.
    pub fn are_textures_current(&self, root: &Path) -> bool {
        self.textures.are_current(root)
    }

    /// Returns whether this model has been read, and none of its files saved since.
    pub fn is_current(&self, model: &Path) -> bool {
        self.loaded.get(model).is_some_and(|loaded| loaded.stamps.are_current())
    }

    /// Lists every file that has been read or looked for.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.loaded.values().flat_map(|loaded| loaded.stamps.paths()).chain(self.textures.paths())
    }

    pub fn warnings(&self, file: &FilePath) -> &[String] {
        self.loaded.get(&file.from_folder(&self.folder)).map_or(&[], |loaded| &loaded.warnings)
    }

    fn content(&mut self, file: &FilePath) -> Result<Content, String> {
        let path = file.from_folder(&self.folder);
        if !self.is_current(&path) {
            self.loaded.insert(path.clone(), Loaded::read(&path)?.into());
        }
        Ok(self.loaded[&path].content.clone())
    }
}

impl Models for ModelFiles {
    fn mesh(&mut self, file: &FilePath) -> Result<Arc<Mesh>, String> {
        self.content(file)?.mesh(file)
    }

    fn voxels(&mut self, file: &FilePath) -> Result<Arc<Grid>, String> {
        self.content(file)?.voxels(file)
    }

    fn texture(&mut self, file: &FilePath) -> Result<Arc<[u8]>, String> {
        self.textures.image(file)
    }
}
