//! Brings a model or a texture into a project.

use super::reading::{is_model, is_vox, read_model};
use crate::disk::{self, Additions, names};
use crate::paths::{folder_of, relative_path};
use std::path::{Path, PathBuf};
use topple_sim::design::FilePath;
use topple_sim::text::Diagnostic;

const MODELS_FOLDER: &str = "models";
const TEXTURES_FOLDER: &str = "textures";

/// Copies a model into the project, unless it lies there already. Returns its path from `folder`.
pub fn adopt(model: &Path, root: &Path, folder: &Path, additions: &mut Additions) -> Result<PathBuf, Diagnostic> {
    adopt_into(MODELS_FOLDER, model, root, folder, additions)
}

/// Copies an image into the project, unless it lies there already. Returns its path from `root`.
pub fn adopt_texture(image: &Path, root: &Path, additions: &mut Additions) -> Result<PathBuf, Diagnostic> {
    adopt_into(TEXTURES_FOLDER, image, root, root, additions)
}

fn adopt_into(
    home: &str,
    model: &Path,
    root: &Path,
    folder: &Path,
    additions: &mut Additions,
) -> Result<PathBuf, Diagnostic> {
    let failed = |error| Diagnostic::new(model, format!("cannot be copied into the project: {error}"));
    additions.folder(folder).map_err(failed)?;
    let from_root = relative_path(root, model).map_err(failed)?;
    if !from_root.starts_with("..") && from_root.is_relative() {
        return relative_path(folder, model).map_err(failed);
    }

    let name = PathBuf::from(model.file_name().unwrap_or_default());
    let side_files = if is_model(model) && !is_vox(model) { read_model(model)?.side_files } else { Vec::new() };
    // A name in another letter case is the same file on most disks, and to a building on all.
    let home = FilePath::new(home.as_ref()).from_folder(root);
    let copy_of = |file: &Path| FilePath::new(file).from_folder(&home);
    for file in side_files.iter().chain([&name]) {
        let bytes = std::fs::read(folder_of(model).join(file)).map_err(failed)?;
        add_file(&copy_of(file), &bytes, additions)?;
    }
    relative_path(folder, &copy_of(&name)).map_err(failed)
}

/// Writes a file into a project, unless the same is there already. It replaces nothing.
pub fn add_file(path: &Path, bytes: &[u8], additions: &mut Additions) -> Result<(), Diagnostic> {
    let failed = |error| Diagnostic::new(path, format!("cannot be copied into the project: {error}"));
    match disk::read_if_present(path).map_err(failed)? {
        Some(found) if found == bytes => Ok(()),
        Some(_) => {
            Err(Diagnostic::new(path, "the project has another file of this name").with_help("rename one of them"))
        }
        None => {
            names::check_is_not_reserved(path).map_err(|bad| Diagnostic::new(path, bad.to_string()))?;
            additions.file(path, bytes).map_err(failed)
        }
    }
}
