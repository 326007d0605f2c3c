//! Draws a scene's ground and scenery in one plain colour.

use crate::scene::Scenery;
use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

const COLOR: Color = Color::srgb(0.42, 0.46, 0.36);

pub fn draw(
    mut commands: Commands,
    added: Query<(Entity, &Scenery), Added<Scenery>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (entity, scenery) in &added {
        let Some((corners, triangles)) = scenery.triangles() else { continue };
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
            .with_inserted_indices(Indices::U32(triangles.into_flattened()));
        let mesh = if scenery.shape.as_heightfield().is_some() {
            mesh.with_computed_smooth_normals()
        } else {
            mesh.with_duplicated_vertices().with_computed_flat_normals()
        };
        let material = StandardMaterial { base_color: COLOR, perceptual_roughness: 1.0, ..default() };
        // An observer of the game's may have given it a look already.
        commands.entity(entity).try_insert_if_new((Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(material))));
    }
}
