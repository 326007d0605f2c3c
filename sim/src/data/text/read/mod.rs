//! Reads the syntax tree as a Rust type. The type being read decides what is accepted.

mod access;
mod deserializer;

use super::diagnostic::excerpt;
use super::number::{BadNumber, names_a_non_finite, parse_integer};
use super::problem::{DECIMAL_COMMA_HELP, Problem};
use super::quoted::{key_identity, unquote, unquote_path};
use super::tree::{Bracket, Item, Kind, Node};
use serde::de::{DeserializeOwned, DeserializeSeed};
use std::collections::HashSet;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

pub(super) fn read<T: DeserializeOwned>(text: &str, root: &Node) -> Result<T, Problem> {
    let reader = Reader { text, node: root, field: None, is_file_path: false };
    reader.read(PhantomData)
}

#[derive(Clone, Copy)]
struct Reader<'t> {
    text: &'t str,
    node: &'t Node,
    /// The field that this is the value of, for messages.
    field: Option<&'t str>,
    is_file_path: bool,
}

impl<'t> Reader<'t> {
    /// Reads this value, and places here any problem that has no position yet.
    fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Problem> {
        let span = self.without_some().node.error_span();
        seed.deserialize(self).map_err(|problem| problem.at(span))
    }

    fn at(self, node: &'t Node) -> Self {
        Self { node, ..self }
    }

    fn child(self, node: &'t Node, field: Option<&'t str>) -> Self {
        Self { field, ..self.at(node) }
    }

    fn without_some(self) -> Self {
        self.at(self.node.without_some(self.text))
    }

    fn written(self) -> &'t str {
        self.node.written(self.text)
    }

    fn name(self) -> Option<&'t str> {
        self.node.name(self.text)
    }

    /// Returns the name that is written for a struct's type. With `unwrap_variant_newtypes`, the brackets of `Some(..)`
    /// are also those of the struct or tuple in it, which then has no name.
    fn type_name(self) -> Option<&'t str> {
        self.name().filter(|&name| name != "Some" || self.node.group().is_none())
    }

    fn must_be(self, expected: &str) -> Problem {
        let subject = self.field.map_or("this".into(), |name| format!("`{name}`"));
        let found = match (self.node.group(), self.name()) {
            (None, _) => excerpt(self.written()),
            (Some(group), name) => {
                let (opener, closer) = (group.bracket.opener(), group.bracket.closer());
                let inside = if group.has_keys() { "name: .." } else { ".." };
                let name = excerpt(name.unwrap_or_default());
                format!("{name}{opener}{inside}{closer}")
            }
        };
        Problem::new(format!("{subject} must be {expected}, not `{found}`")).at(self.node.error_span())
    }

    fn number<N>(self, parse: fn(&str) -> Result<N, BadNumber>) -> Result<N, Problem> {
        let this = self.without_some();
        let written = this.written();
        let is_number = matches!(this.node.kind, Kind::Number);
        if !is_number && !names_a_non_finite(written) {
            return Err(this.must_be("a number"));
        }
        parse(written).map_err(|bad| match bad {
            BadNumber::Malformed if written.ends_with(char::is_alphabetic) => {
                this.must_be("a number").with_help("write numbers without units")
            }
            BadNumber::Malformed => this.must_be("a number"),
            BadNumber::NotFinite => this.must_be("a finite number"),
            BadNumber::Fractional => this.must_be("a whole number"),
            BadNumber::TooLarge => Problem::new(format!("the number `{}` is too large", excerpt(written))),
        })
    }

    fn integer<N: TryFrom<i128>>(self, range: RangeInclusive<i128>) -> Result<N, Problem> {
        let value = self.number(parse_integer)?;
        N::try_from(value).map_err(|_| {
            let limit = if value < *range.start() {
                format!("{} or more", range.start())
            } else {
                format!("at most {}", range.end())
            };
            self.without_some().must_be(&limit)
        })
    }

    fn string(self) -> Result<String, Problem> {
        let this = self.without_some();
        match this.node.kind {
            Kind::Quoted if this.is_file_path => Ok(unquote_path(this.written())),
            Kind::Quoted => unquote(this.written(), this.node.span.start),
            Kind::Group(_) => Err(this.must_be("text in quotes")),
            Kind::Name | Kind::Number => {
                Err(this.must_be("text in quotes").with_help(format!("write \"{}\"", excerpt(this.written()))))
            }
        }
    }

    /// Checks the name that is written for a type. The name may be left out, but may not be another type's.
    fn check_name(self, expected: &str) -> Result<(), Problem> {
        match self.type_name() {
            Some(written) if written != expected => {
                Err(self.must_be(&format!("`{expected}(..)`")).with_help(format!("did you mean `{expected}`?")))
            }
            _ => Ok(()),
        }
    }

    /// Returns the fields of a struct, after checking that all are known and none comes twice. A bare name has none.
    fn fields(self, known: &[&str]) -> Result<&'t [Item], Problem> {
        let is_struct = match &self.node.kind {
            Kind::Group(group) => group.bracket == Bracket::Round && (group.has_keys() || group.items.is_empty()),
            kind => matches!(kind, Kind::Name),
        };
        if !is_struct {
            let name = self.name().unwrap_or_default();
            return Err(self.must_be(&match known.first() {
                Some(first) => format!("named fields, as in `{name}({first}: ..)`"),
                None => format!("`{name}()`"),
            }));
        }
        for (key, _) in self.node.entries() {
            let written = key.written(self.text);
            if !known.contains(&written) {
                return Err(Problem::unknown("field", written, known).at(key.span.clone()));
            }
        }
        self.check_no_key_twice(str::to_owned)?;
        Ok(self.node.items())
    }

    fn map_entries(self) -> Result<&'t [Item], Problem> {
        let items = self.items_in(Bracket::Curly, "entries in `{..}`")?;
        self.check_no_key_twice(key_identity)?;
        Ok(items)
    }

    fn check_no_key_twice(self, identity: fn(&str) -> String) -> Result<(), Problem> {
        let mut seen = HashSet::new();
        for (key, _) in self.node.entries() {
            let written = key.written(self.text);
            if !seen.insert(identity(written)) {
                let cause = format!("`{}` is written twice", excerpt(written));
                return Err(Problem::new(cause).at(key.span.clone()));
            }
        }
        Ok(())
    }

    fn items_in(self, bracket: Bracket, expected: &str) -> Result<&'t [Item], Problem> {
        match self.node.group() {
            Some(group) if group.bracket == bracket => Ok(&group.items),
            _ => Err(self.must_be(expected)),
        }
    }

    fn tuple_items(self, length: usize) -> Result<&'t [Item], Problem> {
        let expected = || match length {
            1 => "1 value".to_owned(),
            _ => format!("{length} values"),
        };
        let items = match self.node.group() {
            Some(group) if group.bracket != Bracket::Curly && !group.has_keys() => &group.items,
            _ => return Err(self.must_be(&format!("{} in `(..)`", expected()))),
        };
        if items.len() == length {
            return Ok(items);
        }
        let subject = self.field.map_or("this".into(), |name| format!("`{name}`"));
        let found = items.len();
        let problem = Problem::new(format!("{subject} needs {}, not {found}", expected()));
        let mut pairs = items.iter().zip(items.iter().skip(1));
        if found > length && pairs.any(|(item, next)| item.has_decimal_comma(next, self.text)) {
            return Err(problem.with_help(DECIMAL_COMMA_HELP));
        }
        Err(problem)
    }
}
