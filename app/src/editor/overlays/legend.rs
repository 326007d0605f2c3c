//! Shows the overlays' legends in a corner of the picture.

use super::{Analyses, Overlay, labels};
use crate::editor::widgets::theme::{self, color};
use egui::{Align, Align2, Color32, Layout, Rect, RichText, Sense, Ui, vec2};
use topple_render::Camera;
use topple_sim::Destruction;

const WIDTH: f32 = 236.0;

pub struct Key {
    pub color: Color32,
    pub name: String,
    pub value: String,
    /// The fullness is drawn as a bar, and runs from 0 to 1.
    pub fullness: Option<f32>,
}

impl Key {
    pub fn new(color: Color32, name: impl Into<String>, value: impl ToString) -> Self {
        Self { color, name: name.into(), value: value.to_string(), fullness: None }
    }
}

pub struct Legend {
    pub title: &'static str,
    pub keys: Vec<Key>,
    pub note: String,
}

/// The last overlay is the one that colours the pieces. `extra` adds controls under each legend.
pub fn show(
    ui: &Ui,
    view: Rect,
    overlays: &[Overlay],
    (destruction, analyses): (&Destruction, &Analyses),
    camera: &Camera,
    mut extra: impl FnMut(&mut Ui, Overlay),
) {
    let Some(&colouring) = overlays.last() else { return };
    labels::show(ui, view, overlays, destruction, camera);
    // egui keeps an area's size from frame to frame, so each set of legends has its own.
    theme::float(ui, &format!("legends {overlays:?}"), Align2::RIGHT_BOTTOM, view, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 18.0;
        for &overlay in overlays {
            let legend = overlay.legend(destruction, analyses);
            ui.vertical(|ui| {
                ui.set_width(WIDTH);
                ui.label(RichText::new(legend.title).color(color::TEXT_STRONG));
                ui.add_space(3.0);
                legend.keys.iter().for_each(|key| show_key(ui, key));
                if overlay == colouring {
                    ui.label(RichText::new(legend.note).small().color(color::TEXT_WEAK));
                }
                extra(ui, overlay);
            });
            ui.add_space(if overlay == colouring { 0.0 } else { theme::GAP });
        }
    });
}

fn show_key(ui: &mut Ui, key: &Key) {
    ui.horizontal(|ui| {
        let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
        ui.painter().rect_filled(swatch, 2, key.color);
        ui.label(&key.name);
        if !key.value.is_empty() {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.monospace(&key.value));
        }
    });
    if let Some(fullness) = key.fullness {
        let (bar, _) = ui.allocate_exact_size(vec2(WIDTH, 4.0), Sense::hover());
        ui.painter().rect_filled(bar, 2, color::HOVER);
        ui.painter().rect_filled(bar.with_max_x(bar.min.x + WIDTH * fullness.clamp(0.0, 1.0)), 2, key.color);
    }
}
