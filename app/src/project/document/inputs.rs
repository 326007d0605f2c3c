//! Finds the files that an output must leave alone.

use super::location::{BUILDINGS_FOLDER, MATERIALS_FILE, PROJECT_FILE, SCENARIOS_FOLDER, is_project, member};
use super::{Document, Location};
use crate::disk::Inputs;
use crate::import;
use crate::paths::resolved;
use std::path::{Path, PathBuf};

/// The files that went into the work, and those of any project that `destination` lies in.
pub fn inputs_near(destination: &Path, read: &[PathBuf]) -> Inputs {
    let mut inputs = Inputs::default();
    let read: Vec<PathBuf> = read.iter().map(|file| resolved(file)).collect();
    read.iter().for_each(|file| inputs.add_file(file));
    for root in resolved(destination).ancestors().filter(|folder| is_project(folder)) {
        for name in [PROJECT_FILE, MATERIALS_FILE] {
            inputs.add_file(&member(root, name));
        }
        for name in [BUILDINGS_FOLDER, SCENARIOS_FOLDER] {
            inputs.add_ron_folder(&member(root, name));
        }
        // A broken project names no models. Their kind still protects most of them.
        let Ok(project) = Document::read(Location::Project(root.to_owned())) else { continue };
        for model in project.model_files().filter(|model| !read.contains(&resolved(model))) {
            import::files_of(&model).iter().for_each(|file| inputs.add_file(file));
        }
    }
    inputs
}
