//! The images that a building's materials name, each read once for as long as it stays the same.

use super::reading::read_with;
use super::stamps::Stamps;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_sim::design::FilePath;
use topple_sim::text::Diagnostic;

/// Reads an image file with one of the functions of [`topple_import::texture`].
pub fn read_image<T>(path: &Path, reader: impl FnOnce(&[u8]) -> Result<T, String>) -> Result<T, Diagnostic> {
    read_with(path, |bytes| Ok(reader(bytes)))?.map_err(|cause| Diagnostic::new(path, format!("the image {cause}")))
}

struct Loaded {
    stamps: Stamps,
    /// A failure is kept too, so that the file is watched until it is mended.
    image: Result<Arc<[u8]>, String>,
}

impl Loaded {
    fn read(path: &Path) -> Self {
        let stamps = Stamps::of(path);
        Self { stamps, image: read_image(path, topple_import::texture::read).map_err(|error| error.to_string()) }
    }
}

#[derive(Clone, Default)]
pub(super) struct TextureFiles {
    root: PathBuf,
    loaded: BTreeMap<FilePath, Arc<Loaded>>,
}

impl TextureFiles {
    /// Returns a copy for the project in `root`, with only those of `files` that are still as they were read.
    pub fn keeping<'a>(&self, root: &Path, files: impl Iterator<Item = &'a FilePath>) -> Self {
        let kept = files
            .filter_map(|file| Some((file.clone(), self.loaded.get(file)?.clone())))
            .filter(|(_, loaded)| self.root == root && loaded.stamps.are_current());
        Self { root: root.to_owned(), loaded: kept.collect() }
    }

    pub fn are_current(&self, root: &Path) -> bool {
        self.loaded.values().all(|loaded| self.root == root && loaded.stamps.are_current())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.loaded.values().flat_map(|loaded| loaded.stamps.paths())
    }

    pub fn image(&mut self, file: &FilePath) -> Result<Arc<[u8]>, String> {
        let read = || Arc::new(Loaded::read(&file.from_folder(&self.root)));
        self.loaded.entry(file.clone()).or_insert_with(read).image.clone()
    }
}
