//! Shows an overlay's legend in a corner of the picture, and its labels on the buildings.

use super::{Overlay, Studies};
use crate::ui::theme::{self, color};
use egui::{Align, Align2, Color32, Layout, Rect, RichText, Sense, Ui, vec2};
use topple_render::Camera;
use topple_sim::math::{Vec2, Vec3};
use topple_sim::{BuildingView, Destruction};

const WIDTH: f32 = 236.0;

pub struct Key {
    pub color: Color32,
    pub name: String,
    pub value: String,
    /// Drawn as a bar, from 0 to 1.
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

pub struct Label {
    pub at: Vec3,
    pub color: Color32,
    pub text: String,
}

impl Label {
    pub fn over(building: &BuildingView, color: Color32, text: String) -> Self {
        Self { at: building.bounds().center().with_y(building.bounds().maxs.y + 0.4), color, text }
    }
}

/// `extra` adds controls under the legend.
pub fn show(
    ui: &Ui,
    view: Rect,
    overlay: Overlay,
    (destruction, studies): (&Destruction, &Studies),
    camera: &Camera,
    extra: impl FnOnce(&mut Ui),
) {
    show_labels(ui, view, overlay.labels(destruction), camera);
    let legend = overlay.legend(destruction, studies);
    theme::float(ui, "legend", Align2::RIGHT_BOTTOM, view, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 18.0;
        ui.label(RichText::new(legend.title).color(color::TEXT_STRONG));
        legend.keys.iter().for_each(|key| show_key(ui, key));
        ui.label(RichText::new(legend.note).small().color(color::TEXT_WEAK));
        extra(ui);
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

/// Nearer labels come first, and one that would cover another is left out.
fn show_labels(ui: &Ui, view: Rect, mut labels: Vec<Label>, camera: &Camera) {
    labels.sort_by(|a, b| a.at.distance(camera.eye()).total_cmp(&b.at.distance(camera.eye())));
    let painter = ui.painter_at(view);
    let mut taken: Vec<Rect> = Vec::new();
    for label in labels {
        let Some(at) = camera.project(label.at, Vec2::new(view.width(), view.height())) else { continue };
        let text = painter.layout_no_wrap(label.text, egui::FontId::monospace(11.0), color::TEXT_STRONG);
        let plate = Rect::from_center_size(view.min + vec2(at.x, at.y), text.size() + vec2(18.0, 6.0));
        if view.intersects(plate) && !taken.iter().any(|other| other.intersects(plate)) {
            painter.rect_filled(plate, theme::RADIUS, color::FLOATING);
            painter.circle_filled(plate.left_center() + vec2(7.0, 0.0), 3.0, label.color);
            painter.galley(plate.min + vec2(14.0, 3.0), text, color::TEXT_STRONG);
            taken.push(plate);
        }
    }
}
