//! `bevy_rapier3d`'s bodies, queries and controllers meet Topple's colliders.

use crate::game::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::prelude::SolverFlags;
use topple_bevy::sim::{Event, Shot};
use topple_bevy::{TopplePlugin, Unowned};

fn ball(at: Vec3, velocity: Vec3, kilograms: f32) -> impl Bundle {
    let body = (RigidBody::Dynamic, Velocity::linear(velocity), Transform::from_translation(at));
    (body, Collider::ball(0.4), ColliderMassProperties::Mass(kilograms), ActiveEvents::COLLISION_EVENTS)
}

#[test]
fn a_heavy_body_breaks_through_a_wall_and_a_light_one_is_stopped() {
    let thrown = |kilograms| {
        let mut game = Game::new();
        let wall = game.stand(WALL, Transform::IDENTITY);
        let ball = game.add(ball(Vec3::new(0.0, 2.0, 3.0), Vec3::NEG_Z * 20.0, kilograms));
        game.run_frames(20);
        let touched = game.heard().collisions.iter().any(|event| match *event {
            CollisionEvent::Started(first, second, _) => {
                [first, second] == [ball, wall] || [first, second] == [wall, ball]
            }
            CollisionEvent::Stopped(..) => false,
        });
        let speed = -game.world().get::<Velocity>(ball).unwrap().linear.z;
        (game.building(wall).standing(), game.position(ball).z, speed, touched)
    };
    let (standing, z, speed, _) = thrown(1000.0);
    assert!(standing < 0.99 && z < -1.0, "{standing} stands, and the ball is at {z}");
    assert!((5.0..19.9).contains(&speed), "it pays for the hole with speed, but has {speed}");
    let (standing, z, _, touched) = thrown(1.0);
    assert!(standing == 1.0 && z > 0.0 && touched, "{standing} stands, and the ball is at {z}");
}

#[test]
fn a_crate_and_a_character_rest_on_rubble() {
    let mut game = Game::new();
    let house = game.stand(HOUSE, Transform::IDENTITY);
    game.damage(charges(Vec3::ZERO));
    game.run_frames(480);
    let (entity, top) = game.rapier_ray(Vec3::new(0.0, 20.0, 0.0), Vec3::NEG_Y).unwrap();
    assert!(entity == house && (0.3..3.0).contains(&top.y), "{top}");

    let above = Transform::from_translation(top + Vec3::Y * 1.5);
    let box_shape = (Collider::cuboid(0.8, 0.2, 0.8), Friction::coefficient(1.0), ColliderMassProperties::Mass(20.0));
    let crate_ = game.add((RigidBody::Dynamic, Velocity::zero(), box_shape, above));
    game.run_frames(180);
    assert!(game.position(crate_).y > 0.45, "{}", game.position(crate_));
    assert!(game.world().get::<Velocity>(crate_).unwrap().linear.length() < 0.05);
    game.world_mut().despawn(crate_);

    let walker = game.add((KinematicCharacterController::default(), Collider::cuboid(0.5, 0.5, 0.5), above));
    let mut touched = Vec::new();
    for _ in 0..40 {
        game.world_mut().get_mut::<KinematicCharacterController>(walker).unwrap().translation =
            Some(Vec3::NEG_Y * 0.05);
        game.run_frames(1);
        let output = game.world().get::<KinematicCharacterControllerOutput>(walker);
        touched.extend(output.iter().flat_map(|output| &output.collisions).map(|collision| collision.entity));
    }
    assert!(touched.contains(&house) && game.position(walker).y > 0.7, "{}", game.position(walker));
}

