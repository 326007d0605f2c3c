//! The outliner's rows of materials.

use super::rows::{is_found, row};
use crate::editor::state::{Action, Command, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, heading, heading_with};
use crate::project::document::Item;
use crate::project::edits::materials::is_built_in;
use egui::Ui;
use std::collections::BTreeSet;
use topple_sim::Name;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let document = state.session.document();
    let Ok(library) = document.library() else { return };
    let used: BTreeSet<&Name> = document.buildings.values().flat_map(|file| file.get().materials()).collect();
    let (own, spare): (Vec<&Name>, Vec<&Name>) = library
        .names()
        .filter(|name| is_found(state, name.as_str()))
        .partition(|name| used.contains(name) || !is_built_in(name));
    let rows = |ui: &mut Ui, actions: &mut Vec<Action>, names: &[&Name]| {
        for (name, material) in names.iter().filter_map(|name| library.entry(name)) {
            let shown = Row::new(name.as_str()).swatch(material.look);
            ui.push_id(("material", name.as_str()), |ui| row(ui, state, actions, shown, Item::Material(name.clone())));
        }
    };
    if heading_with(ui, "Materials", Icon::Plus, "New material") {
        actions.push(Command::NewMaterial.into());
    }
    rows(ui, actions, &own);
    if !spare.is_empty() {
        heading(ui, "Unused built-in materials");
        rows(ui, actions, &spare);
    }
}
