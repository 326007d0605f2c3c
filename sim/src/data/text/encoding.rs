//! Turns a file's bytes into text, and text back into bytes of the same encoding.

use super::diagnostic::Diagnostic;
use super::problem::Problem;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use std::path::Path;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The encoding that a file was read in, which a save keeps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Encoding {
    form: &'static encoding_rs::Encoding,
    has_mark: bool,
}

impl Encoding {
    /// Decodes UTF-8, or the UTF-16 that a byte-order mark announces. Invalid bytes are an error.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<(Self, String), Diagnostic> {
        let (text, form, has_errors) = UTF_8.decode(bytes);
        let encoding = Self { form, has_mark: form != UTF_8 || bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) };
        if !has_errors {
            return Ok((encoding, text.into_owned()));
        }
        // Invalid bytes became U+FFFD. The file may also hold that character, which encodes back to the same bytes.
        let replacements = text.match_indices(char::REPLACEMENT_CHARACTER);
        let spans: Vec<_> = replacements.map(|(start, found)| start..start + found.len()).collect();
        let first_invalid = spans.partition_point(|span| bytes.starts_with(&encoding.encode(&text[..span.end])));
        Err(Problem::new("this character is not UTF-8 or UTF-16")
            .with_help("save the file as UTF-8")
            .at(spans.get(first_invalid).cloned().unwrap_or_default())
            .in_file(path, &text))
    }

    /// Encodes text for saving. `encoding_rs` has no encoder for UTF-16.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        let units = mark.encode_utf16().chain(text.encode_utf16());
        if self.form == UTF_16LE {
            units.flat_map(u16::to_le_bytes).collect()
        } else if self.form == UTF_16BE {
            units.flat_map(u16::to_be_bytes).collect()
        } else {
            [mark, text].concat().into_bytes()
        }
    }
}
