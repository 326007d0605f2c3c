//! Breaks what `ron` wrote into lines. Its own pretty printer knows no line width, so it would put every field of a
//! part on a line of its own, or a whole wall on one.

use super::lexer::{LINE_BREAKS, indentation, line_start};
use super::tree::Node;
use super::value::{Compound, Entry, HEADER, Shape, Value};

const LINE_WIDTH: usize = 110;
/// Searching further back for the start of a line would make one-line files cost quadratic time.
const MAX_LINE_SEARCH_BYTES: usize = 1024;

/// Text being written, in one file's line endings and indentation.
pub(super) struct Printer<'t> {
    pub text: String,
    pub newline: &'t str,
    pub indent_unit: &'t str,
}

/// Returns the text of a new file: the header, then the outermost struct with one field a line.
pub(super) fn fresh_file(root: &Value) -> String {
    let mut printer = Printer { text: format!("{HEADER}\n"), ..Printer::default() };
    match root {
        Value::Compound(root) if root.shape == Shape::Struct => printer.one_a_line(root),
        _ => printer.value(root),
    }
    printer.text + "\n"
}

impl Default for Printer<'_> {
    fn default() -> Self {
        Self { text: String::new(), newline: "\n", indent_unit: "    " }
    }
}

impl<'t> Printer<'t> {
    /// Makes an empty printer with the line endings and indentation of an existing file.
    pub fn styled_like(text: &'t str, root: &Node) -> Self {
        let default = Self::default();
        let newline = text.find(LINE_BREAKS).map(|at| match &text[at..] {
            rest if rest.starts_with("\r\n") => &rest[..2],
            rest => &rest[..1],
        });
        let indent_unit = root.items().first().and_then(|first| {
            let start = line_start(text, first.start());
            (start > root.span.start).then(|| indentation(&text[start..]))
        });
        Self {
            text: String::with_capacity(text.len()),
            newline: newline.unwrap_or(default.newline),
            indent_unit: indent_unit.unwrap_or(default.indent_unit),
        }
    }

    /// Returns the indentation of the line being written.
    pub fn indent(&self) -> String {
        indentation(self.line().unwrap_or_default()).to_owned()
    }

    pub fn new_line(&mut self, indent: &str) {
        self.text.extend([self.newline, indent]);
    }

    pub fn entry(&mut self, entry: &Entry) {
        push_key(&mut self.text, entry);
        self.value(&entry.value);
    }

    pub fn value(&mut self, value: &Value) {
        // One column is left for the comma. On a line that is already too long, breaking is futile.
        let column = self.line().map_or(0, |line| line.chars().count());
        let room = LINE_WIDTH.checked_sub(column + 1).unwrap_or(LINE_WIDTH);
        match value {
            Value::Compound(compound) if !fits_on_a_line(value, room) => self.one_a_line(compound),
            _ => push_inline(&mut self.text, value),
        }
    }

    fn line(&self) -> Option<&str> {
        let earliest = self.text.len().saturating_sub(MAX_LINE_SEARCH_BYTES);
        let recent = &self.text[self.text.ceil_char_boundary(earliest)..];
        match recent.rsplit_once(LINE_BREAKS) {
            Some((_, line)) => Some(line),
            None => (earliest == 0).then_some(recent),
        }
    }

    fn one_a_line(&mut self, compound: &Compound) {
        let outer = self.indent();
        let inner = outer.clone() + self.indent_unit;
        self.text.extend(compound.name.as_deref());
        self.text.push(compound.shape.bracket().opener());
        for entry in &compound.entries {
            self.new_line(&inner);
            self.entry(entry);
            self.text.push(',');
        }
        if !compound.entries.is_empty() {
            self.new_line(&outer);
        }
        self.text.push(compound.shape.bracket().closer());
    }
}

/// Returns whether a value gets one item a line however short it is. Maps do, and lists of anything with brackets.
pub(super) fn wants_one_a_line(compound: &Compound) -> bool {
    let mut values = compound.entries.iter().map(|entry| &entry.value);
    match compound.shape {
        Shape::Map => !compound.entries.is_empty(),
        Shape::List => values.any(|value| value.compound().is_some()),
        Shape::Struct | Shape::Tuple => false,
    }
}

fn fits_on_a_line(value: &Value, room: usize) -> bool {
    fn may_share_a_line(value: &Value) -> bool {
        let mut entries = value.entries().iter();
        !value.compound().is_some_and(wants_one_a_line) && entries.all(|entry| may_share_a_line(&entry.value))
    }
    // Points and empty brackets never break, whatever the width.
    let is_point = value.compound().is_some_and(|it| it.shape == Shape::Tuple)
        && value.entries().len() <= 4
        && value.entries().iter().all(|it| it.value.compound().is_none());
    if is_point || value.entries().is_empty() {
        return true;
    }
    may_share_a_line(value) && {
        let mut line = String::new();
        push_inline(&mut line, value);
        line.chars().count() <= room
    }
}

pub(super) fn push_inline(text: &mut String, value: &Value) {
    let compound = match value {
        Value::Atom(written) => return text.push_str(written),
        Value::Compound(compound) => compound,
    };
    text.extend(compound.name.as_deref());
    text.push(compound.shape.bracket().opener());
    for (index, entry) in compound.entries.iter().enumerate() {
        if index > 0 {
            text.push_str(", ");
        }
        push_key(text, entry);
        push_inline(text, &entry.value);
    }
    text.push(compound.shape.bracket().closer());
}

fn push_key(text: &mut String, entry: &Entry) {
    if let Some(key) = &entry.key {
        text.extend([key, ": "]);
    }
}
