//! The order of a frame.

use glam::UVec2;

use crate::globals::{Globals, visible_ground};
use crate::pass::{Backdrop, Lines, Puffs, Shadows, Solids};
use crate::poses::Poses;
use crate::targets::Targets;
use crate::{Frame, Gpu, Image, Model, ModelData, RenderError, sun};

/// Draws frames into a texture of its own.
pub struct Renderer {
    gpu: Gpu,
    globals: Globals,
    poses: Poses,
    shadows: Shadows,
    solids: Solids,
    backdrop: Backdrop,
    puffs: Puffs,
    lines: Lines,
    targets: Option<Targets>,
}

impl Renderer {
    /// Builds every pipeline. The device must pass [`Gpu::check`].
    pub fn new(gpu: Gpu) -> Self {
        let shadows = Shadows::new(&gpu.device);
        let globals = Globals::new(&gpu.device, &shadows.maps);
        Self {
            poses: Poses::new(&gpu),
            solids: Solids::new(&gpu.device, &globals),
            backdrop: Backdrop::new(&gpu.device, &globals),
            puffs: Puffs::new(&gpu, &globals),
            lines: Lines::new(&gpu, &globals),
            targets: None,
            shadows,
            globals,
            gpu,
        }
    }

    /// The device that it draws with.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Checks a model and copies it to the device. An empty model draws nothing.
    pub fn upload(&self, data: &ModelData) -> Result<Model, RenderError> {
        Model::upload(&self.gpu, data)
    }

    /// Draws a frame and returns it as `Rgba8Unorm` holding sRGB-encoded values.
    ///
    /// `size` is clamped to what the device allows, and to at least one pixel. The view stays the
    /// same until the size changes.
    pub fn render(&mut self, frame: &Frame<'_>, size: UVec2) -> &wgpu::TextureView {
        let gpu = &self.gpu;
        let size = size.clamp(UVec2::ONE, UVec2::splat(gpu.device.limits().max_texture_dimension_2d));
        self.targets.take_if(|targets| targets.size != size);
        let targets = self.targets.get_or_insert_with(|| Targets::new(&gpu.device, size));

        let cascades = sun::cascades(&frame.camera);
        self.globals.prepare(gpu, frame, size, &cascades);
        self.shadows.prepare(gpu, &cascades);
        self.poses.prepare(gpu, frame.instances);
        self.puffs.prepare(gpu, frame.puffs, &frame.camera);
        self.lines.prepare(gpu, frame.lines);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.shadows.draw(&mut encoder, &self.poses);

        let mut pass = targets.begin_pass(&mut encoder);
        pass.set_bind_group(0, &self.globals.group, &[]);
        // The backdrop follows the solids, so that none of it is shaded only to be hidden.
        self.solids.draw_opaque(&mut pass, &self.poses);
        if visible_ground(frame).is_some() {
            self.backdrop.draw_ground(&mut pass);
        }
        self.backdrop.draw_sky(&mut pass);
        self.solids.draw_glass(&mut pass, &self.poses);
        self.puffs.draw(&mut pass);
        self.lines.draw(&mut pass);
        drop(pass);

        gpu.queue.submit([encoder.finish()]);
        self.poses.release_models();
        &targets.resolved
    }

    /// Waits for the last frame and copies it to main memory.
    pub fn read_pixels(&self) -> Result<Image, RenderError> {
        self.targets.as_ref().ok_or(RenderError::NothingRendered)?.read(&self.gpu)
    }
}
