//! Pauses, slow motion and hitches, and worlds with other gravity.

use super::*;
use topple_sim::design::{Brush, Layout, Rule, Stroke};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Destruction, Settings, Spawn};

/// A frame that has just lost enough of its ground floor to fail.
fn failing() -> Yard {
    let mut design = frame(1, |_| "concrete");
    design.support = vec![Rule::Margin { margin: 1.32 }];
    let mut yard = Yard::new(&design);
    (0..3).for_each(|column| _ = yard.damage(cut_column(column)));
    yard
}

fn step_by(yard: &mut Yard, seconds: f32) -> &mut Yard {
    yard.world.integration_parameters.dt = seconds;
    yard.step()
}

#[test]
fn a_storey_groans_for_the_same_seconds_whatever_the_steps() {
    let patterns: [&[f32]; 5] = [&[1.0 / 60.0], &[0.001], &[0.1], &[0.0, 1.0 / 60.0], &[0.001, 0.0, 0.1, 0.02]];
    for pattern in patterns {
        let (mut yard, mut lengths) = (failing(), pattern.iter().cycle());
        let mut seconds_until = |yard: &mut Yard, is_it: fn(&Event) -> bool| {
            while yard.count(is_it) == 0 {
                assert!(step_by(yard, *lengths.next().unwrap()).runner.elapsed_secs() < 3.0, "{pattern:?}");
            }
            yard.runner.elapsed_secs()
        };
        let groans = seconds_until(&mut yard, |event| matches!(event, Event::StoreyGroans { .. }));
        let fails = seconds_until(&mut yard, |event| matches!(event, Event::StoreyFailed { .. }));
        let longest = pattern.iter().copied().fold(0.0, f32::max);
        assert_near(fails - groans, 0.25, f64::from(longest) * 2.0);
        assert!(seconds_until(&mut yard, |event| matches!(event, Event::Collapsed { .. })) < 2.0, "{pattern:?}");
    }
}

#[test]
fn a_pause_changes_nothing_and_what_is_queued_in_it_waits() {
    let mut yard = Yard::playing(&sample_scene("house"), None);
    yard.damage(topple_sim::Shot::new(at(0.0, 2.0, 9.0), at(0.0, 2.0, 0.0))).run(0.4);
    let (hash, standing) = (yard.destruction().hash(), yard.building().standing());
    yard.damage(topple_sim::Ray::new(at(2.5, 1.0, 9.0), at(2.5, 1.0, 0.0))).events.clear();
    (0..120).for_each(|_| assert!(step_by(&mut yard, 0.0).destruction().moved().is_empty()));
    assert!(yard.events.is_empty() && yard.destruction().hash() == hash);
    assert!(
        step_by(&mut yard, 1.0 / 60.0).events.iter().any(|event| matches!(event, Event::Hit { at, .. } if at.x == 2.5))
    );
    assert!(yard.run(3.0).building().standing() > standing - 0.03);
}

#[test]
fn a_shot_and_a_truck_break_a_wall_alike_in_slow_motion_and_in_a_hitch() {
    let archetype = baked(&wall("brick"));
    let results = [60.0, 1000.0, 10.0].map(|rate| {
        let scene = topple_sim::Scene::of("wall", topple_sim::Blueprint::new(archetype.clone()));
        let [mut shot, mut rammed] = [(); 2].map(|()| Yard::at_rate(&scene, None, rate));
        let lorry = launch(&mut rammed, truck(8000.0), at(0.0, 1.5, 3.5), 14.0);
        [
            -shot.damage(point_blank(at(0.0, 2.0, 1.0), 40.0)).run(0.2).ball_velocity().z,
            slowest(&mut rammed, lorry, 0.3),
        ]
    });
    for (found, expected) in results[1..].iter().flat_map(|speeds| speeds.iter().zip(results[0])) {
        assert!((found / expected - 1.0).abs() < 0.2, "{results:?}");
    }
}

/// A concrete cantilever whose root is at this share of its strength on Earth.
fn cantilever(share: f32) -> Building {
    let concrete = physical("concrete");
    let length = (share * concrete.tension * 0.5 / (3.0 * concrete.density * GRAVITY)).sqrt();
    let bar = |from, to| block("concrete", [from, 3.0, 0.0], [to, 3.5, 0.5]).with_layout(Layout::Grid { cell: 0.5 });
    let mut design = building([bar(-0.5, 0.0), bar(0.0, length)]);
    design.support = vec![Rule::Stress];
    design.paint.push(Stroke::new(Brush::Anchor, region([-1.0; 3], [-0.1, 9.0, 1.0])));
    design
}

#[test]
fn stress_follows_the_world_s_gravity_from_the_start_and_when_it_changes() {
    for (share, gravity, stands) in
        [(0.8, GRAVITY, true), (0.8, 25.0, false), (0.3, 25.0, true), (2.0, 1.6, true), (2.0, GRAVITY, false)]
    {
        let scene = topple_sim::Scene::of("beam", topple_sim::Blueprint::new(baked(&cantilever(share))));
        let mut world = PhysicsWorld { gravity: Vec3::NEG_Y * gravity, ..PhysicsWorld::new() };
        let runner = topple_sim::Runner::new(&mut world, &scene, &Default::default(), Default::default()).unwrap();
        let mut yard = Yard { world, runner, events: Vec::new() };
        assert_eq!(yard.run(1.0).fixed() == 1.0, stands, "{share} of its strength under {gravity} m/s²");
        yard.world.gravity.y = -40.0;
        assert!(yard.run(0.2).fixed() < 1.0);
    }
}

#[test]
fn a_world_with_z_up_or_in_other_units_is_refused_at_spawn_by_cause() {
    let (z_up, mut in_centimetres) =
        (PhysicsWorld { gravity: Vec3::NEG_Z * GRAVITY, ..PhysicsWorld::new() }, PhysicsWorld::new());
    in_centimetres.integration_parameters.length_unit = 100.0;
    for (mut world, words) in [(z_up, "with y up"), (in_centimetres, "in metres")] {
        let mut destruction = Destruction::new(Settings::default()).unwrap();
        let refusal = destruction.spawn(&mut world, Spawn::new(baked(&wall("stone")))).unwrap_err().to_string();
        assert!(
            refusal.contains(words) && world.colliders.is_empty() && destruction.buildings().count() == 0,
            "{refusal}"
        );
    }
}
