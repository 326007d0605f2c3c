//! Changes to exported files reach the running game.

use crate::game::*;
use bevy::prelude::*;
use std::path::{Path, PathBuf};
use topple_bevy::sim::design::{Placement, Rule};
use topple_bevy::sim::{Blast, Blueprint, Scene, Shot};
use topple_bevy::{Building, BuildingAsset};

fn five_walls() -> Scene {
    Scene::read(samples().join("five-walls/scene.ron")).unwrap()
}

/// Returns a scene of the one wall, under the name `wall`.
fn wall_of(material: &str) -> Scene {
    Scene::of("wall", Blueprint::read(samples().join(format!("five-walls/{material}.topple"))).unwrap())
}

/// Writes the files as the editor does: into a hidden folder, from which they are then moved into place.
fn export(scene: &Scene, folder: &Path) {
    let (pending, files) = (folder.join(".pending"), scene.to_files().unwrap());
    std::fs::create_dir(&pending).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(pending.join(name), bytes).unwrap());
    files.iter().for_each(|(name, _)| std::fs::rename(pending.join(name), folder.join(name)).unwrap());
    std::fs::remove_dir(&pending).unwrap();
}

/// Returns a game with a brick wall that has lost a corner.
fn chipped_wall(name: &str) -> (Game, Entity, PathBuf) {
    let folder = scratch(name);
    export(&wall_of("brick"), &folder);
    let mut game = Game::in_folder(&folder).with_ground();
    let wall = game.stand("wall.topple", Transform::IDENTITY);
    game.damage([Blast::new(Vec3::new(3.0, 4.2, 0.0))]);
    game.run_frames(30);
    assert!((0.5..0.999).contains(&game.building(wall).standing()));
    (game, wall, folder)
}

fn breaks_when_shot(game: &mut Game, wall: Entity, x: f32) -> bool {
    let before = game.topple().counters().bonds_broken;
    game.damage([Shot::new(Vec3::new(x, 1.0, 1.0), Vec3::new(x, 1.0, 0.0))]);
    game.run_frames(10);
    game.topple().counters().bonds_broken > before && !game.building(wall).is_intact()
}

#[test]
fn an_edited_tuning_file_retunes_the_building_and_keeps_its_damage() {
    let (mut game, wall, folder) = chipped_wall("edited-tuning");
    game.run_frames(240);
    let (id, standing) = (game.building(wall).id(), game.building(wall).standing());
    let path = folder.join("wall.tuning.ron");
    let text = std::fs::read_to_string(&path).unwrap();

    // A mistake leaves the old numbers, and the file is read again once it is mended.
    std::fs::write(&path, text.replace("break_speed", "brake_speed")).unwrap();
    let asset = game.world().get::<Building>(wall).unwrap().asset.clone();
    assert!(game.load_error(&asset).contains("brake_speed"));
    assert_eq!(game.building(wall).id(), id);

    let tough =
        text.replace("break_speed: 6.0", "break_speed: 200.0").replace("damage_speed: 3.0", "damage_speed: 150.0");
    std::fs::write(&path, tough).unwrap();
    game.wait_for("the tuning", |game| {
        let asset = game.world().resource::<Assets<BuildingAsset>>().get(&asset).unwrap();
        asset.blueprint().tuning.materials[&"brick".into()].break_speed == 200.0
    });
    game.update();
    assert_eq!((game.building(wall).id(), game.building(wall).standing()), (id, standing));
    assert!(!breaks_when_shot(&mut game, wall, -2.0));

    let untouched = game.add((Building::new(asset), Transform::from_xyz(20.0, 0.0, 0.0)));
    game.update();
    assert!(!breaks_when_shot(&mut game, untouched, 20.0));
    let (mut game, wall, _) = chipped_wall("unedited-tuning");
    assert!(breaks_when_shot(&mut game, wall, -2.0));
}

