//! The tree of what the project holds.

use crate::editor::state::{Action, Command, State, ViewChange};
use crate::editor::tools::Tool;
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, heading, heading_with, hint};
use crate::editor::widgets::theme::color;
use crate::project::document::{Item, SceneryIndex};
use crate::project::edits::scenery;
use egui::{Response, Ui};
use topple_sim::design::{Building, Shape};
use topple_sim::{Id, Name, PartId};

/// A row that selects, and has a menu for what can be done to the selection.
pub(super) fn row(ui: &mut Ui, state: &State, actions: &mut Vec<Action>, row: Row, selection: Item) -> Response {
    let response = row.selectable(state.session.history().is_selected(&selection)).show(ui);
    if !matches!(selection, Item::Project | Item::Timed(_)) {
        let commands = [Command::Frame, Command::Duplicate, Command::Delete];
        response.context_menu(|ui| commands.into_iter().for_each(|command| command.menu_item(ui, state, actions)));
    }
    if response.clicked() || response.secondary_clicked() {
        // Only these tools show the gizmo, which is what a part or a placement is chosen for.
        match selection {
            Item::Part(..) => actions.push(Command::Tool(Tool::Select).into()),
            Item::Placement(_) | Item::Scenery(_) => actions.push(Command::Tool(Tool::Arrange).into()),
            _ => {}
        }
        actions.push(Action::Select(selection));
    }
    response
}

fn building(ui: &mut Ui, state: &State, name: &Name, design: &Building, actions: &mut Vec<Action>) {
    let history = state.session.history();
    let id = history.id_of(&Item::Building(name.clone()));
    let whole = Row::new(name.as_str()).icon(Icon::Building, color::TEXT_WEAK);
    let whole = row(ui, state, actions, whole, Item::Building(name.clone()));
    let is_expanded = state.view.expanded == id;
    let corner =
        egui::Rect::from_center_size(whole.rect.right_center() - egui::vec2(10.0, 0.0), egui::vec2(20.0, 20.0));
    let toggle = ui.interact(corner, whole.id.with("parts"), egui::Sense::click());
    toggle.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Parts of {name}")));
    (if is_expanded { Icon::ChevronDown } else { Icon::ChevronRight })
        .image(color::TEXT)
        .paint_at(ui, corner.shrink(2.0));
    if toggle.on_hover_text("Parts").clicked() || whole.double_clicked() {
        actions.push(ViewChange::Expanded(if is_expanded { None } else { id }).into());
    }
    for (index, part) in design.parts.iter().enumerate() {
        let selection = Item::Part(name.clone(), PartId::from_index(index));
        if is_expanded || history.is_selected(&selection) {
            let text = if part.name.as_str().is_empty() { "unnamed part" } else { part.name.as_str() };
            let text = match design.copies(part) {
                1 => text.to_owned(),
                copies => format!("{text}  × {copies}"),
            };
            let shown = Row::new(&text).icon(icon_of(&part.shape), color::TEXT_WEAK).depth(1);
            let shown = row(ui, state, actions, shown, selection);
            actions.extend(shown.double_clicked().then_some(Command::Frame.into()));
        }
    }
}

fn scenery_rows(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    if heading_with(ui, "Scenery", Icon::Plus, "Add scenery from a file") {
        actions.push(Command::AddScenery.into());
    }
    for (index, one) in state.session.document().project.get().scenery.iter().enumerate() {
        let (name, icon) = (scenery::name(one), if one.file().is_some() { Icon::Terrain } else { Icon::Part });
        let shown = Row::new(&name).icon(icon, color::TEXT_WEAK);
        let shown =
            ui.push_id(("scenery", index), |ui| row(ui, state, actions, shown, Item::Scenery(SceneryIndex(index))));
        actions.extend(shown.inner.double_clicked().then_some(Command::Frame.into()));
    }
}

fn icon_of(shape: &Shape) -> Icon {
    match shape {
        Shape::Wall { .. } => Icon::Wall,
        Shape::Glazing { .. } => Icon::Window,
        Shape::Slab { .. } => Icon::Slab,
        Shape::Column { .. } => Icon::Column,
        Shape::Beam { .. } => Icon::Beam,
        Shape::Stairs { .. } => Icon::Stairs,
        Shape::Arch { .. } => Icon::Arch,
        Shape::Roof { .. } | Shape::Gable { .. } => Icon::Roof,
        Shape::Box { .. } => Icon::Part,
        _ => Icon::Kit,
    }
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let document = state.session.document();
    let row = |ui: &mut Ui, actions: &mut Vec<Action>, shown: Row, selection| row(ui, state, actions, shown, selection);
    let title = format!("{} project", document.location.title());
    row(ui, actions, Row::new(&title).icon(Icon::Project, color::TEXT_WEAK), Item::Project);

    let has_scene = Command::NewBuilding.is_enabled(state);
    if !has_scene {
        heading(ui, "Buildings");
    } else if heading_with(ui, "Buildings", Icon::Plus, "New building") {
        actions.push(Command::NewBuilding.into());
    }
    for (name, file) in &document.buildings {
        building(ui, state, name, file.get(), actions);
    }
    if has_scene {
        super::placements::show(ui, state, actions);
        scenery_rows(ui, state, actions);
    }

    heading(ui, "Scenarios");
    for name in document.scenarios.keys() {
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
