//! Topple works around each of rapier's steps, however `bevy_rapier3d` is told to take them.

use crate::game::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;
use std::time::Duration;
use topple_bevy::sim::rapier3d::prelude::PhysicsWorld;
use topple_bevy::sim::{Blast, RunOptions, Runner, STEP_SECS, Scene, StateHash};
use topple_bevy::{AfterStep, BeforeStep, Topple, TopplePlugin};

/// A power of two, so that frames add up to whole ticks with no rounding.
const TICK_SECS: f32 = 1.0 / 64.0;

fn set_frame_secs(game: &mut Game, seconds: f32) {
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(seconds)));
}

#[test]
fn a_scene_has_the_hash_that_it_has_in_plain_rust_at_every_step() {
    for (sample, scenario) in [("house", "demolition"), ("five-walls", "volley")] {
        let scene = Scene::read(samples().join(sample).join("scene.ron")).unwrap();
        let scenario = &scene.scenarios[&scenario.into()];
        let mut world = PhysicsWorld::new();
        let mut runner = Runner::new(&mut world, &scene, scenario, RunOptions::default()).unwrap();

        let mut game = Game::in_folder(&samples());
        game.stand_scene(&format!("{sample}/scene.ron"));
        for step in 0..240 {
            let due = scenario.actions.iter().filter(|action| runner.step_at(action.time()) == step);
            game.damage(due.filter_map(|action| action.damage()));
            game.run_frames(1);
            runner.step(&mut world);
            assert_eq!(game.topple().hash(), runner.destruction().hash(), "{sample}, in step {step}");
        }
        assert!(runner.standing() < 0.99);
    }
}

/// The hash after each step, and how many steps have begun.
#[derive(Resource, Default)]
struct Log {
    hashes: Vec<StateHash>,
    begun: usize,
}

/// Returns the hash after each step of a blast in a wall.
fn hashes(mut game: Game, mode: TimestepMode, frame_secs: f32, frames: usize) -> Vec<StateHash> {
    game.insert_resource(mode)
        .init_resource::<Log>()
        .add_systems(BeforeStep, |mut log: ResMut<Log>| log.begun += 1)
        .add_systems(AfterStep, |mut log: ResMut<Log>, topple: Res<Topple>| log.hashes.push(topple.hash()));
    game.stand(WALL, Transform::IDENTITY);
    game.damage([Blast::new(Vec3::new(0.0, 1.0, 0.2))]);
    set_frame_secs(&mut game, frame_secs);
    game.run_frames(frames);
    assert_eq!(*game.world().resource::<TimestepMode>(), mode);
    let log = game.world_mut().remove_resource::<Log>().unwrap();
    assert_eq!(log.begun, log.hashes.len());
    log.hashes
}

#[test]
fn the_same_steps_give_the_same_run_in_every_mode() {
    let fixed = |dt, substeps| TimestepMode::Fixed { dt, substeps };
    let expected = hashes(Game::new(), fixed(TICK_SECS, 1), TICK_SECS, 48);
    assert!(expected.len() == 48 && expected[10] != expected[11]);

    let variable = TimestepMode::Variable { max_dt: 1.0, time_scale: 0.5, substeps: 2 };
    let interpolated = |dt, substeps| TimestepMode::Interpolated { dt, time_scale: 1.0, substeps };
    for (mode, frame_secs, frames) in [
        (fixed(4.0 * TICK_SECS, 4), TICK_SECS, 12),
        (variable, 4.0 * TICK_SECS, 24),
        (interpolated(TICK_SECS, 1), TICK_SECS / 2.0, 96),
        (interpolated(2.0 * TICK_SECS, 2), 6.0 * TICK_SECS, 8),
    ] {
        assert_eq!(hashes(Game::new(), mode, frame_secs, frames), expected, "{mode:?}");
    }

    let in_fixed_update = Game::with(&samples(), |app| {
        app.add_plugins((RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule(), TopplePlugin::default()));
    });
    assert_eq!(hashes(in_fixed_update.with_ground(), fixed(TICK_SECS, 1), 3.0 * TICK_SECS, 16), expected);
}

#[test]
fn the_games_bodies_move_exactly_as_they_do_without_the_plugin() {
    let path = |mode: TimestepMode, has_plugin: bool| {
        let mut game = Game::with(&samples(), |app| {
            app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default()).insert_resource(mode);
            if has_plugin {
                app.add_plugins(TopplePlugin::default());
            } else {
                app.add_message::<topple_bevy::ToppleEvent>().add_message::<topple_bevy::ToppleError>();
            }
        })
        .with_ground();
        let shape = (Collider::ball(0.5), Restitution::coefficient(0.8), ActiveEvents::COLLISION_EVENTS);
        let ball = game.add((
            RigidBody::Dynamic,
            shape,
            TransformInterpolation::default(),
            Transform::from_xyz(0.0, 1.5, 0.0),
        ));
        let frame = |frame: usize| {
            set_frame_secs(&mut game, [0.004, 0.016, 0.0, 0.07, 0.009][frame % 5]);
            game.run_frames(1);
            let dt = game.once(|simulation: Single<&RapierContextSimulation>| simulation.integration_parameters.dt);
            (game.position(ball), game.heard().collisions.len(), dt)
        };
        (0..90).map(frame).collect::<Vec<_>>()
    };
    for mode in [
        TimestepMode::default(),
        TimestepMode::Fixed { dt: STEP_SECS, substeps: 3 },
        TimestepMode::Variable { max_dt: 0.05, time_scale: 1.5, substeps: 2 },
        TimestepMode::Interpolated { dt: STEP_SECS, time_scale: 0.8, substeps: 2 },
    ] {
        let expected = path(mode, false);
        assert!(expected[89].1 > 0, "the ball reaches the ground");
        assert_eq!(path(mode, true), expected, "{mode:?}");
    }
}

#[test]
fn damage_waits_while_the_physics_is_paused() {
    let mut game = Game::new();
    let wall = game.stand(WALL, Transform::IDENTITY);
    game.damage([Blast::new(Vec3::Y)]);
    game.update();
    game.insert_resource(TimestepMode::Variable { max_dt: STEP_SECS, time_scale: 0.0, substeps: 1 });
    game.run_frames(3);
    assert!(game.building(wall).is_intact());
    game.insert_resource(TimestepMode::default());
    game.run_frames(1);
    assert!(!game.building(wall).is_intact());
}

#[test]
fn between_interpolated_steps_shots_are_shown_on_their_way() {
    let mut game = Game::new();
    game.insert_resource(TimestepMode::Interpolated { dt: TICK_SECS, time_scale: 1.0, substeps: 1 });
    let shot = topple_bevy::sim::Shot::new(Vec3::Y * 5.0, Vec3::new(10.0, 5.0, 0.0));
    game.damage([shot]);
    set_frame_secs(&mut game, TICK_SECS / 4.0);
    for frame in 1..=12 {
        game.run_frames(1);
        let x = game.topple().projectiles().next().unwrap().pose.translation.x;
        assert!((x - shot.speed * frame as f32 * TICK_SECS / 4.0).abs() < 1e-3, "{x} in frame {frame}");
    }
}
