//! Reads an export as a whole, even while its files are being moved into place or after that was cut short.
//!
//! An export first gathers its new files in [`FOLDER`]. A file there is newer than its namesake.

use crate::data::text::Diagnostic;
use std::path::{Path, PathBuf};

pub(crate) const FOLDER: &str = ".topple-pending";

fn pending_path(path: &Path) -> PathBuf {
    path.with_file_name(FOLDER).join(path.file_name().unwrap_or_default())
}

pub(crate) fn exists(path: &Path) -> bool {
    // Files move from the first place to the second, so this order cannot miss one.
    pending_path(path).exists() || path.exists()
}

pub(crate) fn read_newest<T>(path: &Path, read: impl Fn(&Path) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    let pending = pending_path(path);
    match read(&pending) {
        Err(_) if !pending.exists() => read(path),
        result => result,
    }
}
