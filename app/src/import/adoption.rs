//! Brings a model into a project.

use super::model::Model;
use super::vox;
use crate::paths::{folder_of, relative_path};
use std::path::{Path, PathBuf};
use topple_sim::text::{Diagnostic, write_atomically};

const MODELS_FOLDER: &str = "models";

/// Copies a model into the project, unless it lies there already. Returns its path from `folder`.
pub fn adopt(model: &Path, root: &Path, folder: &Path) -> Result<PathBuf, Diagnostic> {
    let failed = |error| Diagnostic::new(model, format!("cannot be copied into the project: {error}"));
    let way = relative_path(root, model).map_err(failed)?;
    if !way.starts_with("..") && way.is_relative() {
        return relative_path(folder, model).map_err(failed);
    }

    let name = PathBuf::from(model.file_name().unwrap_or_default());
    let side_files = if vox::is_vox(model) { Vec::new() } else { Model::read(model)?.side_files };
    let files: Vec<PathBuf> = side_files.into_iter().chain([name.clone()]).collect();
    let mut copies = Vec::new();
    for file in files {
        let (copy, bytes) =
            (root.join(MODELS_FOLDER).join(&file), std::fs::read(folder_of(model).join(&file)).map_err(failed)?);
        if std::fs::read(&copy).is_ok_and(|found| found != bytes) {
            return Err(
                Diagnostic::new(copy, "the project has another file of this name").with_help("rename one of them")
            );
        }
        copies.push((copy, bytes));
    }
    for (copy, bytes) in copies {
        std::fs::create_dir_all(folder_of(&copy)).and_then(|()| write_atomically(&copy, &bytes)).map_err(failed)?;
    }
    relative_path(folder, &root.join(MODELS_FOLDER).join(name)).map_err(failed)
}
