//! Draws a run. The viewport and `topple render` share this path.

mod annotate;
mod bursts;
mod clouds;
mod coarse;
mod detail;
mod effects;
mod finishes;
mod giving_way;
mod layout;
mod mesh;
mod models;
mod pace;
mod screen;
mod settings;
mod sound;
mod subject;
mod variants;

pub use annotate::annotate;
pub use effects::{Bookmark, Effects, Noted};
pub use screen::{Screen, device_loss, frame_cost};
pub use settings::{Preset, Settings};
pub use subject::{Highlight, Outlined, Prop, PropShape, Section, Subject, Which};

use layout::{Layout, Placed};
use models::Models;
use pace::Fineness;
use std::time::{Duration, Instant};
use topple_render::glam::UVec2;
use topple_render::{Camera, Faults, Frame, FrameCost, Gpu, Line, Puff, RenderError, Renderer};
use topple_sim::Destruction;
use topple_sim::math::{Aabb, Vec3};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;

/// The box around all the buildings, or a few metres of ground if there are none.
pub fn bounds_of(destruction: &Destruction) -> Aabb {
    let all = destruction.buildings().map(|building| building.bounds()).reduce(|a, b| a.merged(&b));
    all.unwrap_or(Aabb::from_half_extents(Vec3::Y * 2.0, Vec3::splat(2.0)))
}

/// The camera moved to see `bounds`.
pub fn framing(mut camera: Camera, bounds: Aabb, aspect: f32) -> Camera {
    camera.frame(bounds.mins, bounds.maxs, aspect);
    camera
}

pub struct Picture {
    pub renderer: Renderer,
    pub faults: Faults,
    models: Models,
    ghost_models: Models,
    /// How much of the effects has become particles.
    emitted: Bookmark,
    /// What the last frame took before the renderer had it: for particles, and for the rest.
    preparation: [Duration; 2],
}

impl Picture {
    pub fn new(gpu: Gpu) -> Result<Self, RenderError> {
        gpu.check()?;
        let (faults, renderer) = (gpu.watch(), Renderer::new(gpu));
        let (models, ghost_models) = (Models::new(&renderer)?, Models::new(&renderer)?);
        faults.check()?;
        Ok(Self {
            renderer,
            faults,
            models,
            ghost_models,
            emitted: Bookmark::default(),
            preparation: Default::default(),
        })
    }

    /// Draws at the renderer's quality.
    pub fn draw(&mut self, subject: &Subject, size: UVec2) -> Result<wgpu::TextureView, RenderError> {
        let fineness = self.renderer.quality.into();
        self.draw_as_planned(subject, size, |_| Some(fineness))?.ok_or(RenderError::NothingRendered)
    }

    /// `plan` is given numbers that change with the scene and with its marks, and may decline to draw it.
    fn draw_as_planned(
        &mut self,
        subject: &Subject,
        size: UVec2,
        plan: impl FnOnce([u64; 2]) -> Option<Fineness>,
    ) -> Result<Option<wgpu::TextureView>, RenderError> {
        self.faults.check()?;
        let started = Instant::now();
        let (starts_over, news) = subject.effects.read(&mut self.emitted);
        if starts_over {
            self.renderer.clear_particles();
        }
        self.renderer.emit(&news.flat_map(bursts::of).collect::<Vec<_>>());
        let emitting = started.elapsed();

        let mut layout = Layout::new(subject, &self.renderer, &mut self.models);
        let (scene, mut lines) = layout.scene(size.x as f32 / size.y.max(1) as f32)?;
        let (hovered, selected) = (layout.outlined(&subject.hovered)?, layout.outlined(&subject.selected)?);
        let ghosts = self.ghosts(subject)?;
        let [instances, hovered, selected, ghosts] =
            [&scene, &hovered, &selected, &ghosts].map(|all| all.iter().map(Placed::instance).collect::<Vec<_>>());
        lines.extend(&subject.lines);
        let section = subject.section.map(|section| section.slab);
        let puffs: Vec<Puff> =
            subject.effects.puffs().filter(|puff| section.is_none_or(|slab| slab.contains(puff.at))).collect();
        let frame = Frame::default()
            .with_camera(subject.camera)
            .with_ground_height(subject.project.ground)
            .with_instances(&instances)
            .with_lines(&lines)
            .with_puffs(&puffs)
            .with_section(section)
            .with_hovered(&hovered)
            .with_selected(&selected)
            .with_ghosts(&ghosts)
            .with_tick(subject.effects.tick());

        let scene = frame.scene_fingerprint() ^ (u64::from(size.x) << 32 | u64::from(size.y));
        let Some(Fineness { quality, scale }) = plan([scene, frame.marks_fingerprint()]) else { return Ok(None) };
        let lines: Vec<Line> = lines.iter().map(|line| line.with_width_px(line.width_px * scale)).collect();
        self.preparation = [emitting, started.elapsed() - emitting];
        self.renderer.quality = quality;
        let view = self.renderer.render(&frame.with_lines(&lines), (size.as_vec2() * scale).round().as_uvec2()).clone();
        self.faults.check().map(|()| Some(view))
    }

    /// Lets the next frame try again from nothing.
    fn start_afresh(&mut self) {
        self.renderer.release_targets();
        self.models.forget_buildings();
        self.ghost_models.forget_buildings();
    }

    fn ghosts(&mut self, subject: &Subject) -> Result<Vec<Placed>, RenderError> {
        let Some(ghost) = subject.ghost else {
            self.ghost_models.forget_buildings();
            return Ok(Vec::new());
        };
        let Subject { project, effects, studies, camera, section, .. } = *subject;
        let then = Subject { section, ..Subject::new(ghost, project, effects, studies, camera) };
        Layout::new(&then, &self.renderer, &mut self.ghost_models).ghosts(subject.destruction)
    }

    /// What the last frame took, from the subject to the pixels.
    pub fn cost(&self) -> FrameCost {
        let mut cost = self.renderer.cost();
        cost.particle_time += self.preparation[0];
        cost.render_time += self.preparation[1];
        cost
    }
}
