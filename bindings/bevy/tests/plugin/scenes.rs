//! Whole exports.

use crate::game::*;
use bevy::prelude::*;
use topple_bevy::{Placed, Scenery, ToppleScene, ToppleSceneAsset};

#[test]
fn a_scene_stands_on_its_terrain_and_goes_with_its_entity() {
    let mut game = Game::in_folder(&samples());
    let scene = game.stand_scene("hillside/scene.ron");
    let placed = game.once(|placed: Query<(Entity, &Placed, &Name, &ChildOf)>| {
        let one = |(entity, placed, name, parent): (Entity, &Placed, &Name, &ChildOf)| {
            (placed.index(), name.to_string(), parent.parent(), entity)
        };
        let mut all: Vec<_> = placed.iter().map(one).collect();
        all.sort();
        all
    });
    let names: Vec<_> = placed.iter().map(|(_, name, parent, _)| (name.as_str(), *parent)).collect();
    assert_eq!(names, [("cottage", scene), ("tower", scene), ("wall", scene)]);

    // A blast at the foot of the wall leaves what the hill buries, and the rest lands on the hill.
    let wall = placed[2].3;
    let buried = |game: &Game| {
        let pieces = game.building(wall).pieces().filter(|piece| piece.state == topple_bevy::sim::PieceState::Standing);
        pieces.count()
    };
    let mut blast = topple_bevy::sim::Blast::new(game.building(wall).bounds().center());
    blast.radius = 12.0;
    game.damage([blast]);
    game.run_frames(120);
    assert!(game.building(wall).standing() < 0.6 && buried(&game) > 0);
    let (hill, top) = game.rapier_ray(Vec3::new(40.0, 50.0, 40.0), Vec3::NEG_Y).unwrap();
    assert!(game.world().get::<Scenery>(hill).is_some() && (0.0..16.0).contains(&top.y));

    game.world_mut().despawn(scene);
    game.run_frames(2);
    assert_eq!((game.rapier_counts(), game.topple().buildings().count()), ((0, 0), 0));
}

#[test]
fn a_scene_brings_its_budgets_and_may_leave_out_its_ground() {
    let mut game = Game::in_folder(&samples());
    let scene = game.stand_scene("five-walls/scene.ron");
    assert_eq!(game.topple().settings().budgets.bodies, 1000);
    assert_eq!(game.rapier_counts().0, 6);

    game.world_mut().get_mut::<ToppleScene>(scene).unwrap().with_ground = false;
    game.run_frames(1);
    assert_eq!(game.rapier_counts().0, 5);
    game.world_mut().entity_mut(scene).remove::<ToppleScene>();
    game.run_frames(1);
    assert_eq!(game.rapier_counts().0, 0);
}

#[test]
fn a_scene_names_a_missing_file_and_stands_once_that_is_there() {
    let folder = scratch("incomplete");
    std::fs::copy(samples().join("house/scene.ron"), folder.join("scene.ron")).unwrap();
    let mut game = Game::in_folder(&folder);
    let asset: Handle<ToppleSceneAsset> = game.load("scene.ron");
    game.add(ToppleScene::new(asset.clone()));
    let error = game.load_error(&asset);
    assert!(error.contains("house.topple"), "{error}");

    std::fs::copy(samples().join(HOUSE), folder.join("house.topple")).unwrap();
    game.wait_for("the house", |game| game.topple().buildings().count() == 1);
}
