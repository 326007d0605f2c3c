//! Replaces a file so that a kill or a full disk leaves the old content or the new, never a part.

use super::{Claim, leftovers, retry, sync_folder, unless_missing};
use crate::paths::{folder_of, follow_links};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A temporary file beside its target. Dropping it leaves the target as it was.
pub struct Draft {
    target: PathBuf,
    temporary: Claim,
}

impl Draft {
    /// A symbolic link is followed and permissions are kept. A read-only file is refused.
    pub fn new(path: &Path) -> io::Result<Self> {
        let target = follow_links(path)?;
        let existing = unless_missing(fs::metadata(&target))?;
        existing.as_ref().map_or(Ok(()), check_is_writable)?;
        leftovers::clear(folder_of(&target));
        let temporary = Claim::temporary(folder_of(&target))?;
        if let Some(existing) = existing {
            // Some drives keep no permissions, and refuse to set any.
            _ = temporary.file.set_permissions(existing.permissions());
        }
        Ok(Self { target, temporary })
    }

    pub fn commit(self) -> io::Result<()> {
        self.temporary.file.sync_all()?;
        retry::rename(self.temporary.path(), &self.target)?;
        sync_folder(folder_of(&self.target));
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.file.flush()
    }
}

pub fn check_is_writable(existing: &fs::Metadata) -> io::Result<()> {
    if !existing.is_file() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a file"));
    }
    if existing.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    Ok(())
}

/// Whether there is a file with exactly this content.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    let has_the_size = path.metadata().is_ok_and(|found| found.is_file() && found.len() == bytes.len() as u64);
    has_the_size && fs::read(path).is_ok_and(|found| found == bytes)
}

/// Writes a file in a folder that exists. A file that already holds these bytes is not touched.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if holds(path, bytes) {
        return Ok(());
    }
    let mut draft = Draft::new(path)?;
    draft.write_all(bytes)?;
    draft.commit()
}