#[test]
fn a_new_export_retunes_the_building_unless_its_bake_has_changed() {
    let (mut game, wall, folder) = chipped_wall("new-export");
    let id = game.building(wall).id();

    let mut scene = wall_of("brick");
    let rules = vec![Rule::Margin { margin: 2.5 }];
    scene.buildings.values_mut().for_each(|blueprint| blueprint.tuning.support = rules.clone());
    export(&scene, &folder);
    game.wait_for("the rule", |game| game.building(wall).rules() == rules);
    assert!(game.building(wall).id() == id && !game.building(wall).is_intact());

    export(&wall_of("wood"), &folder);
    game.wait_for("the bake", |game| game.building(wall).id() != id);
    let building = game.building(wall);
    assert!(building.is_intact() && building.archetype().materials().iter().any(|own| own.name.as_str() == "wood"));
    assert_eq!(game.rapier_counts(), (2, 0), "the old wall's debris has gone");
}

#[test]
fn a_tuning_file_that_is_renamed_into_place_is_taken_in() {
    let (folder, mut scene) = (scratch("renamed"), wall_of("brick"));
    let rules = vec![Rule::Margin { margin: 2.5 }];
    scene.buildings.values_mut().for_each(|blueprint| blueprint.tuning.support = rules.clone());
    export(&scene, &folder);
    std::fs::rename(folder.join("wall.tuning.ron"), folder.join("next")).unwrap();
    export(&wall_of("brick"), &folder);

    let mut game = Game::in_folder(&folder);
    let wall = game.stand("wall.topple", Transform::IDENTITY);
    assert_ne!(game.building(wall).rules(), rules);
    std::fs::rename(folder.join("next"), folder.join("wall.tuning.ron")).unwrap();
    game.wait_for("the rule", |game| game.building(wall).rules() == rules);
}

#[test]
fn new_overrides_retune_a_building() {
    let (mut game, wall, _) = chipped_wall("overrides");
    let id = game.building(wall).id();
    game.world_mut().get_mut::<Building>(wall).unwrap().overrides.pin_lod0 = Some(true);
    assert!(game.building(wall).lod_distances().is_some());
    game.update();
    assert!(game.building(wall).id() == id && game.building(wall).lod_distances().is_none());
}

#[test]
fn a_changed_scene_keeps_the_buildings_that_are_still_in_place() {
    let (folder, mut scene) = (scratch("changed-scene"), five_walls());
    scene.project.placed[2].overrides.reserved_bodies = Some(900);
    export(&scene, &folder);
    let mut game = Game::in_folder(&folder);
    game.stand_scene("scene.ron");
    game.damage([Blast::new(Vec3::new(0.0, 4.2, 0.0))]);
    game.run_frames(20);
    let brick = |game: &Game| {
        let wall = game.topple().buildings().find(|wall| wall.name().as_str() == "brick").unwrap();
        (wall.id(), wall.standing())
    };
    let before = brick(&game);
    assert!(before.1 < 1.0);

    // The budget falls below what the wall had in reserve, so it fits only after the wall has been retuned.
    scene.project.placed[2].overrides.reserved_bodies = Some(10);
    scene.project.budgets.bodies = 500;
    scene.project.placed.remove(0);
    scene.project.placed[0].at.z = 9.0;
    let mut another = Placement::new("wood");
    another.at = Vec3::new(40.0, 0.0, 0.0);
    scene.project.placed.push(another);
    export(&scene, &folder);
    game.wait_for("the budget", |game| game.topple().settings().budgets.bodies == 500);

    assert_eq!(brick(&game), before);
    let mut places: Vec<_> = game.topple().buildings().map(|wall| wall.pose().translation).collect();
    places.sort_by(|first, second| first.x.total_cmp(&second.x));
    assert_eq!(places, scene.project.placed.iter().map(|placement| placement.at).collect::<Vec<_>>());
    assert_eq!(game.heard().errors, []);
}
