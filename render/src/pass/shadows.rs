//! The depth of opaque faces as the sun sees them.

use super::pipeline::{SOLID_TRIANGLES, layout};
use crate::Gpu;
use crate::buffer::{single_group, single_layout, storage_layout, writable};
use crate::model::Layer;
use crate::poses::Poses;
use crate::sun::{CASCADES, Cascade, SHADOW_TEXELS};
use crate::targets::DEPTH_FORMAT;

pub(crate) struct Shadows {
    /// One array layer for each cascade.
    pub maps: wgpu::TextureView,
    layers: [ShadowMap; CASCADES],
    pipeline: wgpu::RenderPipeline,
}

struct ShadowMap {
    view: wgpu::TextureView,
    clip_from_world: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl Shadows {
    pub fn new(device: &wgpu::Device) -> Self {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("shadow maps"),
            size: wgpu::Extent3d {
                width: SHADOW_TEXELS,
                height: SHADOW_TEXELS,
                depth_or_array_layers: CASCADES as u32,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let uniform = single_layout(device, wgpu::BufferBindingType::Uniform);
        let layers = std::array::from_fn(|layer| {
            let bytes = size_of::<glam::Mat4>() as u64;
            let clip_from_world = writable(device, "cascade", bytes, wgpu::BufferUsages::UNIFORM);
            ShadowMap {
                view: texture.create_view(&wgpu::TextureViewDescriptor {
                    dimension: Some(wgpu::TextureViewDimension::D2),
                    base_array_layer: layer as u32,
                    array_layer_count: Some(1),
                    ..Default::default()
                }),
                group: single_group(device, &uniform, &clip_from_world),
                clip_from_world,
            }
        });
        Self { maps: texture.create_view(&Default::default()), layers, pipeline: pipeline(device, &uniform) }
    }

    pub fn prepare(&self, gpu: &Gpu, cascades: &[Cascade; CASCADES]) {
        for (map, cascade) in self.layers.iter().zip(cascades) {
            let matrix = bytemuck::bytes_of(&cascade.clip_from_world);
            gpu.queue.write_buffer(&map.clip_from_world, 0, matrix);
        }
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, poses: &Poses) {
        for map in &self.layers {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("shadows"),
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &map.view,
                    depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &map.group, &[]);
            poses.draw(&mut pass, Layer::Opaque);
        }
    }
}

fn pipeline(device: &wgpu::Device, uniform: &wgpu::BindGroupLayout) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("shadows"),
        layout: Some(&layout(device, &[Some(uniform), Some(&storage_layout(device))])),
        vertex: wgpu::VertexState {
            module: &shader!(device, "poses", "shadows"),
            entry_point: Some("place_caster"),
            compilation_options: Default::default(),
            buffers: &Poses::VERTEX_BUFFERS,
        },
        primitive: SOLID_TRIANGLES,
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState { constant: 4, slope_scale: 1.0, clamp: 0.0 },
        }),
        multisample: Default::default(),
        fragment: None,
        multiview_mask: None,
        cache: None,
    })
}
