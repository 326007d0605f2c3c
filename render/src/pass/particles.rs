//! A fixed pool of particles: moved by a compute pass, over a map of the heights of what lies still.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx::orthographic, view::look_to_mat4};
use glam::{Mat4, UVec2, Vec3};

use wgpu::{BufferUsages, ShaderStages};

use super::Casters;
use super::casters::{DepthMap, Sight};
use super::pipeline::{Pipeline, PipelineDef, SOLID_TRIANGLES, layout};
use super::{compile, shaders};
use crate::batches::Scene;
use crate::buffer::{Slot, bind_group, bind_layout, filled, storage_layout, writable};
use crate::burst::GpuParticle;
use crate::fingerprint::Fingerprint;
use crate::globals::{Globals, NO_GROUND};
use crate::recorder::{Pass, PassRecorder};
use crate::targets::{DEPTH_FORMAT, target};
use crate::{Burst, Frame, Gpu, MOST_PARTICLES, Quality};

const HEIGHT_TEXELS: u32 = 1024;
/// The map of heights reaches this far above and below y = 0, in metres.
const HEIGHT_REACH: f32 = 2000.0;
/// The map costs a pass over the scene, and what lies still changes slowly.
const TICKS_PER_MAP: u32 = 10;
/// `WORKGROUP` in `flight.wgsl`.
const WORKGROUP: u32 = 64;
/// `BATCH` in `particles.wgsl`. Instances of a single particle would be too small to draw quickly.
const BATCH: u16 = 256;
/// A tetrahedron whose faces each begin at a different corner, which shades it.
const FACES: [u16; 12] = [0, 3, 1, 1, 3, 2, 2, 0, 1, 3, 0, 2];

/// `Flight` in `flight.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Flight {
    map_from_world: [f32; 16],
    tick: u32,
    count: u32,
    ground_height: f32,
    height_reach: f32,
}

pub(crate) struct Particles {
    pool: wgpu::Buffer,
    /// How many particles have been emitted since the pool was cleared.
    emitted: u64,
    /// The tick, and the number emitted, when the particles last moved.
    moved: (u32, u64),
    heights: DepthMap,
    /// When the map was drawn, and how it lies.
    mapped: Option<(u32, Mat4)>,
    flight: wgpu::Buffer,
    flight_group: wgpu::BindGroup,
    fly: wgpu::ComputePipeline,
    indices: wgpu::Buffer,
    pool_group: wgpu::BindGroup,
    pipeline: Pipeline,
}

