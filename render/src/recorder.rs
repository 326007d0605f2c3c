//! Begins a frame's passes, and counts what they draw.

use std::ops::{Deref, DerefMut, Range};

use crate::buffer::GrowingBuffer;
use crate::targets::{PassKind, Targets};
use crate::{FrameCost, Gpu};

pub(crate) struct PassRecorder<'a> {
    pub gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    pub cost: FrameCost,
    waits: bool,
}

pub(crate) struct Pass<'a> {
    pub is_multisampled: bool,
    pass: wgpu::RenderPass<'a>,
    cost: &'a mut FrameCost,
}

impl<'a> PassRecorder<'a> {
    pub fn new(gpu: &'a Gpu, waits: bool) -> Self {
        Self { gpu, encoder: gpu.device.create_command_encoder(&Default::default()), cost: FrameCost::default(), waits }
    }

    /// Submits what has been recorded so far.
    pub fn submit(&mut self) {
        let fresh = self.gpu.device.create_command_encoder(&Default::default());
        self.gpu.queue.submit([std::mem::replace(&mut self.encoder, fresh).finish()]);
        if self.waits {
            self.gpu.finish();
        }
    }

    pub fn picture(&mut self, targets: &Targets, stage: PassKind, globals: &wgpu::BindGroup) -> Pass<'_> {
        let mut pass = targets.begin_pass(&mut self.encoder, stage);
        pass.set_bind_group(0, globals, &[]);
        Pass { is_multisampled: targets.quality.is_multisampled(), pass, cost: &mut self.cost }
    }

    /// Begins a pass with no depth, over a cleared target or over what is there.
    pub fn flat(&mut self, view: &wgpu::TextureView, clears: bool, globals: &wgpu::BindGroup) -> Pass<'_> {
        let load = if clears { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            ..Default::default()
        });
        pass.set_bind_group(0, globals, &[]);
        Pass { is_multisampled: false, pass, cost: &mut self.cost }
    }

    /// Begins a pass with only depth, cleared to the farthest.
    pub fn depth(&mut self, view: &wgpu::TextureView) -> Pass<'_> {
        let pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        Pass { is_multisampled: false, pass, cost: &mut self.cost }
    }
}

impl Pass<'_> {
    pub fn draw_triangles(&mut self, indices: Range<u32>, instances: Range<u32>) {
        self.count(indices.len() as u64 / 3 * instances.len() as u64);
        self.pass.draw_indexed(indices, 0, instances);
    }

    /// Draws strips of four vertices.
    pub fn draw_quads(&mut self, count: u32) {
        self.count(2 * u64::from(count));
        self.pass.draw(0..4, 0..count);
    }

    /// Draws a strip of four vertices for each item.
    pub fn draw_each(&mut self, items: &GrowingBuffer, pipeline: &wgpu::RenderPipeline) {
        if items.count() > 0 {
            self.set_pipeline(pipeline);
            self.set_vertex_buffer(0, items.buffer().slice(..));
            self.draw_quads(items.count());
        }
    }

    fn count(&mut self, triangles: u64) {
        self.cost.draw_calls += 1;
        self.cost.triangles += triangles;
    }
}

impl<'a> Deref for Pass<'a> {
    type Target = wgpu::RenderPass<'a>;

    fn deref(&self) -> &Self::Target {
        &self.pass
    }
}

impl DerefMut for Pass<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.pass
    }
}
