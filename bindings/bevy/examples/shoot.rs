//! Shoot a building with the mouse. It takes an export's folder, and follows every change to it.
//!
//! ```text
//! topple export house -o exported
//! cargo run --release --example shoot -- exported
//! ```
//!
//! The left button fires a cannonball, and the right one sets off a blast. The arrow keys move the camera, and R stands
//! everything up again.

use bevy::prelude::*;
use bevy::render::view::Tonemapping;
use bevy_rapier3d::prelude::*;
use topple_bevy::sim::{Blast, Event, STEP_SECS, Shot};
use topple_bevy::{Spawned, Topple, ToppleEvent, TopplePhysics, TopplePlugin, ToppleScene};

/// How far the pointer reaches, in metres.
const REACH: f32 = 500.0;

fn main() -> AppExit {
    let folder = std::env::args().nth(1).and_then(|folder| std::path::absolute(folder).ok());
    let Some(folder) = folder.filter(|folder| folder.join("scene.ron").is_file()) else {
        eprintln!("usage: shoot FOLDER, where `topple export house -o FOLDER` has made the folder");
        return AppExit::error();
    };
    App::new()
        .add_plugins(DefaultPlugins.set(AssetPlugin { file_path: folder.display().to_string(), ..default() }))
        .add_plugins((RapierPhysicsPlugin::<NoUserData>::default(), TopplePlugin::default()))
        .insert_resource(TimestepMode::Interpolated { dt: STEP_SECS, time_scale: 1.0, substeps: 1 })
        .insert_resource(ClearColor(Color::srgb(0.56, 0.7, 0.86)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, set_up)
        .add_systems(Update, (frame_new_buildings, orbit, shoot, rebuild, announce))
        .run()
}

/// The camera circles this point.
#[derive(Component, Default)]
struct Target(Option<Vec3>);

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(ToppleScene::new(assets.load("scene.ron")));
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(2.0, 5.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    // Bevy's usual tone mapping needs its `tonemapping_luts` feature.
    commands.spawn((Camera3d::default(), Tonemapping::SomewhatBoringDisplayTransform, Target::default()));
}

/// Points the camera at the buildings, once they have loaded.
fn frame_new_buildings(topple: Res<Topple>, camera: Single<(&mut Transform, &mut Target)>) {
    let (mut transform, mut target) = camera.into_inner();
    let boxes = topple.buildings().map(|building| (building.bounds().mins, building.bounds().maxs));
    if target.0.is_none()
        && let Some((low, high)) = boxes.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
    {
        let centre = low.midpoint(high);
        let eye = centre + Vec3::new(0.6, 0.25, 1.0) * low.distance(high);
        *transform = Transform::from_translation(eye).looking_at(centre, Vec3::Y);
        target.0 = Some(centre);
    }
}

fn orbit(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, camera: Single<(&mut Transform, &Target)>) {
    let (mut transform, &Target(Some(centre))) = camera.into_inner() else { return };
    let axis = |plus, minus| (f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus))) * time.delta_secs();
    transform.rotate_around(centre, Quat::from_rotation_y(axis(KeyCode::ArrowRight, KeyCode::ArrowLeft)));
    transform.translation = transform.translation.lerp(centre, axis(KeyCode::ArrowUp, KeyCode::ArrowDown));
}

fn shoot(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut topple: ResMut<Topple>,
) -> Result {
    let (camera, transform) = *camera;
    let Some(ray) = window.cursor_position().and_then(|cursor| camera.viewport_to_world(transform, cursor).ok()) else {
        return Ok(());
    };
    let pointed_at = |topple: &Topple| topple.cast_ray(ray.origin, ray.get_point(REACH)).map(|hit| hit.at);
    if buttons.just_pressed(MouseButton::Left) {
        let target = pointed_at(&topple).unwrap_or(ray.get_point(REACH));
        let shot = Shot::new(ray.get_point(1.0), target);
        topple.queue(shot.aimed_at(target, 9.81).unwrap_or(shot))?;
    }
    if buttons.just_pressed(MouseButton::Right)
        && let Some(target) = pointed_at(&topple)
    {
        topple.queue(Blast::new(target))?;
    }
    Ok(())
}

fn rebuild(
    keys: Res<ButtonInput<KeyCode>>,
    buildings: Query<&Spawned>,
    mut topple: ResMut<Topple>,
    mut physics: TopplePhysics,
) {
    if keys.just_pressed(KeyCode::KeyR) {
        for building in &buildings {
            topple.reset(physics.lend(), building.id());
        }
    }
}

fn announce(mut events: MessageReader<ToppleEvent>, names: Query<&Name>) {
    for message in events.read() {
        if let Event::Collapsed { .. } = message.event
            && let Some(name) = message.entity.and_then(|entity| names.get(entity).ok())
        {
            info!("The {name} came down.");
        }
    }
}
