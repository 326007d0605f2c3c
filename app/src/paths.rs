//! Arithmetic on paths.

use std::io;
use std::path::{Component, Path, PathBuf};

const MOST_LINKS: usize = 40;

/// The folder that holds a file. Unlike `Path::parent`, it is never the empty path.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Returns the name of a file or folder, even if its path is `.` or ends in `..`.
pub fn title_of(path: &Path) -> String {
    let named = if path.file_name().is_some() { path.to_owned() } else { resolved(path) };
    named.file_name().unwrap_or(named.as_os_str()).to_string_lossy().into_owned()
}

/// The way from `folder` to `file`, both of which exist. Absolute if they share no root.
pub fn relative_path(folder: &Path, file: &Path) -> io::Result<PathBuf> {
    let (folder, file) = (canonical(folder)?, canonical(file)?);
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared <= 1 {
        return Ok(file);
    }
    Ok(folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared)).collect())
}

/// The absolute path of something that exists, with links followed, as people would write it.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().map(plain)
}

/// The same for a path whose last parts may not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut resolved = PathBuf::new();
    for part in absolute.components() {
        resolved.push(part);
        match canonical(&resolved) {
            // A drive letter alone names the working folder on that drive.
            Ok(real) if resolved.has_root() => resolved = real,
            Err(_) if part == Component::ParentDir => {
                resolved.pop();
                resolved.pop();
            }
            _ => {}
        }
    }
    resolved
}

/// Drops the `\\?\` that Windows puts before a canonical path. The standard library adds it again where it is needed.
pub fn plain(path: PathBuf) -> PathBuf {
    let Some(rest) = path.to_str().and_then(|text| text.strip_prefix(r"\\?\")) else { return path };
    match rest.strip_prefix(r"UNC\") {
        Some(share) => format!(r"\\{share}").into(),
        None if rest.get(1..2) == Some(":") => rest.into(),
        None => path,
    }
}

/// Unlike [`canonical`], this also follows a link to a file that does not exist yet.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(link) = std::fs::read_link(&path) else { return Ok(plain(path)) };
        path.pop();
        path.push(link);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_are_shown_as_people_write_them() {
        for (canonical, shown) in [
            (r"\\?\C:\Users\Zoë\town", r"C:\Users\Zoë\town"),
            (r"\\?\UNC\studio\art\town", r"\\studio\art\town"),
            (r"\\?\Volume{1}\town", r"\\?\Volume{1}\town"),
            ("/home/town", "/home/town"),
        ] {
            assert_eq!(plain(canonical.into()).to_str(), Some(shown));
        }
    }

    #[test]
    fn a_path_through_folders_that_do_not_exist_is_resolved() {
        let folder = tempfile::tempdir().unwrap();
        let real = canonical(folder.path()).unwrap();
        assert_eq!(resolved(&folder.path().join("new/../models/./hut.glb")), real.join("models").join("hut.glb"));
    }
}
