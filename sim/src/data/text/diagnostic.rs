//! What is wrong with a file, and where.

use super::lexer::{LINE_BREAKS, line_start};
use super::tree::Span;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

/// The number of characters of a huge line that are kept on each side of the place.
const WINDOW_CHARS: usize = 160;
/// More known names than this are not worth listing.
const MAX_LISTED_NAMES: usize = 12;
const MAX_EXCERPT_CHARS: usize = 60;

/// A problem with a file, in words for the person who wrote it.
///
/// Displays as `path:line:column: cause (help)`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file that has the problem.
    pub path: PathBuf,
    /// The place in the file, unless the problem is with the file as a whole.
    pub place: Option<Place>,
    /// What is wrong with the file.
    pub cause: String,
    /// Advice on how to mend the problem.
    pub help: Option<String>,
}

/// A stretch of one line of a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The line, counted from 1.
    pub line: u32,
    /// The column, counted from 1 in characters.
    pub column: u32,
    /// The number of characters to underline, which is at least 1.
    pub width: u32,
    /// The line without its ending, or a window round the place if the line is huge.
    pub line_text: String,
    /// The column at which `line_text` starts, which is 1 unless the line was trimmed.
    pub(crate) line_text_column: u32,
}

impl Diagnostic {
    /// Makes a problem with a file as a whole.
    pub fn new(path: impl Into<PathBuf>, cause: impl Into<String>) -> Self {
        Self { path: path.into(), place: None, cause: cause.into(), help: None }
    }

    /// Places the problem on a whole line, counted from 1, of a file that is not RON.
    #[must_use]
    pub fn on_line(mut self, line: u32, text: &str) -> Self {
        self.place = Some(Place { line: line.max(1), ..Place::of(text, 0..text.len()) });
        self
    }

    /// Adds advice on how to mend the problem.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers the known name nearest to `written`, or lists them if none is near and they are few.
    #[must_use]
    pub fn suggesting<'a>(mut self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        self.help = suggestion(written, &known).or(self.help);
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(place) = &self.place {
            write!(f, ":{}:{}", place.line, place.column)?;
        }
        write!(f, ": {}", self.cause)?;
        match &self.help {
            Some(help) => write!(f, " ({help})"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}

impl Place {
    /// Returns the bytes of `line_text` to underline. The range is empty at the end of the line.
    pub fn underlined_bytes(&self) -> Range<usize> {
        let first = self.column.saturating_sub(self.line_text_column) as usize;
        let byte = |chars| byte_after(&self.line_text, chars);
        byte(first)..byte(first + self.width as usize)
    }

    pub(super) fn of(text: &str, span: Span) -> Self {
        let (before, after) = text.split_at(span.start);
        let breaks = before.matches('\n').count() + before.matches('\r').count() - before.matches("\r\n").count();

        let left = &before[line_start(text, span.start)..];
        let left_chars = left.chars().count();
        let hidden_chars = left_chars.saturating_sub(WINDOW_CHARS);
        let left = &left[byte_after(left, hidden_chars)..];

        let right = &after[..byte_after(after, WINDOW_CHARS)];
        let right = right.find(LINE_BREAKS).map_or(right, |end| &right[..end]);
        let width = right[..span.len().min(right.len())].chars().count();

        Self {
            line: breaks as u32 + 1,
            column: left_chars as u32 + 1,
            width: width.max(1) as u32,
            line_text: format!("{left}{right}"),
            line_text_column: hidden_chars as u32 + 1,
        }
    }
}

fn byte_after(text: &str, chars: usize) -> usize {
    let next = text.char_indices().nth(chars);
    next.map_or(text.len(), |(byte, _)| byte)
}

/// Returns the user's text, cut short and made safe to print in a message.
pub(crate) fn excerpt(written: &str) -> String {
    let end = byte_after(written, MAX_EXCERPT_CHARS);
    let ellipsis = if end < written.len() { "..." } else { "" };
    written[..end].replace(char::is_control, " ") + ellipsis
}

pub(super) fn suggestion(written: &str, known: &[&str]) -> Option<String> {
    if let Some(name) = nearest(written, known) {
        return Some(format!("did you mean `{name}`?"));
    }
    match known {
        [] => None,
        [only] => Some(format!("expected `{only}`")),
        _ if known.len() > MAX_LISTED_NAMES => None,
        _ => Some(format!("expected one of `{}`", known.join("`, `"))),
    }
}

fn nearest<'a>(written: &str, known: &[&'a str]) -> Option<&'a str> {
    // Excerpts bound the quadratic cost of the distance.
    let folded = |name: &str| excerpt(name).to_lowercase();
    let written = folded(written);
    let tolerance = (written.chars().count() / 3).max(1);
    let distances = known.iter().filter_map(|&name| {
        let candidate = folded(name);
        let distance = strsim::osa_distance(&written, &candidate);
        // `yaw` for `yaw_degrees` is many edits away, and still plainly meant.
        let is_a_word_of_it = candidate.split(['_', ' ']).any(|word| word == written);
        (distance <= tolerance || is_a_word_of_it).then_some((distance, name))
    });
    let (_, name) = distances.min_by_key(|&(distance, _)| distance)?;
    Some(name)
}
