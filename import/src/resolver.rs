//! How the readers reach the files that a model names.

use crate::Cause;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use topple_sim::Name;

/// Supplies the side files of one model: its buffers, material files and textures.
///
/// Paths are relative to the model's folder. They come from the model, so one may be absolute or lead out of that
/// folder. A resolver for untrusted models should not find those. No path is ever a URL or a network share.
pub trait Resolver {
    /// Returns the path of the file that `path` means, which may differ in letter case, or `None` if there is none.
    fn find(&self, path: &Path) -> Option<PathBuf>;

    /// Returns the content of a file that [`find`](Self::find) gave.
    ///
    /// The readers refuse a file of more than `max_bytes`, so a resolver may fail early with [`Cause::TooManyBytes`].
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>, Cause>;
}

/// Files in memory, by their paths. They are found in any letter case. An empty map serves a model of one file.
impl Resolver for BTreeMap<PathBuf, Vec<u8>> {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        if self.contains_key(path) {
            return Some(path.to_owned());
        }
        let name = |path: &Path| Name::from(path.to_string_lossy().replace('\\', "/").as_str());
        let wanted = name(path);
        self.keys().find(|known| name(known) == wanted).cloned()
    }

    fn read(&self, path: &Path, _max_bytes: u64) -> Result<Vec<u8>, Cause> {
        self.get(path).cloned().ok_or_else(|| Cause::Unreadable(ErrorKind::NotFound.into()))
    }
}

pub(crate) fn read_side_file(resolver: &dyn Resolver, path: &Path, max_bytes: u64) -> Result<Vec<u8>, Cause> {
    let bytes = resolver.read(path, max_bytes)?;
    check_file(&bytes, max_bytes)?;
    Ok(bytes)
}

/// Refuses a file of any format that is too large, or that is only a placeholder.
pub(crate) fn check_file(bytes: &[u8], max_bytes: u64) -> Result<(), Cause> {
    if bytes.len() as u64 > max_bytes {
        return Err(Cause::TooManyBytes);
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Cause::LfsPointer);
    }
    Ok(())
}
