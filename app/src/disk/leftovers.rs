//! Clears away the temporary files and folders of a program that was killed while it wrote.

use super::Kind;
use std::fs::{self, File};
use std::path::Path;

pub const PREFIX: &str = ".topple-";

/// What cannot be removed is tried again by the next write.
pub fn clear(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(rest) = name.to_str().and_then(|name| name.strip_prefix(PREFIX)) else { continue };
        let path = entry.path();
        match rest.split_once('.') {
            Some((_, "tmp")) if path.is_file() => remove_if_unclaimed(&path),
            Some((_, "new" | "old")) => {
                let claim = path.with_extension("tmp");
                remove_if_unclaimed(&claim);
                if !claim.exists() {
                    _ = fs::remove_dir_all(&path);
                }
            }
            None if is_from_first_release(rest, &path) => _ = fs::remove_file(&path),
            _ => {}
        }
    }
}

fn remove_if_unclaimed(path: &Path) {
    // The lock is held until the file has gone, so that its maker cannot take it in between.
    if let Ok(file) = File::open(path)
        && file.try_lock().is_ok()
    {
        _ = fs::remove_file(path);
    }
}

/// The first release's exports gave such names to their drafts, and also to the files that they replaced. One that an
/// export did not write may be the last copy of a user's file.
fn is_from_first_release(random_part: &str, path: &Path) -> bool {
    let is_exported = |kind| matches!(kind, Kind::Archetype | Kind::SetPiece | Kind::Glb | Kind::Tuning | Kind::Scene);
    let is_empty = || path.metadata().is_ok_and(|found| found.len() == 0);
    random_part.len() == 6
        && path.is_file()
        && (is_empty() || Kind::of(path).is_ok_and(|kind| kind.is_some_and(is_exported)))
}
