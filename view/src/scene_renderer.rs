//! The order of a frame.

use crate::layout::{Layout, Placed};
use crate::models::Models;
use crate::{CueCursor, DrawRequest};
use std::time::{Duration, Instant};
use topple_gpu::GpuDebris;
use topple_render::glam::UVec2;
use topple_render::{DrivenPoses, Faults, Frame, FrameCost, Gpu, Line, Puff, Quality, RenderError, Renderer, wgpu};

/// How finely one frame is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameQuality {
    /// The renderer's preset.
    pub quality: Quality,
    /// The share of the requested width and height that is drawn.
    pub scale: f32,
}

impl From<Quality> for FrameQuality {
    fn from(quality: Quality) -> Self {
        Self { quality, scale: 1.0 }
    }
}

/// Hashes of what a frame would show. Two frames with equal fingerprints look the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprints {
    /// The hash of the camera, the solids, the effects and the size.
    pub scene: u64,
    /// The hash of the lines and outlines, which are cheap to draw over an unchanged scene.
    pub marks: u64,
}

/// Draws a simulation, and owns the models that it needs on the graphics device.
pub struct SceneRenderer {
    /// The renderer underneath. Set its `quality`, or read a frame back from it.
    pub renderer: Renderer,
    /// The errors that the device has reported.
    pub faults: Faults,
    models: Models,
    ghost_models: Models,
    /// Marks the cues that have already become particles.
    emitted: CueCursor,
    /// What the last frame spent on emitting particles, before the renderer had it.
    emit_time: Duration,
    /// What the last frame spent on uploading and placing models, before the renderer had it.
    layout_time: Duration,
}

impl SceneRenderer {
    /// Builds the pipelines, and fails if the device cannot run them.
    ///
    /// From now on the device's errors are returned by [`draw`](Self::draw), where wgpu would otherwise panic.
    pub fn new(gpu: Gpu) -> Result<Self, RenderError> {
        gpu.check()?;
        let faults = gpu.watch();
        let renderer = Renderer::new(gpu);
        let models = Models::new(&renderer)?;
        let ghost_models = Models::new(&renderer)?;
        faults.check()?;
        Ok(Self {
            renderer,
            faults,
            models,
            ghost_models,
            emitted: CueCursor::default(),
            emit_time: Duration::ZERO,
            layout_time: Duration::ZERO,
        })
    }

    /// Draws a frame of `size` pixels at the renderer's quality. The texture's colours are already encoded as sRGB.
    pub fn draw(&mut self, request: &DrawRequest, size: UVec2) -> Result<wgpu::TextureView, RenderError> {
        let quality = self.renderer.quality.into();
        self.draw_if(request, size, |_| Some(quality))?.ok_or(RenderError::NothingRendered)
    }

    /// Lays a frame out, and lets `choose` pick its quality. If `choose` returns `None`, nothing is drawn.
    pub fn draw_if(
        &mut self,
        request: &DrawRequest,
        size: UVec2,
        choose: impl FnOnce(Fingerprints) -> Option<FrameQuality>,
    ) -> Result<Option<wgpu::TextureView>, RenderError> {
        self.faults.check()?;
        let started = Instant::now();
        let (starts_over, bursts) = request.effects.bursts(&mut self.emitted);
        if starts_over {
            self.renderer.clear_particles();
        }
        self.renderer.emit(&bursts);
        let emit_time = started.elapsed();

        let mut layout = Layout::new(request, &self.renderer, &mut self.models);
        let (scene, mut lines) = layout.scene(size.x as f32 / size.y.max(1) as f32)?;
        let hovered = layout.outlined(&request.hovered)?;
        let selected = layout.outlined(&request.selected)?;
        let ghosts = self.ghosts(request)?;
        let [instances, hovered, selected, ghosts] =
            [&scene, &hovered, &selected, &ghosts].map(|all| all.iter().map(Placed::instance).collect::<Vec<_>>());
        lines.extend(&request.lines);
        let section = request.section.map(|section| section.slab);
        let puffs: Vec<Puff> =
            request.effects.puffs().filter(|puff| section.is_none_or(|slab| slab.contains(puff.at))).collect();
        let frame = Frame::default()
            .with_camera(request.camera)
            .with_ground_height(request.ground_height)
            .with_instances(&instances)
            .with_lines(&lines)
            .with_puffs(&puffs)
            .with_section(section)
            .with_hovered(&hovered)
            .with_selected(&selected)
            .with_ghosts(&ghosts)
            .with_driven(
                request.gpu_debris.map(GpuDebris::poses).map(|(buffer, version)| DrivenPoses { buffer, version }),
            )
            .with_tick(request.effects.tick());

        let fingerprints = Fingerprints {
            scene: frame.scene_fingerprint() ^ (u64::from(size.x) << 32 | u64::from(size.y)),
            marks: frame.marks_fingerprint(),
        };
        let Some(FrameQuality { quality, scale }) = choose(fingerprints) else { return Ok(None) };
        let lines: Vec<Line> = lines.iter().map(|line| line.with_width_px(line.width_px * scale)).collect();
        self.emit_time = emit_time;
        self.layout_time = started.elapsed() - emit_time;
        self.renderer.quality = quality;
        let view = self.renderer.render(&frame.with_lines(&lines), (size.as_vec2() * scale).round().as_uvec2()).clone();
        self.faults.check()?;
        Ok(Some(view))
    }

    /// Frees every building's models and the render targets. The next frame makes again what it needs.
    ///
    /// Call it after [`RenderError::DeviceFailed`], which most often means that memory ran out.
    pub fn release_memory(&mut self) {
        self.renderer.release_targets();
        self.models.free_buildings();
        self.ghost_models.free_buildings();
    }

    /// Returns what the last frame took, from the request to the pixels.
    pub fn cost(&self) -> FrameCost {
        let mut cost = self.renderer.cost();
        cost.particle_time += self.emit_time;
        cost.render_time += self.layout_time;
        cost
    }

    fn ghosts(&mut self, request: &DrawRequest) -> Result<Vec<Placed>, RenderError> {
        let Some(ghost) = request.ghost else {
            self.ghost_models.free_buildings();
            return Ok(Vec::new());
        };
        let earlier = DrawRequest::new(ghost, request.effects, request.camera).with_section(request.section);
        Layout::new(&earlier, &self.renderer, &mut self.ghost_models).ghosts(request.destruction)
    }
}
