//! Archetypes as bytes.

use crate::scenes::*;
use topple_sim::capture::Capture;
use topple_sim::{Archetype, FormatError, Shot};

#[test]
fn an_archetype_comes_back_from_its_bytes_and_breaks_the_same_way() {
    for material in FIVE_WALLS {
        let archetype = baked(&wall(material));
        let bytes = archetype.to_bytes();
        assert!(baked(&wall(material)).to_bytes() == bytes);
        let loaded = Archetype::from_bytes(&bytes).unwrap().into();
        let hash = |archetype| Yard::seeded(archetype, 0).harm(Shot::default()).run(0.5).destruction().hash();
        assert_eq!(hash(&loaded), hash(&archetype));
        assert!(loaded.to_bytes() == bytes);
    }
}

#[test]
fn an_archetype_that_is_cut_off_or_altered_anywhere_is_refused() {
    let bytes = baked(&building([cubes("steel", [0.0; 3], [2.0, 1.0, 1.0])])).to_bytes();
    for index in 0..bytes.len() {
        assert!(Archetype::from_bytes(&bytes[..index]).is_err(), "cut at {index}");
        let mut altered = bytes.clone();
        altered[index] ^= 1;
        assert!(Archetype::from_bytes(&altered).is_err(), "altered at {index}");
    }
    assert!(Archetype::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
}

#[test]
fn a_newer_file_or_one_of_another_kind_is_told_so() {
    let mut bytes = baked(&wall("glass")).to_bytes();
    assert_eq!(Capture::from_bytes(&bytes).unwrap_err(), FormatError::WrongKind("capture"));
    bytes[8] += 1;
    let refusal = Archetype::from_bytes(&bytes).unwrap_err();
    assert!(matches!(refusal, FormatError::Newer { found, newest } if found == newest + 1));
}
