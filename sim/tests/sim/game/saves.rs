//! Saved damage, and snapshots.

use super::*;
use topple_sim::design::{Layout, Placement};
use topple_sim::{Id, LoadError, Save};

fn ruined(scene: &Scene, seconds: f32) -> Yard {
    let mut yard = Yard::playing(scene, None);
    yard.damage(charge(1.8, 0.0)).damage(charge(-1.8, 0.5)).run(seconds);
    yard
}

fn load(yard: &mut Yard, bytes: &[u8]) -> Result<(), LoadError> {
    yard.runner.destruction_mut().load(&mut yard.world, &Save::from_bytes(bytes).expect("a good save"))
}

#[test]
fn a_ruin_comes_back_piece_for_piece_lies_still_and_can_be_blown_up_again() {
    let mut voxels = hut();
    voxels.parts[..3].iter_mut().for_each(|part| part.layout = Some(Layout::VOXELS));
    voxels.support.clear();
    for design in [hut(), voxels] {
        let scene = Scene::of("hut", Blueprint::new(baked(&design)));
        let before = ruined(&scene, 16.0);
        let bytes = before.destruction().save().to_bytes();
        let mut after = Yard::playing(&scene, None);
        load(&mut after, &bytes).unwrap();
        assert_alike(&layout(&after), &layout(&before), 1e-4);
        assert_near(after.fixed(), before.fixed(), 1e-6);

        let fallen = after.building().pieces().filter(|piece| piece.state == PieceState::Resting).count();
        assert!(
            fallen > 20 && after.step().destruction().moved().len() >= fallen && after.events.is_empty(),
            "{:?}",
            after.events
        );
        assert_alike(&layout(after.run(12.0)), &layout(&before), 1e-4);
        let counters = *after.destruction().counters();
        assert!(counters.merged as usize == after.building().islands().count() && counters.bodies() == 0);
        assert_near(counters.dust_volume, before.destruction().counters().dust_volume, 1e-4);
        assert!(after.damage(Blast::new(at(1.0, 0.3, 0.0))).run(0.2).destruction().counters().moving > 5);
        after.run(3.0);
    }
}

#[test]
fn cracks_and_protection_are_kept() {
    let scene = Scene::of("wall", Blueprint::new(baked(&wall("concrete"))));
    let mut before = Yard::playing(&scene, None);
    let id = before.damage(point_blank(at(0.0, 2.0, 0.15), 6.5)).run(0.5).id();
    before.runner.destruction_mut().protect(id, &"concrete".into(), true).unwrap();
    let mut after = Yard::playing(&scene, None);
    load(&mut after, &before.step().destruction().save().to_bytes()).unwrap();
    let healths = |yard: &Yard| -> Vec<f32> {
        let bonds = yard.building().archetype().bonds().ids().map(|bond| yard.building().bond_health(bond));
        bonds.chain(yard.building().pieces().map(|piece| 1.0 - piece.damage)).collect()
    };
    assert!(healths(&before).iter().any(|&health| health < 0.9) && after.building().protected().count() == 1);
    healths(&after).into_iter().zip(healths(&before)).for_each(|(found, was)| assert_near(found, was, 1.0 / 255.0));
}

#[test]
fn a_late_joiner_gets_a_collapse_in_mid_air_and_it_ends_the_same_way() {
    let scene = hut_scene();
    for seconds in [0.1, 0.7] {
        let (mut host, mut guest) = (ruined(&scene, seconds), Yard::playing(&scene, None));
        load(&mut guest, &host.destruction().save().to_bytes()).unwrap();
        assert_alike(&layout(&guest), &layout(&host), 1e-4);
        for piece in host.pieces(PieceState::Moving).filter(|piece| piece.pool.is_some()) {
            let twin = guest.building().piece(piece.id).unwrap();
            assert!(twin.velocity.distance(piece.velocity) < 0.01 || twin.pool.is_none(), "{}", piece.id.index());
        }
        assert_near(guest.run(16.0).fixed(), host.run(16.0).fixed(), 0.05);
        assert_eq!(guest.pieces(PieceState::Moving).count(), 0);
    }
}

