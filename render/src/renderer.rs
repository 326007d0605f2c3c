//! The order of a frame.

use std::time::{Duration, Instant};

use glam::UVec2;

use crate::batches::{Scene, Spans};
use crate::fingerprint::Fingerprint;
use crate::frame::{Instance, Pieces};
use crate::globals::{Globals, shows_ground};
use crate::kept::KeptPieces;
use crate::pass::{Backdrop, Casters, Lines, Occlusion, Outlines, Particles, Puffs, Shadows, Solids};
use crate::poses::Poses;
use crate::recorder::PassRecorder;
use crate::targets::{PassKind, Targets};
use crate::textures::Textures;
use crate::{Burst, Frame, Gpu, Image, Model, ModelData, Quality, RenderError, sun};

/// What the last frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameCost {
    /// The draw calls of all passes.
    pub draw_calls: u32,
    /// The triangles of all passes, before back faces and hidden pieces are dropped.
    pub triangles: u64,
    /// The poses that were sent to the device.
    pub poses: u32,
    /// The particles in the pool, flying or at rest.
    pub particles: u32,
    /// The time spent moving the particles. It includes the device's work only if [`Renderer::waits`].
    pub particle_time: Duration,
    /// The time spent on everything else. It includes the device's work only if [`Renderer::waits`].
    pub render_time: Duration,
}

/// Draws frames into a texture of its own.
pub struct Renderer {
    /// How finely the next frames are drawn.
    pub quality: Quality,
    /// Whether [`render`](Self::render) waits for the device, so that [`cost`](Self::cost) has the whole time.
    pub waits: bool,
    gpu: Gpu,
    globals: Globals,
    textures: Textures,
    poses: Poses,
    spans: Spans,
    casters: Casters,
    shadows: Shadows,
    solids: Solids,
    backdrop: Backdrop,
    particles: Particles,
    occlusion: Occlusion,
    puffs: Puffs,
    lines: Lines,
    outlines: Outlines,
    targets: Option<Targets>,
    cost: FrameCost,
}

impl Renderer {
    /// Builds every pipeline, for every quality. The device must pass [`Gpu::check`].
    pub fn new(gpu: Gpu) -> Self {
        let (globals, textures, casters) = (Globals::new(&gpu.device), Textures::new(&gpu), Casters::new(&gpu.device));
        Self {
            quality: Quality::default(),
            waits: false,
            poses: Poses::new(&gpu),
            spans: Spans::new(&gpu),
            shadows: Shadows::default(),
            solids: Solids::new(&gpu.device, &globals, &textures),
            backdrop: Backdrop::new(&gpu.device, &globals),
            particles: Particles::new(&gpu, &globals, &casters),
            occlusion: Occlusion::new(&gpu.device, &globals),
            puffs: Puffs::new(&gpu, &globals),
            lines: Lines::new(&gpu, &globals),
            outlines: Outlines::new(&gpu.device, &globals),
            targets: None,
            cost: FrameCost::default(),
            casters,
            textures,
            globals,
            gpu,
        }
    }

    /// Returns the device that the renderer draws with.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Checks a model and copies it to the device. An empty model draws nothing.
    pub fn upload(&self, data: &ModelData) -> Result<Model, RenderError> {
        Model::upload(&self.gpu, &self.textures, data)
    }

