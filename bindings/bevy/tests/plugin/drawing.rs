//! What the renderer is given. No adapter is needed, since the meshes never leave the app.

use crate::game::*;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use topple_bevy::TopplePlugin;
use topple_bevy::sim::{Lod, Shot};

fn drawn_game() -> Game {
    let game = Game::with(&samples(), |app| {
        app.init_asset::<Image>()
            .init_asset::<Mesh>()
            .init_asset::<StandardMaterial>()
            .init_asset::<SkinnedMeshInverseBindposes>()
            .add_plugins((RapierPhysicsPlugin::<NoUserData>::default(), TopplePlugin::default()));
    });
    game.with_ground()
}

fn count<A: Asset>(game: &Game) -> usize {
    game.world().resource::<Assets<A>>().len()
}

#[test]
fn intact_buildings_of_a_kind_share_their_textured_meshes() {
    let mut game = drawn_game();
    game.stand(HOUSE, Transform::IDENTITY);
    let meshes = count::<Mesh>(&game);
    game.stand(HOUSE, Transform::from_xyz(30.0, 0.0, 0.0));
    game.run_frames(2);
    assert_eq!(count::<Mesh>(&game), meshes);
    assert!(count::<Image>(&game) >= 2);

    let places = game.once(|meshes: Query<&GlobalTransform, (With<Mesh3d>, Without<SkinnedMesh>)>| {
        meshes.iter().map(|transform| transform.translation().x).collect::<Vec<_>>()
    });
    let at = |x: f32| places.iter().filter(|&&own| own == x).count();
    assert!((2..12).contains(&at(0.0)) && at(0.0) == at(30.0) && places.len() == 2 * at(0.0), "{places:?}");
}

#[test]
fn every_piece_of_a_fall_has_a_joint_where_it_is_and_all_go_with_the_building() {
    let mut game = drawn_game();
    let origin = Vec3::new(5.0, 0.0, -3.0);
    let house = game.stand(HOUSE, Transform::from_translation(origin));
    game.damage(charges(origin));
    game.run_frames(70);

    let (skins, joints) = game.once(|skins: Query<&SkinnedMesh>, transforms: Query<&GlobalTransform>| {
        let joints = skins.iter().flat_map(|skin| &skin.joints);
        (skins.iter().len(), joints.map(|&joint| transforms.get(joint).unwrap().translation()).collect::<Vec<_>>())
    });
    let pieces: Vec<_> = game.building(house).pieces().filter(|piece| piece.is_solid()).collect();
    assert!(pieces.iter().filter(|piece| piece.pose.translation.distance(origin) > 1.0).count() > 100);
    assert!(pieces.iter().all(|piece| joints.contains(&piece.pose.translation)));
    assert!(skins * 10 < pieces.len(), "{skins} meshes for {} pieces", pieces.len());

    game.world_mut().despawn(house);
    game.run_frames(4);
    let left = game.once(|placed: Query<(), (With<GlobalTransform>, Without<Collider>)>| placed.iter().len());
    assert_eq!([left, count::<Mesh>(&game), count::<StandardMaterial>(&game), count::<Image>(&game)], [0; 4]);
}

#[test]
fn a_shot_is_drawn_where_it_is() {
    let mut game = drawn_game();
    game.damage([Shot::default()]);
    game.run_frames(5);
    let ball = game.once(|ball: Single<&GlobalTransform, With<Mesh3d>>| ball.translation());
    assert_eq!(ball, game.topple().projectiles().next().unwrap().pose.translation);
}

#[test]
fn an_active_camera_is_a_viewer() {
    let mut game = drawn_game();
    let wall = game.stand(WALL, Transform::IDENTITY);
    game.add((Camera3d::default(), Transform::from_xyz(0.0, 2.0, 100.0)));
    game.add((Camera3d::default(), Camera { is_active: false, ..default() }, Transform::from_xyz(0.0, 2.0, 5.0)));
    game.run_frames(3);
    assert_eq!(game.building(wall).lod(), Lod::Coarse);
}
