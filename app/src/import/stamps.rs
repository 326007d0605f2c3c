//! Tells whether any file that something was read from has been saved since.

use super::reading::beside;
use crate::paths::folder_of;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use topple_import::Model;

/// A file's modification time and size, which change when it is saved.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    std::fs::metadata(path).and_then(|found| Ok((found.modified()?, found.len()))).ok()
}

#[derive(Default)]
pub struct Stamps(Vec<(PathBuf, Stamp)>);

impl Stamps {
    /// Call this before the file is read, so that a save during the reading is not missed.
    pub fn of(path: &Path) -> Self {
        Self(vec![(path.to_owned(), stamp(path))])
    }

    /// Adds every file that the model at `path` uses or lacks.
    pub fn add_side_files(&mut self, path: &Path, model: &Model) {
        for file in model.sought_files.iter().map(|file| beside(path, file)) {
            let found = stamp(&file);
            if found.is_none() {
                // The folder changes when a missing file is put there, in any letter case.
                self.0.push((folder_of(&file).to_owned(), stamp(folder_of(&file))));
            }
            self.0.push((file, found));
        }
    }

    pub fn are_current(&self) -> bool {
        self.0.iter().all(|(path, known)| stamp(path) == *known)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_path())
    }
}
