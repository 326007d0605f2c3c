//! Works out what a model means by the URI or file name of a buffer, a material file or a texture.

use crate::{Cause, Resolver};
use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use std::path::{Component, Path, PathBuf};

/// Returns the bytes of a `data:` URI, or `None` for any other kind.
pub fn embedded_bytes(uri: &str) -> Option<Result<Vec<u8>, Cause>> {
    if !is_embedded(uri) {
        return None;
    }
    let bytes = uri.split_once(',').and_then(|(kind, data)| {
        let data = percent_decode(data);
        if kind.ends_with(";base64") { base64_decode(data) } else { Some(data) }
    });
    Some(bytes.ok_or_else(|| Cause::damaged("its embedded data is not valid base64")))
}

pub fn is_embedded(uri: &str) -> bool {
    scheme(uri).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data"))
}

/// Finds the file that `uri` names, when it is written in a file in `folder`. Paths start at the model's folder.
pub fn find_file(resolver: &dyn Resolver, folder: &Path, uri: &str) -> Result<PathBuf, Cause> {
    let found = candidates(folder, uri)?.iter().find_map(|path| resolver.find(path));
    found.ok_or_else(|| Cause::MissingFile(decoded(uri)))
}

/// Lists the paths at which a change would change what [`find_file`] gives.
pub fn sought_files(resolver: &dyn Resolver, folder: &Path, uri: &str) -> Vec<PathBuf> {
    match find_file(resolver, folder, uri) {
        Ok(found) => vec![found],
        Err(_) => candidates(folder, uri).unwrap_or_default(),
    }
}

fn decoded(uri: &str) -> String {
    String::from_utf8_lossy(&percent_decode(uri)).replace('\\', "/")
}

/// Lists the files that `uri` may mean, with the likeliest first.
fn candidates(folder: &Path, uri: &str) -> Result<Vec<PathBuf>, Cause> {
    let decoded = decoded(uri);
    // Two slashes start a network share, which Windows would connect to.
    let unquoted = decoded.trim_matches('"');
    if scheme(unquoted).is_some() || unquoted.starts_with("//") {
        return Err(Cause::Url(uri.to_owned()));
    }
    // Some exporters escape nothing, so a percent sign may be part of the name.
    let literal = uri.replace('\\', "/");
    // An absolute path is from the artist's machine; the file usually travels beside the model.
    let is_absolute = decoded.starts_with('/') || decoded.get(1..3) == Some(":/");
    let beside = if is_absolute { decoded.rsplit('/').next() } else { None };
    let paths = beside.into_iter().chain([decoded.as_str(), literal.as_str()]);
    Ok(paths.map(|path| folder.join(without_dots(path.trim_matches('"')))).collect())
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

/// Returns the scheme of a URI. A single letter before the colon is a Windows drive.
fn scheme(uri: &str) -> Option<&str> {
    let (scheme, _) = uri.split_once(':')?;
    let allowed = |letter: char| letter.is_ascii_alphanumeric() || "+-.".contains(letter);
    (scheme.len() > 1 && scheme.chars().all(allowed)).then_some(scheme)
}

fn percent_decode(text: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(text).collect()
}

/// Decodes base64 in either alphabet, with or without padding and line breaks.
fn base64_decode(mut text: Vec<u8>) -> Option<Vec<u8>> {
    text.retain(|letter| !b"= \r\n".contains(letter));
    let is_url_safe = text.iter().any(|letter| b"-_".contains(letter));
    let alphabet = if is_url_safe { &base64::alphabet::URL_SAFE } else { &base64::alphabet::STANDARD };
    GeneralPurpose::new(alphabet, NO_PAD.with_decode_allow_trailing_bits(true)).decode(text).ok()
}
