//! Rewrites a file's text for a new value, copying all that has not changed.

pub(super) mod align;
mod plan;
mod spacing;

use super::layout::{Printer, wants_one_a_line};
use super::lexer::LINE_BREAKS;
use super::tree::{Item, Kind, Node};
use super::value::{Compound, Entry, Shape, Value};
use plan::Slot;
use spacing::{Margins, Spacing, comments, ends_in_line_comment, leading_blanks};

/// How much is spelled out of what the file left to defaults.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Detail {
    /// Only the fields that differ are written, at any depth.
    Differences,
    /// The whole value of each field that differs is written.
    WholeValues,
    /// Every field of each struct that differs is written, for defaults that depend on other fields.
    AllFields,
}

pub(super) fn rewrite(text: &str, root: &Node, old: &Value, new: &Value, detail: Detail) -> String {
    let mut editor = Editor { text, printer: Printer::styled_like(text, root), detail, in_line_comment: false };
    editor.printer.text += &text[..root.span.start];
    editor.value(root, old, new);
    editor.printer.text + &text[root.span.end..]
}

struct Editor<'t> {
    text: &'t str,
    printer: Printer<'t>,
    detail: Detail,
    /// Whether the output ends in a `//` comment, which would swallow the next token.
    in_line_comment: bool,
}

