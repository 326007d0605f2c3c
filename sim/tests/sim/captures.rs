//! Recording a run, playing it, and running it again.

use crate::scenes::*;
use std::sync::Arc;
use topple_sim::capture::{Capture, Observer, Playback, Recorder, Rerun, Setup, Unrepeatable};
use topple_sim::design::{Action, Scenario};
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use topple_sim::{Blast, Blueprint, Destruction, FormatError, Scene, Shot};

fn scene() -> Scene {
    let glazed = building([
        block("concrete", [-3.0, 0.0, -0.15], [3.0, 3.0, 0.15]),
        block("glass", [-1.0, 0.0, 2.0], [1.0, 3.0, 2.02]),
    ]);
    let mut scene = Scene::of("=wall", Blueprint::new(baked(&glazed)));
    scene.project.placed[0].scale = 1.25;
    let mut scenario = Scenario::default();
    scenario.actions.push(Action::new(0.1, Shot::default()));
    scene.scenarios.insert("shot".into(), scenario);
    scene
}

/// Records these many steps, with `meddle` before each. Returns the file, and how each step looked.
fn recorded(steps: u64, meddle: impl Fn(&mut Yard, u64)) -> (Vec<u8>, Vec<Look>) {
    let scene = scene();
    let mut yard = Yard::playing(&scene, Some("shot"));
    let setup = Setup::new(&scene, yard.runner.scenario(), 0);
    let mut recorder = Recorder::with_setup(Vec::new(), "one shot", setup).expect("memory takes any write");
    let step = |number| {
        meddle(&mut yard, number);
        recorder.record(yard.step().destruction()).expect("memory takes any write");
        Look::of(yard.destruction())
    };
    let looks = (1..=steps).map(step).collect();
    (recorder.finish().expect("memory takes any write"), looks)
}

fn every_kind_of_input(yard: &mut Yard, step: u64) {
    let (id, mut tuning) = (yard.id(), yard.building().archetype().tuning().clone());
    let destruction = yard.runner.destruction_mut();
    match step {
        20 => destruction.queue(Blast::new(at(2.0, 1.0, 0.2))).expect("a good blast"),
        30 => {
            tuning.materials.values_mut().for_each(|material| material.friction = 0.123_456_7);
            destruction.set_tuning(&mut yard.world, id, &tuning).expect("a good tuning");
        }
        70 => destruction.settle_resting(),
        90 => destruction.clear_debris(region([0.0, -1.0, -9.0], [9.0, 9.0, 0.0])).expect("a good region"),
        300 => destruction.reset(&mut yard.world, id),
        310 => destruction.set_viewers(&[at(0.0, 0.0, 100.1)]),
        320 => destruction.queue(Blast::new(at(-2.0, 1.0, 0.2))).expect("a good blast"),
        _ => {}
    }
}

#[test]
fn a_capture_comes_back_from_its_bytes_and_plays_as_the_run_looked() {
    let (bytes, looks) = recorded(360, every_kind_of_input);
    let capture = Capture::from_bytes(&bytes).unwrap();
    assert_eq!((capture.title.as_str(), capture.steps.len(), capture.is_cut_off), ("one shot", 360, false));
    assert!(capture.write(Vec::new()).unwrap() == bytes);
    let mut playback = Playback::new(Arc::new(capture.clone()));
    assert!(playback.runner().destruction().buildings().all(|building| building.name().as_str() == "=wall"));
    for (step, looked) in capture.steps.iter().zip(looks) {
        assert!(playback.step() && Look::of(playback.runner().destruction()) == looked, "step {}", step.number);
        assert_eq!(playback.runner().destruction().events().len(), step.events.len());
    }
    assert!(!playback.step() && capture.steps.iter().any(|step| step.peak_energy > 0.0));
}

#[test]
fn it_runs_again_from_its_inputs_and_names_the_first_step_that_differs() {
    let mut capture = Capture::from_bytes(&recorded(360, every_kind_of_input).0).unwrap();
    assert_eq!(capture.rerun(|_| {}), Rerun::Same);
    *capture.setup.as_mut().unwrap().scenario.actions[0].time_mut() = 0.2;
    assert!(matches!(capture.rerun(|_| {}), Rerun::Differs { step: 7, .. }));
    capture.version = "0.0.1".into();
    assert_eq!(capture.rerun(|_| {}), Rerun::Unrepeatable(Unrepeatable::OtherVersion("0.0.1".into())));
}

#[test]
fn one_with_a_body_of_the_game_s_can_be_played_and_not_run() {
    let (bytes, looks) = recorded(40, |yard, step| {
        if step == 2 {
            let truck = RigidBodyBuilder::dynamic().translation(at(2.5, 1.0, 1.2)).linvel(at(0.0, 0.0, -20.0));
            let truck = yard.world.bodies.insert(truck);
            yard.world.colliders.insert_with_parent(
                ColliderBuilder::ball(0.5).mass(3000.0),
                truck,
                &mut yard.world.bodies,
            );
        }
    });
    let capture = Capture::from_bytes(&bytes).unwrap();
    assert_eq!(capture.rerun(|_| {}), Rerun::Unrepeatable(Unrepeatable::Guests(2)));
    let mut playback = Playback::new(Arc::new(capture));
    while playback.step() {}
    assert!(Some(&Look::of(playback.runner().destruction())) == looks.last());
}

