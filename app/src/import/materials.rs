//! Guesses what a model's material is made of from its name.

use topple_sim::Name;
use topple_sim::design::MaterialLibrary;

const SYNONYMS: [(&str, &str); 9] = [
    ("rock", "stone"),
    ("marble", "stone"),
    ("timber", "wood"),
    ("plank", "wood"),
    ("metal", "steel"),
    ("iron", "steel"),
    ("window", "glass"),
    ("cement", "concrete"),
    ("stucco", "plaster"),
];

/// The longest material name, or other word for one, that the source's name contains.
pub fn guess(source: &Name, library: &MaterialLibrary) -> Option<Name> {
    let words = source.folded().replace(['_', '-', '.'], " ");
    let own = library.names().filter(|name| words.contains(name.folded())).max_by_key(|name| name.folded().len());
    own.cloned().or_else(|| SYNONYMS.iter().find(|(word, _)| words.contains(word)).map(|&(_, name)| name.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_as_artists_write_them_give_their_material() {
        let guessed = |source: &str| guess(&source.into(), &MaterialLibrary::default()).map(String::from);
        assert_eq!(guessed("Stone_Dark").as_deref(), Some("stone"));
        assert_eq!(guessed("Wood.001").as_deref(), Some("wood"));
        assert_eq!(guessed("M_Reinforced-Concrete").as_deref(), Some("reinforced concrete"));
        assert_eq!(guessed("RustyMetal").as_deref(), Some("steel"));
        assert_eq!(guessed("colormap"), None);
    }
}
