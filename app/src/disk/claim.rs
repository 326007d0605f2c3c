//! A file that is locked for as long as its maker lives. One that is not locked was left by a kill.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// The file is removed when the claim is dropped.
pub struct Claim {
    path: PathBuf,
    pub(super) file: File,
}

impl Claim {
    /// Makes the file if it is missing. Returns nothing if a running program has claimed it.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        Ok(Self::lock(path, file))
    }

    /// Claims a new file in `folder`, named `.topple-XXXXXX.tmp`.
    pub(super) fn temporary(folder: &Path) -> io::Result<Self> {
        loop {
            let mut builder = tempfile::Builder::new();
            builder.prefix(super::leftovers::PREFIX).suffix(".tmp").disable_cleanup(true);
            // `tempfile` would make a file that only its owner can read.
            let (file, path) = builder.make_in(folder, |path| File::create_new(path))?.into_parts();
            if let Some(claim) = Self::lock(&path, file) {
                return Ok(claim);
            }
        }
    }

    fn lock(path: &Path, file: File) -> Option<Self> {
        // A drive that has no locks must still be usable.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        // Another program may have cleared the file away before the lock was taken.
        if is_taken || !path.exists() {
            return None;
        }
        Some(Self { path: path.to_owned(), file })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        _ = super::remove(&self.path);
    }
}
