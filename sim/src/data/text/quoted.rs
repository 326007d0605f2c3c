//! Reads text in quotes.

use super::diagnostic::excerpt;
use super::problem::Problem;

/// The name of the newtype whose text is read with [`unquote_path`].
pub(super) const FILE_PATH_TYPE: &str = "FilePath";

/// Returns the meaning of a quoted token that starts at byte `start` of its file.
pub(super) fn unquote(written: &str, start: usize) -> Result<String, Problem> {
    let mut rest = between_quotes(written);
    if written.starts_with('r') {
        return Ok(rest.to_owned());
    }
    let mut text = String::new();
    while let Some((plain, after)) = rest.split_once('\\') {
        text += plain;
        if after.starts_with('\n') || after.starts_with("\r\n") {
            rest = after.trim_start_matches([' ', '\t', '\n', '\r']);
            continue;
        }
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
    Ok(text + rest)
}

/// Returns the meaning of a quoted path, whose backslashes may be escapes or may separate folders.
///
/// They are escapes if `ron` reads them all and none is implausible in a path. So `"bob\'s.glb"` holds an apostrophe,
/// while `"models\tower.glb"` holds no tab and `"models\x64.glb"` no `d`.
pub(super) fn unquote_path(written: &str) -> String {
    let is_implausible = |c: char| c.is_control() || c.is_ascii_alphanumeric();
    let mut escapes = written.split(r"\\").flat_map(|stretch| stretch.split('\\').skip(1)).filter_map(escape);
    match ron::from_str(written) {
        Ok(path) if !escapes.any(|(c, _)| is_implausible(c)) => path,
        _ => between_quotes(written).to_owned(),
    }
}

/// Returns the form in which map keys are compared: their meaning, without letter case.
pub(super) fn key_identity(written: &str) -> String {
    if !written.ends_with(['"', '#']) {
        return written.to_lowercase();
    }
    unquote(written, 0).unwrap_or_else(|_| between_quotes(written).to_owned()).to_lowercase()
}

fn between_quotes(written: &str) -> &str {
    let after_opener = written.split_once('"').map_or("", |(_, after)| after);
    after_opener.rsplit_once('"').map_or("", |(text, _)| text)
}

/// Returns the character that the text after a backslash stands for, and how many bytes spell it.
fn escape(after: &str) -> Option<(char, usize)> {
    let from_hex = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
    Some(match after.chars().next()? {
        'n' => ('\n', 1),
        'r' => ('\r', 1),
        't' => ('\t', 1),
        '0' => ('\0', 1),
        c @ ('\\' | '"' | '\'') => (c, 1),
        // One character takes a `\xNN` for each of its bytes in UTF-8.
        'x' => [3, 7, 11, 15].into_iter().find_map(|length| {
            let text: String = ron::from_str(&format!("\"\\{}\"", after.get(..length)?)).ok()?;
            Some((text.chars().next()?, length))
        })?,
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
