//! A Rust value as a tree that can be compared and laid out.

use super::problem::Problem;
use super::quoted::key_identity;
use super::serializer::ValueSerializer;
use super::tree::Bracket;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    /// A number, a name or quoted text, spelled as it would be written.
    Atom(String),
    Compound(Compound),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Compound {
    pub shape: Shape,
    /// The name that must be written before the brackets.
    pub variant: Option<&'static str>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// With the name of its type.
    Struct(&'static str),
    Tuple,
    List,
    Map,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    /// The field's name or the map's key, spelled as it would be written.
    pub key: Option<String>,
    pub value: Value,
}

impl Value {
    pub fn of<T: serde::Serialize + ?Sized>(value: &T) -> Result<Self, Problem> {
        value.serialize(ValueSerializer { is_file_path: false })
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

    /// This value without the struct fields that are the same in `default`.
    pub fn differences_from(&self, default: &Value) -> Value {
        let Some(compound) = self.compound().filter(|compound| {
            matches!(compound.shape, Shape::Struct(_))
                && compound.variant.is_none()
                && default.compound().is_some_and(|it| it.is_like(compound))
        }) else {
            return self.clone();
        };
        let differences =
            compound.entries.iter().filter_map(|entry| match default.entries().iter().find(|it| it.key == entry.key) {
                Some(same) if same == entry => None,
                Some(other) => {
                    Some(Entry { key: entry.key.clone(), value: entry.value.differences_from(&other.value) })
                }
                None => Some(entry.clone()),
            });
        Self::Compound(Compound { entries: differences.collect(), ..*compound })
    }
}

impl Compound {
    /// Whether one can become the other by changing only what is between the brackets.
    pub fn is_like(&self, other: &Compound) -> bool {
        self.shape == other.shape && self.variant == other.variant
    }
}

impl Shape {
    pub fn bracket(self) -> Bracket {
        match self {
            Self::Struct(_) | Self::Tuple => Bracket::Round,
            Self::List => Bracket::Square,
            Self::Map => Bracket::Curly,
        }
    }

    /// What the keys of this shape are compared by.
    pub fn identity(self, key: &str) -> String {
        match self {
            Self::Map => key_identity(key),
            _ => key.to_owned(),
        }
    }
}
