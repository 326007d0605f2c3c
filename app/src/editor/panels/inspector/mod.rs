//! The numbers of the tool in hand, then those of the selection.

mod brush;
mod building;
mod hinge;
mod layout;
mod look;
mod material;
mod model;
mod opening;
mod overrides;
mod part;
mod placement;
mod project;
mod repeats;
mod scenario;
mod scenery;
mod several;
mod shape;
mod storeys;
pub mod strengthen;
mod stroke;
mod timed;
mod tool;
mod tool_options;
mod why;

use crate::editor::state::{Action, Command, State};
use crate::editor::widgets::property::text;
use crate::editor::widgets::theme::color;
use crate::project::document::Item;
use egui::{RichText, Ui};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    if tool::show(ui, state, actions) || why::show(ui, state).is_some() {
        ui.add_space(10.0);
        ui.separator();
        ui.add_space(8.0);
    }
    let shown = ui.push_id("selection", |ui| match state.selected() {
        _ if state.session.history().selection().count() > 1 => several::show(ui, state, actions),
        Item::Project => None,
        Item::Opening(building, part, index) => opening::show(ui, state, (building, *part), *index, actions),
        Item::Stroke(building, index) => stroke::show(ui, state, building, *index, actions),
        Item::Building(name) => building::show(ui, state, name, actions),
        Item::Part(building, part) => part::show(ui, state, building, *part, actions),
        Item::Placement(id) => placement::show(ui, state, *id, actions),
        Item::Scenery(index) => scenery::show(ui, state, *index, actions),
        Item::Material(name) => material::show(ui, state, name, actions),
        Item::Timed(timed) => timed::show(ui, state, *timed, actions),
        Item::Scenario(name) => scenario::show(ui, state, name, actions),
    });
    if shown.inner.is_none() {
        project::show(ui, state, actions);
    }
}

fn title(ui: &mut Ui, name: &str, kind: &str) {
    ui.horizontal(|ui| {
        ui.add(egui::Label::new(RichText::new(name).heading().color(color::TEXT_STRONG)).truncate());
        ui.label(RichText::new(kind).color(color::TEXT_WEAK));
    });
    ui.add_space(2.0);
}

/// Shows the title with the buttons that copy and delete the selection.
fn title_with_buttons(ui: &mut Ui, name: &str, kind: &str, state: &State, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            [Command::Delete, Command::Duplicate].into_iter().for_each(|command| command.button(ui, state, actions));
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = crate::editor::widgets::theme::GAP;
                ui.add(egui::Label::new(RichText::new(name).heading().color(color::TEXT_STRONG)).truncate());
                ui.add(egui::Label::new(RichText::new(kind).color(color::TEXT_WEAK)).truncate());
            });
        });
    });
    ui.add_space(2.0);
}

/// Shows the field that renames the selection.
fn name(ui: &mut Ui, help: &str, current: &str, state: &State, actions: &mut Vec<Action>) {
    actions.extend(text(ui, "Name", help, current).map(|typed| Action::Rename(state.selected().clone(), typed)));
}
