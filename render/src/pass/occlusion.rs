//! Ambient occlusion: measured from the depth of what is opaque at half size, smoothed, and multiplied in.

use wgpu::BindingResource::{Sampler, TextureView};

use super::pipeline::{PipelineDef, TWO_SIDED_STRIP, smooth_sampler};
use super::{compile, shaders};
use crate::buffer::{Slot, bind_group, bind_layout};
use crate::globals::Globals;
use crate::recorder::{Pass, PassRecorder};
use crate::targets::{COLOR_FORMAT, SAMPLES, Targets, target};

/// The share of light that is left, and the depth in metres.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg16Float;

const MULTIPLY: wgpu::BlendState = wgpu::BlendState {
    color: wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Zero,
        dst_factor: wgpu::BlendFactor::Src,
        operation: wgpu::BlendOperation::Add,
    },
    alpha: wgpu::BlendComponent::OVER,
};

pub(crate) struct Occlusion {
    depth_layout: wgpu::BindGroupLayout,
    map_layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    measure: wgpu::RenderPipeline,
    smooth: wgpu::RenderPipeline,
    darken: wgpu::RenderPipeline,
    /// The noisy map and the smooth one, each as a target and as a source.
    maps: Option<[(wgpu::TextureView, wgpu::BindGroup); 2]>,
}

impl Occlusion {
    pub fn new(device: &wgpu::Device, globals: &Globals) -> Self {
        let depth_layout = bind_layout(device, wgpu::ShaderStages::FRAGMENT, &[Slot::MultisampledDepth]);
        let map_layout = bind_layout(device, wgpu::ShaderStages::FRAGMENT, &[Slot::Color, Slot::Sampler]);
        let measure = PipelineDef {
            module: &compile(device, &shaders::OCCLUSION),
            vertex: "cover_screen",
            fragment: "measure_occlusion",
            groups: &[Some(&globals.layout), Some(&depth_layout)],
            buffers: &[],
            primitive: TWO_SIDED_STRIP,
            blend: None,
        };
        let smooth = PipelineDef {
            fragment: "smooth_occlusion",
            groups: &[Some(&globals.layout), None, Some(&map_layout)],
            ..measure
        };
        let darken = PipelineDef { fragment: "darken", blend: Some(MULTIPLY), ..smooth };
        Self {
            measure: measure.build_for(device, FORMAT, None),
            smooth: smooth.build_for(device, FORMAT, None),
            darken: darken.build_for(device, COLOR_FORMAT, Some(SAMPLES)),
            sampler: smooth_sampler(device),
            maps: None,
            depth_layout,
            map_layout,
        }
    }

    /// Frees the maps, which fit one size of picture.
    pub fn release(&mut self) {
        self.maps = None;
    }

    pub fn measure(&mut self, recorder: &mut PassRecorder<'_>, targets: &Targets, globals: &wgpu::BindGroup) {
        let device = &recorder.gpu.device;
        let [noisy, smooth] = self.maps.get_or_insert_with(|| {
            std::array::from_fn(|_| {
                let view = target(device, "occlusion", (targets.size + 1) / 2, FORMAT, 1);
                let group = bind_group(device, &self.map_layout, [TextureView(&view), Sampler(&self.sampler)]);
                (view, group)
            })
        });
        let depth = bind_group(device, &self.depth_layout, [TextureView(&targets.depth)]);
        for (pipeline, index, source, into) in
            [(&self.measure, 1, &depth, &noisy.0), (&self.smooth, 2, &noisy.1, &smooth.0)]
        {
            let mut pass = recorder.flat(into, true, globals);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(index, source, &[]);
            pass.draw_quads(1);
        }
    }

    pub fn darken(&self, pass: &mut Pass<'_>) {
        if let Some([_, (_, smooth)]) = &self.maps {
            pass.set_pipeline(&self.darken);
            pass.set_bind_group(2, smooth, &[]);
            pass.draw_quads(1);
        }
    }
}
