//! Hands the renderer's frames to egui as a texture.

use crate::picture::{Picture, Subject};
use crate::ui::theme::color;
use eframe::egui_wgpu::RenderState;
use egui::{Align2, Color32, FontId, Rect, TextureId, Ui, pos2};
use topple_render::Gpu;
use topple_render::glam::UVec2;

struct Connected {
    render_state: RenderState,
    picture: Picture,
    /// The frame's texture as egui knows it, and the size it had then.
    texture: Option<(TextureId, UVec2)>,
}

/// Without a usable adapter it says why, and the rest of the editor works on.
pub struct Screen(Result<Connected, String>);

impl Screen {
    pub fn new(render_state: Option<RenderState>) -> Self {
        Self(render_state.ok_or("there is no graphics adapter".to_owned()).and_then(|render_state| {
            let gpu = Gpu { device: render_state.device.clone(), queue: render_state.queue.clone() };
            Ok(Connected {
                picture: Picture::new(gpu).map_err(|error| error.to_string())?,
                render_state,
                texture: None,
            })
        }))
    }

    pub fn draw(&mut self, ui: &Ui, rect: Rect, subject: Subject) {
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        let size = UVec2::new(pixels.x as u32, pixels.y as u32);
        match self.0.as_mut().map_err(|cause| cause.clone()).and_then(|connected| connected.draw(subject, size)) {
            Ok(texture) => {
                _ = ui.painter().image(
                    texture,
                    rect,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                )
            }
            Err(cause) => {
                ui.painter().rect_filled(rect, 0, color::BACKDROP);
                let text = format!("The viewport cannot be drawn: {cause}");
                ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(14.0), color::ERROR);
            }
        }
    }
}

impl Connected {
    fn draw(&mut self, subject: Subject, size: UVec2) -> Result<TextureId, String> {
        let frame = self.picture.draw(subject, size).map_err(|error| error.to_string())?;
        let RenderState { device, renderer, .. } = &self.render_state;
        let texture = match self.texture {
            Some((texture, known)) if known == size => texture,
            stale => {
                stale.iter().for_each(|(texture, _)| renderer.write().free_texture(texture));
                renderer.write().register_native_texture(device, frame, wgpu::FilterMode::Linear)
            }
        };
        self.texture = Some((texture, size));
        Ok(texture)
    }
}
