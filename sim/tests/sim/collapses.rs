//! What has failed comes down, because what is under it gives way by the force that it can bear.

use crate::scenes::*;
use std::ops::Range;
use topple_sim::design::{Action, Layout};
use topple_sim::math::Vec3;
use topple_sim::{BuildingView, PieceState, Scene};

/// How far the roof has come down on average, in metres.
fn roof_drop(house: BuildingView) -> f32 {
    let roof = house.pieces().filter(|piece| house.archetype().parts()[piece.part].is_called(&"roof".into()));
    let drops: Vec<f32> =
        roof.filter(|piece| piece.is_solid()).map(|piece| piece.solid.centre().y - piece.centre().y).collect();
    drops.iter().sum::<f32>() / drops.len() as f32
}

/// The house sample, with its demolition played on each of some houses in a row.
fn houses(count: u8, bodies: u32) -> Scene {
    let mut scene = sample_scene("house");
    scene.project.budgets.bodies = bodies;
    let actions = &mut scene.scenarios.get_mut(&"demolition".into()).expect("the scenario").actions;
    let charges = actions.clone();
    for aside in (1..count).map(|house| Vec3::X * 20.0 * f32::from(house)) {
        scene.project.placed.push(scene.project.placed[0].clone());
        scene.project.placed.last_mut().expect("a house").at += aside;
        for mut charge in charges.iter().cloned() {
            if let Action::Blast { at, .. } = &mut charge {
                *at += aside;
            }
            actions.push(charge);
        }
    }
    scene
}

#[track_caller]
fn assert_roofs_fall(scene: &Scene, seeds: Range<u64>, rate: f32) {
    for seed in seeds {
        let mut yard = Yard::start(scene, &scene.scenarios[&"demolition".into()], seed, rate);
        let least = |yard: &Yard| yard.destruction().buildings().map(roof_drop).fold(f32::MAX, f32::min);
        while least(&yard) < 2.5 {
            assert!(yard.runner.elapsed_secs() < 6.0, "seed {seed} at {rate} Hz: a roof fell {} m", least(&yard));
            yard.run(0.1);
        }
    }
}

#[test]
fn the_house_s_roof_comes_down() {
    let scene = houses(1, 600);
    assert_roofs_fall(&scene, 0..4, 60.0);
    assert_roofs_fall(&scene, 4..5, 30.0);
    assert_roofs_fall(&scene, 5..6, 240.0);
}

#[test]
fn so_it_does_among_three_houses_and_with_hardly_any_bodies() {
    assert_roofs_fall(&houses(3, 600), 0..1, 60.0);
    assert_roofs_fall(&houses(1, 40), 0..4, 60.0);
}

#[test]
#[ignore = "it takes many minutes"]
fn so_it_does_with_each_of_fifty_seeds() {
    for rate in [60.0, 30.0, 240.0] {
        assert_roofs_fall(&houses(1, 600), 0..50, rate);
    }
}

#[test]
#[ignore = "it takes many minutes"]
fn so_it_does_with_fifty_seeds_among_three_houses() {
    assert_roofs_fall(&houses(3, 600), 0..50, 60.0);
}

#[test]
#[ignore = "it takes minutes"]
fn so_it_does_with_fifty_seeds_and_hardly_any_bodies() {
    assert_roofs_fall(&houses(1, 40), 0..50, 60.0);
}

/// Whether a loose brick cube survives under a block of steel that weighs this many times what the cube can bear.
fn bears(load: f32) -> bool {
    const SIDE: f32 = 0.5;
    let newtons = load * physical("brick").compression / 24.0 * SIDE * SIDE;
    let half = (newtons / GRAVITY / physical("steel").density / 0.5).sqrt() / 2.0;
    let cube = block("brick", [-SIDE / 2.0, 0.01, -SIDE / 2.0], [SIDE / 2.0, 0.01 + SIDE, SIDE / 2.0]);
    let steel = block("steel", [-half, 0.02 + SIDE, -half], [half, 0.52 + SIDE, half]);
    let mut design = building([cube, steel].map(|part| part.with_layout(Layout::Whole)));
    design.anchor_ground = false;
    let mut yard = Yard::new(&design);
    // The load comes on gently, so that it is weight and not a blow.
    for step in 1..=120_u8 {
        yard.world.gravity = Vec3::NEG_Y * GRAVITY * (f32::from(step) / 100.0).min(1.0);
        yard.world.bodies.iter_mut().for_each(|(_, body)| body.wake_up(true));
        yard.step();
    }
    !matches!(yard.chunk_at(Vec3::ZERO).state, PieceState::Split | PieceState::Dust)
}

#[test]
fn rubble_is_crushed_at_its_point_load_strength() {
    assert_eq!([0.7, 1.3].map(bears), [true, false]);
}
