//! Outlines and ghosts: a mask of what is marked, and a pass that draws it over the picture.

use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{BlendComponent, BlendFactor, BlendOperation};

use super::pipeline::{OVER, PipelineDef, SOLID_TRIANGLES, TWO_SIDED_STRIP, smooth_sampler};
use super::{compile, shaders};
use crate::batches::{Scene, VERTEX_BUFFERS};
use crate::buffer::{Slot, bind_group, bind_layout};
use crate::globals::Globals;
use crate::poses::Poses;
use crate::recorder::PassRecorder;
use crate::targets::{COLOR_FORMAT, Targets, target};

/// What each face adds to the mask if it is hovered, selected, or a ghost.
const CHANNELS: [wgpu::Color; 3] =
    [wgpu::Color::RED, wgpu::Color::GREEN, wgpu::Color { b: 0.12, ..wgpu::Color::BLACK }];

/// The blend constant picks the channel.
const INTO_CHANNEL: BlendComponent =
    BlendComponent { src_factor: BlendFactor::Constant, dst_factor: BlendFactor::One, operation: BlendOperation::Add };

pub(crate) struct Outlines {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    mark: wgpu::RenderPipeline,
    trace: wgpu::RenderPipeline,
    mask: Option<wgpu::TextureView>,
}

impl Outlines {
    pub fn new(device: &wgpu::Device, globals: &Globals) -> Self {
        let layout = bind_layout(device, wgpu::ShaderStages::FRAGMENT, &[Slot::Color, Slot::Sampler]);
        let mark = PipelineDef {
            module: &compile(device, &shaders::OUTLINES),
            vertex: "place_marked",
            fragment: "mark",
            groups: &[Some(&globals.layout), Some(&Poses::layout(device))],
            buffers: &VERTEX_BUFFERS,
            primitive: wgpu::PrimitiveState { cull_mode: None, ..SOLID_TRIANGLES },
            blend: Some(wgpu::BlendState { color: INTO_CHANNEL, alpha: INTO_CHANNEL }),
        };
        let trace = PipelineDef {
            vertex: "cover_screen",
            fragment: "trace",
            groups: &[Some(&globals.layout), None, Some(&layout)],
            buffers: &[],
            primitive: TWO_SIDED_STRIP,
            blend: OVER,
            ..mark
        };
        let (mark, trace) = (mark.build_for(device, COLOR_FORMAT, None), trace.build_for(device, COLOR_FORMAT, None));
        Self { layout, sampler: smooth_sampler(device), mark, trace, mask: None }
    }

    /// Frees the mask, which fits one size of picture.
    pub fn release(&mut self) {
        self.mask = None;
    }

    pub fn draw(
        &mut self,
        recorder: &mut PassRecorder<'_>,
        targets: &Targets,
        globals: &wgpu::BindGroup,
        marked: [Scene<'_>; CHANNELS.len()],
    ) {
        if marked.iter().all(Scene::is_empty) {
            return;
        }
        let device = &recorder.gpu.device;
        let mask = self.mask.get_or_insert_with(|| target(device, "outline mask", targets.size, COLOR_FORMAT, 1));
        let mut pass = recorder.flat(mask, true, globals);
        for (scene, channel) in marked.iter().zip(CHANNELS) {
            pass.set_blend_constant(channel);
            scene.draw(&mut pass, |_, _| Some(&self.mark));
        }
        drop(pass);

        let mut pass = recorder.flat(&targets.picture, false, globals);
        pass.set_pipeline(&self.trace);
        pass.set_bind_group(2, &bind_group(device, &self.layout, [TextureView(mask), Sampler(&self.sampler)]), &[]);
        pass.draw_quads(1);
    }
}
