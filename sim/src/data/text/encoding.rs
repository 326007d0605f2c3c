//! The encodings that text editors save in.

use super::diagnostic::Diagnostic;
use super::problem::Problem;
use std::path::Path;

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Encoding {
    form: Form,
    has_mark: bool,
}

#[derive(Clone, Copy, Debug, Default)]
enum Form {
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<(Self, String), Diagnostic> {
        // A file starts with an ASCII character, so a zero byte gives unmarked UTF-16 away.
        let form = match bytes {
            [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => Form::Utf16Little,
            [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => Form::Utf16Big,
            _ => Form::Utf8,
        };
        let (mut text, is_complete) = match form {
            Form::Utf8 => valid_utf8(bytes),
            Form::Utf16Little => valid_utf16(bytes, u16::from_le_bytes),
            Form::Utf16Big => valid_utf16(bytes, u16::from_be_bytes),
        };
        let has_mark = text.starts_with(BYTE_ORDER_MARK);
        if has_mark {
            text.remove(0);
        }
        if is_complete {
            return Ok((Self { form, has_mark }, text));
        }
        let start = text.len();
        text.push(char::REPLACEMENT_CHARACTER);
        Err(Problem::new("this character is not UTF-8 or UTF-16")
            .with_help("save the file as UTF-8")
            .at(start..text.len())
            .in_file(path, &text))
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.has_mark { "\u{feff}" } else { "" };
        let units = mark.encode_utf16().chain(text.encode_utf16());
        match self.form {
            Form::Utf8 => [mark.as_bytes(), text.as_bytes()].concat(),
            Form::Utf16Little => units.flat_map(u16::to_le_bytes).collect(),
            Form::Utf16Big => units.flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text up to the first bad byte, and whether that is all of it.
fn valid_utf8(bytes: &[u8]) -> (String, bool) {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    (valid.to_owned(), valid.len() == bytes.len())
}

fn valid_utf16(bytes: &[u8], unit_from: fn([u8; 2]) -> u16) -> (String, bool) {
    let (pairs, _) = bytes.as_chunks();
    let units = pairs.iter().copied().map(unit_from);
    let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
    let is_complete = text.encode_utf16().count() * 2 == bytes.len();
    (text, is_complete)
}
