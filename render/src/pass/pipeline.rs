//! What the pipelines that draw colour have in common.

use crate::recorder::Pass;
use crate::targets::{COLOR_FORMAT, DEPTH_FORMAT, SAMPLES};

pub(super) const SOLID_TRIANGLES: wgpu::PrimitiveState = wgpu::PrimitiveState {
    topology: wgpu::PrimitiveTopology::TriangleList,
    strip_index_format: None,
    front_face: wgpu::FrontFace::Ccw,
    cull_mode: Some(wgpu::Face::Back),
    unclipped_depth: false,
    polygon_mode: wgpu::PolygonMode::Fill,
    conservative: false,
};

pub(super) const TWO_SIDED_STRIP: wgpu::PrimitiveState =
    wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, cull_mode: None, ..SOLID_TRIANGLES };

pub(super) const OVER: Option<wgpu::BlendState> = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);

pub(super) struct PipelineDef<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub primitive: wgpu::PrimitiveState,
    /// What blends leaves depth alone.
    pub blend: Option<wgpu::BlendState>,
}

/// Draws into the picture, with anti-aliasing or without.
pub(super) struct Pipeline([wgpu::RenderPipeline; 2]);

impl Pipeline {
    pub fn for_pass(&self, pass: &Pass<'_>) -> &wgpu::RenderPipeline {
        &self.0[usize::from(pass.is_multisampled)]
    }
}

impl PipelineDef<'_> {
    pub fn build(&self, device: &wgpu::Device) -> Pipeline {
        Pipeline([1, SAMPLES].map(|samples| self.build_for(device, COLOR_FORMAT, Some(samples))))
    }

    /// Builds a pipeline for a pass with depth and this many samples, or for a flat pass.
    pub fn build_for(
        &self,
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        samples: Option<u32>,
    ) -> wgpu::RenderPipeline {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.fragment),
            layout: Some(&layout(device, self.groups)),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers: self.buffers,
            },
            primitive: self.primitive,
            depth_stencil: samples.map(|_| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(self.blend.is_none()),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: samples.unwrap_or(1), ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: self.module,
                entry_point: Some(self.fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format,
                    blend: self.blend,
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Makes a sampler for reading a flat target between its pixels.
pub(super) fn smooth_sampler(device: &wgpu::Device) -> wgpu::Sampler {
    let linear = wgpu::FilterMode::Linear;
    device.create_sampler(&wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() })
}

pub(super) fn layout(device: &wgpu::Device, groups: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: groups,
        immediate_size: 0,
    })
}
