//! Paths as they are written in RON.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A path relative to the file that holds it, with `/` or `\` between folders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilePath(String);

impl FilePath {
    /// A path that reads the same on every platform.
    pub fn new(path: &Path) -> Self {
        Self(path.to_string_lossy().replace('\\', "/"))
    }

    /// The file that is meant, for a path written in a file in `folder`.
    pub fn from_folder(&self, folder: &Path) -> PathBuf {
        folder.join(self.0.replace("\\\\", "/").replace('\\', "/"))
    }
}
