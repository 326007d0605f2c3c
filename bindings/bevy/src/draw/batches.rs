//! Keeps entities for each of the simulation's batches.

use super::material::standard_material;
use super::model::{ModelMesh, meshes_of, unseen_mesh};
use crate::topple::Topple;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{NoAutoAabb, NoFrustumCulling};
use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use topple_sim::draw::{Batch, BatchId, Batches, Bone, Change, Material, MaterialKey, ModelId};

/// What Bevy has been given.
#[derive(Default)]
pub struct Drawn {
    materials: HashMap<MaterialKey, Handle<StandardMaterial>>,
    /// Bevy compiles a shader when it first meets a kind of mesh, and leaves that mesh out until it is ready. An unseen
    /// skinned mesh for each material has this done early, so that a building does not blink at its first hit.
    warm_ups: HashMap<MaterialKey, Entity>,
    models: HashMap<ModelId, Vec<ModelMesh>>,
    batches: HashMap<BatchId, BatchEntities>,
    /// Every bone's bind pose is the identity, so all batches share these.
    bind_poses: Option<Handle<SkinnedMeshInverseBindposes>>,
}

struct BatchEntities {
    root: Entity,
    meshes: Vec<Entity>,
    /// A batch of one bone has no joints. Its meshes are plain, so that Bevy draws buildings of a kind as instances.
    joints: Vec<Entity>,
}

#[derive(SystemParam)]
pub struct RenderAssets<'w> {
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    bind_poses: ResMut<'w, Assets<SkinnedMeshInverseBindposes>>,
}

pub fn draw(
    mut commands: Commands,
    topple: Res<Topple>,
    mut batches: Local<Batches>,
    mut drawn: Local<Drawn>,
    mut assets: RenderAssets,
    mut transforms: Query<&mut GlobalTransform>,
    mut boxes: Query<&mut Aabb>,
) {
    batches.update(&topple);
    for &change in batches.changes() {
        match change {
            Change::MaterialAdded(key) => {
                let Some(material) = batches.material(key) else { continue };
                drawn.add_material(&mut commands, &mut assets, key, material);
            }
            Change::ModelAdded(id) => {
                drawn.models.insert(id, meshes_of(&batches, id, &mut assets.meshes));
            }
            Change::BatchAdded(id) => {
                let Some(batch) = batches.batch(id) else { continue };
                let entities = drawn.spawn(&mut commands, &mut assets, batch, topple.entity_of(batch.building));
                drawn.batches.insert(id, entities);
            }
            Change::BatchPosed(id) => {
                if let (Some(batch), Some(entities)) = (batches.batch(id), drawn.batches.get(&id)) {
                    entities.pose(batch, &mut transforms, &mut boxes);
                }
            }
            Change::BatchRemoved(id) => {
                // It may have gone with its building's entity.
                if let Some(entities) = drawn.batches.remove(&id) {
                    commands.entity(entities.root).try_despawn();
                }
            }
            Change::ModelRemoved(id) => _ = drawn.models.remove(&id),
            Change::MaterialRemoved(key) => {
                drawn.materials.remove(&key);
                if let Some(warm_up) = drawn.warm_ups.remove(&key) {
                    commands.entity(warm_up).try_despawn();
                }
            }
        }
    }
}

impl Drawn {
    fn add_material(
        &mut self,
        commands: &mut Commands,
        assets: &mut RenderAssets,
        key: MaterialKey,
        material: &Material,
    ) {
        let handle = assets.materials.add(standard_material(material, &mut assets.images));
        let mesh = Mesh3d(assets.meshes.add(unseen_mesh(material)));
        let mut warm_up =
            commands.spawn((Name::new("Shader warm-up"), mesh, MeshMaterial3d(handle.clone()), NoFrustumCulling));
        warm_up.insert(self.skin(assets, vec![warm_up.id()]));
        self.warm_ups.insert(key, warm_up.id());
        self.materials.insert(key, handle);
    }

    fn skin(&mut self, assets: &mut RenderAssets, joints: Vec<Entity>) -> SkinnedMesh {
        let identities = || assets.bind_poses.add(vec![Mat4::IDENTITY; Batches::MOST_BONES]);
        SkinnedMesh { inverse_bindposes: self.bind_poses.get_or_insert_with(identities).clone(), joints }
    }

    fn spawn(
        &mut self,
        commands: &mut Commands,
        assets: &mut RenderAssets,
        batch: &Batch,
        building: Option<Entity>,
    ) -> BatchEntities {
        // The root has no `Transform`, so its children take the building's visibility but keep their places in the world.
        let root = commands.spawn((Name::new("Batch"), GlobalTransform::IDENTITY, Visibility::Inherited)).id();
        if let Some(mut building) = building.and_then(|building| commands.get_entity(building).ok()) {
            building.queue_silenced(move |mut building: EntityWorldMut| _ = building.add_child(root));
        }
        let mut entities = BatchEntities { root, meshes: Vec::new(), joints: Vec::new() };
        if batch.bones.len() > 1 {
            let joint = |bone| commands.spawn((transform_of(bone), ChildOf(root))).id();
            entities.joints = batch.bones.iter().map(joint).collect();
        }
        let skin = self.skin(assets, entities.joints.clone());
        for mesh in self.models.get(&batch.model).into_iter().flatten() {
            let material = MeshMaterial3d(self.materials.get(&mesh.material).cloned().unwrap_or_default());
            let mut entity = commands.spawn((Mesh3d(mesh.handle.clone()), material, NoAutoAabb, ChildOf(root)));
            if let [bone] = &batch.bones[..] {
                entity.insert((transform_of(bone), mesh.bounds));
            } else {
                entity.insert((skin.clone(), bounds_of(batch)));
            }
            entities.meshes.push(entity.id());
        }
        entities
    }
}

impl BatchEntities {
    fn pose(&self, batch: &Batch, transforms: &mut Query<&mut GlobalTransform>, boxes: &mut Query<&mut Aabb>) {
        let mut place = |entity, bone| {
            if let Ok(mut transform) = transforms.get_mut(entity) {
                transform.set_if_neq(transform_of(bone));
            }
        };
        if let [bone] = &batch.bones[..] {
            return self.meshes.iter().for_each(|&mesh| place(mesh, bone));
        }
        self.joints.iter().zip(&batch.bones).for_each(|(&joint, bone)| place(joint, bone));
        for &mesh in &self.meshes {
            if let Ok(mut bounds) = boxes.get_mut(mesh) {
                *bounds = bounds_of(batch);
            }
        }
    }
}

fn transform_of(bone: &Bone) -> GlobalTransform {
    Transform { translation: bone.position, rotation: bone.rotation, scale: Vec3::splat(bone.scale) }.into()
}

fn bounds_of(batch: &Batch) -> Aabb {
    Aabb::from_min_max(batch.bounds.mins, batch.bounds.maxs)
}