impl Editor<'_> {
    fn copy(&mut self, start: usize, end: usize) {
        self.printer.text += &self.text[start..end];
    }

    fn value(&mut self, node: &Node, old: &Value, new: &Value) {
        if old == new {
            self.copy(node.span.start, node.span.end);
        } else if let Some(inner) = self.inside_wrapper(node, old, new) {
            self.copy(node.span.start, inner.span.start);
            self.value(inner, old, new);
            self.copy(inner.span.end, node.span.end);
        } else if let (Some(old), Some(new)) = (old.compound(), new.compound())
            && old.is_like(new)
            && matches!(node.kind, Kind::Name | Kind::Group(_))
            && let Some(slots) = plan::slots(self.text, node.items(), old, new, self.detail)
        {
            self.group(node, new, &slots);
        } else {
            self.printer.value(new);
        }
    }

    /// Returns the inside of a `Some(..)` or of a newtype's brackets, if the file has them and `old` does not.
    fn inside_wrapper<'n>(&self, node: &'n Node, old: &Value, new: &Value) -> Option<&'n Node> {
        let name = node.name(self.text);
        let old_has_them = old.compound().is_some_and(|old| {
            let is_named_alike = old.name.as_deref().map_or(name != Some("Some"), |own| Some(own) == name);
            old.shape == Shape::Tuple && old.entries.len() == 1 && is_named_alike
        });
        if old_has_them || new.is_none() { None } else { node.wrapped() }
    }

    fn group(&mut self, node: &Node, new: &Compound, slots: &[Slot]) {
        let (bracket, spacing) = match node.group() {
            Some(group) => {
                self.copy(node.span.start, group.opener);
                (group.bracket, Spacing::of(self.text, group))
            }
            None => {
                self.copy(node.span.start, node.span.end);
                (new.shape.bracket(), Spacing::default())
            }
        };
        self.printer.text.push(bracket.opener());
        self.interior(node.items(), &spacing, new, slots);
        self.end_line_comment();
        self.printer.text.push(bracket.closer());
    }

    fn interior(&mut self, items: &[Item], spacing: &Spacing, new: &Compound, slots: &[Slot]) {
        let outer_indent = self.printer.indent();
        let foot_has_own_line = spacing.foot.contains(LINE_BREAKS);
        let opens_up = items.is_empty() && (foot_has_own_line || wants_one_a_line(new));
        let item_indent = match spacing.item_indent() {
            Some(indent) => Some(indent.to_owned()),
            None => opens_up.then(|| outer_indent.clone() + self.printer.indent_unit),
        };
        let separator = match &item_indent {
            Some(indent) => format!("{}{indent}", self.printer.newline),
            None => " ".to_owned(),
        };
        let first_lead = match spacing.items.first() {
            Some(first) if first.indent().is_none() => leading_blanks(first.lead),
            _ if item_indent.is_some() => &separator,
            _ => "",
        };
        let has_trailing_comma = items.last().map_or(opens_up, |last| last.comma.is_some());
        let last = slots.iter().rposition(|it| !matches!(it, Slot::Removed(_)));

        let start = self.printer.text.len();
        self.gap(spacing.head);
        let mut is_first = true;
        for (position, slot) in slots.iter().enumerate() {
            let comma = if has_trailing_comma || last != Some(position) { "," } else { "" };
            let default_lead = if is_first { first_lead } else { &separator };
            match *slot {
                Slot::Removed(index) => {
                    self.leave_comments(&items[index], &spacing.items[index]);
                    continue;
                }
                Slot::Added(ref entry) => {
                    self.gap(default_lead);
                    self.end_line_comment();
                    self.printer.entry(entry);
                    self.printer.text += comma;
                }
                Slot::Kept(index) | Slot::Changed { index, .. } => {
                    let margins = &spacing.items[index];
                    self.lead(margins, (is_first != (index == 0)).then_some(default_lead));
                    match *slot {
                        Slot::Changed { old, new, .. } => self.item(&items[index], old, new),
                        _ => self.copy(items[index].start(), items[index].value.span.end),
                    }
                    self.printer.text.extend([margins.before_comma, comma]);
                    self.gap(margins.tail);
                }
            }
            is_first = false;
        }
        self.gap(spacing.foot);

        if last.is_none() && !items.is_empty() && self.printer.text[start..].trim().is_empty() {
            self.printer.text.truncate(start);
        } else if opens_up && !foot_has_own_line {
            self.printer.new_line(&outer_indent);
        }
    }

    /// Writes what precedes a kept item. One that has become, or stopped being, the first is respaced.
    fn lead(&mut self, margins: &Margins, respaced: Option<&str>) {
        match respaced {
            Some(blanks) if margins.indent().is_none() => {
                self.gap(blanks);
                self.gap(&margins.lead[leading_blanks(margins.lead).len()..]);
            }
            _ => self.gap(margins.lead),
        }
        self.end_line_comment();
    }

    fn item(&mut self, item: &Item, old: &Entry, new: &Entry) {
        let mut start = item.start();
        if let (Some(key), Some(old_key), Some(new_key)) = (&item.key, &old.key, &new.key)
            && old_key != new_key
        {
            self.printer.text += new_key;
            start = key.span.end;
        }
        self.copy(start, item.value.span.start);
        self.value(&item.value, &old.value, &new.value);
    }

    /// Keeps the comments round a removed item.
    fn leave_comments(&mut self, item: &Item, margins: &Margins) {
        self.gap(margins.lasting_lead());
        let value_start = item.value.span.start;
        let key_end = item.key.as_ref().map_or(value_start, |key| key.span.end);
        let after_key = &self.text[key_end..value_start];
        for gap in [after_key, margins.before_comma, margins.tail] {
            for comment in comments(gap) {
                match margins.indent() {
                    Some(indent) => self.gap(&format!("{}{indent}", self.printer.newline)),
                    None => self.gap(" "),
                }
                self.gap(&gap[comment]);
            }
        }
    }

    /// Writes blanks and comments.
    fn gap(&mut self, mut gap: &str) {
        if gap.is_empty() {
            return;
        }
        if self.in_line_comment && !gap.starts_with(LINE_BREAKS) {
            self.end_line_comment();
            gap = gap.trim_start_matches(' ');
        }
        self.printer.text += gap;
        self.in_line_comment = ends_in_line_comment(gap);
    }

    fn end_line_comment(&mut self) {
        if std::mem::take(&mut self.in_line_comment) {
            self.printer.new_line(&self.printer.indent());
        }
    }
}
