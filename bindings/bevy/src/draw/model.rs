//! A batch's model as Bevy's meshes.

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use topple_sim::draw::{Batches, Material, MaterialKey, ModelId, SkinnedMesh};

/// The triangles of a model that share a material.
pub struct ModelMesh {
    pub handle: Handle<Mesh>,
    pub material: MaterialKey,
    /// The box around the vertices before any bone has moved them.
    pub bounds: Aabb,
}

pub fn meshes_of(batches: &Batches, id: ModelId, meshes: &mut Assets<Mesh>) -> Vec<ModelMesh> {
    let Some(model) = batches.model(id) else { return Vec::new() };
    let convert = |source: &SkinnedMesh| {
        let mut mesh = plain_mesh(source);
        if model.bone_count() > 1 {
            add_skin(&mut mesh, source);
        }
        let has_normal_image = batches.material(source.material).is_some_and(|own| own.finish.normal_image.is_some());
        if has_normal_image && let Err(error) = mesh.generate_tangents() {
            warn!("A mesh of Topple's is drawn without its image of normals: {error}");
        }
        let bounds = Aabb::enclosing(source.positions.iter().copied().map(Vec3::from)).unwrap_or_default();
        ModelMesh { handle: meshes.add(mesh), material: source.material, bounds }
    };
    model.meshes().iter().map(convert).collect()
}

/// Returns a skinned triangle with no area, which has the attributes of the material's real meshes.
pub fn unseen_mesh(material: &Material) -> Mesh {
    let mut source = SkinnedMesh::default();
    source.positions = vec![[0.0; 3]; 3];
    source.normals = vec![[0.0, 1.0, 0.0]; 3];
    source.uvs = vec![[0.0; 2]; 3];
    source.colors = vec![[1.0; 4]; 3];
    source.bones = vec![0; 3];
    source.indices = vec![0, 1, 2];
    let mut mesh = plain_mesh(&source);
    add_skin(&mut mesh, &source);
    if material.finish.normal_image.is_some() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, vec![[1.0_f32, 0.0, 0.0, 1.0]; 3]);
    }
    mesh
}

fn plain_mesh(source: &SkinnedMesh) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, source.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, source.normals.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, source.uvs.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, source.colors.clone())
        .with_inserted_indices(Indices::U32(source.indices.clone()))
}

fn add_skin(mesh: &mut Mesh, source: &SkinnedMesh) {
    let joints = source.bones.iter().map(|&bone| [bone.into(), 0, 0, 0]).collect();
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(joints));
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0_f32, 0.0, 0.0, 0.0]; source.bones.len()]);
}