#[test]
fn a_recording_that_begins_in_mid_collapse_has_what_had_already_fallen() {
    let mut yard = Yard::playing(&scene(), Some("shot"));
    let mut recorder = Recorder::new(Vec::new(), "").unwrap();
    recorder.record(yard.run(6.0).destruction()).unwrap();
    let capture = Capture::from_bytes(&recorder.finish().unwrap()).unwrap();
    assert_eq!(capture.rerun(|_| {}), Rerun::Unrepeatable(Unrepeatable::NoSetup));
    let mut playback = Playback::new(Arc::new(capture));
    assert!(playback.step() && Look::of(playback.runner().destruction()) == Look::of(yard.destruction()));
}

#[test]
fn a_capture_that_is_cut_off_keeps_its_whole_steps_and_an_altered_one_is_refused() {
    let mut bytes = recorded(20, |_, _| {}).0;
    let capture = Capture::from_bytes(&bytes[..bytes.len() - 1]).unwrap();
    assert_eq!((capture.steps.len(), capture.is_cut_off, capture.rerun(|_| {})), (19, true, Rerun::Same));
    *bytes.last_mut().unwrap() ^= 1;
    assert!(matches!(Capture::from_bytes(&bytes), Err(FormatError::Damaged(_))));
}

#[test]
fn costs_share_out_the_whole_step_and_every_body_among_the_buildings_that_are_active() {
    let mut scene = scene();
    scene.project.placed.push(topple_sim::design::Placement::new("=wall"));
    scene.project.placed[1].at.x = 30.0;
    let mut yard = Yard::playing(&scene, Some("shot"));
    let destruction = yard.run(0.6).destruction();
    let costs = destruction.costs();
    assert!(costs.iter().all(|cost| cost.building == destruction.buildings().next().unwrap().id()));
    assert_eq!(costs.iter().filter(|cost| cost.material.is_some()).count(), 2);
    assert_eq!(costs.iter().map(|cost| cost.bodies).sum::<u32>(), destruction.counters().bodies());
    assert_near(
        costs.iter().map(|cost| cost.time.as_secs_f64()).sum::<f64>(),
        destruction.timings().total().as_secs_f64(),
        1e-8,
    );
}

#[test]
fn a_preview_from_any_earlier_copy_has_the_pieces_of_the_run() {
    let (mut yard, mut observer) = (Yard::playing(&scene(), Some("shot")), Observer::default());
    let (mut steps, mut looks, mut copies) = (Vec::new(), Vec::new(), Vec::new());
    let placed = |destruction: &Destruction| -> Vec<_> {
        let pieces = destruction.buildings().flat_map(|building| building.pieces());
        pieces.map(|piece| piece.is_solid().then(|| piece.centre())).collect()
    };
    for number in 0..360 {
        if number % 70 == 0 {
            copies.push((number, yard.runner.copy_to_look_at()));
        }
        every_kind_of_input(&mut yard, number as u64);
        steps.push(Arc::new(observer.observe(yard.step().destruction())));
        looks.push((placed(yard.destruction()), *yard.destruction().counters()));
    }
    for (from, copy) in &mut copies {
        for last in (*from..360).step_by(23) {
            let Some(preview) = copy.preview(&steps[*from..=last]) else {
                assert!((*from..=last).contains(&300), "only the reset is in the way");
                continue;
            };
            let (found, (expected, counters)) = (placed(preview.destruction()), &looks[last]);
            assert_eq!((found.len(), preview.destruction().counters()), (expected.len(), counters), "{from} to {last}");
            let differs = |pair: &(&Option<Vec3>, &Option<Vec3>)| match pair {
                (Some(a), Some(b)) => a.distance(*b) > 1e-4,
                (a, b) => a != b,
            };
            assert_eq!(found.iter().zip(expected).find(differs), None, "{from} to {last}");
        }
    }
}

#[test]
fn a_capture_shows_the_cracks_of_the_run_even_if_it_began_after_them() {
    let cracks = |destruction: &Destruction| -> Vec<bool> {
        let standing = destruction.buildings().flat_map(|building| building.pieces());
        standing
            .filter(|piece| piece.state == topple_sim::PieceState::Standing)
            .map(|piece| piece.damage > 0.0)
            .collect()
    };
    for first_seconds in [0.0, 1.0] {
        let (mut yard, mut recorder) = (Yard::playing(&scene(), Some("shot")), Recorder::new(Vec::new(), "").unwrap());
        yard.run(first_seconds);
        (0..60).for_each(|_| recorder.record(yard.step().destruction()).unwrap());
        let mut playback = Playback::new(Arc::new(Capture::from_bytes(&recorder.finish().unwrap()).unwrap()));
        while playback.step() {}
        assert!(cracks(yard.destruction()).contains(&true));
        assert_eq!(cracks(playback.runner().destruction()), cracks(yard.destruction()));
    }
}