#[test]
fn intact_buildings_take_no_room_and_are_stood_again_by_a_load() {
    let (alone, mut street) = (hut_scene(), hut_scene());
    for place in 1..50_u8 {
        street.project.placed.push(Placement::new("hut"));
        street.project.placed[usize::from(place)].at.x = f32::from(place) * 30.0;
    }
    let bytes = ruined(&street, 0.1).destruction().save().to_bytes();
    assert!(bytes.len() * 10 < alone.buildings[&"hut".into()].archetype.to_bytes().len() * 2);
    let mut other = Yard::playing(&alone, None);
    load(&mut other, &bytes).unwrap();

    let mut other = Yard::playing(&street, None);
    load(other.damage(charge(31.8, 0.0)).run(1.0), &bytes).unwrap();
    let intact: Vec<bool> = other.run(1.0).destruction().buildings().map(|building| building.is_intact()).collect();
    assert!(!intact[0] && intact[1..].iter().all(|&is_intact| is_intact));
}

#[test]
fn the_wrong_archetype_or_a_missing_building_is_refused_by_name_and_nothing_changes() {
    let bytes = ruined(&hut_scene(), 0.1).destruction().save().to_bytes();
    let mut design = hut();
    design.seed += 1;
    let mut moved = hut_scene();
    moved.project.placed[0].at.x = 0.5;
    for (scene, words) in
        [(Scene::of("hut", Blueprint::new(baked(&design))), "`hut` is not the archetype"), (moved, "damaged `hut` at")]
    {
        let mut yard = ruined(&scene, 0.1);
        let hash = yard.destruction().hash();
        let refusal = load(&mut yard, &bytes).unwrap_err().to_string();
        assert!(refusal.contains(words) && yard.destruction().hash() == hash, "{refusal}");
    }
}

#[test]
fn a_save_that_is_cut_off_altered_or_newer_is_refused_and_a_forged_one_does_no_harm() {
    let mut design = hut();
    design.parts.pop();
    let scene = Scene::of("hut", Blueprint::new(baked(&design)));
    let bytes = ruined(&scene, 0.3).destruction().save().to_bytes();
    assert_only_the_whole_is_read(&bytes, |bytes| Save::from_bytes(bytes).err());
    let (mut yard, mut loaded) = (Yard::playing(&scene, None), 0);
    for save in (0..150).filter_map(|seed| Save::from_bytes(&forged(&bytes, seed)).ok()) {
        loaded += usize::from(yard.runner.destruction_mut().load(&mut yard.world, &save).is_ok());
        (0..2).for_each(|_| yard.runner.step(&mut yard.world));
    }
    assert!(loaded > 50, "{loaded}");
}

#[test]
fn a_snapshot_goes_on_with_the_same_hashes() {
    let mut yard = ruined(&hut_scene(), 0.5);
    let mut copy = Yard { world: topple_sim::copy_of(&yard.world), runner: yard.runner.clone(), events: Vec::new() };
    let hashes = |yard: &mut Yard| (0..300).map(|_| yard.step().destruction().hash()).collect::<Vec<_>>();
    assert_eq!(hashes(&mut yard), hashes(&mut copy));
}

/// Plays a scenario, saves it at each of some steps, and compares how each copy ends with how the original does.
#[track_caller]
fn assert_saves_go_on(sample: &str, scenario: &str, steps: impl IntoIterator<Item = u64>) {
    let scene = sample_scene(sample);
    let scenario = &scene.scenarios[&scenario.into()];
    let (mut host, end) = (Yard::start(&scene, scenario, 0, 60.0), scenario.seconds.min(9.0));
    let mut saves = Vec::new();
    for step in steps {
        while host.destruction().steps() < step {
            host.step();
        }
        saves.push((step, host.destruction().save().to_bytes()));
    }
    let outcome = |yard: &mut Yard| {
        yard.run(end - yard.runner.elapsed_secs());
        (yard.runner.standing(), yard.destruction().buildings().map(|building| building.mean_height()).sum::<f32>())
    };
    let intact =
        Yard::playing(&scene, None).destruction().buildings().map(|building| building.mean_height()).sum::<f32>();
    let (standing, height) = outcome(&mut host);
    for (step, bytes) in saves {
        // The guest gets to the same time in an untouched world, and then plays what is left of the scenario.
        let mut rest = scenario.clone();
        rest.actions.retain(|action| host.runner.step_at(action.time()) >= step);
        let mut guest = Yard::start(&scene, &rest, 0, 60.0);
        (0..step).for_each(|_| _ = guest.step());
        load(&mut guest, &bytes).expect("the save loads");
        let (found, found_height) = outcome(&mut guest);
        let is_alike = (found - standing).abs() < 0.1 && (found_height - height).abs() < intact * 0.12;
        assert!(is_alike, "{sample} at step {step}: {found} stands at {found_height} m, not {standing} at {height} m");
    }
}

