use super::super::{MAX_FILE_BYTES, write_atomically};
use super::*;
use std::fs;

#[test]
fn saving_writes_only_what_has_changed_and_leaves_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("café house.ron");
    assert_eq!(source(HOUSE).with_path(&path).save(), Ok(true));
    let saved = Source::read(&path).unwrap();
    assert_eq!(saved.text(), HOUSE);
    assert_eq!(saved.save(), Ok(false));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn missing_and_oversized_files_have_no_position() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    let missing = Diagnostic::new(&path, "cannot read the file: it does not exist");
    assert_eq!(Source::read(&path).unwrap_err(), missing);

    let file = fs::File::create(&path).unwrap();
    file.set_len(MAX_FILE_BYTES + 1).unwrap();
    let oversized = Diagnostic::new(&path, "the file is larger than the limit of 16 MiB");
    assert_eq!(Source::read(&path).unwrap_err(), oversized);
}

#[test]
fn a_read_only_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    fs::write(&path, "old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();

    let error = write_atomically(&path, b"new").unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::PermissionDenied);
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_permissions_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, real, ordinary] = ["link", "real", "ordinary"].map(|it| folder.path().join(it));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("real", &link).unwrap();
    fs::write(&ordinary, "").unwrap();

    assert!(write_atomically(&link, b"one").unwrap());
    assert_eq!(mode(&real), mode(&ordinary));

    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    assert!(write_atomically(&link, b"two").unwrap());
    assert_eq!(fs::read(&real).unwrap(), b"two");
    assert_eq!(mode(&real), 0o640);
    assert!(link.is_symlink());
}
