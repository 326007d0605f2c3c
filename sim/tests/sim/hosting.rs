//! The private world that engines with their own physics use.

use crate::scenes::*;
use std::collections::BTreeSet;
use topple_sim::host::{BodyDef, BodyId, BodyKind, BodyState, ColliderChange, Colliders, Convex, HostedWorld, Shape};
use topple_sim::math::{Pose, Vec3};
use topple_sim::rapier3d::prelude::SharedShape;
use topple_sim::{Blast, Blueprint, Damage, Event, STEP_SECS, Scene, Settings, Spawn};

const DOWN: Vec3 = Vec3::new(0.0, -GRAVITY, 0.0);

fn body(kind: BodyKind, position: Vec3, shape: Shape, mass: f32) -> BodyDef {
    let mut def = BodyDef::default();
    def.kind = kind;
    def.state.pose = Pose::from_translation(position);
    def.shapes.push((Pose::IDENTITY, shape));
    def.mass = mass;
    def
}

fn hosted(scene: &Scene) -> HostedWorld {
    let mut world = HostedWorld::new(Settings::of(&scene.project), DOWN).expect("valid settings");
    world.add_scenery(scene).expect("valid scenery");
    world.destruction.spawn_scene(&mut world.physics, scene).expect("a valid scene");
    world
}

fn run(world: &mut HostedWorld, steps: u32) {
    (0..steps).for_each(|_| world.step(STEP_SECS).expect("a valid step"));
}

/// Steps a body as a host with no contacts of its own would, and returns how it ends.
fn coast(world: &mut HostedWorld, id: BodyId, def: &BodyDef, gravity: Vec3, steps: u32) -> BodyState {
    let mut state = def.state;
    for _ in 0..steps {
        world.move_body(id, state).expect("a valid state");
        run(world, 1);
        let impulse: Vec3 = world.impulses().iter().filter(|own| own.body == id).map(|own| own.linear).sum();
        state.linear_velocity += impulse / def.mass + gravity * STEP_SECS;
        state.pose.translation += state.linear_velocity * STEP_SECS;
    }
    state
}

#[test]
fn a_scene_from_memory_falls_in_a_hosted_world_as_it_does_in_the_editor() {
    let scene = sample_scene("house");
    let files = scene.to_files().unwrap();
    let file = |name: &str| files.iter().find(|(path, _)| path.as_os_str() == name).map(|(_, bytes)| &bytes[..]);
    assert_eq!(Scene::files_listed_in(file("scene.ron").unwrap()).unwrap(), ["house.topple", "house.tuning.ron"]);
    let missing = Scene::from_files(|name| file(name).filter(|_| name != "house.topple")).unwrap_err();
    assert!(missing.to_string().contains("house.topple"));

    let (mut world, mut yard) = (hosted(&Scene::from_files(file).unwrap()), Yard::playing(&scene, None));
    let blast = Blast::new(at(0.0, 1.0, 2.8));
    world.destruction.queue(blast).unwrap();
    run(&mut world, 120);
    assert_eq!(world.destruction.hash(), yard.damage(blast).run(2.0).destruction().hash());
}

#[test]
fn a_hosts_truck_pays_for_the_wall_that_it_breaks_and_a_slow_one_is_stopped() {
    for (speed, breaks) in [(15.0, true), (0.4, false)] {
        let mut world = hosted(&Scene::of("wall", Blueprint::new(baked(&wall("brick")))));
        let mut truck = body(BodyKind::Dynamic, at(0.0, 1.5, 2.5), Shape::Box { half_size: at(1.0, 1.0, 2.0) }, 4000.0);
        truck.state.linear_velocity = Vec3::NEG_Z * speed;
        let id = world.add_body(&truck).unwrap();
        let end = coast(&mut world, id, &truck, Vec3::ZERO, 60);
        if breaks {
            assert!(end.pose.translation.z < -5.0 && (-14.5..-5.0).contains(&end.linear_velocity.z), "{end:?}");
        } else {
            assert!(end.pose.translation.z > 2.1 && end.linear_velocity.z > -0.05, "{end:?}");
        }
        assert_eq!(world.destruction.buildings().all(|own| own.standing() < 0.95), breaks);
    }
}

