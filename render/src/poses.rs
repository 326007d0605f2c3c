//! A frame's poses on the device.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Quat, Vec3};

use crate::buffer::{self, GrowingBuffer, bind_group, bind_layout, capacity, writable};
use crate::kept::KeptPieces;
use crate::model::Geometry;
use crate::pose::GpuPose;
use crate::{Gpu, Instance, Pieces, Tint};

/// `UNTINTED` in `poses.wgsl`.
const UNTINTED: u32 = u32::MAX;
const DRIVEN_POSE_BYTES: u64 = 32;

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
    /// Its poses, if they are kept and not staged.
    kept: Option<&'a [GpuPose]>,
    min: Vec3,
    max: Vec3,
}

impl Placed<'_> {
    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Returns whether the instance's box may reach between the four sides of a view.
    pub fn is_within(&self, clip_from_world: &Mat4) -> bool {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        [w + x, w - x, w + y, w - y].iter().all(|side| {
            let innermost = Vec3::select(side.truncate().cmpge(Vec3::ZERO), self.max, self.min);
            side.dot(innermost.extend(1.0)) >= 0.0
        })
    }
}

/// Where a set of kept pieces lies in the buffer, and the version of it that is there.
struct Slot {
    first: usize,
    version: u64,
}

/// The buffer has the kept pieces, and then the poses of this frame alone.
pub(crate) struct Poses {
    pub group: wgpu::BindGroup,
    layout: wgpu::BindGroupLayout,
    poses: GrowingBuffer,
    /// The buffer of driven poses that is bound, and the one with no valid pose that stands in for it.
    driven: wgpu::Buffer,
    undriven: wgpu::Buffer,
    /// The poses of this frame. The list is kept for its allocation, which can be megabytes.
    staged: Vec<GpuPose>,
    slots: HashMap<u64, Slot>,
    kept_end: usize,
}