#[test]
fn every_collider_body_and_joint_of_a_collapse_names_an_entity() {
    let mut game = Game::new();
    let frame = game.stand("steel-frame/frame.topple", Transform::IDENTITY);
    let scene = topple_bevy::sim::Scene::read(samples().join("steel-frame/scene.ron")).unwrap();
    game.damage(scene.scenarios[&"fold".into()].actions.iter().filter_map(|action| action.damage()));
    game.damage([Shot::new(Vec3::new(50.0, 2.0, 0.0), Vec3::new(50.0, 3.0, 0.0))]);
    let unowned = game.once(|unowned: Single<Entity, With<Unowned>>| *unowned);

    let mut named = [Vec::new(), Vec::new(), Vec::new()];
    for _ in 0..120 {
        game.run_frames(1);
        let now = game.once(|sets: Single<(&RapierContextColliders, &RapierRigidBodySet, &RapierContextJoints)>| {
            let (colliders, bodies, joints) = *sets;
            let own = colliders
                .colliders
                .iter()
                .filter(|(handle, _)| !colliders.entity2collider().values().any(|games| games == handle));
            [
                own.filter_map(|(handle, _)| colliders.collider_entity(handle)).collect::<Vec<_>>(),
                bodies.bodies.iter().filter_map(|(handle, _)| bodies.rigid_body_entity(handle)).collect(),
                joints.impulse_joints.iter().filter_map(|(handle, _)| joints.impulse_joint_entity(handle)).collect(),
            ]
        });
        for (all, now) in named.iter_mut().zip(now) {
            all.extend(now);
            all.sort_by_key(|entity| entity.index());
            all.dedup();
        }
    }
    assert_eq!(named, [vec![unowned, frame], vec![unowned, frame], vec![frame]]);
}

#[test]
fn a_kinematic_body_is_told_what_it_broke() {
    let mut game = Game::new();
    game.stand(WALL, Transform::IDENTITY);
    let body = (RigidBody::KinematicVelocityBased, Velocity::linear(Vec3::NEG_Z * 10.0));
    let shape = (Collider::cuboid(1.0, 1.0, 1.0), ColliderMassProperties::Mass(20_000.0));
    let truck = game.add((body, shape, Transform::from_xyz(0.0, 1.2, 3.0)));
    game.run_frames(30);
    let resisted = game.heard().events.iter().find(|message| matches!(message.event, Event::Resisted { .. }));
    assert_eq!(resisted.unwrap().entity, Some(truck));
}

#[derive(Component)]
struct Ghost;

#[derive(SystemParam)]
struct Hooks<'w, 's> {
    ghosts: Query<'w, 's, (), With<Ghost>>,
}

impl BevyPhysicsHooks for Hooks<'_, '_> {
    fn filter_contact_pair(&self, pair: PairFilterContextView) -> Option<SolverFlags> {
        let has_ghost = self.ghosts.contains(pair.collider1()) || self.ghosts.contains(pair.collider2());
        (!has_ghost).then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }
}

#[test]
fn the_games_hooks_see_a_building_as_its_entity() {
    let mut game = Game::with(&samples(), |app| {
        app.add_plugins((TopplePlugin::with_hooks::<Hooks>(), RapierPhysicsPlugin::<Hooks>::default()));
    });
    let balls = [0.0, 20.0]
        .map(|x| game.add((ball(Vec3::new(x, 3.0, 1.0), Vec3::NEG_Z * 4.0, 1.0), ActiveHooks::FILTER_CONTACT_PAIRS)));
    let ghost = game.stand(WALL, Transform::IDENTITY);
    game.world_mut().entity_mut(ghost).insert(Ghost);
    game.stand(WALL, Transform::from_xyz(20.0, 0.0, 0.0));
    game.run_frames(30);
    assert!(game.position(balls[0]).z < -0.5 && game.position(balls[1]).z > 0.4);
}

#[test]
fn hooks_that_the_plugin_was_not_told_of_are_reported() {
    let game = Game::with(&samples(), |app| {
        app.add_plugins((RapierPhysicsPlugin::<Hooks>::default(), TopplePlugin::default()));
    });
    assert_eq!(game.heard().errors, [topple_bevy::ToppleError::NoRapierStep]);
}
