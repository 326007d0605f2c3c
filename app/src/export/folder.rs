//! Replaces a set of files as one.

use crate::trials::Progress;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use tempfile::{Builder, TempPath};
use topple_sim::Name;
use topple_sim::text::Diagnostic;

/// An export that is cancelled must not land on top of the one that follows it.
static WRITING: Mutex<()> = Mutex::new(());

struct Staged {
    path: PathBuf,
    new: TempPath,
    /// A second name for what is there now.
    old: Option<TempPath>,
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(path, format!("cannot be written: {error}")).with_help("the folder is as it was")
}

fn stage(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<Staged> {
    let mut builder = Builder::new();
    builder.prefix(".topple-");
    let mut new = builder.make_in(folder, |path| std::fs::File::create_new(path))?;
    new.write_all(bytes).and_then(|()| new.as_file().sync_all())?;
    let keep = |copy: &Path| std::fs::hard_link(path, copy).or_else(|_| std::fs::copy(path, copy).map(drop));
    let old = path.is_file().then(|| builder.make_in(folder, keep)).transpose()?;
    Ok(Staged { path: path.to_owned(), new: new.into_temp_path(), old: old.map(|old| old.into_temp_path()) })
}

/// Every file is written beside its place before any is replaced, and if one cannot be, the others are put back.
/// Those that have not changed are left alone, so that a running game reloads only what has.
pub fn replace(folder: &Path, files: &[(PathBuf, Vec<u8>)], progress: &Progress) -> Result<(), Diagnostic> {
    let mut names = BTreeSet::new();
    if let Some((twin, _)) = files.iter().find(|(name, _)| !names.insert(Name::from(&*name.to_string_lossy()))) {
        return Err(
            Diagnostic::new(twin, "a building and a set piece would both be written here").with_help("rename one")
        );
    }
    let _turn = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    if progress.is_cancelled() {
        return Ok(());
    }
    std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    let mut staged = Vec::new();
    for (path, bytes) in files.iter().map(|(name, bytes)| (folder.join(name), bytes)) {
        if !std::fs::read(&path).is_ok_and(|found| found == *bytes) {
            staged.push(stage(folder, &path, bytes).map_err(|error| unwritable(&path, &error))?);
        }
    }
    let mut done: Vec<(PathBuf, Option<TempPath>)> = Vec::new();
    for Staged { path, new, old } in staged {
        if let Err(failure) = new.persist(&path) {
            for (path, old) in done {
                _ = old.map_or_else(
                    || std::fs::remove_file(&path),
                    |old| old.persist(&path).map_err(|failure| failure.error),
                );
            }
            return Err(unwritable(&path, &failure.error));
        }
        done.push((path, old));
    }
    Ok(())
}
