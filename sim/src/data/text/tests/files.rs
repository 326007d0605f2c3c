use super::super::MAX_FILE_BYTES;
use super::*;
use std::fs;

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
