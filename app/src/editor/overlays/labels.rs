//! Puts the overlays' labels on the buildings, and leaves out what would only be clutter.

use super::Overlay;
use crate::editor::widgets::theme::{self, color};
use egui::{Color32, Context, FontId, Order, Pos2, Rect, Ui, vec2};
use topple_render::Camera;
use topple_sim::math::{Vec2, Vec3};
use topple_sim::{BuildingView, Destruction};

const MOST_PLATES: usize = 24;
/// No more buildings than this are asked for their labels in a frame.
const MOST_BUILDINGS: usize = 80;
/// An untouched building must look this large to be labelled, and any this large to have its storeys labelled, in points.
const LEAST_SIZE: f32 = 30.0;
const LEAST_SIZE_FOR_DETAIL: f32 = 260.0;
/// Among this many buildings or fewer, all are labelled in detail.
const FEW_BUILDINGS: usize = 8;
const LINE_HEIGHT: f32 = 14.0;
const LETTER_WIDTH: f32 = 6.7;
const FONT_SIZE: f32 = 11.0;
const CARD_GAP: f32 = 4.0;

pub struct Label {
    pub at: Vec3,
    pub color: Color32,
    pub text: String,
}

fn top_of(building: &BuildingView) -> Vec3 {
    building.bounds().center().with_y(building.bounds().maxs.y + 0.4)
}

impl Label {
    pub fn over(building: &BuildingView, color: Color32, text: String) -> Self {
        Self { at: top_of(building), color, text }
    }
}

/// The labels of one spot, from all the overlays.
pub struct Plate {
    pub rect: Rect,
    pub labels: Vec<Label>,
}

impl Plate {
    fn new(at: Pos2, labels: Vec<Label>) -> Self {
        let lines = labels.iter().flat_map(|label| label.text.lines());
        let letters = lines.clone().map(|line| line.chars().count()).max().unwrap_or(0);
        let size = vec2(letters as f32 * LETTER_WIDTH + 19.0, lines.count() as f32 * LINE_HEIGHT + 6.0);
        Self { rect: Rect::from_center_size(at, size), labels }
    }

    /// Slides the plate into the view, and out from under the cards by the shortest way. Fails if it is still under one.
    fn clear_of(mut self, cards: &[Rect], view: Rect) -> Option<Self> {
        let inward =
            (view.min - self.rect.min).max(egui::Vec2::ZERO) + (view.max - self.rect.max).min(egui::Vec2::ZERO);
        let rect = self.rect.translate(inward);
        let is_free = |rect: &Rect| !cards.iter().any(|card| card.intersects(*rect));
        if is_free(&rect) {
            self.rect = rect;
            return Some(self);
        }
        let ways = cards.iter().filter(|card| card.intersects(rect)).flat_map(|card| {
            let (forth, back) = (card.expand(CARD_GAP).max - rect.min, card.expand(CARD_GAP).min - rect.max);
            [vec2(forth.x, 0.0), vec2(back.x, 0.0), vec2(0.0, forth.y), vec2(0.0, back.y)]
        });
        let open = ways.filter(|&way| view.contains_rect(rect.translate(way)) && is_free(&rect.translate(way)));
        self.rect = rect.translate(open.min_by(|a, b| a.length().total_cmp(&b.length()))?);
        Some(self)
    }
}

/// Returns the places of the cards that float over the picture, such as the tool strip.
pub fn cards(context: &Context) -> Vec<Rect> {
    let mut cards: Vec<Rect> = context.memory(|memory| {
        let layers = memory.areas().visible_layer_ids().into_iter().filter(|layer| layer.order == Order::Middle);
        layers.filter_map(|layer| memory.area_rect(layer.id)).collect()
    });
    // The layers come in no fixed order, and a plate must not flicker between two equal ways out.
    cards.sort_by(|a, b| a.left().total_cmp(&b.left()).then(a.top().total_cmp(&b.top())));
    cards
}

/// Damaged buildings come first, then the nearest. No plate covers another, lies under one of the `cards`, or is of a
/// building that others hide.
pub fn plates(
    overlays: &[Overlay],
    destruction: &Destruction,
    camera: &Camera,
    view: Rect,
    cards: &[Rect],
) -> Vec<Plate> {
    let (eye, are_few) = (camera.eye(), destruction.buildings().count() <= FEW_BUILDINGS);
    let on_screen =
        |point| camera.project(point, Vec2::new(view.width(), view.height())).map(|at| view.min + vec2(at.x, at.y));
    let distance = |building: &BuildingView| building.bounds().center().distance(eye);
    let size = |building: &BuildingView| {
        building.bounds().extents().length() / camera.apparent_distance(building.bounds().center()) * view.height()
            / camera.fov_y_radians
    };
    let is_in_view = |building: &BuildingView| {
        on_screen(building.bounds().center()).is_some_and(|at| view.expand(size(building)).contains(at))
    };
    let mut buildings: Vec<BuildingView> = destruction.buildings().collect();
    buildings
        .retain(|building| is_in_view(building) && (are_few || !building.is_intact() || size(building) > LEAST_SIZE));
    buildings.sort_by(|a, b| a.is_intact().cmp(&b.is_intact()).then(distance(a).total_cmp(&distance(b))));

    let mut plates: Vec<Plate> = Vec::new();
    for building in buildings.iter().take(MOST_BUILDINGS) {
        let mut labels: Vec<Label> = overlays.iter().flat_map(|overlay| overlay.kind().labels(building)).collect();
        let is_detailed = are_few || !building.is_intact() || size(building) > LEAST_SIZE_FOR_DETAIL;
        labels.retain(|label| is_detailed || label.at == top_of(building));
        while plates.len() < MOST_PLATES
            && let Some(spot) = labels.first().map(|label| label.at)
        {
            let together = labels
                .extract_if(.., |label| label.at.to_array().map(f32::to_bits) == spot.to_array().map(f32::to_bits))
                .collect();
            let plate = on_screen(spot).map(|at| Plate::new(at, together)).filter(|plate| view.intersects(plate.rect));
            let Some(plate) = plate.and_then(|plate| plate.clear_of(cards, view)) else { continue };
            // Among many buildings, plates keep a distance, so that the buildings show between them.
            let room = plate.rect.expand(if are_few || !building.is_intact() { 0.0 } else { 10.0 });
            let is_hidden = || {
                building.is_intact() && destruction.cast_ray(eye, spot).is_some_and(|hit| hit.building != building.id())
            };
            if !plates.iter().any(|other| other.rect.intersects(room)) && !is_hidden() {
                plates.push(plate);
            }
        }
    }
    plates
}

pub fn show_labels(ui: &Ui, view: Rect, overlays: &[Overlay], destruction: &Destruction, camera: &Camera) {
    if overlays.is_empty() {
        return;
    }
    let painter = ui.painter_at(view);
    for plate in plates(overlays, destruction, camera, view, &cards(ui.ctx())) {
        painter.rect_filled(plate.rect, theme::RADIUS, color::FLOATING);
        let mut left = plate.rect.min + vec2(7.0, 3.0 + LINE_HEIGHT / 2.0);
        for label in plate.labels {
            painter.circle_filled(left, 3.0, label.color);
            for line in label.text.lines() {
                painter.text(
                    left + vec2(7.0, 0.0),
                    egui::Align2::LEFT_CENTER,
                    line,
                    FontId::monospace(FONT_SIZE),
                    color::TEXT_STRONG,
                );
                left.y += LINE_HEIGHT;
            }
        }
    }
}
