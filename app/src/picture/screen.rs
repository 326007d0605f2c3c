//! Shows the picture in the editor, as an egui texture, and plays its sound.

use super::Settings;
use super::adaptive_quality::{AdaptiveQuality, STILL_SECS};
use crate::editor::widgets::theme::color;
use eframe::egui_wgpu::RenderState;
use egui::{Color32, FontId, Rect, TextureId, Ui, pos2};
use std::time::Duration;
use topple_render::glam::UVec2;
use topple_render::{Faults, FrameCost, Gpu, RenderError};
use topple_view::{DrawRequest, SceneRenderer};

/// On a graphics card, one frame in this many is waited for and timed. Waiting for each would slow them.
const TIMED_EVERY: u64 = 4;

struct Graphics {
    render_state: RenderState,
    scene_renderer: SceneRenderer,
    adaptive_quality: AdaptiveQuality,
    is_software: bool,
    frames_drawn: u64,
    /// The last frame, and what egui calls it.
    texture: Option<(wgpu::TextureView, TextureId)>,
}

/// Draws a run into the window. Without a usable adapter it says why, and the rest of the editor works on.
pub struct Screen {
    graphics: Result<Graphics, String>,
    #[cfg(feature = "sound")]
    sound: super::sound::output::SoundPlayer,
}

fn cost_id() -> egui::Id {
    egui::Id::unique("the last frame's cost")
}

/// Returns what the last timed frame took, for the profiler.
pub fn frame_cost(context: &egui::Context) -> Option<FrameCost> {
    context.data(|data| data.get_temp(cost_id()))
}

fn faults_id() -> egui::Id {
    egui::Id::unique("the graphics device's faults")
}

/// Returns why the device that draws the window was lost, if it was.
pub fn device_loss(context: &egui::Context) -> Option<RenderError> {
    context.data(|data| data.get_temp::<Faults>(faults_id()))?.loss()
}

impl Screen {
    pub fn new(render_state: Option<RenderState>) -> Self {
        let graphics = render_state.ok_or("there is no graphics adapter".to_owned()).and_then(|render_state| {
            let gpu = Gpu { device: render_state.device.clone(), queue: render_state.queue.clone() };
            let is_software = gpu.is_software();
            let scene_renderer = SceneRenderer::new(gpu).map_err(|error| error.to_string())?;
            Ok(Graphics {
                render_state,
                scene_renderer,
                adaptive_quality: AdaptiveQuality::new(is_software),
                is_software,
                frames_drawn: 0,
                texture: None,
            })
        });
        Self {
            graphics,
            #[cfg(feature = "sound")]
            sound: Default::default(),
        }
    }

    pub fn draw(&mut self, ui: &Ui, rect: Rect, mut request: DrawRequest) {
        let settings = Settings::of(ui.ctx());
        #[cfg(feature = "sound")]
        self.sound.play(request.effects, &request.camera, settings.sounds);
        if settings.shakes {
            request.camera = request.effects.shaken(request.camera);
        }
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        let size = UVec2::new(pixels.x as u32, pixels.y as u32);
        let drawn = match &mut self.graphics {
            Ok(graphics) => graphics.draw(ui, &request, size, settings).map_err(|error| error.to_string()),
            Err(cause) => Err(cause.clone()),
        };
        match drawn {
            Ok(texture) => {
                ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
            }
            Err(cause) => {
                let painter = ui.painter_at(rect);
                painter.rect_filled(rect, 0, color::BACKDROP);
                let text = format!("The viewport cannot be drawn: {cause}\nYou can still edit and save.");
                let text = painter.layout(text, FontId::proportional(14.0), color::ERROR, rect.width() * 0.7);
                painter.galley(rect.center() - text.size() / 2.0, text, color::ERROR);
            }
        }
    }
}

impl Graphics {
    fn draw(
        &mut self,
        ui: &Ui,
        request: &DrawRequest,
        size: UVec2,
        settings: Settings,
    ) -> Result<TextureId, RenderError> {
        ui.ctx().data_mut(|data| data.insert_temp(faults_id(), self.scene_renderer.faults.clone()));
        let is_timed = self.is_software || self.frames_drawn.is_multiple_of(TIMED_EVERY);
        self.scene_renderer.renderer.waits = is_timed;
        let now_secs = ui.input(|input| input.time);
        let plan = |fingerprint| self.adaptive_quality.plan(fingerprint, settings.quality, now_secs);
        let drawn = self.scene_renderer.draw_if(request, size, plan);
        if let Err(RenderError::DeviceFailed(_)) = drawn {
            self.scene_renderer.release_memory();
        }
        if let Some(frame) = drawn.inspect_err(|_| self.adaptive_quality = AdaptiveQuality::new(self.is_software))? {
            if self.texture.as_ref().is_none_or(|(known, _)| *known != frame) {
                let mut egui = self.render_state.renderer.write();
                self.texture.iter().for_each(|(_, stale)| egui.free_texture(stale));
                let id = egui.register_native_texture(&self.render_state.device, &frame, wgpu::FilterMode::Linear);
                self.texture = Some((frame, id));
            }
            self.frames_drawn += 1;
            if is_timed {
                let cost = self.scene_renderer.cost();
                self.adaptive_quality.record_time(cost.particle_time + cost.render_time);
                ui.ctx().data_mut(|data| data.insert_temp(cost_id(), cost));
            }
        }
        if self.adaptive_quality.wants_finer_frame(settings.quality) {
            ui.ctx().request_repaint_after(Duration::from_secs_f64(STILL_SECS));
        }
        self.texture.as_ref().map(|(_, id)| *id).ok_or(RenderError::NothingRendered)
    }
}
