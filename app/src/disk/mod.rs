//! All writing to disk goes through here, so that no failure, kill or slip of the hand costs a user a file.
//!
//! | To | Use |
//! |---|---|
//! | Write a result to a path that the user named | [`Output`] |
//! | Replace several results in one folder as one | [`FileSet`] |
//! | Add files and folders, or none of them | [`Additions`] |
//! | Replace a file that the caller knows to be its own | [`replace`] |

mod additions;
mod claim;
mod draft;
mod file_set;
mod inputs;
mod kind;
mod leftovers;
pub mod names;
mod output;
mod retry;
#[cfg(test)]
mod tests;

pub use additions::Additions;
pub use claim::Claim;
pub use draft::replace;
pub use file_set::{FileSet, finish_interrupted};
pub use inputs::Inputs;
pub use kind::Kind;
pub use output::{Output, Stream};

use std::io::{self, ErrorKind};
use std::path::Path;
use topple_sim::text::Diagnostic;

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(path, format!("cannot be written: {error}"))
}

/// Reads a file that need not exist. One that exists and cannot be read is an error, and never taken for absent.
pub fn read_if_present(path: &Path) -> io::Result<Option<Vec<u8>>> {
    unless_missing(std::fs::read(path))
}

/// Removes a file, if it exists.
pub fn remove(path: &Path) -> io::Result<()> {
    unless_missing(retry::while_blocked(|| std::fs::remove_file(path))).map(drop)
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// Makes a rename durable, where the platform can sync a folder.
fn sync_folder(folder: &Path) {
    _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
}
