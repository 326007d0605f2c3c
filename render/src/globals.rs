//! What every shader of the picture can read: camera, sun, ground and shadow maps.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};

use crate::buffer::{Slot, bind_group, bind_layout, writable};
use crate::camera::{Axes, NEAR};
use crate::sun::{CASCADES, Cascade, towards_sun};
use crate::{Frame, Gpu, Quality, Slab};

/// Stands in for the height of a ground that is absent or seen from below.
pub(crate) const NO_GROUND: f32 = -1e9;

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
    section: [f32; 8],
    shadow_texels: f32,
    particle_stride: u32,
    particles: u32,
    has_full_shadows: u32,
}

pub(crate) struct Globals {
    pub layout: wgpu::BindGroupLayout,
    uniforms: wgpu::Buffer,
    sampler: wgpu::Sampler,
}

impl Globals {
    pub fn new(device: &wgpu::Device) -> Self {
        let slots = [Slot::Uniform, Slot::DepthLayers, Slot::ComparingSampler];
        Self {
            layout: bind_layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &slots),
            uniforms: writable(device, "globals", size_of::<Uniforms>() as u64, wgpu::BufferUsages::UNIFORM),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("shadow"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..Default::default()
            }),
        }
    }

    pub fn group(&self, device: &wgpu::Device, shadow_maps: &wgpu::TextureView) -> wgpu::BindGroup {
        use wgpu::BindingResource::{Sampler, TextureView};
        bind_group(
            device,
            &self.layout,
            [self.uniforms.as_entire_binding(), TextureView(shadow_maps), Sampler(&self.sampler)],
        )
    }

    pub fn prepare(
        &self,
        gpu: &Gpu,
        frame: &Frame<'_>,
        size: UVec2,
        cascades: &[Cascade; CASCADES],
        quality: Quality,
        particles: u32,
    ) {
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
            section: frame.section.unwrap_or(Slab::EVERYWHERE).to_array(),
            shadow_texels: quality.shadow_texels() as f32,
            particle_stride: quality.particle_stride(),
            particles,
            has_full_shadows: quality.has_full_shadows().into(),
        };
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
    }
}

/// Returns the ground's height, if the eye is above it.
pub(crate) fn visible_ground(frame: &Frame<'_>) -> Option<f32> {
    (frame.ground_height).filter(|height| height.is_finite() && frame.camera.eye().y - height > 1e-3)
}
