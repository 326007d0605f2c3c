//! The materials, models and batches that there are, with the list of what has changed of them.

use super::material::{Material, MaterialKey, Style};
use super::model::{Model, ModelId, Palette};
use crate::data::archetype::Archetype;
use crate::data::id::BuildingId;
use crate::data::math::{Aabb, Pose, Quat, Vec3, around};
use rapier3d::parry::bounding_volume::BoundingVolume;
use slotmap::SlotMap;
use std::collections::BTreeMap;

slotmap::new_key_type! {
    /// A batch of [`Batches`](super::Batches).
    pub struct BatchId;
}

/// Takes a bone's vertices to the world: it scales, turns and then moves them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bone {
    /// In metres.
    pub position: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Zero hides the piece.
    pub scale: f32,
}

impl Bone {
    pub(super) const HIDDEN: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: 0.0 };

    pub(super) fn at(pose: Pose, scale: f32) -> Self {
        Self { position: pose.translation, rotation: pose.rotation, scale }
    }
}

/// A model in the world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// The building that its pieces are or were part of.
    pub building: BuildingId,
    /// What to draw. It never changes.
    pub model: ModelId,
    /// One for each of the model's bones.
    pub bones: Vec<Bone>,
    /// The box around what it shows, in the world.
    pub bounds: Aabb,
}

/// Something to do in the renderer. Whatever a change names has been added earlier, and is removed later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Change {
    MaterialAdded(MaterialKey),
    ModelAdded(ModelId),
    /// Its bones are set already.
    BatchAdded(BatchId),
    /// Its bones and bounds have changed.
    BatchPosed(BatchId),
    BatchRemoved(BatchId),
    ModelRemoved(ModelId),
    MaterialRemoved(MaterialKey),
}

#[derive(Default)]
pub(super) struct Store {
    pub materials: SlotMap<MaterialKey, Material>,
    pub models: SlotMap<ModelId, Model>,
    pub batches: SlotMap<BatchId, Batch>,
    pub changes: Vec<Change>,
    /// The batches whose bones this update has changed.
    posed: Vec<BatchId>,
}

impl Store {
    pub fn add_model(
        &mut self,
        archetype: &Archetype,
        styles: &mut BTreeMap<Style, MaterialKey>,
        mut model: Model,
        fill: impl FnOnce(&mut Model, &mut Palette),
    ) -> ModelId {
        let added = &mut |key| self.changes.push(Change::MaterialAdded(key));
        fill(&mut model, &mut Palette { archetype, styles, materials: &mut self.materials, added });
        let id = self.models.insert(model);
        self.changes.push(Change::ModelAdded(id));
        id
    }

    /// The model's bones that are not among `bones` start as `rest`.
    pub fn add_batch(&mut self, building: BuildingId, model: ModelId, mut bones: Vec<Bone>, rest: Bone) -> BatchId {
        bones.resize(self.models[model].bone_count(), rest);
        let bounds = bounds_of(&self.models[model], &bones);
        let id = self.batches.insert(Batch { building, model, bones, bounds });
        self.changes.push(Change::BatchAdded(id));
        id
    }

    pub fn set_bone(&mut self, batch: BatchId, place: usize, bone: Bone) {
        let has_changed = std::mem::replace(&mut self.batches[batch].bones[place], bone) != bone;
        if has_changed && self.posed.last() != Some(&batch) {
            self.posed.push(batch);
        }
    }

    pub fn list_posed(&mut self) {
        self.posed.sort_unstable();
        self.posed.dedup();
        for id in self.posed.drain(..) {
            let batch = &mut self.batches[id];
            batch.bounds = bounds_of(&self.models[batch.model], &batch.bones);
            self.changes.push(Change::BatchPosed(id));
        }
    }

    pub fn remove_batch(&mut self, id: BatchId) -> Option<Batch> {
        self.changes.push(Change::BatchRemoved(id));
        self.batches.remove(id)
    }

    /// Removes a batch with its model, and returns that and the bones.
    pub fn remove_own(&mut self, id: BatchId) -> Option<(Model, Vec<Bone>)> {
        let Batch { model, bones, .. } = self.remove_batch(id)?;
        self.changes.push(Change::ModelRemoved(model));
        Some((self.models.remove(model)?, bones))
    }

    pub fn remove_model(&mut self, id: ModelId) {
        self.models.remove(id);
        self.changes.push(Change::ModelRemoved(id));
    }
}

/// A batch that shows nothing has an empty box at the origin.
fn bounds_of(model: &Model, bones: &[Bone]) -> Aabb {
    let shown = model.boxes.iter().zip(bones).filter(|(_, bone)| bone.scale > 0.0);
    let boxes = shown.map(|(own, bone)| {
        let centre = bone.position + bone.rotation * (own.center() * bone.scale);
        around(centre, own.half_extents().length() * bone.scale)
    });
    boxes.reduce(|all, one| all.merged(&one)).unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO))
}
