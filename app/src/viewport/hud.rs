//! What floats over the viewport: the tool strip, the overlay strip, the legend and a hint.

use crate::editor::{Action, Command, State};
use crate::overlays::{self, Overlay, Studies};
use crate::tools::Tool;
use crate::ui::theme::{self, color};
use egui::{Align2, Rect, RichText, Ui};
use topple_render::Camera;

pub fn show(
    ui: &Ui,
    view: Rect,
    state: &State,
    camera: &Camera,
    studies: &Studies,
    foreseen: Option<String>,
    actions: &mut Vec<Action>,
) {
    theme::float(ui, "tools", Align2::LEFT_TOP, view, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        Tool::ALL.into_iter().for_each(|tool| Command::Tool(tool).button(ui, state, actions));
    });
    theme::float(ui, "overlays", Align2::RIGHT_TOP, view, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            Overlay::all().iter().for_each(|&overlay| Command::Overlay(overlay).button(ui, state, actions));
            ui.add_space(theme::GAP);
            [Command::Explode, Command::Frame].into_iter().for_each(|command| command.button(ui, state, actions));
        });
    });
    theme::float(ui, "hint", Align2::LEFT_BOTTOM, view, |ui| {
        let tool = state.view.tool;
        ui.horizontal(|ui| {
            let hint = if state.view.is_exploded { "Tools rest in the exploded view" } else { tool.hint() };
            ui.label(RichText::new(hint).size(12.0).color(color::TEXT_STRONG));
            if let Some(foreseen) = foreseen {
                ui.label(RichText::new(foreseen).size(12.0).color(color::WARNING));
            } else if state.view.overlay.is_none() || view.width() > 800.0 {
                let orbit = if tool.is_brush() { "Right-drag" } else { "Drag" };
                ui.label(
                    RichText::new(format!("{orbit} to orbit, with Shift to pan. Scroll to zoom"))
                        .size(12.0)
                        .color(color::TEXT_WEAK),
                );
            }
        });
    });

    let Some(overlay) = state.view.overlay else { return };
    overlays::show(ui, view, overlay, (state.run.destruction(), studies), camera, |ui| {
        if Overlay::STRESSES.contains(&overlay) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for (kind, name) in Overlay::STRESSES.into_iter().zip(["All", "Compression", "Tension", "Shear"]) {
                    if ui.selectable_label(kind == overlay, RichText::new(name).small()).clicked() {
                        actions.push(Action::view(move |view| view.overlay = Some(kind)));
                    }
                }
            });
        }
        let mut is_viewer = state.view.camera_is_viewer;
        if overlay == Overlay::Lod && ui.checkbox(&mut is_viewer, "The camera is a viewer").changed() {
            actions.push(Action::view(move |view| view.camera_is_viewer = is_viewer));
            // Levels change in a step.
            actions.extend((is_viewer && !state.run.is_playing).then_some(Command::PlayPause.into()));
        }
    });
}
