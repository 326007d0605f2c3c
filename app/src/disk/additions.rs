//! New files and folders, which are removed again unless the whole job succeeds.

use super::draft::Draft;
use super::names;
use crate::paths::folder_of;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Additions {
    files: Vec<PathBuf>,
    /// The outermost come first.
    folders: Vec<PathBuf>,
}

impl Additions {
    /// Makes a folder and those around it, as far as they are missing.
    pub fn folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<&Path> = missing_folders(folder).collect();
        for folder in missing.into_iter().rev() {
            names::check_is_not_reserved(folder).map_err(io::Error::other)?;
            match fs::create_dir(folder) {
                Ok(()) => self.folders.push(folder.to_owned()),
                Err(_) if folder.is_dir() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Makes a file and its folder. It never replaces anything.
    pub fn file(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.folder(folder_of(path))?;
        let mut draft = Draft::new(path)?;
        draft.write_all(bytes)?;
        if path.symlink_metadata().is_ok() {
            return Err(io::Error::new(ErrorKind::AlreadyExists, "a file of this name exists"));
        }
        draft.commit()?;
        self.files.push(path.to_owned());
        Ok(())
    }

    pub fn keep(mut self) {
        self.files.clear();
        self.folders.clear();
    }
}

/// The folder and those around it, from the inside out, up to the first that exists.
pub fn missing_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    folder.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
}

impl Drop for Additions {
    fn drop(&mut self) {
        for file in &self.files {
            _ = super::remove(file);
        }
        // A folder that holds anything by now is left alone.
        for folder in self.folders.iter().rev() {
            _ = fs::remove_dir(folder);
        }
    }
}
