//! Buildings stand, fall and go with their entities.

use crate::game::*;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use topple_bevy::sim::{Blast, Event, Instigator, Lod, Save};
use topple_bevy::{Building, BuildingAsset, Spawned, Topple, ToppleError, TopplePhysics, ToppleScene, Viewer};

#[test]
fn the_house_falls_and_its_events_name_its_entity() {
    let mut game = Game::new();
    let wall = game.stand(WALL, Transform::from_xyz(60.0, 0.0, 0.0));
    let house = game.stand(HOUSE, Transform::IDENTITY);
    game.run_frames(10);
    assert!(game.building(house).is_intact());
    let height = game.building(house).mean_height();

    for charge in charges(Vec3::ZERO) {
        game.world_mut().resource_mut::<Topple>().queue_by(charge, Instigator(7)).unwrap();
    }
    game.run_frames(300);
    assert!(game.building(house).standing() < 0.25, "{}", game.building(house).standing());
    assert!(game.building(house).mean_height() < height / 2.0);
    assert!(game.building(wall).is_intact());

    let events = &game.heard().events;
    assert!(events.iter().any(|message| matches!(message.event, Event::Hit { broke: true, .. })));
    assert!(events.iter().all(|message| message.entity == Some(house)));
    let collapses = events.iter().filter(|message| matches!(message.event, Event::Collapsed { .. }));
    let collapses: Vec<_> = collapses.map(|message| message.event).collect();
    assert!(matches!(collapses[..], [Event::Collapsed { by: Some(Instigator(7)), .. }]), "{collapses:?}");
}

#[test]
fn a_building_stands_at_its_transform_in_the_world() {
    let mut game = Game::new();
    let turned = Quat::from_rotation_y(90_f32.to_radians());
    let parent = game.add(Transform::from_xyz(10.0, 0.0, 0.0).with_rotation(turned).with_scale(Vec3::splat(2.0)));
    let wall = game.add((Building::new(game.load(WALL)), Transform::from_xyz(0.0, 0.0, 1.0), ChildOf(parent)));
    game.wait_for("the wall", |game| game.world().get::<Spawned>(wall).is_some());

    let bounds = game.building(wall).bounds();
    assert!(bounds.mins.abs_diff_eq(Vec3::new(11.7, 0.0, -6.0), 0.02), "{bounds:?}");
    assert!(bounds.maxs.abs_diff_eq(Vec3::new(12.3, 8.4, 6.0), 0.02), "{bounds:?}");
    let hit = game.topple().cast_ray(Vec3::new(0.0, 7.0, 5.0), Vec3::new(20.0, 7.0, 5.0)).unwrap();
    assert_eq!(game.topple().entity_of(hit.building), Some(wall));
}

#[test]
fn a_building_leaves_nothing_when_its_entity_or_its_component_goes() {
    let removals: [fn(EntityWorldMut); 2] = [|entity| entity.despawn(), |mut entity| _ = entity.remove::<Building>()];
    for remove in removals {
        let mut game = Game::new();
        let house = game.stand(HOUSE, Transform::IDENTITY);
        game.damage(charges(Vec3::ZERO));
        game.run_frames(45);
        let (colliders, bodies) = game.rapier_counts();
        assert!(colliders > 50 && bodies > 10, "{colliders} and {bodies}");

        remove(game.world_mut().entity_mut(house));
        game.run_frames(1);
        assert_eq!(game.rapier_counts(), (1, 0), "only the ground is left");
        assert_eq!(game.topple().buildings().count(), 0);
    }
}

#[test]
fn a_clone_of_an_entity_is_a_building_of_its_own() {
    let mut game = Game::new();
    let first = game.stand(WALL, Transform::IDENTITY);
    let second = game.world_mut().entity_mut(first).clone_and_spawn();
    game.world_mut().entity_mut(second).insert(Transform::from_xyz(20.0, 0.0, 0.0));
    game.run_frames(1);
    game.world_mut().despawn(first);
    game.run_frames(1);
    assert_eq!(game.topple().buildings().count(), 1);
    assert_eq!(game.building(second).pose().translation.x, 20.0);
}

#[test]
fn a_save_is_loaded_into_another_game() {
    let mut game = Game::new();
    let wall = game.stand(WALL, Transform::IDENTITY);
    game.damage([Blast::new(Vec3::new(2.0, 3.0, 0.0))]);
    game.run_frames(90);
    let (standing, bytes) = (game.building(wall).standing(), game.topple().save().to_bytes());
    assert!(standing < 0.95);

    let mut game = Game::new();
    let wall = game.stand(WALL, Transform::IDENTITY);
    game.damage([Blast::new(Vec3::Y)]);
    game.run_frames(30);
    game.once(move |mut topple: ResMut<Topple>, mut physics: TopplePhysics| {
        topple.load(physics.lend(), &Save::from_bytes(&bytes).unwrap()).unwrap();
    });
    game.run_frames(1);
    assert!((game.building(wall).standing() - standing).abs() < 0.01);
    assert!(game.heard().events.iter().any(|own| own.entity == Some(wall) && matches!(own.event, Event::Reset { .. })));
}

