//! The spelling of text in quotes.

use super::diagnostic::excerpt;
use super::problem::Problem;

/// The newtype whose text keeps its backslashes, so that `"models\tower.glb"` holds no tab.
pub(super) const FILE_PATH_TYPE: &str = "FilePath";

/// The meaning of a quoted token that starts at byte `start` of its file.
pub(super) fn unquote(written: &str, start: usize) -> Result<String, Problem> {
    let mut rest = between_quotes(written);
    if written.starts_with('r') {
        return Ok(with_plain_line_breaks(rest));
    }
    let mut text = String::new();
    while let Some((plain, after)) = rest.split_once('\\') {
        text += &with_plain_line_breaks(plain);
        let Some((c, length)) = escape(after) else {
            let backslash = start + written.len() - after.len() - 2;
            let letter: String = after.chars().take(1).collect();
            let cause = format!("`\\{}` has no meaning in text", excerpt(&letter));
            return Err(Problem::new(cause)
                .with_help("write a backslash as `\\\\`")
                .at(backslash..backslash + 1 + letter.len()));
        };
        text.push(c);
        rest = &after[length..];
    }
    Ok(text + &with_plain_line_breaks(rest))
}

/// The meaning of a quoted token whose backslashes are only backslashes.
pub(super) fn unquote_literally(written: &str) -> String {
    with_plain_line_breaks(between_quotes(written))
}

/// What a map key is compared by: its meaning, without letter case.
pub(super) fn key_identity(written: &str) -> String {
    if !written.ends_with(['"', '#']) {
        return written.to_lowercase();
    }
    let text = unquote(written, 0).unwrap_or_else(|_| unquote_literally(written));
    text.to_lowercase()
}

pub(super) fn quote(text: &str) -> String {
    let mut written = String::from('"');
    for c in text.chars() {
        if c == '"' || c == '\\' || c.is_control() {
            written.extend(c.escape_default());
        } else {
            written.push(c);
        }
    }
    written + "\""
}

/// The inverse of [`unquote_literally`].
pub(super) fn quote_literally(text: &str) -> String {
    if !text.contains(['"', '\\']) {
        return format!("\"{text}\"");
    }
    let hashes = |after: &str| after.len() - after.trim_start_matches('#').len();
    let longest = text.split('"').skip(1).map(hashes).max();
    let fence = "#".repeat(longest.map_or(0, |longest| longest + 1));
    format!("r{fence}\"{text}\"{fence}")
}

fn between_quotes(written: &str) -> &str {
    let after_opener = written.split_once('"').map_or("", |(_, after)| after);
    after_opener.rsplit_once('"').map_or("", |(text, _)| text)
}

fn with_plain_line_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn escape(after: &str) -> Option<(char, usize)> {
    let from_hex = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
    Some(match after.chars().next()? {
        'n' => ('\n', 1),
        'r' => ('\r', 1),
        't' => ('\t', 1),
        '0' => ('\0', 1),
        c @ ('\\' | '"' | '\'') => (c, 1),
        'x' => (from_hex(after.get(1..3)?).filter(char::is_ascii)?, 3),
        'u' => match after.strip_prefix("u{") {
            Some(braced) => {
                let (digits, _) = braced.split_once('}')?;
                (from_hex(digits)?, digits.len() + 3)
            }
            None => (from_hex(after.get(1..5)?)?, 5),
        },
        _ => return None,
    })
}
