//! Lines of constant width on screen.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::Pass;
use super::pipeline::{OVER, Pipeline, PipelineDef, TWO_SIDED_STRIP};
use crate::buffer::GrowingBuffer;
use crate::globals::Globals;
use crate::{Gpu, Line};

/// `Line` in `lines.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GpuLine {
    from: Vec3,
    to: Vec3,
    color: [u8; 4],
    width_px: f32,
    on_top: u32,
}

pub(crate) struct Lines {
    pipeline: Pipeline,
    lines: GrowingBuffer,
}

impl Lines {
    pub fn new(gpu: &Gpu, globals: &Globals) -> Self {
        let pipeline = PipelineDef {
            module: &shader!(gpu.device, "slab", "globals", "lines"),
            vertex: "place_line",
            fragment: "shade_line",
            groups: &[Some(&globals.layout)],
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<GpuLine>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32, 4 => Uint32
                ],
            })],
            primitive: TWO_SIDED_STRIP,
            blend: OVER,
        }
        .build(&gpu.device);
        Self { pipeline, lines: GrowingBuffer::new(gpu, "lines", wgpu::BufferUsages::VERTEX) }
    }

    pub fn prepare(&mut self, gpu: &Gpu, lines: &[Line]) {
        let mut lines: Vec<GpuLine> = (lines.iter())
            .filter(|line| line.from.is_finite() && line.to.is_finite())
            .filter(|line| line.width_px.is_finite() && line.width_px > 0.0)
            .map(|line| GpuLine {
                from: line.from,
                to: line.to,
                color: line.color.with_alpha(line.opacity),
                width_px: line.width_px,
                on_top: line.on_top.into(),
            })
            .collect();
        lines.sort_by_key(|line| line.on_top);
        self.lines.write(gpu, &lines);
    }

    pub fn draw(&self, pass: &mut Pass<'_>) {
        self.lines.draw_quads(pass, self.pipeline.for_pass(pass));
    }
}