#[test]
fn a_hosts_crate_is_borne_by_a_building_and_not_by_the_hosts_own_ground() {
    let mut world =
        hosted(&Scene::of("block", Blueprint::new(baked(&building([whole([-1.0, 0.0, -1.0], [1.0, 1.0, 1.0])])))));
    for (x, rests) in [(0.0, true), (5.0, false)] {
        let crate_def = body(BodyKind::Dynamic, at(x, 1.4, 0.0), Shape::Box { half_size: Vec3::splat(0.25) }, 20.0);
        let id = world.add_body(&crate_def).unwrap();
        let height = coast(&mut world, id, &crate_def, DOWN, 90).pose.translation.y;
        assert!(if rests { (height - 1.25).abs() < 0.03 } else { height < -5.0 }, "{height}");
        assert!(world.remove_body(id) && !world.remove_body(id));
    }
}

#[test]
fn a_kinematic_body_breaks_what_it_is_moved_through_and_not_what_it_is_teleported_through() {
    let mut world = hosted(&Scene::of("wall", Blueprint::new(baked(&wall("brick")))));
    let mut ram = body(BodyKind::Kinematic, at(0.0, 1.5, 3.0), Shape::Sphere { radius: 0.8 }, 5000.0);
    ram.by = Some(topple_sim::Instigator(3));
    let id = world.add_body(&ram).unwrap();
    run(&mut world, 2);
    let state_at = |z| BodyState { pose: Pose::from_translation(at(0.0, 1.5, z)), ..BodyState::default() };
    world.teleport_body(id, state_at(-3.0)).unwrap();
    run(&mut world, 2);
    assert!(world.destruction.buildings().all(|own| own.is_intact()));
    let (mut resistance, mut is_credited) = (0.0, false);
    for step in 1..30 {
        world.move_body(id, state_at(-3.0 + step as f32 * 0.2)).unwrap();
        run(&mut world, 1);
        resistance += world.impulses().iter().map(|own| own.linear.z).sum::<f32>();
        is_credited |=
            world.destruction.events().iter().any(|event| matches!(event, Event::Hit { by, .. } if *by == ram.by));
    }
    assert!(resistance < -100.0 && is_credited, "{resistance}");
}

#[test]
fn a_building_is_anchored_to_the_hosts_terrain_and_its_debris_lands_on_it() {
    let mut world = HostedWorld::new(Settings::default(), DOWN).unwrap();
    // It is 5 m high along x = 0, and rises toward +x.
    let terrain = Shape::Heights { columns: 2, heights: vec![4.0, 6.0, 4.0, 6.0], width: 80.0, depth: 80.0 };
    world.add_body(&body(BodyKind::Static, Vec3::ZERO, terrain, 1.0)).unwrap();
    let mut spawn = Spawn::new(baked(&wall("brick")));
    spawn.pose.translation = at(20.0, 4.0, 0.0);
    let id = world.spawn(spawn, true).unwrap();
    assert!(world.destruction.building(id).unwrap().pieces().any(|piece| piece.anchored && piece.centre().y > 5.2));
    world.destruction.queue(Blast::new(at(20.0, 7.0, 0.4))).unwrap();
    run(&mut world, 240);
    let islands: Vec<_> = world.destruction.building(id).unwrap().islands().collect();
    assert!(islands.len() > 5 && islands.iter().all(|island| island.centre.y > 5.0 + island.centre.x / 40.0));
}