impl Poses {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = Self::layout(&gpu.device);
        let poses = GrowingBuffer::new(gpu, "poses", wgpu::BufferUsages::STORAGE);
        let undriven = writable(&gpu.device, "no driven poses", DRIVEN_POSE_BYTES, wgpu::BufferUsages::STORAGE);
        let group =
            bind_group(&gpu.device, &layout, [poses.buffer().as_entire_binding(), undriven.as_entire_binding()]);
        Self {
            group,
            layout,
            poses,
            driven: undriven.clone(),
            undriven,
            staged: Vec::new(),
            slots: HashMap::new(),
            kept_end: 0,
        }
    }

    pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        bind_layout(device, wgpu::ShaderStages::VERTEX, &[buffer::Slot::Storage; 2])
    }

    /// Gives each set of kept pieces a place, which is the one that it had unless half of the room lies unused.
    pub fn place(&mut self, gpu: &Gpu, kept: &[&KeptPieces]) {
        let serials: HashSet<u64> = kept.iter().map(|own| own.serial).collect();
        self.slots.retain(|serial, _| serials.contains(serial));
        let lasting = kept.iter().filter(|own| self.slots.contains_key(&own.serial));
        if lasting.map(|own| own.poses.len()).sum::<usize>() * 2 < self.kept_end {
            self.slots.clear();
            self.kept_end = 0;
        }
        for own in kept {
            if !self.slots.contains_key(&own.serial) && self.kept_end + own.poses.len() < capacity::<GpuPose>(gpu) {
                self.slots.insert(own.serial, Slot { first: self.kept_end, version: 0 });
                self.kept_end += own.poses.len();
            }
        }
    }

    /// Stages the instances' poses. It leaves out those that show nothing, or no longer fit in the largest buffer.
    pub fn stage<'a>(&mut self, gpu: &Gpu, instances: &[Instance<'a>], has_section: bool) -> Vec<Placed<'a>> {
        let capacity = capacity::<GpuPose>(gpu);
        let mut shared: Vec<(&[Tint], usize, u32)> = Vec::new();
        let mut placed = Vec::with_capacity(instances.len());
        for Instance { model, pieces, is_sectioned } in instances {
            let count = model.pieces() as usize;
            let Some(geometry) = &model.geometry else { continue };
            let is_sectioned = u32::from(*is_sectioned && has_section);
            if let Pieces::Kept(kept) = pieces {
                if let Some((slot, (min, max, scale))) = self.slots.get(&kept.serial).zip(kept.reach) {
                    let (first, count) = (slot.first as u32, kept.poses.len().min(count) as u32);
                    let span = Span { first, count, stride: 1, tints: UNTINTED, is_sectioned };
                    let radius = (geometry.centre.abs() + geometry.reach).length() * scale;
                    placed.push(Placed {
                        geometry,
                        span,
                        kept: Some(&kept.poses),
                        min: min - radius,
                        max: max + radius,
                    });
                }
                continue;
            }
            if self.kept_end + self.staged.len() + count >= capacity {
                continue;
            }
            let mut tints_at = UNTINTED;
            if let Pieces::Tinted(_, tints) = *pieces {
                let known = shared.iter().find(|known| std::ptr::eq(known.0, tints) && known.1 == count);
                tints_at = known.map(|known| known.2).unwrap_or_else(|| {
                    shared.push((tints, count, (self.kept_end + self.staged.len()) as u32));
                    self.stage_tints(tints, count)
                });
            }
            let (pieces, stride) = match pieces {
                Pieces::Together(piece) | Pieces::Tinted(piece, _) => (std::slice::from_ref(piece), 0),
                Pieces::Each(each) => (&each[..each.len().min(count)], 1),
                Pieces::Kept(_) => continue,
            };
            let first = self.staged.len();
            self.staged.extend(pieces.iter().map(GpuPose::from));
            if let Some((min, max)) = bounds(geometry, &self.staged[first..]) {
                let span = Span {
                    first: (self.kept_end + first) as u32,
                    count: pieces.len() as u32,
                    stride,
                    tints: tints_at,
                    is_sectioned,
                };
                placed.push(Placed { geometry, span, kept: None, min, max });
            }
        }
        placed
    }

    /// Returns a piece's pose. It must be asked for before the upload.
    pub fn pose_of(&self, Placed { span, kept, .. }: &Placed, piece: u32) -> Option<GpuPose> {
        let poses = kept.unwrap_or_else(|| &self.staged[span.first as usize - self.kept_end..][..span.count as usize]);
        poses.get((piece * span.stride) as usize).copied()
    }

    fn stage_tints(&mut self, tints: &[Tint], count: usize) -> u32 {
        let first = self.staged.len();
        let holder = |tint: &Tint| GpuPose { tint: tint.color.with_alpha(tint.strength), ..GpuPose::zeroed() };
        self.staged.extend(tints.iter().take(count).map(holder));
        self.staged.resize(first + count, GpuPose::zeroed());
        (self.kept_end + first) as u32
    }

    /// Sends this frame's poses and the kept ones that have changed, and returns how many that is.
    pub fn upload(&mut self, gpu: &Gpu, kept: &[&KeptPieces], driven: Option<&wgpu::Buffer>) -> u32 {
        let is_replaced = self.poses.resize::<GpuPose>(gpu, self.kept_end + self.staged.len());
        if is_replaced {
            self.slots.values_mut().for_each(|slot| slot.version = 0);
        }
        let driven = driven.unwrap_or(&self.undriven);
        if is_replaced || *driven != self.driven {
            self.driven = driven.clone();
            self.group = bind_group(
                &gpu.device,
                &self.layout,
                [self.poses.buffer().as_entire_binding(), driven.as_entire_binding()],
            );
        }
        let mut sent = self.staged.len();
        for own in kept {
            let Some(slot) = self.slots.get_mut(&own.serial).filter(|slot| slot.version != own.version) else {
                continue;
            };
            for range in own.changed_since(std::mem::replace(&mut slot.version, own.version)) {
                sent += range.len();
                self.poses.write_at(gpu, slot.first + range.start, &own.poses[range]);
            }
        }
        self.poses.write_at(gpu, self.kept_end, &self.staged);
        self.staged.clear();
        sent as u32
    }
}

/// Returns the box around the whole model in each piece's pose, or `None` if all pieces are hidden.
fn bounds(geometry: &Geometry, poses: &[GpuPose]) -> Option<(Vec3, Vec3)> {
    let distinct = poses.chunk_by(|a, b| (a.translation, a.scale, a.rotation) == (b.translation, b.scale, b.rotation));
    let boxes = distinct.map(|alike| &alike[0]).filter(|pose| pose.scale > 0.0).map(|pose| {
        let turn = Mat3::from_quat(Quat::from_array(pose.rotation)) * pose.scale;
        let (centre, reach) =
            (pose.translation + turn * geometry.centre, turn.abs() * geometry.reach + pose.uncertainty());
        (centre - reach, centre + reach)
    });
    boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