#[test]
fn a_save_made_while_the_bridge_s_pier_gives_way_goes_on_like_the_original() {
    let blasted = sample_scene("bridge").scenarios[&"pier".into()].actions[0].time();
    assert_saves_go_on("bridge", "pier", [5, 20, 25, 30, 45].map(|after| (blasted * 60.0) as u64 + after));
}

#[test]
#[ignore = "it takes many minutes"]
fn so_does_one_made_at_any_time_of_any_sample() {
    let runs = [
        ("bridge", "pier"),
        ("five-walls", "volley"),
        ("house", "demolition"),
        ("office", "topple"),
        ("steel-frame", "fold"),
        ("town-block", "blasts"),
    ];
    for (sample, scenario) in runs {
        assert_saves_go_on(sample, scenario, (33..240).step_by(23));
    }
}

#[test]
fn a_shot_in_flight_is_saved() {
    let scene = hut_scene();
    let (mut host, mut guest) = (Yard::playing(&scene, None), Yard::playing(&scene, None));
    let bytes = host
        .damage(topple_sim::Shot::new(at(0.0, 2.5, 20.0), at(0.0, 2.5, 0.0)))
        .run(0.2)
        .destruction()
        .save()
        .to_bytes();
    load(&mut guest, &bytes).unwrap();
    assert_eq!([&mut host, &mut guest].map(|yard| fixed_of(yard.run(0.5), "pane")), [0.0; 2]);
}

#[test]
fn a_renderer_that_follows_moved_and_the_events_is_right_after_a_load_and_a_reset() {
    let scene = hut_scene();
    let mut other = Yard::playing(&scene, None);
    let bytes = other.damage(charge(-1.8, -0.5)).run(0.3).destruction().save().to_bytes();
    let mut yard = Yard::playing(&scene, None);
    // It keeps each piece's pose, and the volume of the mesh that it made when it first saw that id.
    let mut drawn: std::collections::BTreeMap<_, _> =
        yard.building().pieces().map(|piece| (piece.id, (piece.pose, piece.solid.volume()))).collect();
    let chunks = drawn.len();
    yard.damage(charge(1.8, 0.0));
    for step in 0..120 {
        let id = yard.id();
        match step {
            40 | 100 => load(&mut yard, &bytes).unwrap(),
            80 => yard.runner.destruction_mut().reset(&mut yard.world, id),
            _ => {}
        }
        if yard.step().destruction().events().iter().any(|event| matches!(event, Event::Reset { .. })) {
            drawn.retain(|piece, _| piece.index() < chunks);
        }
        let latest: std::collections::BTreeMap<_, _> =
            yard.destruction().moved().iter().map(|moved| (moved.piece, moved)).collect();
        for (piece, moved) in latest {
            if matches!(moved.state, PieceState::Dust | PieceState::Split) {
                drawn.remove(&piece);
            } else {
                let volume = yard.building().piece(piece).unwrap().solid.volume();
                drawn.entry(piece).or_insert((moved.pose, volume)).0 = moved.pose;
            }
        }
        let solid = yard
            .building()
            .pieces()
            .filter(Piece::is_solid)
            .map(|piece| (piece.id, (piece.pose, piece.solid.volume())));
        assert!(solid.eq(drawn.clone()), "after step {step}");
    }
    assert_near(yard.building().standing(), other.run(20.0 / 60.0).building().standing(), 0.1);
}
