//! The tree of what the project holds.

use super::rows::{self, is_found, row};
use crate::editor::state::{Action, Command, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, heading, heading_with, hint};
use crate::editor::widgets::theme::color;
use crate::project::document::{Item, SceneryIndex};
use crate::project::edits::scenery;
use egui::Ui;
use topple_sim::Name;

fn scenery_rows(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    if heading_with(ui, "Scenery", Icon::Plus, "Add scenery from a file") {
        actions.push(Command::AddScenery.into());
    }
    let all = &state.session.document().project.get().scenery;
    let group_of = |index: &SceneryIndex| all[index.0].group();
    let words =
        |index: &SceneryIndex| format!("{} {}", scenery::name(&all[index.0]), group_of(index).map_or("", Name::as_str));
    let mut listed: Vec<SceneryIndex> =
        (0..all.len()).map(SceneryIndex).filter(|index| is_found(state, &words(index))).collect();
    listed.sort_by_key(group_of);
    for members in listed.chunk_by(|a, b| group_of(a) == group_of(b)) {
        let group = group_of(&members[0]);
        if let Some(name) = group {
            rows::group(ui, state, (name, 0), members.iter().copied().map(Item::Scenery).collect(), actions);
        }
        for &index in members {
            let (name, icon) =
                (scenery::name(&all[index.0]), if all[index.0].file().is_some() { Icon::Terrain } else { Icon::Part });
            let shown = Row::new(&name).icon(icon, color::TEXT_WEAK).depth(group.is_some().into());
            let shown =
                ui.push_id(("scenery", index.0), |ui| row(ui, state, actions, shown, Item::Scenery(index))).inner;
            rows::take_drops(ui, &shown, None, group, actions);
            actions.extend(shown.double_clicked().then_some(Command::Frame.into()));
        }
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
