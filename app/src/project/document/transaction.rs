//! Changes several files as one. They name each other, so half a save could be a broken project.
//!
//! The whole change is first written to a journal. A save that fails is taken back, and one that is
//! killed is finished when the project is next opened.

use super::location::{BUILDINGS_FOLDER, is_ron};
use crate::disk::{self, Additions};
use crate::paths::folder_of;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Component, Path, PathBuf};
use topple_sim::text::Diagnostic;

const JOURNAL: &str = ".topple-saving";

/// A change gives one file's bytes before and after a save. `None` means that the file does not exist.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

fn put(path: &Path, bytes: Option<&[u8]>) -> io::Result<()> {
    let Some(bytes) = bytes else { return disk::remove(path) };
    let mut additions = Additions::default();
    additions.folder(folder_of(path))?;
    disk::replace(path, bytes)?;
    additions.keep();
    Ok(())
}

pub fn unsaved(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(path, format!("cannot save the file: {error}"))
        .with_help("nothing was saved, and your edits are still here; Save as can put them elsewhere")
}

fn write_journal(root: &Path, changes: &[Change]) -> io::Result<()> {
    let from_root = |change: &Change| {
        // A building that was opened by itself may have been named from another folder.
        let in_buildings = || Path::new(BUILDINGS_FOLDER).join(change.path.file_name().unwrap_or_default());
        Change {
            path: change.path.strip_prefix(root).map_or_else(|_| in_buildings(), Path::to_owned),
            ..change.clone()
        }
    };
    put(&root.join(JOURNAL), Some(&serde_json::to_vec(&changes.iter().map(from_root).collect::<Vec<_>>())?))
}

pub fn commit(root: Option<&Path>, changes: &[Change]) -> Result<(), Diagnostic> {
    let mut additions = Additions::default();
    for change in changes.iter().filter(|change| change.after.is_some()) {
        additions.folder(folder_of(&change.path)).map_err(|error| unsaved(&change.path, &error))?;
    }
    // A single file is replaced in one step, and needs no journal.
    let root = if changes.len() > 1 { root } else { None };
    root.map_or(Ok(()), |root| write_journal(root, changes).map_err(|error| unsaved(root, &error)))?;
    let close = || root.map_or(Ok(()), |root| put(&root.join(JOURNAL), None));
    for (done, change) in changes.iter().enumerate() {
        let Err(error) = put(&change.path, change.after.as_deref()) else { continue };
        let taken_back = changes[..done].iter().try_for_each(|change| put(&change.path, change.before.as_deref()));
        let failure = unsaved(&change.path, &error);
        return Err(match taken_back.and_then(|()| close()) {
            Ok(()) => failure,
            Err(_) => failure.with_help("the save will be finished when the project is next opened"),
        });
    }
    // One that stays behind changes nothing, since no file is as it was before.
    _ = close();
    additions.keep();
    Ok(())
}

pub fn finish_interrupted(root: &Path) -> Result<(), Diagnostic> {
    let journal = root.join(JOURNAL);
    let Ok(bytes) = std::fs::read(&journal) else { return Ok(()) };
    let failed = |cause: &dyn std::fmt::Display| {
        Diagnostic::new(&journal, format!("a save was cut short, and cannot be finished: {cause}"))
            .with_help("delete this file to open the project as it is")
    };
    let changes: Vec<Change> = serde_json::from_slice(&bytes).map_err(|error| failed(&error))?;
    let is_own = |path: &Path| is_ron(path) && path.components().all(|part| matches!(part, Component::Normal(_)));
    if let Some(stray) = changes.iter().find(|change| !is_own(&change.path)) {
        return Err(failed(&format!("{} is not one of the project's files", stray.path.display())));
    }
    for change in changes {
        let path = root.join(&change.path);
        // A file that has been edited since is left alone.
        if disk::read_if_present(&path).map_err(|error| failed(&error))? == change.before {
            put(&path, change.after.as_deref()).map_err(|error| failed(&error))?;
        }
    }
    put(&journal, None).map_err(|error| failed(&error))
}
