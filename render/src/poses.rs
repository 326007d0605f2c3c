//! A frame's poses on the device.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Quat, Vec3};

use crate::buffer::{GrowingBuffer, bind_group, capacity, storage_layout};
use crate::model::Geometry;
use crate::pose::GpuPose;
use crate::{Gpu, Instance, Pieces, Tint};

/// `UNTINTED` in `poses.wgsl`.
const UNTINTED: u32 = u32::MAX;

/// `Span` in `poses.wgsl`: where an instance's poses are.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Span {
    first: u32,
    count: u32,
    /// The stride is 0 when the pieces share one pose, and otherwise 1.
    pub stride: u32,
    /// Where the poses are that hold its tints, if it has them apart.
    tints: u32,
    pub is_sectioned: u32,
}

/// An instance whose poses are staged.
pub(crate) struct Placed<'a> {
    pub geometry: &'a Arc<Geometry>,
    pub span: Span,
    min: Vec3,
    max: Vec3,
}

impl Placed<'_> {
    /// Returns whether the instance's box may reach between the four sides of a view.
    pub fn is_within(&self, clip_from_world: &Mat4) -> bool {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        [w + x, w - x, w + y, w - y].iter().all(|side| {
            let innermost = Vec3::select(side.truncate().cmpge(Vec3::ZERO), self.max, self.min);
            side.dot(innermost.extend(1.0)) >= 0.0
        })
    }
}

pub(crate) struct Poses {
    pub group: wgpu::BindGroup,
    layout: wgpu::BindGroupLayout,
    poses: GrowingBuffer,
    /// The poses of this frame. The list is kept for its allocation, which can be megabytes.
    staged: Vec<GpuPose>,
}

impl Poses {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = storage_layout(&gpu.device);
        let poses = GrowingBuffer::new(gpu, "poses", wgpu::BufferUsages::STORAGE);
        let group = bind_group(&gpu.device, &layout, [poses.buffer().as_entire_binding()]);
        Self { group, layout, poses, staged: Vec::new() }
    }

    /// Stages the instances' poses. It leaves out those that show nothing, or no longer fit in the largest buffer.
    pub fn stage<'a>(&mut self, gpu: &Gpu, instances: &[Instance<'a>], has_section: bool) -> Vec<Placed<'a>> {
        let capacity = capacity::<GpuPose>(gpu);
        let mut shared: Vec<(&[Tint], usize, u32)> = Vec::new();
        let mut placed = Vec::with_capacity(instances.len());
        for Instance { model, pieces, is_sectioned } in instances {
            let count = model.pieces() as usize;
            let Some(geometry) = &model.geometry else { continue };
            if self.staged.len() + count >= capacity {
                continue;
            }
            let mut tints_at = UNTINTED;
            if let Pieces::Tinted(_, tints) = *pieces {
                let known = shared.iter().find(|known| std::ptr::eq(known.0, tints) && known.1 == count);
                tints_at = known.map(|known| known.2).unwrap_or_else(|| {
                    shared.push((tints, count, self.staged.len() as u32));
                    self.stage_tints(tints, count)
                });
            }
            let (pieces, stride) = match pieces {
                Pieces::Together(piece) | Pieces::Tinted(piece, _) => (std::slice::from_ref(piece), 0),
                Pieces::Each(each) => (&each[..each.len().min(count)], 1),
            };
            let first = self.staged.len();
            self.staged.extend(pieces.iter().map(GpuPose::from));
            if let Some((min, max)) = bounds(geometry, &self.staged[first..]) {
                let is_sectioned = u32::from(*is_sectioned && has_section);
                let span =
                    Span { first: first as u32, count: pieces.len() as u32, stride, tints: tints_at, is_sectioned };
                placed.push(Placed { geometry, span, min, max });
            }
        }
        placed
    }

    fn stage_tints(&mut self, tints: &[Tint], count: usize) -> u32 {
        let first = self.staged.len();
        let holder = |tint: &Tint| GpuPose { tint: tint.color.with_alpha(tint.strength), ..GpuPose::zeroed() };
        self.staged.extend(tints.iter().take(count).map(holder));
        self.staged.resize(first + count, GpuPose::zeroed());
        first as u32
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        self.poses.write(gpu, &self.staged);
        self.staged.clear();
        self.group = bind_group(&gpu.device, &self.layout, [self.poses.buffer().as_entire_binding()]);
    }
}

/// Returns the box around the whole model in each piece's pose, or `None` if all pieces are hidden.
fn bounds(geometry: &Geometry, poses: &[GpuPose]) -> Option<(Vec3, Vec3)> {
    let distinct = poses.chunk_by(|a, b| (a.translation, a.scale, a.rotation) == (b.translation, b.scale, b.rotation));
    let boxes = distinct.map(|alike| &alike[0]).filter(|pose| pose.scale > 0.0).map(|pose| {
        let turn = Mat3::from_quat(Quat::from_array(pose.rotation)) * pose.scale;
        let (centre, reach) = (pose.translation + turn * geometry.centre, turn.abs() * geometry.reach);
        (centre - reach, centre + reach)
    });
    boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
