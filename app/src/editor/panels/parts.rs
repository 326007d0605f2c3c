//! The outliner's rows of one building: its parts, their openings and pieces, and its paint.

use super::rows::{self, is_found, row};
use crate::editor::state::{Action, Command, State, ViewChange};
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, hint};
use crate::editor::widgets::theme::color;
use crate::project::document::{Item, StrokeIndex};
use crate::project::edits::{openings, strokes};
use egui::Ui;
use std::collections::BTreeMap;
use topple_sim::design::{Building, Pick, Shape};
use topple_sim::mesh::Mesh;
use topple_sim::{Id, Name, PartId};

/// A model lists this many objects, and an object this many pieces.
const MOST_ROWS: usize = 12;

fn icon_of(shape: &Shape) -> Icon {
    match shape {
        Shape::Wall { .. } => Icon::Wall,
        Shape::Glazing { .. } | Shape::Frames { .. } => Icon::Window,
        Shape::Leaves { .. } => Icon::Door,
        Shape::Slab { .. } | Shape::Floor { .. } => Icon::Slab,
        Shape::Column { .. } => Icon::Column,
        Shape::Tower { .. } => Icon::Tower,
        Shape::Beam { .. } => Icon::Beam,
        Shape::Stairs { .. } => Icon::Stairs,
        Shape::Arch { .. } => Icon::Arch,
        Shape::Box { .. } => Icon::Part,
        shape if crate::project::edits::is_roofing(shape) => Icon::Roof,
        _ => Icon::Kit,
    }
}

fn pick_row(ui: &mut Ui, state: &State, shown: Row, pick: Pick, actions: &mut Vec<Action>) {
    let is_picked = state.view.picks.contains(&pick);
    if shown.icon(Icon::Part, color::TEXT_WEAK).selectable(is_picked).show(ui).clicked() {
        let is_adding = ui.input(|input| input.modifiers.command || input.modifiers.shift);
        let others = state.view.picks.iter().filter(|other| is_adding && **other != pick).cloned();
        actions.push(ViewChange::Picks(others.chain((!is_picked).then(|| pick.clone())).collect()).into());
    }
}

/// Lists a model's objects, and the connected pieces of those that are picked.
fn objects(ui: &mut Ui, state: &State, mesh: &Mesh, depth: u8, actions: &mut Vec<Action>) {
    let is_picked = |name: &str| state.view.picks.iter().any(|pick| pick.object == name);
    let mut names: Vec<&str> =
        mesh.objects().iter().map(|object| object.name.as_str()).filter(|name| is_found(state, name)).collect();
    names.sort_unstable();
    names.dedup();
    for (_, &name) in names.iter().enumerate().filter(|&(place, name)| place < MOST_ROWS || is_picked(name)) {
        pick_row(
            ui,
            state,
            Row::new(if name.is_empty() { "unnamed object" } else { name }).depth(depth),
            Pick::object(name),
            actions,
        );
        let pieces = if is_picked(name) { mesh.picked(&Pick::object(name)) } else { Vec::new() };
        for (number, &piece) in pieces.iter().enumerate().filter(|_| pieces.len() > 1) {
            let pick = mesh.pick(&mesh.pieces()[piece]);
            if number < MOST_ROWS || state.view.picks.contains(&pick) {
                pick_row(ui, state, Row::new(&format!("piece {}", number + 1)).depth(depth + 1), pick, actions);
            }
        }
    }
    if names.len() > MOST_ROWS {
        hint(ui, "Find the other objects by name, or click them in the viewport.");
    }
}

fn part(ui: &mut Ui, state: &State, (name, design): (&Name, &Building), id: PartId, actions: &mut Vec<Action>) {
    let (part, item) = (&design.parts[id.index()], Item::Part(name.clone(), id));
    let text = if part.name.as_str().is_empty() { "unnamed part" } else { part.name.as_str() };
    let text = match design.copies(part) {
        1 => text.to_owned(),
        copies => format!("{text}  × {copies}"),
    };
    let depth = 1 + u8::from(part.group.is_some());
    let shown = row(
        ui,
        state,
        actions,
        Row::new(&text).icon(icon_of(&part.shape), color::TEXT_WEAK).depth(depth),
        item.clone(),
    );
    rows::take_drops(ui, &shown, Some(name), part.group.as_ref(), actions);
    actions.extend(shown.double_clicked().then_some(Command::Frame.into()));
    if !matches!(state.selected(), Item::Part(building, own) | Item::Opening(building, own, _) if building == name && *own == id)
    {
        return;
    }
    for index in openings::indices(part) {
        let text = openings::name(part, index);
        let icon =
            if openings::first(part, index).is_some_and(|own| own.is_window) { Icon::Window } else { Icon::Door };
        row(
            ui,
            state,
            actions,
            Row::new(&text).icon(icon, color::TEXT_WEAK).depth(depth + 1),
            Item::Opening(name.clone(), id, index),
        );
    }
    if let Some((_, mesh)) = state.model_of(state.selected()) {
        objects(ui, state, mesh, depth + 1, actions);
    }
}

pub fn show(ui: &mut Ui, state: &State, name: &Name, design: &Building, actions: &mut Vec<Action>) {
    let (history, is_searching) = (state.session.history(), !state.view.search.trim().is_empty());
    let id = history.id_of(&Item::Building(name.clone()));
    let is_expanded = state.view.expanded == id;
    let is_listed =
        |text: &str, is_selected: bool| is_selected || if is_searching { is_found(state, text) } else { is_expanded };

    let mut groups: BTreeMap<Option<&Name>, Vec<PartId>> = BTreeMap::new();
    for (index, part) in design.parts.iter().enumerate() {
        let id = PartId::from_index(index);
        let holds = |item: &Item| matches!(item, Item::Part(building, own) | Item::Opening(building, own, _) if building == name && *own == id);
        let text = format!("{} {}", part.name, part.group.as_ref().map_or("", Name::as_str));
        if is_listed(&text, history.selection().any(holds)) {
            groups.entry(part.group.as_ref()).or_default().push(id);
        }
    }
    let paint = design
        .paint
        .iter()
        .enumerate()
        .map(|(index, stroke)| (Item::Stroke(name.clone(), StrokeIndex(index)), strokes::name(stroke)));
    let paint: Vec<_> = paint.filter(|(item, text)| is_listed(text, history.is_selected(item))).collect();
    if groups.is_empty() && paint.is_empty() && !is_found(state, name.as_str()) {
        return;
    }

    let whole = row(
        ui,
        state,
        actions,
        Row::new(name.as_str()).icon(Icon::Building, color::TEXT_WEAK),
        Item::Building(name.clone()),
    );
    rows::take_drops(ui, &whole, Some(name), None, actions);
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
    for (group, listed) in groups {
        if let Some(group) = group {
            let members = design.parts.iter().enumerate().filter(|(_, part)| part.group.as_ref() == Some(group));
            let members = members.map(|(index, _)| Item::Part(name.clone(), PartId::from_index(index))).collect();
            rows::group(ui, state, (group, 1), members, actions);
        }
        for id in listed {
            ui.push_id((name.as_str(), id.index()), |ui| part(ui, state, (name, design), id, actions));
        }
    }
    for (item, text) in paint {
        let shown = row(ui, state, actions, Row::new(&text).icon(Icon::Brush, color::TEXT_WEAK).depth(1), item);
        actions.extend(shown.double_clicked().then_some(Command::Frame.into()));
    }
}