impl Particles {
    pub fn new(gpu: &Gpu, globals: &Globals, casters: &Casters) -> Self {
        let device = &gpu.device;
        let pool_bytes = u64::from(MOST_PARTICLES) * size_of::<GpuParticle>() as u64;
        let pool = writable(device, "particles", pool_bytes, BufferUsages::STORAGE);
        let flight = writable(device, "flight", size_of::<Flight>() as u64, BufferUsages::UNIFORM);
        let heights = casters.map(device, target(device, "heights", UVec2::splat(HEIGHT_TEXELS), DEPTH_FORMAT, 1));
        let flight_layout =
            bind_layout(device, ShaderStages::COMPUTE, &[Slot::Uniform, Slot::WritableStorage, Slot::Depth]);
        let flight_resources =
            [flight.as_entire_binding(), pool.as_entire_binding(), wgpu::BindingResource::TextureView(&heights.view)];
        let indices: Vec<u16> = (0..BATCH).flat_map(|particle| FACES.map(|corner| 4 * particle + corner)).collect();
        Self {
            flight_group: bind_group(device, &flight_layout, flight_resources),
            fly: device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("flight"),
                layout: Some(&layout(device, &[Some(&flight_layout)])),
                module: &compile(device, &shaders::FLIGHT),
                entry_point: Some("fly"),
                compilation_options: Default::default(),
                cache: None,
            }),
            indices: filled(gpu, "particle faces", &indices, BufferUsages::INDEX),
            pool_group: bind_group(device, &storage_layout(device), [pool.as_entire_binding()]),
            pipeline: PipelineDef {
                module: &compile(device, &shaders::PARTICLES),
                vertex: "place_particle",
                fragment: "shade_particle",
                groups: &[Some(&globals.layout), Some(&storage_layout(device))],
                buffers: &[],
                primitive: SOLID_TRIANGLES,
                blend: None,
            }
            .build(device),
            emitted: 0,
            moved: (0, 0),
            mapped: None,
            pool,
            heights,
            flight,
        }
    }

    pub fn count(&self) -> u32 {
        self.emitted.min(MOST_PARTICLES.into()) as u32
    }

    pub fn clear(&mut self) {
        self.emitted = 0;
        self.moved = (0, 0);
        self.mapped = None;
    }

    /// Adds the bursts' particles to the pool, and returns whether there were any.
    pub fn emit<'a>(&mut self, gpu: &Gpu, bursts: impl IntoIterator<Item = &'a Burst>) -> bool {
        let before = self.emitted;
        let mut born = bursts.into_iter().flat_map(Burst::particles).peekable();
        while born.peek().is_some() {
            let slot = self.emitted % u64::from(MOST_PARTICLES);
            let run: Vec<GpuParticle> = born.by_ref().take(MOST_PARTICLES as usize - slot as usize).collect();
            gpu.queue.write_buffer(&self.pool, slot * size_of::<GpuParticle>() as u64, bytemuck::cast_slice(&run));
            self.emitted += run.len() as u64;
        }
        self.emitted > before
    }

    /// The view of the map of heights: around what the camera looks at, in steps, so that texels keep their places.
    pub fn overhead(frame: &Frame<'_>) -> Mat4 {
        let camera = frame.camera.sanitized();
        let radius = (camera.distance * 0.6).clamp(32.0, 512.0).log2().ceil().exp2();
        let step = radius / 4.0;
        let above = ((camera.target / step).round() * step).with_y(HEIGHT_REACH);
        orthographic(-radius, radius, -radius, radius, 0.0, 2.0 * HEIGHT_REACH)
            * look_to_mat4(above, Vec3::NEG_Y, Vec3::NEG_Z)
    }

    pub fn advance(
        &mut self,
        recorder: &mut PassRecorder<'_>,
        frame: &Frame<'_>,
        casters: &Casters,
        scene: Scene<'_>,
        solids: Fingerprint,
    ) {
        let now = (frame.tick, self.emitted);
        if self.emitted == 0 || std::mem::replace(&mut self.moved, now) == now {
            return;
        }
        self.mapped.take_if(|(tick, _)| frame.tick.abs_diff(*tick) >= TICKS_PER_MAP);
        let (_, map_from_world) = *self.mapped.get_or_insert_with(|| {
            let overhead = Self::overhead(frame);
            casters.draw(recorder, &mut self.heights, Sight::new(overhead, None, false), scene, solids);
            (frame.tick, overhead)
        });
        let flight = Flight {
            map_from_world: map_from_world.to_cols_array(),
            tick: frame.tick,
            count: self.count(),
            ground_height: frame.ground_height.filter(|height| height.is_finite()).unwrap_or(NO_GROUND),
            height_reach: HEIGHT_REACH,
        };
        recorder.gpu.queue.write_buffer(&self.flight, 0, bytemuck::bytes_of(&flight));
        let mut pass = recorder.encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.fly);
        pass.set_bind_group(0, &self.flight_group, &[]);
        pass.dispatch_workgroups(self.count().div_ceil(WORKGROUP), 1, 1);
        drop(pass);
        recorder.submit();
    }

    pub fn draw(&self, pass: &mut Pass<'_>, quality: Quality) {
        if self.emitted > 0 {
            let pipeline = self.pipeline.for_pass(pass);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(1, &self.pool_group, &[]);
            pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
            let batches = self.count().div_ceil(quality.particle_stride() * u32::from(BATCH));
            pass.draw_triangles(0..u32::from(BATCH) * FACES.len() as u32, 0..batches);
        }
    }
}
