//! Keeps the rendering server in step with Topple's batches.

use crate::convert::{aabb, scaled_transform};
use crate::meshes;
use godot::classes::rendering_server::PrimitiveType;
use godot::classes::{RenderingServer, Resource};
use godot::prelude::*;
use slotmap::SecondaryMap;
use topple_sim::Destruction;
use topple_sim::draw::{Batch, BatchId, Batches, Bone, Change, MaterialKey, ModelId};
use topple_sim::math::Pose;

/// A batch in the rendering server.
struct Instance {
    rid: Rid,
    /// A batch with one bone needs none.
    skeleton: Option<Rid>,
    /// The bones as the server has them.
    bones: Vec<Bone>,
}

pub struct Drawing {
    scenario: Rid,
    layers: u32,
    make_material: Callable,
    batches: Batches,
    materials: SecondaryMap<MaterialKey, Gd<Resource>>,
    meshes: SecondaryMap<ModelId, Rid>,
    instances: SecondaryMap<BatchId, Instance>,
}

impl Drawing {
    pub fn new(scenario: Rid, layers: u32, make_material: Callable) -> Self {
        let (batches, materials, meshes, instances) = Default::default();
        Self { scenario, layers, make_material, batches, materials, meshes, instances }
    }

    pub fn instance_count(&self) -> usize {
        self.instances.len()
    }

    pub fn update(&mut self, destruction: &Destruction) {
        self.batches.update(destruction);
        let server = &mut RenderingServer::singleton();
        for place in 0..self.batches.changes().len() {
            self.apply(server, self.batches.changes()[place]);
        }
    }

    /// Returns nothing if the change names what a later one of the same update has removed.
    fn apply(&mut self, server: &mut Gd<RenderingServer>, change: Change) -> Option<()> {
        match change {
            Change::MaterialAdded(key) => {
                self.materials.insert(key, meshes::material(self.batches.material(key)?, &self.make_material)?);
            }
            Change::ModelAdded(id) => {
                let model = self.batches.model(id)?;
                let rid = server.mesh_create();
                for (surface, mesh) in model.meshes().iter().filter(|mesh| !mesh.indices.is_empty()).enumerate() {
                    let arrays = meshes::arrays(mesh, self.batches.material(mesh.material), model.bone_count() > 1);
                    server.mesh_add_surface_from_arrays(rid, PrimitiveType::TRIANGLES, &arrays);
                    if let Some(material) = self.materials.get(mesh.material) {
                        server.mesh_surface_set_material(rid, surface as i32, material.get_rid());
                    }
                }
                self.meshes.insert(id, rid);
            }
            Change::BatchAdded(id) => {
                let batch = self.batches.batch(id)?;
                let mut instance = Instance::new(server, *self.meshes.get(batch.model)?, self.scenario, batch);
                server.instance_set_layer_mask(instance.rid, self.layers);
                instance.pose(server, batch);
                self.instances.insert(id, instance);
            }
            Change::BatchPosed(id) => self.instances.get_mut(id)?.pose(server, self.batches.batch(id)?),
            Change::BatchRemoved(id) => self.instances.remove(id)?.free(server),
            Change::ModelRemoved(id) => server.free_rid(self.meshes.remove(id)?),
            Change::MaterialRemoved(key) => drop(self.materials.remove(key)),
        }
        Some(())
    }
}

impl Drop for Drawing {
    fn drop(&mut self) {
        let server = &mut RenderingServer::singleton();
        self.instances.values().for_each(|instance| instance.free(server));
        self.meshes.values().for_each(|&mesh| server.free_rid(mesh));
    }
}

impl Instance {
    fn new(server: &mut Gd<RenderingServer>, mesh: Rid, scenario: Rid, batch: &Batch) -> Self {
        let rid = server.instance_create2(mesh, scenario);
        let skeleton = (batch.bones.len() > 1).then(|| server.skeleton_create());
        if let Some(skeleton) = skeleton {
            server.skeleton_allocate_data(skeleton, batch.bones.len() as i32);
            server.instance_attach_skeleton(rid, skeleton);
        }
        Self { rid, skeleton, bones: Vec::new() }
    }

    fn pose(&mut self, server: &mut Gd<RenderingServer>, batch: &Batch) {
        let transform = |bone: &Bone| scaled_transform(Pose::from_parts(bone.position, bone.rotation), bone.scale);
        let shown = batch.bones.iter().find(|bone| bone.scale > 0.0);
        server.instance_set_visible(self.rid, shown.is_some());
        if let Some(skeleton) = self.skeleton {
            for (place, bone) in batch.bones.iter().enumerate() {
                if self.bones.get(place) != Some(bone) {
                    server.skeleton_bone_set_transform(skeleton, place as i32, transform(bone));
                }
            }
            self.bones.clone_from(&batch.bones);
            server.instance_set_custom_aabb(self.rid, aabb(batch.bounds));
        } else if let Some(bone) = shown {
            server.instance_set_transform(self.rid, transform(bone));
        }
    }

    fn free(&self, server: &mut Gd<RenderingServer>) {
        server.free_rid(self.rid);
        self.skeleton.inspect(|&skeleton| server.free_rid(skeleton));
    }
}
