//! What every row of the outliner can do: be found, selected, renamed, dragged and dropped on.

use crate::editor::state::{Action, Command, State, ViewChange};
use crate::editor::tools::Tool;
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::Row;
use crate::editor::widgets::theme::{self, color};
use crate::project::document::Item;
use crate::project::edits::groups;
use egui::{Id, Key, Rect, Response, Sense, Stroke, StrokeKind, TextEdit, Ui, vec2};
use topple_sim::Name;

/// The items in the order that they are listed in, which is what Shift selects a stretch of.
#[derive(Clone, Default)]
struct Order {
    last_frame: Vec<Item>,
    this_frame: Vec<Item>,
}

fn with_order<T>(ui: &Ui, work: impl FnOnce(&mut Order) -> T) -> T {
    ui.data_mut(|data| work(data.get_temp_mut_or_default(Id::unique("outliner order"))))
}

/// Shows the search field. Call it before any row.
pub fn begin(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    with_order(ui, |order| order.last_frame = std::mem::take(&mut order.this_frame));
    let mut words = state.view.search.clone();
    let field = ui.add(TextEdit::singleline(&mut words).hint_text("Find by name").desired_width(f32::INFINITY));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Find in the outliner"));
    actions.extend(field.changed().then(|| ViewChange::Search(words).into()));
    ui.add_space(4.0);
}

/// Notes items that are listed here, whether or not their rows are in view.
pub fn list(ui: &Ui, items: impl Iterator<Item = Item>) {
    with_order(ui, |order| order.this_frame.extend(items));
}

pub fn is_found(state: &State, text: &str) -> bool {
    state.view.search.split_whitespace().all(|word| text.to_lowercase().contains(&word.to_lowercase()))
}

fn stretch_to(ui: &Ui, state: &State, item: &Item) -> Option<Action> {
    with_order(ui, |Order { last_frame, .. }| {
        let [from, to] = [state.selected(), item].map(|end| last_frame.iter().position(|listed| listed == end));
        let between = &last_frame[from?.min(to?)..=from?.max(to?)];
        Some(Action::SelectAll([state.selected()].into_iter().chain(between).cloned().collect()))
    })
}

/// Only these tools show the gizmo, which is what most things are chosen for.
fn tool_for(item: &Item) -> Option<Action> {
    match item {
        Item::Part(..) | Item::Opening(..) | Item::Stroke(..) => Some(Command::Tool(Tool::Select).into()),
        Item::Placement(_) | Item::Scenery(_) => Some(Command::Tool(Tool::Arrange).into()),
        _ => None,
    }
}

fn menu(response: &Response, state: &State, actions: &mut Vec<Action>) {
    use Command::{Copy, Delete, Duplicate, Frame, Group, Hide, Lock, Paste, Rename};
    let commands = [Frame, Rename, Duplicate, Copy, Paste, Group, Hide, Lock, Delete];
    response.context_menu(|ui| {
        commands.into_iter().filter(|own| own.is_enabled(state)).for_each(|own| own.menu_item(ui, state, actions))
    });
}

/// Shows the field for a new name. `renaming` makes the action of what was typed.
fn rename(
    ui: &mut Ui,
    row: &Response,
    current: &str,
    renaming: impl FnOnce(&str) -> Action,
    actions: &mut Vec<Action>,
) {
    let id = Id::unique("renaming");
    let known = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut typed = known.clone().unwrap_or_default();
    let field = ui.place(row.rect, TextEdit::singleline(&mut typed).id(id).hint_text(current));
    ui.ctx().accesskit_node_builder(id, |node| node.set_label("New name"));
    if known.is_none() {
        field.request_focus();
    }
    if !field.lost_focus() {
        return ui.data_mut(|data| _ = data.insert_temp(id, typed));
    }
    let is_kept = !typed.trim().is_empty() && !ui.input(|input| input.key_pressed(Key::Escape));
    actions.extend(is_kept.then(|| renaming(typed.trim())));
    actions.push(ViewChange::StopRenaming.into());
}

/// A row that selects, and has a menu for what can be done to the selection.
pub fn row(ui: &mut Ui, state: &State, actions: &mut Vec<Action>, row: Row, item: Item) -> Response {
    let (history, text) = (state.session.history(), row.text());
    let is_selected = history.is_selected(&item);
    let response = row.selectable(is_selected).show(ui);
    list(ui, [item.clone()].into_iter());
    if !matches!(item, Item::Project) {
        menu(&response, state, actions);
    }
    if state.view.renaming.is_some() && state.view.renaming == history.id_of(&item) && !state.is_group_selected() {
        rename(ui, &response, text, |typed| Action::Rename(item.clone(), typed.into()), actions);
    }
    let marks = [(Icon::Hidden, state.is_hidden(&item)), (Icon::Lock, state.is_locked(&item))];
    for (place, (icon, _)) in marks.into_iter().filter(|&(_, is_on)| is_on).enumerate() {
        let middle = response.rect.right_center() - vec2(30.0 + 20.0 * place as f32, 0.0);
        icon.image(color::WARNING).paint_at(ui, Rect::from_center_size(middle, egui::Vec2::splat(theme::ICON)));
    }
    if groups::can_join(&item) && response.interact(Sense::click_and_drag()).drag_started() {
        let dragged: Vec<Item> = if is_selected { history.selection().cloned().collect() } else { vec![item.clone()] };
        egui::DragAndDrop::set_payload(ui.ctx(), dragged);
    }
    // The menu is for all that is selected, so a right click keeps that.
    if response.clicked() || (response.secondary_clicked() && !is_selected) {
        let modifiers = ui.input(|input| input.modifiers);
        let stretch = modifiers.shift.then(|| stretch_to(ui, state, &item)).flatten();
        actions.extend(tool_for(&item));
        actions.push(stretch.unwrap_or_else(|| state.clicking(item, modifiers)));
    }
    response
}

/// Lets dragged rows be dropped on this one, which puts them in `group`, and parts in `building`.
pub fn take_drops(ui: &Ui, row: &Response, building: Option<&Name>, group: Option<&Name>, actions: &mut Vec<Action>) {
    let fits = |items: &Vec<Item>| items.iter().all(|item| item.building().is_some() == building.is_some());
    if row.dnd_hover_payload::<Vec<Item>>().is_some_and(|items| fits(&items)) {
        ui.painter().rect_stroke(row.rect, theme::RADIUS, Stroke::new(1.0, color::TEXT_STRONG), StrokeKind::Inside);
    }
    if let Some(items) = row.dnd_release_payload::<Vec<Item>>().filter(|items| fits(items)) {
        actions.push(Action::Regroup { items: items.to_vec(), building: building.cloned(), group: group.cloned() });
    }
}

/// The row of a group, which selects its members.
pub fn group(ui: &mut Ui, state: &State, (name, depth): (&Name, u8), members: Vec<Item>, actions: &mut Vec<Action>) {
    let is_selected = members.iter().all(|item| state.session.history().is_selected(item));
    let row = Row::new(name.as_str()).icon(Icon::Open, color::TEXT_WEAK).depth(depth).selectable(is_selected).show(ui);
    menu(&row, state, actions);
    if is_selected && state.view.renaming.is_some() && state.is_group_selected() {
        let regroup =
            |typed: &str| Action::Regroup { items: members.clone(), building: None, group: Some(typed.into()) };
        rename(ui, &row, name.as_str(), regroup, actions);
    }
    take_drops(ui, &row, members.first().and_then(Item::building), Some(name), actions);
    if row.clicked() || row.secondary_clicked() {
        actions.extend(members.first().and_then(tool_for));
        actions.push(Action::SelectAll(members));
    }
}
