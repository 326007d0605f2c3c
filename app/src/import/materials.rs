//! Guesses what a model's material is made of from its name and its look.

use super::survey::SourceMaterial;
use std::collections::BTreeMap;
use topple_sim::Name;
use topple_sim::design::MaterialLibrary;

pub const USUAL: &str = "concrete";
const GLASS: &str = "glass";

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
fn guess(source: &Name, library: &MaterialLibrary) -> Option<Name> {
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

/// Returns the material of each source that says what it is, and the main one, which has more surface than the faces that
/// do not say. Glass is the main one only if there is nothing else.
pub fn of_sources(sources: &[SourceMaterial], library: &MaterialLibrary) -> (BTreeMap<Name, Name>, Option<Name>) {
    let (mut materials, mut shares, mut unsaid) = (BTreeMap::new(), BTreeMap::<Name, f64>::new(), 1.0);
    for source in sources {
        if let Some(material) = if source.is_clear { Some(GLASS.into()) } else { guess(&source.name, library) } {
            *shares.entry(material.clone()).or_default() += source.share;
            unsaid -= source.share;
            materials.insert(source.name.clone(), material);
        }
    }
    shares.retain(|material, share| *share >= if material.as_str() == GLASS { 0.999 } else { unsaid });
    (materials, shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(material, _)| material))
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
