//! Guesses what a model's material is made of from its name.

use topple_sim::Name;
use topple_sim::design::MaterialLibrary;

const SYNONYMS: [(&str, &[&str]); 7] = [
    ("stone", &["rock", "marble", "granite", "cobble", "sandstone", "limestone", "masonry"]),
    ("wood", &["timber", "plank", "log", "oak", "pine", "plywood"]),
    ("steel", &["metal", "iron", "bronze", "brass", "copper", "aluminium", "aluminum"]),
    ("glass", &["window", "pane"]),
    ("concrete", &["cement", "asphalt"]),
    ("plaster", &["stucco", "drywall"]),
    ("tile", &["shingle", "slate", "roof"]),
];
/// What may follow a word and leave its meaning.
const ENDINGS: [&str; 6] = ["", "s", "en", "d", "lic", "work"];

/// Returns the words of a name, in lower case and each between spaces. `RoofTiles2` has two.
fn words(name: &str) -> String {
    let (mut words, mut previous) = (String::from(" "), ' ');
    for letter in name.chars().chain([' ']) {
        let starts_word = letter.is_uppercase() && previous.is_lowercase();
        if (starts_word || !letter.is_alphabetic()) && !words.ends_with(' ') {
            words.push(' ');
        }
        words.extend(letter.to_lowercase().filter(|letter| letter.is_alphabetic()));
        previous = letter;
    }
    words
}

/// Returns the longest material name that the source's name contains, or else the material of a synonym in it.
pub fn guess(source: &Name, library: &MaterialLibrary) -> Option<Name> {
    let said = words(source.as_str());
    let says = |name: &str| {
        let name = words(name);
        name.len() > 1 && ENDINGS.iter().any(|ending| said.contains(&format!("{}{ending} ", name.trim_end())))
    };
    let own = library.names().filter(|name| says(name.as_str())).max_by_key(|name| name.as_str().len());
    let other =
        || SYNONYMS.iter().find(|(_, others)| others.iter().any(|other| says(other))).map(|&(name, _)| name.into());
    own.cloned().or_else(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_as_artists_write_them_give_their_material() {
        for (source, material) in [
            ("Stone_Dark", Some("stone")),
            ("Wood.001", Some("wood")),
            ("M_Reinforced-Concrete", Some("reinforced concrete")),
            ("RustyMetal", Some("steel")),
            ("RoofTiles", Some("tile")),
            ("WoodenRoof", Some("wood")),
            ("BRICKS02", Some("brick")),
            ("Windows", Some("glass")),
            ("colormap", None),
            ("Environment", None),
            ("Textile_Panel", None),
        ] {
            assert_eq!(
                guess(&source.into(), &MaterialLibrary::default()).map(String::from).as_deref(),
                material,
                "{source}"
            );
        }
    }
}
