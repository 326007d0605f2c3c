//! Arithmetic on paths.

use std::path::{Component, Path, PathBuf};

/// The folder that holds a file. Unlike `Path::parent`, it is never the empty path.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The way from `folder` to `file`, both of which exist. Absolute if they share no root.
pub fn relative_path(folder: &Path, file: &Path) -> std::io::Result<PathBuf> {
    let (folder, file) = (folder.canonicalize()?, file.canonicalize()?);
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared <= 1 {
        return Ok(file);
    }
    Ok(folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared)).collect())
}
