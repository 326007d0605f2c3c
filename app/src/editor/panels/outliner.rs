//! The tree of what the project holds.

use super::rows::{self, is_found, row};
use crate::editor::state::{Action, Command, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, heading, heading_with, hint};
use crate::editor::widgets::theme::color;
use crate::project::document::{Item, SceneryIndex};
use crate::project::edits::scenery;
use egui::Ui;

fn scenery_rows(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    if heading_with(ui, "Scenery", Icon::Plus, "Add scenery from a file") {
        actions.push(Command::AddScenery.into());
    }
    for (index, one) in state.session.document().project.get().scenery.iter().enumerate() {
        let (name, icon) = (scenery::name(one), if one.file().is_some() { Icon::Terrain } else { Icon::Part });
        if !is_found(state, &name) {
            continue;
        }
        let shown = Row::new(&name).icon(icon, color::TEXT_WEAK);
        let shown =
            ui.push_id(("scenery", index), |ui| row(ui, state, actions, shown, Item::Scenery(SceneryIndex(index))));
        actions.extend(shown.inner.double_clicked().then_some(Command::Frame.into()));
    }
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let document = state.session.document();
    let row = |ui: &mut Ui, actions: &mut Vec<Action>, shown: Row, selection| row(ui, state, actions, shown, selection);
    rows::begin(ui, state, actions);
    let title = format!("{} project", document.location.title());
    row(ui, actions, Row::new(&title).icon(Icon::Project, color::TEXT_WEAK), Item::Project);

    let has_scene = Command::NewBuilding.is_enabled(state);
    if !has_scene {
        heading(ui, "Buildings");
    } else if heading_with(ui, "Buildings", Icon::Plus, "New building") {
        actions.push(Command::NewBuilding.into());
    }
    for (name, file) in &document.buildings {
        super::parts::show(ui, state, name, file.get(), actions);
    }
    if has_scene {
        super::placements::show(ui, state, actions);
        scenery_rows(ui, state, actions);
    }

    heading(ui, "Scenarios");
    for name in document.scenarios.keys().filter(|name| is_found(state, name.as_str())) {
        let scenario = Row::new(name.as_str()).icon(Icon::Scenario, color::TEXT_WEAK).help("Double-click to play it");
        if row(ui, actions, scenario, Item::Scenario(name.clone())).double_clicked() {
            actions.push(Action::Play(Some(name.clone())));
        }
    }
    if document.scenarios.is_empty() {
        hint(ui, "Files in the project's scenarios folder appear here.");
    }

    super::materials::show(ui, state, actions);
}
