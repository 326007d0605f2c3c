//! Every building as a few skinned meshes.

use crate::error::{Error, tpResult};
use crate::ids::{tpBatchId, tpBuildingId, tpMaterialId, tpModelId, tpWorldId};
use crate::math::{tpBounds, tpQuat, tpVec3};
use crate::pointers::{ArrayOut, address_of, given};
use crate::world::{World, with_world};
use std::mem::MaybeUninit;
use topple_sim::archetype::{Alpha, Wrap};
use topple_sim::draw::{Batches, Change};

/// No batch has more bones than this.
pub const TP_MOST_BONES: usize = 256;
const _: () = assert!(TP_MOST_BONES == Batches::MOST_BONES);

/// Each kind names the id of tpDrawChange that it sets. Whatever a change uses has been added earlier.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub enum tpDrawChangeKind {
    /// Get `material` from tpWorld_GetMaterial.
    #[default]
    MaterialAdded,
    /// Get `model` from tpWorld_GetModel.
    ModelAdded,
    /// Get `batch` from tpWorld_GetBatch.
    BatchAdded,
    /// Get the bones and bounds of `batch` again.
    BatchPosed,
    BatchRemoved,
    ModelRemoved,
    MaterialRemoved,
}

/// Something to do in the host's renderer.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpDrawChange {
    pub material: tpMaterialId,
    pub model: tpModelId,
    pub batch: tpBatchId,
    pub kind: tpDrawChangeKind,
}

/// What a material's opacity does.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum tpAlpha {
    Opaque,
    /// What is less opaque than `alpha_cutoff` is not drawn.
    Mask,
    Blend,
}

/// What lies past an image's edge.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum tpWrap {
    Repeat,
    Mirror,
    Clamp,
}

/// The content of a PNG or JPEG file, or null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpImage {
    pub bytes: *const u8,
    pub size: usize,
}

/// A material, as glTF has them. The colours of the vertices multiply it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpMaterial {
    /// Linear red, green and blue, then opacity.
    pub color: [f32; 4],
    pub emission: [f32; 3],
    pub roughness: f32,
    pub metalness: f32,
    pub normal_scale: f32,
    pub alpha: tpAlpha,
    pub alpha_cutoff: f32,
    pub wrap_u: tpWrap,
    pub wrap_v: tpWrap,
    /// In sRGB, as that of emission is.
    pub color_image: tpImage,
    /// Its green multiplies the roughness, and its blue the metalness.
    pub roughness_image: tpImage,
    pub normal_image: tpImage,
    pub emission_image: tpImage,
    pub is_double_sided: bool,
    pub is_pixelated: bool,
}

/// Triangles that share a material. Each vertex follows one bone, and every bone's bind pose is the identity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpMesh {
    pub material: tpMaterialId,
    /// Three for each vertex.
    pub positions: *const f32,
    pub normals: *const f32,
    /// Two for each vertex, with (0, 0) at the top left of the image.
    pub uvs: *const f32,
    /// Four for each vertex: linear red, green and blue, then opacity.
    pub colors: *const f32,
    /// One for each vertex.
    pub bones: *const u8,
    pub vertex_count: usize,
    /// Three for each triangle, counter-clockwise from outside.
    pub indices: *const u32,
    pub index_count: usize,
}

/// Takes a bone's vertices to the world: it scales, turns and then moves them. A scale of zero hides them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpBone {
    pub position: tpVec3,
    pub rotation: tpQuat,
    pub scale: f32,
}

/// A model in the world. With one bone, as an intact building has, it can be drawn as a plain mesh at that bone.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpBatch {
    pub building: tpBuildingId,
    /// It never changes, and other batches may share it.
    pub model: tpModelId,
    /// The box around what it shows, in the world.
    pub bounds: tpBounds,
    pub bones: *const tpBone,
    pub bone_count: usize,
}

