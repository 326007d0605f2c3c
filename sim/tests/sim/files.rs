//! Archetypes and captures as bytes.

use crate::scenes::*;
use topple_sim::capture::{Capture, Recorder, Step};
use topple_sim::{Archetype, FormatError, Shot};

fn recorded() -> (Vec<Step>, Vec<u8>) {
    let mut yard = Yard::new(&wall("stone"));
    yard.harm(Shot::default());
    let steps: Vec<Step> = (0..20).map(|_| Step::of(yard.step().destruction())).collect();
    let mut recorder = Recorder::new(Vec::new(), "one shot").expect("memory takes any write");
    steps.iter().try_for_each(|step| recorder.record(step)).expect("memory takes any write");
    (steps, recorder.finish().expect("memory takes any write"))
}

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
    assert_eq!(Capture::from_bytes(&bytes), Err(FormatError::WrongKind("capture")));
    bytes[8] += 1;
    let refusal = Archetype::from_bytes(&bytes).unwrap_err();
    assert!(matches!(refusal, FormatError::Newer { found, newest } if found == newest + 1));
}

#[test]
fn a_capture_comes_back_from_its_bytes() {
    let (steps, bytes) = recorded();
    let capture = Capture::from_bytes(&bytes).unwrap();
    assert_eq!((capture.title.as_str(), &capture.steps, capture.is_cut_off), ("one shot", &steps, false));
    assert_eq!(capture.write(Vec::new()).unwrap(), bytes);
    assert!(steps[19].number == 20 && steps[19].counters.bonds_broken > 0 && steps[19].peak_energy > 0.0);
}

#[test]
fn a_capture_that_is_cut_off_keeps_its_whole_steps_and_an_altered_one_is_refused() {
    let (steps, mut bytes) = recorded();
    let capture = Capture::from_bytes(&bytes[..bytes.len() - 1]).unwrap();
    assert_eq!((&capture.steps[..], capture.is_cut_off), (&steps[..19], true));
    *bytes.last_mut().unwrap() ^= 1;
    assert!(matches!(Capture::from_bytes(&bytes), Err(FormatError::Damaged(_))));
}
