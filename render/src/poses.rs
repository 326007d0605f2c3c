//! A frame's poses on the device, and the draws that use them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::buffer::{GrowingBuffer, capacity, single_group, storage_layout};
use crate::color::unit;
use crate::model::{Geometry, GpuVertex, Layer};
use crate::{Gpu, Instance, Piece, Pieces};

/// `Pose` in `poses.wgsl`. All zeros is a hidden piece.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct GpuPose {
    translation: Vec3,
    scale: f32,
    rotation: [f32; 4],
    tint: [u8; 4],
    damage: f32,
    padding: [u32; 2],
}

impl From<&Piece> for GpuPose {
    fn from(piece: &Piece) -> Self {
        let placed = piece.translation.is_finite() && piece.scale.is_finite() && piece.scale > 0.0;
        match Vec4::from(piece.rotation).try_normalize() {
            Some(rotation) if piece.visible && placed => Self {
                translation: piece.translation,
                scale: piece.scale,
                rotation: rotation.to_array(),
                tint: piece.tint.color.with_alpha(piece.tint.strength),
                damage: unit(piece.damage),
                padding: [0; 2],
            },
            _ => Self::zeroed(),
        }
    }
}

/// `Span` in `poses.wgsl`: where an instance's poses are.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Span {
    first: u32,
    count: u32,
    /// 0 when the pieces share one pose, else 1.
    stride: u32,
}

/// Instances that one call draws.
struct Batch {
    geometry: Arc<Geometry>,
    intact: bool,
    spans: Range<u32>,
}

pub(crate) struct Poses {
    layout: wgpu::BindGroupLayout,
    group: wgpu::BindGroup,
    poses: GrowingBuffer,
    spans: GrowingBuffer,
    batches: Vec<Batch>,
    /// Kept for its allocation, which can be megabytes.
    staged: Vec<GpuPose>,
}

impl Poses {
    pub const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
        Some(GpuVertex::LAYOUT),
        Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Span>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![5 => Uint32, 6 => Uint32, 7 => Uint32],
        }),
    ];

    pub fn new(gpu: &Gpu) -> Self {
        let layout = storage_layout(&gpu.device);
        let poses = GrowingBuffer::new(gpu, "poses", wgpu::BufferUsages::STORAGE);
        Self {
            group: single_group(&gpu.device, &layout, poses.buffer()),
            layout,
            poses,
            spans: GrowingBuffer::new(gpu, "instances", wgpu::BufferUsages::VERTEX),
            batches: Vec::new(),
            staged: Vec::new(),
        }
    }

    /// Instances whose poses no longer fit in the device's largest buffer are left out.
    pub fn prepare(&mut self, gpu: &Gpu, instances: &[Instance<'_>]) {
        let capacity = capacity::<GpuPose>(gpu);
        self.staged.clear();

        // Batches keep the order of first appearance, so that glass blends alike on every run.
        let mut batch_indices = HashMap::new();
        let mut batches: Vec<(&Arc<Geometry>, bool, Vec<Span>)> = Vec::new();
        for Instance { model, pieces } in instances {
            let Some(geometry) = &model.geometry else {
                continue;
            };
            let (pieces, intact) = match pieces {
                Pieces::Together(piece) => (std::slice::from_ref(piece), true),
                Pieces::Each(each) => (&each[..each.len().min(model.pieces() as usize)], false),
            };
            if !pieces.iter().any(|piece| piece.visible) || self.staged.len() + pieces.len() > capacity {
                continue;
            }
            let index = *batch_indices.entry((Arc::as_ptr(geometry), intact)).or_insert_with(|| {
                batches.push((geometry, intact, Vec::new()));
                batches.len() - 1
            });
            batches[index].2.push(Span {
                first: self.staged.len() as u32,
                count: pieces.len() as u32,
                stride: u32::from(!intact),
            });
            self.staged.extend(pieces.iter().map(GpuPose::from));
        }

        let mut spans = Vec::with_capacity(instances.len());
        self.batches.clear();
        for (geometry, intact, batch) in batches {
            let start = spans.len() as u32;
            spans.extend(batch);
            self.batches.push(Batch { geometry: geometry.clone(), intact, spans: start..spans.len() as u32 });
        }

        self.spans.write(gpu, &spans);
        self.poses.write(gpu, &self.staged);
        self.group = single_group(&gpu.device, &self.layout, self.poses.buffer());
    }

    /// Draws with the pipeline that is set, binding poses to group 1 and surfaces to group 2.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, layer: Layer) {
        pass.set_bind_group(1, &self.group, &[]);
        pass.set_vertex_buffer(1, self.spans.buffer().slice(..));
        for Batch { geometry, intact, spans } in &self.batches {
            let indices = geometry.index_range(layer, *intact);
            if !indices.is_empty() {
                pass.set_bind_group(2, &geometry.surfaces, &[]);
                pass.set_vertex_buffer(0, geometry.vertices.slice(..));
                pass.set_index_buffer(geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(indices, 0, spans.clone());
            }
        }
    }

    /// Lets go of the frame's models, so that dropping a `Model` frees it.
    pub fn release_models(&mut self) {
        self.batches.clear();
    }
}
