//! What every shader of the picture can read: camera, sun, ground and shadow maps.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};

use crate::buffer::{Slot, bind_group, bind_layout, writable};
use crate::camera::{Axes, NEAR};
use crate::sun::{CASCADES, Cascade, towards_sun};
use crate::{Frame, Gpu, Quality, Slab};

/// Stands in for the height of a ground that is absent or seen from below.
pub(crate) const NO_GROUND: f32 = -1e9;
/// An orthographic camera that is within this many radians of level sees the ground edge on.
const EDGE_ON: f32 = 1e-3;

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
    target_distance: f32,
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
    orthographic_depth: f32,
    padding: [u32; 3],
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
            ground_height: ground_height(frame).unwrap_or(NO_GROUND),
            up,
            target_distance: camera.distance,
            forward,
            haze_per_metre: if camera.is_orthographic { 0.0 } else { 1.0 / (camera.distance * 5.0 + 40.0) },
            towards_sun: towards_sun(),
            half_height_slope: camera.half_height_slope(),
            viewport_px,
            shadow_texel_metres: cascades.map(|cascade| cascade.texel_metres),
            section: frame.section.unwrap_or(Slab::EVERYWHERE).to_array(),
            shadow_texels: quality.shadow_texels() as f32,
            particle_stride: quality.particle_stride(),
            particles,
            has_full_shadows: quality.has_full_shadows().into(),
            orthographic_depth: camera.reach().map_or(0.0, |reach| 2.0 * reach),
            padding: [0; 3],
        };
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
    }
}

/// Returns the ground's height, unless the camera is under it. An orthographic one is so only if it looks up.
fn ground_height(frame: &Frame<'_>) -> Option<f32> {
    let camera = &frame.camera;
    let is_over = |height: f32| {
        if camera.is_orthographic { camera.axes().forward.y < EDGE_ON } else { camera.eye().y - height > 1e-3 }
    };
    frame.ground_height.filter(|&height| height.is_finite() && is_over(height))
}

/// Returns whether the top of the ground can be seen.
pub(crate) fn shows_ground(frame: &Frame<'_>) -> bool {
    let is_edge_on = frame.camera.is_orthographic && frame.camera.axes().forward.y > -EDGE_ON;
    ground_height(frame).is_some() && !is_edge_on
}
