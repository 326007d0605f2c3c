//! Replaces a file so that a crash leaves the old content or the new, never a part.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

const MAX_LINKS: usize = 40;

/// Writes a temporary file in the same folder, syncs it, and renames it over `path`.
///
/// A symbolic link is followed and permissions are kept. A read-only file is refused. Returns
/// `false`, having touched nothing, if the file already holds these bytes.
#[doc(hidden)]
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let target = follow_links(path)?;
    let permissions = match fs::metadata(&target) {
        Ok(existing) if !existing.is_file() => {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a file"));
        }
        Ok(existing) if existing.len() == bytes.len() as u64 && fs::read(&target)? == bytes => {
            return Ok(false);
        }
        Ok(existing) if existing.permissions().readonly() => {
            let kind = ErrorKind::PermissionDenied;
            return Err(io::Error::new(kind, "it is read-only"));
        }
        Ok(existing) => Some(existing.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };

    let (temporary, file) = create_beside(&target)?;
    let replaced = fill(file, bytes, permissions).and_then(|()| fs::rename(&temporary, &target));
    if let Err(error) = replaced {
        // The first error is the one worth reporting.
        let _ = fs::remove_file(&temporary);
        return Err(error);
    }
    // Makes the rename durable where the platform can sync a folder.
    let _ = File::open(target.with_file_name(".")).and_then(|folder| folder.sync_all());
    Ok(true)
}

/// Unlike `fs::canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(link);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

fn create_beside(target: &Path) -> io::Result<(PathBuf, File)> {
    static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
    loop {
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        let path = target.with_file_name(format!(".topple-{}-{serial}.tmp", std::process::id()));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return created.map(|file| (path, file)),
        }
    }
}

fn fill(mut file: File, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.sync_all()
}
