//! Works out what a buffer's or an image's URI points at.

use super::error::Cause;
use std::path::{Component, Path, PathBuf};
use topple_sim::design::FilePath;

/// The bytes of a `data:` URI, or `None` for any other kind.
pub(super) fn embedded_bytes(uri: &str) -> Option<Result<Vec<u8>, Cause>> {
    if !is_embedded(uri) {
        return None;
    }
    let bytes = uri.split_once(',').and_then(|(kind, data)| {
        let data = percent_decode(data);
        if kind.ends_with(";base64") { base64_decode(&data) } else { Some(data) }
    });
    Some(bytes.ok_or_else(|| Cause::damaged("its embedded data is not valid base64")))
}

pub(super) fn is_embedded(uri: &str) -> bool {
    scheme(uri).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data"))
}

/// The existing file that `uri` names, as a path to join to `folder`.
pub fn find_file(folder: &Path, uri: &str) -> Result<PathBuf, Cause> {
    let found = candidates(folder, uri)?.into_iter().find(|path| folder.join(path).is_file());
    found.ok_or_else(|| Cause::MissingFile(decoded(uri)))
}

/// The paths at which a change would change what [`find_file`] gives.
pub fn sought_files(folder: &Path, uri: &str) -> Vec<PathBuf> {
    find_file(folder, uri).map_or_else(|_| candidates(folder, uri).unwrap_or_default(), |found| vec![found])
}

fn decoded(uri: &str) -> String {
    String::from_utf8_lossy(&percent_decode(uri)).replace('\\', "/")
}

/// The files that `uri` may mean, with the likeliest first.
fn candidates(folder: &Path, uri: &str) -> Result<Vec<PathBuf>, Cause> {
    let decoded = decoded(uri);
    // Two slashes start a network share, which Windows would connect to.
    if scheme(&decoded).is_some() || decoded.starts_with("//") {
        return Err(Cause::Url(uri.to_owned()));
    }
    // Some exporters escape nothing, so a percent sign may be part of the name.
    let literal = uri.replace('\\', "/");
    // An absolute path is from the artist's machine; the file usually travels beside the model.
    let is_absolute = decoded.starts_with('/') || decoded.get(1..3) == Some(":/");
    let beside = decoded.rsplit('/').next().filter(|_| is_absolute);
    let paths = beside.into_iter().chain([decoded.as_str(), literal.as_str()]);
    Ok(paths.map(|path| FilePath::new(&without_dots(path.trim_matches('"'))).spelt_as_in(folder)).collect())
}

pub fn stays_in_folder(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

fn without_dots(path: &str) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in Path::new(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => {
                plain.pop();
            }
            _ => plain.push(part),
        }
    }
    plain
}

/// A single letter before the colon is a Windows drive.
fn scheme(uri: &str) -> Option<&str> {
    let (scheme, _) = uri.split_once(':')?;
    let allowed = |letter: char| letter.is_ascii_alphanumeric() || "+-.".contains(letter);
    (scheme.len() > 1 && scheme.chars().all(allowed)).then_some(scheme)
}

fn percent_decode(text: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(text).collect()
}

/// Takes either alphabet, with or without padding and line breaks.
fn base64_decode(text: &[u8]) -> Option<Vec<u8>> {
    let mut decoded = Vec::with_capacity(text.len() / 4 * 3);
    let (mut bits, mut bit_count) = (0_u32, 0);
    for &letter in text {
        let value = match letter {
            b'A'..=b'Z' => letter - b'A',
            b'a'..=b'z' => letter - b'a' + 26,
            b'0'..=b'9' => letter - b'0' + 52,
            b'+' | b'-' => 62,
            b'/' | b'_' => 63,
            b'=' | b' ' | b'\r' | b'\n' => continue,
            _ => return None,
        };
        bits = (bits << 6) | u32::from(value);
        bit_count += 6;
        if bit_count >= 8 {
            bit_count -= 8;
            decoded.push((bits >> bit_count) as u8);
        }
    }
    Some(decoded)
}
