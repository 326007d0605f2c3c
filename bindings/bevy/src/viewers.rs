//! The points that levels of detail are measured from.

use crate::topple::Topple;
use bevy::prelude::*;

/// Levels of detail are measured from the entities that have this. While none has, they are measured from the active
/// 3D cameras. With neither, everything is in full detail.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Viewer;

pub fn follow(
    mut topple: ResMut<Topple>,
    viewers: Query<&GlobalTransform, With<Viewer>>,
    #[cfg(feature = "draw")] cameras: Query<(&Camera, &GlobalTransform), With<Camera3d>>,
    mut points: Local<Vec<Vec3>>,
) {
    let had_any = !points.is_empty();
    points.clear();
    points.extend(viewers.iter().map(GlobalTransform::translation));
    #[cfg(feature = "draw")]
    if points.is_empty() {
        let active = cameras.iter().filter(|(camera, _)| camera.is_active);
        points.extend(active.map(|(_, transform)| transform.translation()));
    }
    // A game with no such entities may set the viewers itself.
    if had_any || !points.is_empty() {
        topple.set_viewers(&points);
    }
}
