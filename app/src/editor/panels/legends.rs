//! The overlays' legends, with their controls. In a small window they go under the outliner, and leave the picture clear.

use crate::editor::overlays::{self, Analyses, Overlay};
use crate::editor::state::{Action, Command, State, ViewChange};
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::icon_button;
use crate::editor::widgets::theme::{self, color};
use egui::{Panel, Rect, RichText, ScrollArea, Ui, vec2};

/// In a window this wide, a legend fits beside a framed building.
const LEAST_WIDTH_TO_FLOAT: f32 = 1700.0;

pub fn are_docked(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < LEAST_WIDTH_TO_FLOAT
}

/// Takes the foot of a side panel for the legends, if they do not float.
pub fn dock(ui: &mut Ui, state: &State, analyses: &Analyses, actions: &mut Vec<Action>) {
    let shown = state.view.overlays();
    if shown.is_empty() || !are_docked(ui) {
        return;
    }
    let tallest = ui.available_height() / 2.0;
    Panel::bottom("legends").resizable(false).frame(theme::panel().fill(color::BACKDROP)).show(ui, |ui| {
        let room = ui.available_height();
        ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, |ui| {
            overlays::list_legends(ui, &shown, (state.run.destruction(), analyses), |ui, overlay| {
                controls(ui, overlay, state, actions)
            });
        });
        // The panel takes its content's height only in the next frame.
        if (ui.min_rect().height() - room).abs() > 2.0 {
            ui.ctx().request_repaint();
        }
    });
}

pub fn controls(ui: &mut Ui, overlay: Overlay, state: &State, actions: &mut Vec<Action>) {
    if Overlay::STRESSES.contains(&overlay) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (kind, name) in Overlay::STRESSES.into_iter().zip(["All", "Compression", "Tension", "Shear"]) {
                if ui.selectable_label(kind == overlay, RichText::new(name).small()).clicked() {
                    actions.push(ViewChange::SwapOverlay { from: overlay, to: kind }.into());
                }
            }
        });
    }
    let mut is_viewer = state.view.camera_is_viewer;
    if overlay == Overlay::Lod && ui.checkbox(&mut is_viewer, "The camera is a viewer").changed() {
        actions.push(ViewChange::CameraIsViewer(is_viewer).into());
        // Levels change in a step.
        actions.extend((is_viewer && !state.run.is_playing).then_some(Command::PlayPause.into()));
    }

    let is_pinned = state.view.pinned.contains(&overlay);
    let corner = Rect::from_min_size(ui.min_rect().right_top() - vec2(26.0, 3.0), vec2(28.0, theme::ROW));
    let pin = icon_button(
        &mut ui.new_child(egui::UiBuilder::new().max_rect(corner)),
        Icon::Pin,
        &format!("Pin {}", overlay.title()),
        is_pinned,
    );
    if pin.on_hover_text("Keeps this overlay while you choose another").clicked() {
        actions.push(ViewChange::TogglePin(overlay).into());
    }
}
