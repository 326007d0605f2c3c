//! What the `ron` crate writes for a Rust value, as a tree that can be compared and broken into lines.

use super::diagnostic::excerpt;
use super::parser::parse_tree;
use super::problem::Problem;
use super::quoted::key_identity;
use super::tree::{Bracket, Group, Node};
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use std::collections::HashSet;

/// The extensions of a fresh file. They let it leave out `Some(..)`, and the brackets round a path.
pub(super) const EXTENSIONS: Extensions = Extensions::IMPLICIT_SOME.union(Extensions::UNWRAP_NEWTYPES);

/// The first line of a fresh file, which tells `ron` to read it with [`EXTENSIONS`].
pub(super) const HEADER: &str = "#![enable(implicit_some, unwrap_newtypes)]";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    /// A number, a name or quoted text, as `ron` spells it.
    Atom(String),
    Compound(Compound),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Compound {
    pub shape: Shape,
    /// The name before the brackets, which is usually a variant's.
    pub name: Option<String>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Struct,
    Tuple,
    List,
    Map,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    /// The field's name or the map's key, as `ron` spells it.
    pub key: Option<String>,
    pub value: Value,
}

/// Serialises a value. Text is written without escapes, so that an apostrophe or an accent stays readable.
fn to_ron<T: Serialize>(value: &T, extensions: Extensions) -> Result<String, Problem> {
    let config = PrettyConfig::new().extensions(extensions).escape_strings(false).depth_limit(0);
    ron::ser::to_string_pretty(value, config).map_err(|error| Problem::new(error.to_string()))
}

impl Value {
    /// Returns what `ron` writes for `value` in a file with these extensions.
    pub fn of<T: Serialize>(value: &T, extensions: Extensions) -> Result<Self, Problem> {
        let text = to_ron(value, extensions)?;
        let root = parse_tree(&text).map_err(Problem::without_place)?;
        Self::from_node(&root, &text)
    }

    /// Returns the outermost value of a fresh file. It is the only struct that is named, to show the kind of file.
    pub fn of_file<T: Serialize>(value: &T) -> Result<Self, Problem> {
        let mut root = Self::of(value, EXTENSIONS)?;
        if let Self::Compound(Compound { shape: Shape::Struct, name: name @ None, .. }) = &mut root {
            let named = to_ron(value, EXTENSIONS | Extensions::EXPLICIT_STRUCT_NAMES)?;
            let after_header = named.lines().find(|line| !line.starts_with('#')).unwrap_or_default();
            *name = after_header.split_once('(').map(|(name, _)| name.to_owned());
        }
        Ok(root)
    }

    fn from_node(node: &Node, text: &str) -> Result<Self, Problem> {
        let written = &text[node.span.clone()];
        match node.group() {
            Some(group) => Compound::from_group(group, text).map(Self::Compound),
            None if matches!(written.trim_start_matches('-'), "NaN" | "inf") => {
                Err(Problem::new(format!("cannot save {written}: numbers must be finite")))
            }
            None => Ok(Self::Atom(written.to_owned())),
        }
    }

    pub fn compound(&self) -> Option<&Compound> {
        match self {
            Self::Atom(_) => None,
            Self::Compound(compound) => Some(compound),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        self.compound().map_or(&[], |compound| &compound.entries)
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Self::Atom(word) if word == "None")
    }

    /// Returns this value without the struct fields that are the same in `default`.
    pub fn differences_from(&self, default: &Value) -> Value {
        let (Some(own), Some(default)) = (self.compound(), default.compound()) else { return self.clone() };
        if own.shape != Shape::Struct || own.name.is_some() || !own.is_like(default) {
            return self.clone();
        }
        let difference = |entry: &Entry| match default.entries.iter().find(|other| other.key == entry.key) {
            Some(same) if same == entry => None,
            Some(other) => Some(Entry { key: entry.key.clone(), value: entry.value.differences_from(&other.value) }),
            None => Some(entry.clone()),
        };
        own.with_entries(own.entries.iter().filter_map(difference).collect())
    }
}

impl Compound {
    fn from_group(group: &Group, text: &str) -> Result<Self, Problem> {
        let shape = match group.bracket {
            Bracket::Round if group.has_keys() || group.items.is_empty() => Shape::Struct,
            Bracket::Round => Shape::Tuple,
            Bracket::Square => Shape::List,
            Bracket::Curly => Shape::Map,
        };
        let mut entries = Vec::with_capacity(group.items.len());
        let mut map_keys = HashSet::new();
        for item in &group.items {
            let key = item.key.as_ref().map(|key| &text[key.span.clone()]);
            if let (Shape::Map, Some(key)) = (shape, key)
                && !map_keys.insert(key_identity(key))
            {
                let cause = format!("cannot save {} twice", excerpt(key));
                return Err(Problem::new(cause).with_help("letter case does not tell names apart"));
            }
            entries.push(Entry { key: key.map(str::to_owned), value: Value::from_node(&item.value, text)? });
        }
        Ok(Self { shape, name: group.name.clone().map(|name| text[name].to_owned()), entries })
    }

    /// Returns whether one can become the other by changing only what is between the brackets.
    pub fn is_like(&self, other: &Compound) -> bool {
        self.shape == other.shape && self.name == other.name
    }

    /// Returns a value with the same name and brackets, and other entries.
    pub fn with_entries(&self, entries: Vec<Entry>) -> Value {
        Value::Compound(Self { shape: self.shape, name: self.name.clone(), entries })
    }
}

impl Shape {
    pub fn bracket(self) -> Bracket {
        match self {
            Self::Struct | Self::Tuple => Bracket::Round,
            Self::List => Bracket::Square,
            Self::Map => Bracket::Curly,
        }
    }

    /// Returns the form in which the keys of this shape are compared.
    pub fn identity(self, key: &str) -> String {
        match self {
            Self::Map => key_identity(key),
            _ => key.to_owned(),
        }
    }
}
