//! Outlines around what is hovered and what is selected: a mask of each, and a pass that traces their edges.

use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{BlendComponent, BlendFactor, BlendOperation};

use super::Recorder;
use super::pipeline::{OVER, PipelineDef, SOLID_TRIANGLES, TWO_SIDED_STRIP, smooth_sampler};
use crate::batches::{Scene, VERTEX_BUFFERS};
use crate::buffer::{Slot, bind_group, bind_layout, storage_layout};
use crate::globals::Globals;
use crate::targets::{COLOR_FORMAT, Targets, target};

/// Red for hovered, and green for selected.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg8Unorm;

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
            module: &shader!(device, "slab", "globals", "poses", "screen", "outlines"),
            vertex: "place_marked",
            fragment: "mark",
            groups: &[Some(&globals.layout), Some(&storage_layout(device))],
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
        let (mark, trace) = (mark.build_for(device, FORMAT, None), trace.build_for(device, COLOR_FORMAT, None));
        Self { layout, sampler: smooth_sampler(device), mark, trace, mask: None }
    }

    /// Frees the mask, which fits one size of picture.
    pub fn release(&mut self) {
        self.mask = None;
    }

    pub fn draw(
        &mut self,
        recorder: &mut Recorder<'_>,
        targets: &Targets,
        globals: &wgpu::BindGroup,
        hovered_and_selected: [Scene<'_>; 2],
    ) {
        if hovered_and_selected.iter().all(Scene::is_empty) {
            return;
        }
        let device = &recorder.gpu.device;
        let mask = self.mask.get_or_insert_with(|| target(device, "outline mask", targets.size, FORMAT, 1));
        let mut pass = recorder.flat(mask, true, globals);
        for (scene, channel) in hovered_and_selected.iter().zip([wgpu::Color::RED, wgpu::Color::GREEN]) {
            pass.set_blend_constant(channel);
            scene.draw(&mut pass, |_, _| Some(&self.mark));
        }
        drop(pass);

        let mut pass = recorder.flat(&targets.resolved, false, globals);
        pass.set_pipeline(&self.trace);
        pass.set_bind_group(2, &bind_group(device, &self.layout, [TextureView(mask), Sampler(&self.sampler)]), &[]);
        pass.draw_quads(1);
    }
}
