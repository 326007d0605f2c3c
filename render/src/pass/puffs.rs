//! Dust billboards.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::pipeline::{OVER, Pipeline, PipelineDef, TWO_SIDED_STRIP};
use super::{compile, shaders};
use crate::buffer::GrowingBuffer;
use crate::globals::Globals;
use crate::recorder::Pass;
use crate::{Camera, Gpu, Puff};

/// `Puff` in `puffs.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GpuPuff {
    at: Vec3,
    radius: f32,
    color: [u8; 4],
    seed: f32,
}

pub(crate) struct Puffs {
    pipeline: Pipeline,
    puffs: GrowingBuffer,
}

impl Puffs {
    pub fn new(gpu: &Gpu, globals: &Globals) -> Self {
        let pipeline = PipelineDef {
            module: &compile(&gpu.device, &shaders::PUFFS),
            vertex: "place_puff",
            fragment: "shade_puff",
            groups: &[Some(&globals.layout)],
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<GpuPuff>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Unorm8x4, 3 => Float32],
            })],
            primitive: TWO_SIDED_STRIP,
            blend: OVER,
        }
        .build(&gpu.device);
        Self { pipeline, puffs: GrowingBuffer::new(gpu, "puffs", wgpu::BufferUsages::VERTEX) }
    }

    pub fn prepare(&mut self, gpu: &Gpu, puffs: &[Puff], camera: &Camera) {
        let mut puffs: Vec<GpuPuff> = (puffs.iter())
            .filter(|puff| puff.at.is_finite() && puff.radius.is_finite() && puff.seed.is_finite())
            .filter(|puff| puff.radius > 0.0 && puff.opacity > 0.0)
            .map(|puff| GpuPuff {
                at: puff.at,
                radius: puff.radius,
                color: puff.color.with_alpha(puff.opacity),
                seed: puff.seed,
            })
            .collect();
        let forward = camera.axes().forward;
        puffs.sort_by(|a, b| b.at.dot(forward).total_cmp(&a.at.dot(forward)));
        self.puffs.write(gpu, &puffs);
    }

    pub fn draw(&self, pass: &mut Pass<'_>) {
        pass.draw_each(&self.puffs, self.pipeline.for_pass(pass));
    }
}
