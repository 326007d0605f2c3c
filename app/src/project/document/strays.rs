//! Finds files that were meant to be part of a project, and that their names keep out of it, here or on Windows.

use super::location::{BUILDINGS_FOLDER, MATERIALS_FILE, SCENARIOS_FOLDER, entries, is_hidden, member};
use super::{Document, Location};
use crate::disk::names;
use std::path::Path;
use topple_sim::text::Diagnostic;

/// Notepad adds this to a name that it does not know.
const NOTEPAD_ENDING: &str = ".txt";

/// The name that a file or folder at a project's root was meant to have.
fn meant_at_root(name: &str) -> Option<&str> {
    let is_meant = |usual: &&str| {
        let singular = usual.rsplit_once('s').map(|(stem, ending)| [stem, ending].concat()).unwrap_or_default();
        [*usual, &singular].contains(&name.trim_end_matches(NOTEPAD_ENDING))
    };
    [MATERIALS_FILE, BUILDINGS_FOLDER, SCENARIOS_FOLDER].into_iter().find(is_meant)
}

fn meant_in_folder(name: &str) -> Option<&str> {
    name.strip_suffix(NOTEPAD_ENDING).filter(|name| name.ends_with(".ron"))
}

fn strays_in(folder: &Path, meant: impl Fn(&str) -> Option<&str>) -> Vec<Diagnostic> {
    let mut paths: Vec<_> = entries(folder).filter(|path| !is_hidden(path)).collect();
    paths.sort();
    let warning = |path: &Path| {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let meant = meant(&name).filter(|meant| !member(folder, meant).exists())?;
        Some(Diagnostic::new(path, "it is not read, because of its name").with_help(format!("rename it `{meant}`")))
    };
    paths.iter().filter_map(|path| warning(path)).collect()
}

pub fn warnings(location: &Location) -> Vec<Diagnostic> {
    let Some(root) = location.own_folder() else { return Vec::new() };
    let folders = [BUILDINGS_FOLDER, SCENARIOS_FOLDER].map(|name| strays_in(&member(root, name), meant_in_folder));
    [strays_in(root, meant_at_root), folders.concat()].concat()
}

/// A project that already has such a file still opens, saves and exports.
pub fn bad_names(document: &Document) -> Vec<Diagnostic> {
    let warning = |path: &Path| {
        let bad = names::check_stem(&path.file_stem()?.to_string_lossy()).err()?;
        Some(Diagnostic::new(path, "this file cannot be copied to Windows").with_help(bad.to_string()))
    };
    document.design_files().iter().filter_map(|path| warning(path)).collect()
}