#[test]
fn detail_follows_the_viewers() {
    let mut game = Game::new();
    let wall = game.stand(WALL, Transform::IDENTITY);
    let viewer = game.add((Viewer, Transform::from_xyz(0.0, 2.0, 100.0)));
    game.run_frames(3);
    assert_eq!(game.building(wall).lod(), Lod::Coarse);
    game.world_mut().despawn(viewer);
    game.run_frames(3);
    assert_eq!(game.building(wall).lod(), Lod::Full);
}

#[test]
fn a_building_that_cannot_stand_is_reported_once() {
    let refusal = |transform: Transform, gravity: Vec3| {
        let mut game = Game::new();
        game.configure(|configuration| configuration.gravity = gravity);
        let wall = game.add((Building::new(game.load(WALL)), transform));
        game.wait_for("the error", |game| !game.heard().errors.is_empty());
        game.run_frames(5);
        assert_eq!(game.topple().buildings().count(), 0);
        match &game.heard().errors[..] {
            [ToppleError::Refused { entity, cause }] if *entity == wall => cause.to_string(),
            errors => panic!("{errors:?}"),
        }
    };
    let stretched = refusal(Transform::from_scale(Vec3::new(1.0, 2.0, 1.0)), Vec3::NEG_Y);
    assert!(stretched.starts_with("scale: must be the same along every axis"), "{stretched}");
    assert!(refusal(Transform::from_translation(Vec3::NAN), Vec3::NEG_Y).starts_with("pose"));
    assert!(refusal(Transform::IDENTITY, Vec3::NEG_Z).contains("y up"));
}

/// Bevy tells of a new asset only in the next frame, when an entity that came with it has already been tried.
#[test]
fn so_is_one_that_comes_in_the_same_frame_as_its_asset() {
    fn new_copy<A: Asset + Clone>(game: &mut Game, path: &str) -> Handle<A> {
        let loaded = game.load::<A>(path);
        game.wait_for("the asset", |game| game.world().resource::<AssetServer>().is_loaded_with_dependencies(&loaded));
        game.run_frames(3);
        let mut assets = game.world_mut().resource_mut::<Assets<A>>();
        let copy = assets.get(&loaded).unwrap().clone();
        assets.add(copy)
    }
    let (mut game, stretched) = (Game::new(), Transform::from_scale(Vec3::new(1.0, 2.0, 1.0)));
    let errors_after_a_while = |game: &mut Game| {
        game.run_frames(5);
        game.heard().errors.len()
    };
    let asset = new_copy(&mut game, WALL);
    let wall = game.add((Building::new(asset), stretched));
    let after_the_wall = errors_after_a_while(&mut game);
    let asset = new_copy(&mut game, "house/scene.ron");
    game.add((ToppleScene::new(asset), stretched));
    assert_eq!([after_the_wall, errors_after_a_while(&mut game)], [1, 2]);

    // A change to the component asks for another try.
    game.world_mut().entity_mut(wall).insert(Transform::IDENTITY).get_mut::<Building>().unwrap().set_changed();
    assert_eq!((errors_after_a_while(&mut game), game.topple().buildings().count()), (2, 1));
}

#[test]
fn a_damaged_file_fails_to_load_and_says_why() {
    let folder = scratch("damaged");
    let bytes = std::fs::read(samples().join(WALL)).unwrap();
    std::fs::write(folder.join("cut.topple"), &bytes[..bytes.len() / 2]).unwrap();
    std::fs::write(folder.join("typo.topple"), &bytes).unwrap();
    std::fs::write(folder.join("typo.tuning.ron"), "Tuning(\n    suport: [],\n)").unwrap();

    let mut game = Game::in_folder(&folder);
    let cut = game.load_error(&game.load::<BuildingAsset>("cut.topple"));
    assert!(cut.contains("cut.topple: "), "{cut}");
    let typo = game.load_error(&game.load::<BuildingAsset>("typo.topple"));
    assert!(typo.contains("typo.tuning.ron:2:5"), "{typo}");
}

#[test]
fn collision_groups_reach_the_colliders() {
    let mut game = Game::new();
    let groups = CollisionGroups::new(Group::GROUP_2, Group::ALL);
    let wall = game.add(Building { groups, ..Building::new(game.load(WALL)) });
    game.wait_for("the wall", |game| game.world().get::<Spawned>(wall).is_some());
    game.run_frames(1);
    let mut ray_in = |group| {
        game.once(move |context: ReadRapierContext| {
            let filter = QueryFilter::new().groups(CollisionGroups::new(Group::ALL, group));
            context.single().unwrap().cast_ray(Vec3::new(0.0, 2.0, 5.0), Vec3::NEG_Z, 10.0, true, filter)
        })
    };
    assert_eq!(ray_in(Group::GROUP_2).map(|(entity, _)| entity), Some(wall));
    assert_eq!(ray_in(Group::GROUP_3), None);
}
