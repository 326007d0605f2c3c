//! The syntax tree. It holds only spans, so the text between them is never lost.

use super::lexer::RAW_NAME_PREFIX;
use std::ops::Range;

/// A range of bytes in the decoded text.
pub(super) type Span = Range<usize>;

#[derive(Debug)]
pub(super) struct Node {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Debug)]
pub(super) enum Kind {
    Number,
    Quoted,
    /// A bare word: `true`, `None`, `Upward`.
    Name,
    Group(Box<Group>),
}

/// A pair of brackets, what is between them, and the name before them.
#[derive(Debug)]
pub(super) struct Group {
    pub name: Option<Span>,
    pub bracket: Bracket,
    pub opener: usize,
    pub closer: usize,
    /// The items, of which either all have a key or none has.
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub(super) struct Item {
    pub key: Option<Box<Node>>,
    pub value: Node,
    pub comma: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bracket {
    Round,
    Square,
    Curly,
}

impl Bracket {
    pub fn opener(self) -> char {
        match self {
            Self::Round => '(',
            Self::Square => '[',
            Self::Curly => '{',
        }
    }

    pub fn closer(self) -> char {
        match self {
            Self::Round => ')',
            Self::Square => ']',
            Self::Curly => '}',
        }
    }
}

impl Node {
    /// Returns the value's text. A name comes without the `r#` that RON allows before it.
    pub fn written<'t>(&self, text: &'t str) -> &'t str {
        let written = &text[self.span.clone()];
        if matches!(self.kind, Kind::Name) { written.trim_start_matches(RAW_NAME_PREFIX) } else { written }
    }

    pub fn group(&self) -> Option<&Group> {
        match &self.kind {
            Kind::Group(group) => Some(group),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Item] {
        self.group().map_or(&[], |group| &group.items)
    }

    /// Returns the bare word, or the word before the brackets.
    pub fn name<'t>(&self, text: &'t str) -> Option<&'t str> {
        match &self.kind {
            Kind::Name => Some(self.written(text)),
            Kind::Group(group) => group.name.clone().map(|span| text[span].trim_start_matches(RAW_NAME_PREFIX)),
            _ => None,
        }
    }

    /// Returns the span that an error underlines: a group's name if it has one, or else the whole value.
    pub fn error_span(&self) -> Span {
        let name = self.group().and_then(|group| group.name.clone());
        name.unwrap_or_else(|| self.span.clone())
    }

    /// Returns the `x` of `Some(x)`, `Name(x)` or `(x)`.
    pub fn wrapped(&self) -> Option<&Node> {
        let group = self.group()?;
        match group.items.as_slice() {
            [only] if group.bracket == Bracket::Round && only.key.is_none() => Some(&only.value),
            _ => None,
        }
    }

    pub fn inside_some(&self, text: &str) -> Option<&Node> {
        if self.name(text) == Some("Some") { self.wrapped() } else { None }
    }

    pub fn without_some(&self, text: &str) -> &Node {
        self.inside_some(text).map_or(self, |inner| inner.without_some(text))
    }

    pub fn field(&self, text: &str, name: &str) -> Option<&Node> {
        let (_, value) = self.entries().find(|(key, _)| key.written(text) == name)?;
        Some(value)
    }

    /// Returns the keys and values of a struct or a map.
    pub fn entries(&self) -> impl Iterator<Item = (&Node, &Node)> {
        let items = self.items().iter();
        items.filter_map(|item| Some((item.key.as_deref()?, &item.value)))
    }
}

impl Group {
    pub fn has_keys(&self) -> bool {
        self.items.first().is_some_and(|item| item.key.is_some())
    }
}

impl Item {
    pub fn start(&self) -> usize {
        self.key.as_deref().unwrap_or(&self.value).span.start
    }

    /// Returns whether this item and the next look like the halves of `1,5`.
    pub fn has_decimal_comma(&self, next: &Item, text: &str) -> bool {
        matches!(self.value.kind, Kind::Number)
            && !self.value.written(text).contains('.')
            && next.value.span.start == self.value.span.end + 1
            && next.value.written(text).bytes().all(|b| b.is_ascii_digit())
    }
}
