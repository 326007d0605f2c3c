//! Draws the buildings, the shots and the scenery with Bevy's standard material.

mod batches;
mod material;
mod model;
mod scenery;
mod shots;
mod texture;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
use bevy_rapier3d::prelude::PhysicsSet;

/// The systems in `PostUpdate` that draw. Give the set a run condition of `false` from the start to draw in your own way.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ToppleDrawing;

pub fn plugin(app: &mut App) {
    // A batch that grows is replaced, so its new mesh must reach the renderer in the frame in which the old one goes.
    let drawing = ToppleDrawing
        .after(PhysicsSet::Writeback)
        .before(TransformSystems::Propagate)
        .before(VisibilitySystems::VisibilityPropagate)
        .before(AssetEventSystems);
    app.configure_sets(PostUpdate, drawing.run_if(has_renderer))
        .add_systems(PostUpdate, (batches::draw, shots::draw, scenery::draw).in_set(ToppleDrawing));
}

/// An app without Bevy's rendering plugins, such as a server, draws nothing.
fn has_renderer(
    materials: Option<Res<Assets<StandardMaterial>>>,
    bind_poses: Option<Res<Assets<SkinnedMeshInverseBindposes>>>,
) -> bool {
    materials.is_some() && bind_poses.is_some()
}