#[test]
fn bad_bodies_and_steps_are_refused_by_their_cause() {
    let mut world = HostedWorld::new(Settings::default(), DOWN).unwrap();
    let triangle = |corner| Shape::Mesh { points: vec![Vec3::X, Vec3::Y, Vec3::Z], triangles: vec![[0, 1, corner]] };
    let cases = [
        (BodyKind::Static, Shape::Sphere { radius: f32::NAN }, "radius"),
        (BodyKind::Static, Shape::Hull { points: vec![Vec3::X; 5] }, "one plane"),
        (BodyKind::Static, triangle(9), "triangle"),
        (BodyKind::Dynamic, triangle(2), "convex"),
        (BodyKind::Static, Shape::Heights { columns: 2, heights: vec![0.0; 5], width: 1.0, depth: 1.0 }, "whole rows"),
    ];
    for (kind, shape, cause) in cases {
        let refusal = world.add_body(&body(kind, Vec3::ZERO, shape, 1.0)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(world.step(f32::NAN).is_err() && world.step(1.0).is_err() && world.step(0.0).is_ok());
    assert!(world.physics.bodies.is_empty() && HostedWorld::new(Settings::default(), Vec3::Z).is_err());
}

#[test]
fn the_listed_colliders_follow_a_collapse_a_reset_and_a_despawn() {
    let mut world = hosted(&Scene::of(
        "wall",
        Blueprint::new(baked(&building([cubes("stone", [-2.0, 0.0, -0.5], [2.0, 4.0, 0.5])]))),
    ));
    let (mut colliders, mut known) = (Colliders::default(), BTreeSet::new());
    let mut follow = |world: &mut HostedWorld, steps| {
        for _ in 0..steps {
            run(world, 1);
            colliders.update(world);
            for &change in colliders.changes() {
                assert!(match change {
                    ColliderChange::Added(id) => known.insert(id),
                    ColliderChange::Moved(id) => known.contains(&id),
                    ColliderChange::Removed(id) => known.remove(&id),
                });
            }
        }
        assert!(colliders.iter().map(|(id, _)| id).collect::<BTreeSet<_>>() == known);
        let shapes = colliders.iter().flat_map(|(_, own)| own.shapes.iter().map(move |shape| (own.pose, shape)));
        let listed = shapes.map(|(pose, shape)| match shape {
            Convex::Box { pose: own, half_size } => (8.0 * half_size.element_product(), (pose * *own).translation.y),
            Convex::Hull { points } => {
                let mass = SharedShape::convex_hull(points).expect("a hull").mass_properties(1.0);
                (mass.mass(), pose.transform_point(mass.local_com).y)
            }
        });
        let pieces = world.destruction.buildings().flat_map(|building| building.pieces());
        let pieces = pieces.filter(|piece| piece.is_solid() && !piece.is_cosmetic());
        let add = |(all, moment): (f32, f32), (volume, y): (f32, f32)| (all + volume, moment + volume * y);
        let (volume, moment) = listed.fold((0.0, 0.0), add);
        let truth = pieces.map(|piece| (piece.solid.volume(), piece.centre().y)).fold((0.0, 0.0), add);
        // Loose colliders are a little smaller than their pieces.
        assert_near(volume, truth.0, f64::from(truth.0) * 0.1);
        assert_near(moment, truth.1, f64::from(truth.1) * 0.1);
        (volume, moment / volume, colliders.changes().len())
    };
    assert_eq!(follow(&mut world, 2), (16.0, 2.0, 0));
    world.destruction.queue(Damage::Remove(region([-2.0, 1.0, -1.0], [2.0, 2.0, 1.0]))).unwrap();
    let (volume, height, changes) = follow(&mut world, 900);
    assert!((10.0..=12.0).contains(&volume) && height < 1.6 && changes == 0, "{volume} {height} {changes}");
    let id = world.destruction.buildings().next().unwrap().id();
    world.destruction.reset(&mut world.physics, id);
    assert_eq!(follow(&mut world, 2), (16.0, 2.0, 0));
    world.destruction.despawn(&mut world.physics, id);
    assert_eq!(follow(&mut world, 1).0, 0.0);
}