    /// Adds particles to the pool.
    pub fn emit<'a>(&mut self, bursts: impl IntoIterator<Item = &'a Burst>) {
        if self.particles.emit(&self.gpu, bursts) {
            self.forget_scene();
        }
    }

    /// Empties the pool. Do this before [`Frame::tick`] goes back.
    pub fn clear_particles(&mut self) {
        self.particles.clear();
        self.forget_scene();
    }

    /// Frees what is kept between frames. Do this after a fault, which may have spoilt it.
    pub fn release_targets(&mut self) {
        self.targets = None;
        self.poses = Poses::new(&self.gpu);
        self.shadows = Shadows::default();
        self.occlusion.release();
        self.outlines.release();
    }

    fn forget_scene(&mut self) {
        self.targets.iter_mut().for_each(|targets| targets.drawn = None);
    }

    /// Draws a frame and returns it as `Rgba8Unorm` holding sRGB-encoded values.
    ///
    /// `size` is clamped to what the device allows, and to at least one pixel. The view stays the
    /// same until the size or the quality changes.
    pub fn render<'f>(&mut self, frame: &Frame<'f>, size: UVec2) -> &wgpu::TextureView {
        let (gpu, quality, started) = (&self.gpu, self.quality, Instant::now());
        let size = size.clamp(UVec2::ONE, UVec2::splat(gpu.device.limits().max_texture_dimension_2d));
        if self.targets.take_if(|targets| (targets.size, targets.quality) != (size, quality)).is_some() {
            self.occlusion.release();
            self.outlines.release();
        }
        let targets = self.targets.get_or_insert_with(|| Targets::new(&gpu.device, size, quality));

        let cascades = sun::cascades(&frame.camera, quality);
        let (view, overhead) =
            (frame.camera.clip_from_world(size.x as f32 / size.y as f32), Particles::overhead(frame));
        let lists = [frame.instances, frame.hovered, frame.selected, frame.ghosts];
        let kept = |instance: &Instance<'f>| if let Pieces::Kept(kept) = instance.pieces { Some(kept) } else { None };
        let kept: Vec<&KeptPieces> = lists.into_iter().flatten().filter_map(kept).collect();
        self.poses.place(gpu, &kept);
        let [placed, marked @ ..] = lists.map(|instances| self.poses.stage(gpu, instances, frame.section.is_some()));
        let sunlit = cascades.map(|cascade| self.spans.batch(&placed, &cascade.clip_from_world));
        let underfoot = self.spans.batch(&placed, &overhead);
        let seen = self.spans.batch(&placed, &view);
        let glass = self.spans.batch_glass(&placed, &view, frame.camera.viewpoint(), &self.poses);
        let marked = marked.map(|marked| self.spans.batch(&marked, &view));
        let poses = self.poses.upload(gpu, &kept, frame.driven.map(|driven| driven.buffer));
        self.spans.upload(gpu);
        self.globals.prepare(gpu, frame, size, &cascades, quality, self.particles.count());
        self.puffs.prepare(gpu, frame.puffs, &frame.camera);
        self.lines.prepare(gpu, frame.lines);
        let scene =
            |batches| Scene { batches, poses: &self.poses.group, spans: &self.spans, white: &self.textures.white };
        let solids = Fingerprint::default().with_solids(frame);

        let mut recorder = PassRecorder::new(gpu, self.waits);
        let particles_started = Instant::now();
        self.particles.advance(&mut recorder, frame, &self.casters, scene(&underfoot), solids);
        let particle_time = particles_started.elapsed();

        let globals = self.globals.group(&gpu.device, self.shadows.maps(&gpu.device, &self.casters, quality));
        let fingerprint = frame.scene_fingerprint();
        if targets.drawn.replace(fingerprint) != Some(fingerprint) {
            self.shadows.draw(
                &mut recorder,
                frame,
                &self.casters,
                &cascades,
                sunlit.each_ref().map(scene),
                (solids, quality),
            );
            let mut pass = recorder.picture(
                targets,
                if quality.has_occlusion() { PassKind::Opaque } else { PassKind::Whole },
                &globals,
            );
            // The backdrop follows the solids, so that none of it is shaded only to be hidden.
            self.solids.draw_opaque(&mut pass, scene(&seen));
            self.particles.draw(&mut pass, quality);
            if shows_ground(frame) {
                self.backdrop.draw_ground(&mut pass);
            }
            self.backdrop.draw_sky(&mut pass);
            if quality.has_occlusion() {
                drop(pass);
                self.occlusion.measure(&mut recorder, targets, &globals);
                pass = recorder.picture(targets, PassKind::Transparent, &globals);
                self.occlusion.darken(&mut pass);
            }
            self.solids.draw_glass(&mut pass, scene(&glass));
            self.puffs.draw(&mut pass);
        }

        let [from, to] = [&targets.scene, &targets.picture].map(|view| view.texture());
        recorder.encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
        self.lines.draw(&mut recorder, targets, &globals);
        self.outlines.draw(&mut recorder, targets, &globals, marked.each_ref().map(scene));
        recorder.submit();

        let render_time = started.elapsed() - particle_time;
        self.cost = FrameCost { poses, particles: self.particles.count(), particle_time, render_time, ..recorder.cost };
        &targets.picture
    }

    /// Returns what the last frame took.
    pub fn cost(&self) -> FrameCost {
        self.cost
    }

    /// Waits for the last frame and copies it to main memory.
    pub fn read_pixels(&self) -> Result<Image, RenderError> {
        self.targets.as_ref().ok_or(RenderError::NothingRendered)?.read(&self.gpu)
    }
}
