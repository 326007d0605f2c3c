//! Draws each shot as an iron ball.

use crate::topple::Topple;
use bevy::prelude::*;

#[derive(Component)]
pub struct Ball;

pub fn draw(
    mut commands: Commands,
    topple: Res<Topple>,
    mut balls: Query<(Entity, &mut Transform), With<Ball>>,
    mut look: Local<Option<(Mesh3d, MeshMaterial3d<StandardMaterial>)>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    // All balls look alike, so any entity can show any shot.
    let mut balls = balls.iter_mut();
    for shot in topple.projectiles() {
        let place = Transform::from_translation(shot.pose.translation).with_scale(Vec3::splat(shot.radius));
        if let Some((_, mut transform)) = balls.next() {
            transform.set_if_neq(place);
        } else {
            let look = look.get_or_insert_with(|| {
                (Mesh3d(meshes.add(Sphere::new(1.0))), MeshMaterial3d(materials.add(Color::srgb(0.12, 0.12, 0.13))))
            });
            commands.spawn((Name::new("Shot"), Ball, look.clone(), place));
        }
    }
    for (spare, _) in balls {
        commands.entity(spare).despawn();
    }
}
