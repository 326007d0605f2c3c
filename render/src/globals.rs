//! What every shader of the picture can read: camera, sun, ground and shadow maps.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};

use crate::buffer::writable;
use crate::camera::{Axes, NEAR};
use crate::sun::{CASCADES, Cascade, towards_sun};
use crate::{Frame, Gpu};

/// Stands in for the height of a ground that is absent or seen from below.
const NO_GROUND: f32 = -1e9;

/// `Globals` in `globals.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniforms {
    clip_from_world: [f32; 16],
    shadow_from_world: [[f32; 16]; CASCADES],
    eye: Vec3,
    near: f32,
    right: Vec3,
    ground_height: f32,
    up: Vec3,
    haze_start: f32,
    forward: Vec3,
    haze_per_metre: f32,
    towards_sun: Vec3,
    half_height_slope: f32,
    viewport_px: Vec2,
    shadow_texel_metres: [f32; CASCADES],
}

pub(crate) struct Globals {
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
    uniforms: wgpu::Buffer,
}

impl Globals {
    pub fn new(device: &wgpu::Device, shadow_maps: &wgpu::TextureView) -> Self {
        let uniforms = writable(device, "globals", size_of::<Uniforms>() as u64, wgpu::BufferUsages::UNIFORM);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("shadow"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let slot = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("globals"),
            entries: &[
                slot(
                    0,
                    wgpu::BindingType::Buffer {
                        ty: wgpu::BufferBindingType::Uniform,
                        has_dynamic_offset: false,
                        min_binding_size: None,
                    },
                ),
                slot(
                    1,
                    wgpu::BindingType::Texture {
                        sample_type: wgpu::TextureSampleType::Depth,
                        view_dimension: wgpu::TextureViewDimension::D2Array,
                        multisampled: false,
                    },
                ),
                slot(2, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison)),
            ],
        });
        let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("globals"),
            layout: &layout,
            entries: &[
                entry(0, uniforms.as_entire_binding()),
                entry(1, wgpu::BindingResource::TextureView(shadow_maps)),
                entry(2, wgpu::BindingResource::Sampler(&sampler)),
            ],
        });
        Self { layout, group, uniforms }
    }

    pub fn prepare(&self, gpu: &Gpu, frame: &Frame<'_>, size: UVec2, cascades: &[Cascade; CASCADES]) {
        let camera = frame.camera.sanitized();
        let Axes { right, up, forward } = camera.axes();
        let viewport_px = size.as_vec2();
        let uniforms = Uniforms {
            clip_from_world: camera.clip_from_world(viewport_px.x / viewport_px.y).to_cols_array(),
            shadow_from_world: cascades.map(|cascade| cascade.clip_from_world.to_cols_array()),
            eye: camera.eye(),
            near: NEAR,
            right,
            ground_height: visible_ground(frame).unwrap_or(NO_GROUND),
            up,
            // Haze starts behind the subject, whether that is a prop or a district.
            haze_start: camera.distance,
            forward,
            haze_per_metre: 1.0 / (camera.distance * 5.0 + 40.0),
            towards_sun: towards_sun(),
            half_height_slope: camera.half_height_slope(),
            viewport_px,
            shadow_texel_metres: cascades.map(|cascade| cascade.texel_metres),
        };
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
    }
}

/// The ground's height, if the eye is above it.
pub(crate) fn visible_ground(frame: &Frame<'_>) -> Option<f32> {
    (frame.ground_height).filter(|height| height.is_finite() && frame.camera.eye().y - height > 1e-3)
}
