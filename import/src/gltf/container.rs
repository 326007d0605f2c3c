//! Separates a file's JSON from the binary data that a GLB carries.

use crate::error::Cause;
use std::borrow::Cow;

const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

pub(super) struct Container<'a> {
    pub json: Cow<'a, str>,
    pub binary: Option<&'a [u8]>,
}

/// Splits a file of either form. Its content tells which it is, since files get renamed.
pub(super) fn split(bytes: &[u8]) -> Result<Container<'_>, Cause> {
    if bytes.starts_with(b"glTF") {
        return split_glb(bytes);
    }
    let json = text(bytes);
    if !json.trim_start().starts_with('{') {
        return Err(Cause::NotGltf);
    }
    Ok(Container { json, binary: None })
}

fn split_glb(bytes: &[u8]) -> Result<Container<'_>, Cause> {
    let truncated = |expected: usize| Cause::Truncated { found: bytes.len() as u64, expected: expected as u64 };
    let (version, length) = word(bytes, 4).zip(word(bytes, 8)).ok_or(truncated(HEADER_BYTES))?;
    if version != 2 {
        return Err(Cause::Version(version.to_string()));
    }
    let whole = bytes.get(..length).ok_or(truncated(length))?;

    let (mut json, mut binary) = (None, None);
    let mut rest = whole.get(HEADER_BYTES..).unwrap_or_default();
    while let Some((header, body)) = rest.split_at_checked(CHUNK_HEADER_BYTES) {
        let (data, after) = word(header, 0)
            .and_then(|length| body.split_at_checked(length))
            .ok_or_else(|| Cause::damaged("one of its sections runs past the end"))?;
        match &header[4..] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        rest = after;
    }
    let json = json.ok_or_else(|| Cause::damaged("it has no scene description"))?;
    Ok(Container { json: text(json), binary })
}

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    let word = bytes.get(offset..)?.first_chunk()?;
    Some(u32::from_le_bytes(*word) as usize)
}

/// Decodes the JSON. A name in the system's code page, as some exporters write, is garbled but not refused.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
