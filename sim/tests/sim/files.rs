//! The binary files, and those that the first release wrote.

use crate::scenes::*;
use topple_sim::archetype::{Alpha, Purpose, Wrap};
use topple_sim::capture::Capture;
use topple_sim::design::{Part, Pattern, Shape};
use topple_sim::geometry::Coat;
use topple_sim::{Archetype, DebrisState, Event, FormatError, Id, Lod, Phase, Pool, Save, SetPiece, Shot};

#[test]
fn an_archetype_comes_back_from_its_bytes_and_breaks_the_same_way() {
    for material in FIVE_WALLS {
        let archetype = baked(&wall(material));
        let bytes = archetype.to_bytes();
        assert!(baked(&wall(material)).to_bytes() == bytes);
        let loaded = Archetype::from_bytes(&bytes).unwrap().into();
        let hash = |archetype| Yard::seeded(archetype, 0).damage(Shot::default()).run(0.5).destruction().hash();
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

#[test]
fn an_archetype_with_a_hull_that_has_no_collision_shape_is_refused() {
    let gable = Shape::Gable { min: at(1.0, 1.0, 1.0), max: at(2.0, 2.0, 1.9) };
    let archetype = baked(&building([Part::new("gable", gable, "glass")]));
    let mut bytes = archetype.to_bytes();
    // Every corner moves onto one line, which leaves the faces flat and the hull convex.
    let as_bytes = |point: [f32; 3]| point.map(f32::to_le_bytes).concat();
    let corners = archetype.chunks().iter().flat_map(|chunk| chunk.solid.hull().vertices());
    let whole: Vec<u8> = corners.clone().flat_map(|corner| as_bytes(corner.to_array())).collect();
    let collapsed: Vec<u8> = corners.flat_map(|corner| as_bytes([1.5, 1.5, corner.z])).collect();
    let start = bytes.windows(whole.len()).position(|window| window == whole).unwrap();
    bytes[start..][..whole.len()].copy_from_slice(&collapsed);
    let checksum = xxhash_rust::xxh3::xxh3_64(&tables(&bytes)[16..]);
    bytes[20..28].copy_from_slice(&checksum.to_le_bytes());

    let refusal = Archetype::from_bytes(&bytes).unwrap_err().to_string();
    assert!(refusal.contains("no collision shape can be made of the piece at (1.50, 1.33, 1.45)"), "{refusal}");
}

#[test]
fn hulls_that_rounding_has_left_open_still_bake_and_load() {
    let gable = Shape::Gable { min: at(60_000.0, 0.0, 0.0), max: at(60_004.0, 2.0, 0.3) };
    let layout = topple_sim::design::Layout::Voronoi { cell: 0.3, unevenness: 1.0 };
    let mut part = Part::new("p", gable, "concrete").with_layout(layout);
    part.rotation_degrees = at(10.0, 30.0, 0.0);
    assert!(Archetype::from_bytes(&baked(&building([part])).to_bytes()).is_ok());
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../tests/fixtures/1/{name}", env!("CARGO_MANIFEST_DIR"))).expect("the fixture")
}

/// Returns the first record. The second is the tuning as RON, whose layout is no part of the format.
fn tables(bytes: &[u8]) -> &[u8] {
    let length = u64::from_le_bytes(*bytes[12..].first_chunk().expect("a record"));
    &bytes[12..28 + length as usize]
}

#[test]
fn the_first_release_s_archetypes_are_written_back_byte_for_byte() {
    for name in ["exported/gate.topple", "variants/yard.topple"] {
        let stored = fixture(name);
        let archetype = Archetype::from_bytes(&stored).unwrap();
        let written = archetype.to_bytes();
        assert!(tables(&written) == tables(&stored), "{name}");
        assert_eq!(Archetype::from_bytes(&written).unwrap().tuning(), archetype.tuning());
    }
}

#[test]
fn the_first_release_s_archetype_of_every_variant_opens_whole() {
    let yard = Archetype::from_bytes(&fixture("variants/yard.topple")).unwrap();
    // The first release wrote this number into a set piece of the building.
    assert_eq!(yard.checksum(), 0x583e_22c4_e2b5_820f);
    assert_eq!((yard.chunks().len(), yard.bonds().len()), (21, 17));
    let part = |name: &str| yard.parts().entries().find(|(_, part)| part.is_called(&name.into())).unwrap();
    let first_chunk = |name: &str| yard.chunks().entries().find(|(_, chunk)| chunk.part == part(name).0).unwrap();

    let (wall, brick) = (part("wall").1, first_chunk("wall").1);
    assert_eq!((&wall.units[..], &wall.tags[..]), (&["porch".into()][..], &["front".into(), "Façade".into()][..]));
    assert_eq!((brick.anchor, brick.support), (true, Some(3.0)));
    assert_eq!(yard.texture(brick).brick.map(<[f32; 2]>::from), Some([1.0, 0.5]));
    let porch = &yard.storeys()[brick.storey.unwrap()];
    assert_eq!((&porch.unit, porch.floor, porch.ceiling, porch.carriers.len()), (&Some("porch".into()), 0.0, 1.0, 3));
    assert_eq!(yard.materials()[first_chunk("roof").1.material].strength, 2.0);
    assert_near(part("fence").1.building_from_part().rotation.to_scaled_axis().y.to_degrees(), 10.0, 1e-3);
    assert!(first_chunk("pane").1.is_pane() && part("kerb").1.is_voxels);
    assert_eq!(yard.fragments(first_chunk("kerb").1).len(), 2);
    assert!(first_chunk("step").1.solid.facets().all(|facet| facet.coat == Coat::Outer));

    use Pattern::*;
    let patterns: Vec<Pattern> = yard.materials().iter().map(|material| material.look.pattern).collect();
    assert_eq!(patterns[..9], [Brick, Concrete, Stone, Glass, Wood, Plain, Tile, Plaster, Metal]);
    let finishes = yard.finishes().iter().take(3).map(|own| (own.name.as_str(), own.wrap, own.is_pixelated, own.alpha));
    let expected = [
        ("Planks", [Wrap::Mirror, Wrap::Repeat], false, Alpha::Opaque),
        ("Lattice", [Wrap::Repeat, Wrap::Clamp], true, Alpha::Mask { cutoff: 0.25 }),
        ("Gauze", [Wrap::Repeat; 2], false, Alpha::Blend),
    ];
    assert_eq!(finishes.collect::<Vec<_>>(), expected);
    assert!(yard.images()[yard.finishes()[Id::from_index(0)].image.unwrap()].starts_with(b"\x89PNG"));

    let (id, model) = first_chunk("crate");
    assert!(model.solid.facets().any(|facet| facet.coat == Coat::Interior));
    assert!(model.solid.facets().flat_map(|facet| facet.corners).any(|corner| corner.uv.x == 1.0));
    assert!(yard.damaged(id).unwrap().facets().all(|facet| facet.coat == Coat::Finish(Id::from_index(1))));
    let stand_ins: Vec<_> = yard.stand_ins().iter().map(|own| (own.part, own.purpose, own.facets().count())).collect();
    assert_eq!(stand_ins, [(model.part, Purpose::Lod(1), 6), (model.part, Purpose::Rubble, 6)]);
}

#[test]
fn the_first_release_s_save_and_set_piece_are_written_back_byte_for_byte() {
    let (save, set_piece) = (fixture("ruins.save"), fixture("exported/fall.setpiece"));
    // The header has the new version, and a save has a new record after the old one.
    assert!(Save::from_bytes(&save).unwrap().to_bytes()[12..].starts_with(&save[12..]));
    assert!(SetPiece::from_bytes(&set_piece).unwrap().to_bytes()[12..] == set_piece[12..]);
}

/// Returns the bodies of a capture's records that hold an arrival or a step. The others hold RON.
fn binary_records(capture: &[u8]) -> Vec<&[u8]> {
    let (mut rest, mut bodies) = (&capture[12..], Vec::new());
    while let Some(length) = rest.first_chunk() {
        let body;
        (body, rest) = rest[16..].split_at(u64::from_le_bytes(*length) as usize);
        bodies.push(body);
    }
    bodies.into_iter().skip(1).filter(|body| matches!(body[0], 2 | 4)).collect()
}

#[test]
fn the_first_release_s_captures_are_written_back_byte_for_byte() {
    for name in ["fall.capture", "variants/sheds.capture"] {
        let stored = fixture(name);
        let capture = Capture::from_bytes(&stored).unwrap();
        let written = capture.write(Vec::new()).unwrap();
        assert!(binary_records(&stored).len() > capture.steps.len(), "{name}");
        assert!(binary_records(&written) == binary_records(&stored), "{name}");
    }
}

#[test]
fn the_first_release_s_steps_keep_their_meaning() {
    let capture = Capture::from_bytes(&fixture("variants/sheds.capture")).unwrap();
    // The first release wrote these numbers for the last step with `topple replay --csv`.
    let last = capture.steps.last().unwrap();
    assert_eq!((last.number, last.hash.to_string(), last.peak_energy), (90, "5235aba0d8742de3".into(), 522_000.0));
    let counters = last.counters;
    assert_eq!([counters.moving, counters.dropping, counters.frozen, counters.waiting], [6, 2, 1, 1]);
    assert_eq!((counters.in_pool(Pool::Large), counters.lods, counters.bonds_broken), (6, [1, 0, 1], 16));
    assert_near(last.timings[Phase::Physics].as_secs_f64() * 1e3, 0.0319, 1e-4);

    let happened = |is_it: fn(&Event) -> bool| capture.steps.iter().flat_map(|step| &step.events).any(is_it);
    assert!(happened(|event| matches!(event, Event::Hit { at, broke: true, .. } if at.x > 398.0)));
    assert!(happened(|event| matches!(event, Event::LodChanged { lod: Lod::Far, .. })));
    assert!(happened(|event| matches!(event, Event::Debris { state: DebrisState::Frozen, .. })));
    assert!(happened(|event| matches!(event, Event::Felled { .. })));
    assert!(happened(|event| matches!(event, Event::Collapsed { .. })));
}

#[test]
fn an_archetype_of_version_2_keeps_its_maps_and_hinges() {
    let stored = Archetype::from_bytes(&fixture("../2/painted.topple")).unwrap();
    let wood = stored.materials().iter().find(|material| material.name == "wood".into()).unwrap();
    assert_eq!((stored.hinge_count(), wood.look.interior_color), (1, Some([200, 40, 40])));
    assert_eq!(wood.texture.map(|(_, metres)| metres), Some(0.5));
    let paint = stored.finishes().iter().next().unwrap();
    assert_eq!((paint.roughness, paint.metalness, paint.emission), (0.25, 0.5, [1.0; 3]));
    assert!(
        paint.normal_image.is_some() && paint.emission_image.is_some() && paint.normal_image != paint.emission_image
    );
}
