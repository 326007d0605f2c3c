//! Lines of constant width on screen. They are drawn over a copy of the scene, and test its depth themselves.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::pipeline::{OVER, PipelineDef, TWO_SIDED_STRIP};
use super::{compile, shaders};
use crate::buffer::{GrowingBuffer, Slot, bind_group, bind_layout};
use crate::globals::Globals;
use crate::recorder::PassRecorder;
use crate::targets::{COLOR_FORMAT, Targets};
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
    /// The pipelines for a scene without anti-aliasing, and with it.
    pipelines: [(wgpu::BindGroupLayout, wgpu::RenderPipeline); 2],
    lines: GrowingBuffer,
}

impl Lines {
    pub fn new(gpu: &Gpu, globals: &Globals) -> Self {
        let module = &compile(&gpu.device, &shaders::LINES);
        let kinds = [(Slot::Depth, "shade_line"), (Slot::MultisampledDepth, "shade_line_over_samples")];
        let pipelines = kinds.map(|(slot, fragment)| {
            let depth = bind_layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, &[slot]);
            let definition = PipelineDef {
                module,
                vertex: "place_line",
                fragment,
                groups: &[Some(&globals.layout), Some(&depth)],
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<GpuLine>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![
                        0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32, 4 => Uint32
                    ],
                })],
                primitive: TWO_SIDED_STRIP,
                blend: OVER,
            };
            let pipeline = definition.build_for(&gpu.device, COLOR_FORMAT, None);
            (depth, pipeline)
        });
        Self { pipelines, lines: GrowingBuffer::new(gpu, "lines", wgpu::BufferUsages::VERTEX) }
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

    pub fn draw(&self, recorder: &mut PassRecorder<'_>, targets: &Targets, globals: &wgpu::BindGroup) {
        let (layout, pipeline) = &self.pipelines[usize::from(targets.quality.is_multisampled())];
        let depth = bind_group(&recorder.gpu.device, layout, [wgpu::BindingResource::TextureView(&targets.depth)]);
        let mut pass = recorder.flat(&targets.picture, false, globals);
        pass.set_bind_group(1, &depth, &[]);
        pass.draw_each(&self.lines, pipeline);
    }
}
