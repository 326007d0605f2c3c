//! Writes the files that a game loads.

mod glb;
mod nodes;

use crate::document::location::{BUILDINGS_FOLDER, SCENARIOS_FOLDER, project_over};
use std::io::Write;
use std::path::{Path, PathBuf};
use topple_sim::Scene;
use topple_sim::text::Diagnostic;

/// Writes every file beside its place before it replaces any, so that a full disk leaves the last
/// export whole. Returns the paths.
pub fn export(scene: &Scene, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if [BUILDINGS_FOLDER, SCENARIOS_FOLDER].iter().any(|name| project_over(folder, name).is_some()) {
        let error = Diagnostic::new(folder, "its project reads every .ron file here, and an export's would break it");
        return Err(error.with_help("choose another folder"));
    }
    let mut files = scene.to_files()?;
    for (name, blueprint) in &scene.buildings {
        files.insert(0, (format!("{name}.glb").into(), nodes::to_glb(name, &blueprint.archetype)));
    }

    let unwritable = |path: &Path, error: std::io::Error| Diagnostic::new(path, format!("cannot be written: {error}"));
    std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    let mut staged = Vec::new();
    for (name, bytes) in &files {
        let path = folder.join(name);
        if path.is_dir() {
            return Err(Diagnostic::new(path, "cannot be written: it is a folder"));
        }
        // A running game that watches the folder then reloads only what changed.
        if !std::fs::read(&path).is_ok_and(|found| found == *bytes) {
            let file =
                tempfile::Builder::new().prefix(".topple-").make_in(folder, |path| std::fs::File::create_new(path));
            let file = file.and_then(|mut file| file.write_all(bytes).and(file.as_file().sync_all()).map(|()| file));
            staged.push((file.map_err(|error| unwritable(&path, error))?.into_temp_path(), path));
        }
    }
    for (file, path) in staged {
        file.persist(&path).map_err(|failure| unwritable(&path, failure.error))?;
    }
    Ok(files.into_iter().map(|(name, _)| folder.join(name)).collect())
}
