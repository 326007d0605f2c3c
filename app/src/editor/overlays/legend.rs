//! Shows the overlays' legends in a corner of the picture, or in a panel.

use super::{Analyses, Overlay, labels};
use crate::editor::widgets::theme::{self, color};
use egui::{Align, Align2, Color32, Label, Layout, Rect, RichText, Sense, Ui, vec2};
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

/// Draws the labels, and floats the legends over the picture.
pub fn show(
    ui: &Ui,
    view: Rect,
    overlays: &[Overlay],
    (destruction, analyses): (&Destruction, &Analyses),
    camera: &Camera,
    extra: impl FnMut(&mut Ui, Overlay),
) {
    if overlays.is_empty() {
        return;
    }
    labels::show_labels(ui, view, overlays, destruction, camera);
    // egui keeps an area's size from frame to frame, so each set of legends has its own.
    theme::float(ui, &format!("legends {overlays:?}"), Align2::RIGHT_BOTTOM, view, |ui| {
        ui.set_width(WIDTH);
        list_legends(ui, overlays, (destruction, analyses), extra);
    });
}

/// The last overlay is the one that colours the pieces. `extra` adds controls under each legend.
pub fn list_legends(
    ui: &mut Ui,
    overlays: &[Overlay],
    (destruction, analyses): (&Destruction, &Analyses),
    mut extra: impl FnMut(&mut Ui, Overlay),
) {
    let width = ui.available_width();
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 18.0;
    for &overlay in overlays {
        let (legend, is_colouring) = (overlay.legend(destruction, analyses), overlays.last() == Some(&overlay));
        ui.vertical(|ui| {
            ui.set_width(width);
            ui.label(RichText::new(legend.title).color(color::TEXT_STRONG));
            ui.add_space(3.0);
            legend.keys.iter().for_each(|key| show_key(ui, key, width));
            if is_colouring {
                ui.label(RichText::new(legend.note).small().color(color::TEXT_WEAK));
            }
            extra(ui, overlay);
        });
        ui.add_space(if is_colouring { 0.0 } else { theme::GAP });
    }
}

fn show_key(ui: &mut Ui, key: &Key, width: f32) {
    ui.horizontal(|ui| {
        let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
        ui.painter().rect_filled(swatch, 2, key.color);
        // The value takes its room first, so that a long name cannot widen the legend.
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !key.value.is_empty() {
                ui.monospace(&key.value);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(&key.name).truncate()));
        });
    });
    if let Some(fullness) = key.fullness {
        let (bar, _) = ui.allocate_exact_size(vec2(width, 4.0), Sense::hover());
        ui.painter().rect_filled(bar, 2, color::HOVER);
        ui.painter().rect_filled(bar.with_max_x(bar.min.x + width * fullness.clamp(0.0, 1.0)), 2, key.color);
    }
}
