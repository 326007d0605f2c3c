//! One result, at a path that the user named. It may replace a file of its own kind, and no other.

use super::additions::missing_folders;
use super::draft::{self, Draft};
use super::{Additions, Inputs, Kind, names, unwritable};
use crate::paths::folder_of;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use topple_sim::text::Diagnostic;

/// Make it before the long work, so that a wrong path is refused at once.
pub struct Output {
    path: PathBuf,
    kind: Kind,
}

/// An output that is written bit by bit.
pub enum Stream {
    /// There was nothing to lose, so what has been written is worth keeping even after a kill.
    InPlace(File),
    Replacing(Draft),
}

impl Output {
    pub fn new(path: &Path, kind: Kind, inputs: &Inputs) -> Result<Self, Diagnostic> {
        let output = Self { path: path.to_owned(), kind };
        inputs.check(path)?;
        check_new_names(path)?;
        output.check()?;
        Ok(output)
    }

    fn check(&self) -> Result<(), Diagnostic> {
        if is_pipe_or_terminal(&self.path) {
            return Ok(());
        }
        self.kind.check_may_replace(&self.path)
    }

    pub fn unwritable(&self, error: &io::Error) -> Diagnostic {
        unwritable(&self.path, error)
    }

    /// Makes the file's folder too.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.in_its_folder(|path| {
            if is_pipe_or_terminal(path) { std::fs::write(path, bytes) } else { draft::replace(path, bytes) }
        })
    }

    pub fn stream(&self) -> Result<Stream, Diagnostic> {
        self.in_its_folder(|path| {
            if path.is_file() {
                Draft::new(path).map(Stream::Replacing)
            } else {
                File::create(path).map(Stream::InPlace)
            }
        })
    }

    fn in_its_folder<T>(&self, write: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, Diagnostic> {
        // Another file may have been put there during the work.
        self.check()?;
        let mut additions = Additions::default();
        additions.folder(folder_of(&self.path)).map_err(|error| self.unwritable(&error))?;
        let written = write(&self.path).map_err(|error| self.unwritable(&error))?;
        additions.keep();
        Ok(written)
    }
}

/// Refuses a reserved name among the parts of a path that do not exist yet.
pub fn check_new_names(path: &Path) -> Result<(), Diagnostic> {
    let mut new = missing_folders(path).filter(|part| !part.exists());
    new.try_for_each(names::check_is_not_reserved).map_err(|bad| Diagnostic::new(path, bad.to_string()))
}

#[cfg(unix)]
fn is_pipe_or_terminal(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata().is_ok_and(|found| found.file_type().is_fifo() || found.file_type().is_char_device())
}

#[cfg(not(unix))]
fn is_pipe_or_terminal(_: &Path) -> bool {
    false
}

impl Stream {
    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::InPlace(_) => Ok(()),
            Self::Replacing(draft) => draft.commit(),
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::InPlace(file) => file.write(bytes),
            Self::Replacing(draft) => draft.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::InPlace(file) => file.flush(),
            Self::Replacing(draft) => draft.flush(),
        }
    }
}
