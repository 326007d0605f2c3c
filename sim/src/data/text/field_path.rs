//! The way from a file's root to one of its values.

use super::quoted::key_identity;
use super::tree::Node;
use std::fmt;

/// Names a value in a file, as in `parts[2].shape.min`.
///
/// `Some(..)` and the names of variants take no step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldPath {
    steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Field(String),
    Index(usize),
    Key(String),
}

impl FieldPath {
    /// Returns the path to the file's outermost value.
    pub fn root() -> Self {
        Self::default()
    }

    /// Returns the path to a field of this struct.
    #[must_use]
    pub fn field(&self, name: &str) -> Self {
        self.then(Step::Field(name.to_owned()))
    }

    /// Returns the path to an item of this list or tuple, counted from 0.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    /// Returns the path to an entry of this map. The key may be in any letter case.
    #[must_use]
    pub fn key(&self, key: &str) -> Self {
        self.then(Step::Key(key.to_owned()))
    }

    fn then(&self, step: Step) -> Self {
        let mut path = self.clone();
        path.steps.push(step);
        path
    }

    /// Returns the value at this path, or its nearest ancestor that is written.
    pub(super) fn find<'n>(&self, root: &'n Node, text: &str) -> &'n Node {
        let mut node = root;
        for step in &self.steps {
            match step.follow(node, text) {
                Some(child) => node = child,
                None => break,
            }
        }
        node.without_some(text)
    }
}

impl Step {
    fn follow<'n>(&self, mut node: &'n Node, text: &str) -> Option<&'n Node> {
        while let Some(inner) = node.wrapped().filter(|inner| inner.group().is_some()) {
            node = inner;
        }
        match self {
            Self::Field(name) => node.field(text, name),
            Self::Index(index) => node.items().get(*index).map(|item| &item.value),
            Self::Key(wanted) => {
                let wanted = wanted.to_lowercase();
                let mut entries = node.entries();
                let entry = entries.find(|(key, _)| key_identity(key.written(text)) == wanted);
                entry.map(|(_, value)| value)
            }
        }
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.steps.iter().enumerate() {
            match step {
                Step::Field(name) if position == 0 => f.write_str(name)?,
                Step::Field(name) => write!(f, ".{name}")?,
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Key(key) => write!(f, "[{key:?}]")?,
            }
        }
        Ok(())
    }
}