/// Gives what has changed of the picture since the last such call, in the order to do it in. Call it once in a frame.
/// Bones, pieces and projectiles are then read as they were `lag_seconds` before the end of the last step, for drawing
/// between steps. The vertices and images that the next three functions give last until this is next called.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_UpdateDrawing(
    world: tpWorldId,
    lag_seconds: f32,
    items: Option<&mut MaybeUninit<*const tpDrawChange>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, batches, lent, .. }| {
        use tpDrawChangeKind::*;
        let mut out = ArrayOut::new(items, count)?;
        hosted.destruction.set_display_lag(lag_seconds);
        batches.update(&hosted.destruction);
        let of = |kind| tpDrawChange { kind, ..tpDrawChange::default() };
        let changes = batches.changes().iter().map(|&change| match change {
            Change::MaterialAdded(id) => tpDrawChange { material: id.into(), ..of(MaterialAdded) },
            Change::ModelAdded(id) => tpDrawChange { model: id.into(), ..of(ModelAdded) },
            Change::BatchAdded(id) => tpDrawChange { batch: id.into(), ..of(BatchAdded) },
            Change::BatchPosed(id) => tpDrawChange { batch: id.into(), ..of(BatchPosed) },
            Change::BatchRemoved(id) => tpDrawChange { batch: id.into(), ..of(BatchRemoved) },
            Change::ModelRemoved(id) => tpDrawChange { model: id.into(), ..of(ModelRemoved) },
            Change::MaterialRemoved(id) => tpDrawChange { material: id.into(), ..of(MaterialRemoved) },
        });
        out.fill(&mut lent.draw_changes, changes);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetMaterial(
    world: tpWorldId,
    material: tpMaterialId,
    found: Option<&mut MaybeUninit<tpMaterial>>,
) -> tpResult {
    with_world(world, |world| {
        let material = world.batches.material(material.key()).ok_or_else(|| Error::no_such("material"))?;
        let finish = &material.finish;
        let [color_image, roughness_image, normal_image, emission_image] = material.images.each_ref().map(|image| {
            let bytes = image.as_deref().unwrap_or_default();
            tpImage { bytes: address_of(bytes), size: bytes.len() }
        });
        let [wrap_u, wrap_v] = finish.wrap.map(|wrap| match wrap {
            Wrap::Repeat => tpWrap::Repeat,
            Wrap::Mirror => tpWrap::Mirror,
            Wrap::Clamp => tpWrap::Clamp,
        });
        let (alpha, alpha_cutoff) = match finish.alpha {
            Alpha::Opaque => (tpAlpha::Opaque, 0.0),
            Alpha::Mask { cutoff } => (tpAlpha::Mask, cutoff),
            Alpha::Blend => (tpAlpha::Blend, 0.0),
        };
        given(found, "found")?.write(tpMaterial {
            color: finish.color,
            emission: finish.emission,
            roughness: finish.roughness,
            metalness: finish.metalness,
            normal_scale: finish.normal_scale,
            alpha,
            alpha_cutoff,
            wrap_u,
            wrap_v,
            color_image,
            roughness_image,
            normal_image,
            emission_image,
            is_double_sided: finish.is_double_sided,
            is_pixelated: finish.is_pixelated,
        });
        Ok(())
    })
}

/// Gives a model's meshes, one for each of its materials.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetModel(
    world: tpWorldId,
    model: tpModelId,
    items: Option<&mut MaybeUninit<*const tpMesh>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { batches, lent, .. }| {
        let mut out = ArrayOut::new(items, count)?;
        let meshes = batches.model(model.key()).ok_or_else(|| Error::no_such("model"))?.meshes().iter();
        let meshes = meshes.map(|mesh| tpMesh {
            material: mesh.material.into(),
            positions: address_of(mesh.positions.as_flattened()),
            normals: address_of(mesh.normals.as_flattened()),
            uvs: address_of(mesh.uvs.as_flattened()),
            colors: address_of(mesh.colors.as_flattened()),
            bones: address_of(&mesh.bones),
            vertex_count: mesh.positions.len(),
            indices: address_of(&mesh.indices),
            index_count: mesh.indices.len(),
        });
        out.fill(&mut lent.meshes.0, meshes);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetBatch(
    world: tpWorldId,
    batch: tpBatchId,
    found: Option<&mut MaybeUninit<tpBatch>>,
) -> tpResult {
    with_world(world, |World { batches, lent, .. }| {
        let batch = batches.batch(batch.key()).ok_or_else(|| Error::no_such("batch"))?;
        let bones = batch.bones.iter();
        lent.bones.clear();
        lent.bones.extend(bones.map(|bone| tpBone {
            position: bone.position.into(),
            rotation: bone.rotation.into(),
            scale: bone.scale,
        }));
        given(found, "found")?.write(tpBatch {
            building: batch.building.into(),
            model: batch.model.into(),
            bounds: batch.bounds.into(),
            bones: address_of(&lent.bones),
            bone_count: lent.bones.len(),
        });
        Ok(())
    })
}
