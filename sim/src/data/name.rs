//! Names as people type them.

use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use unicode_normalization::UnicodeNormalization;

/// The name of a material, building, part or scenario.
///
/// It keeps its spelling, but compares without letter case and however its accents are encoded.
///
/// ```
/// use topple_sim::Name;
/// assert_eq!(Name::from("Café"), Name::from("CAFE\u{301}"));
/// ```
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Name {
    written: String,
    folded: String,
}

impl Name {
    /// The name as it was written.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// The form in which names are compared.
    pub(crate) fn folded(&self) -> &str {
        &self.folded
    }
}

impl From<String> for Name {
    fn from(written: String) -> Self {
        let folded = written.trim().to_lowercase().nfc().collect();
        Self { written, folded }
    }
}

impl From<&str> for Name {
    fn from(written: &str) -> Self {
        written.to_owned().into()
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.written
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.folded == other.folded
    }
}

impl Eq for Name {}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.folded.cmp(&other.folded)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.folded.hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.written)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.written, formatter)
    }
}
