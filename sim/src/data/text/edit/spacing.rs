//! Divides the blanks and comments inside a group among its items.

use super::super::lexer::{LINE_BREAKS, comment_length, indentation, is_blank};
use super::super::tree::{Group, Span};

/// Everything between a group's brackets but its items and commas.
#[derive(Default)]
pub(super) struct Spacing<'t> {
    /// The rest of the opener's line, if no item is on it.
    pub head: &'t str,
    pub items: Vec<Margins<'t>>,
    /// What comes before the closer and belongs to no item.
    pub foot: &'t str,
}

/// What travels with an item when it moves.
pub(super) struct Margins<'t> {
    /// The text from the end of the previous line or item, which holds the comments above this item.
    pub lead: &'t str,
    pub before_comma: &'t str,
    /// The rest of the item's line, if no other item is on it.
    pub tail: &'t str,
}

impl<'t> Spacing<'t> {
    pub fn of(text: &'t str, group: &Group) -> Self {
        let start_of = |index: usize| group.items.get(index).map_or(group.closer, |it| it.start());
        let (head, mut lead) = split_at_line_end(&text[group.opener + 1..start_of(0)]);
        let mut items = Vec::with_capacity(group.items.len());
        for (index, item) in group.items.iter().enumerate() {
            let end = item.value.span.end;
            let after = item.comma.map_or(end, |comma| comma + 1);
            let (tail, next_lead) = split_at_line_end(&text[after..start_of(index + 1)]);
            items.push(Margins { lead, before_comma: &text[end..item.comma.unwrap_or(end)], tail });
            lead = next_lead;
        }
        Self { head, items, foot: lead }
    }

    /// Returns the items' indentation, if they are written one a line.
    pub fn item_indent(&self) -> Option<&'t str> {
        let mut indents = self.items.iter().map(Margins::indent);
        // The first item may share the opener's line, if all the others have their own.
        let first = indents.next()?;
        first.or_else(|| indents.collect::<Option<Vec<_>>>()?.first().copied())
    }
}

impl<'t> Margins<'t> {
    /// Returns the item's indentation, if it starts a line.
    pub fn indent(&self) -> Option<&'t str> {
        let (_, line) = self.lead.rsplit_once(LINE_BREAKS)?;
        self.lead.starts_with(LINE_BREAKS).then(|| indentation(line))
    }

    /// Returns the part of the lead that outlives the item: comments and empty lines.
    pub fn lasting_lead(&self) -> &'t str {
        let comments_end = comments(self.lead).last().map_or(0, |span| span.end);
        let mut last_break = self.lead.rfind(LINE_BREAKS).unwrap_or(0);
        if self.lead[..last_break].ends_with('\r') && self.lead[last_break..].starts_with('\n') {
            last_break -= 1;
        }
        &self.lead[..comments_end.max(last_break)]
    }
}

/// Returns the comments in text that holds no quotes.
pub(super) fn comments(gap: &str) -> impl Iterator<Item = Span> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let start = position + gap[position..].find('/')?;
        position = start + comment_length(&gap[start..])?;
        Some(start..position)
    })
}

pub(super) fn ends_in_line_comment(gap: &str) -> bool {
    let last = comments(gap).last();
    last.is_some_and(|span| span.end == gap.len() && gap[span].starts_with("//"))
}

pub(super) fn leading_blanks(gap: &str) -> &str {
    &gap[..gap.len() - gap.trim_start_matches(is_blank).len()]
}

/// Splits before the first line break outside a comment, or at the start if there is none.
fn split_at_line_end(gap: &str) -> (&str, &str) {
    let mut position = 0;
    loop {
        position += indentation(&gap[position..]).len();
        match comment_length(&gap[position..]) {
            Some(length) => position += length,
            None if position < gap.len() => return gap.split_at(position),
            None => return ("", gap),
        }
    }
}
