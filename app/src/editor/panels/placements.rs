//! The outliner's list of what stands where. It scrolls by itself, so a district fits.

use super::rows::{self, is_found, row};
use crate::editor::state::{Action, Command, State, ViewChange};
use crate::editor::tools::Tool;
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, heading_with, hint};
use crate::editor::widgets::theme::{self, color};
use crate::project::document::{Item, PlacementIndex};
use egui::{ScrollArea, Ui};
use topple_sim::Name;
use topple_sim::design::Placement;

const MOST_ROWS: usize = 8;

enum Line<'a> {
    Group(&'a Name, &'a [PlacementIndex]),
    Placement(PlacementIndex),
}

/// The number is the one that a scenario's `placement` takes, so it counts from 0.
pub fn title(id: PlacementIndex, placement: &Placement) -> String {
    format!("{} #{}", placement.name.as_ref().unwrap_or(&placement.building), id.0)
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let document = state.session.document();
    let placed = &document.project.get().placed;
    if heading_with(ui, &format!("Placed ({})", placed.len()), Icon::Plus, "Place a building") {
        let chosen = state
            .selected()
            .building()
            .or(state.focus().map(|focus| focus.name))
            .or(document.buildings.keys().next())
            .cloned();
        actions.extend([Command::Tool(Tool::Arrange).into(), ViewChange::Placing(chosen).into()]);
    }

    let memory = ui.make_persistent_id("placements");
    let revealed: Option<PlacementIndex> = ui.data(|data| data.get_temp(memory)).flatten();
    let group_of = |id: PlacementIndex| placed[id.0].group.as_ref();
    let words = |id: PlacementIndex| format!("{} {}", title(id, &placed[id.0]), group_of(id).map_or("", Name::as_str));
    let mut listed: Vec<PlacementIndex> =
        (0..placed.len()).map(PlacementIndex).filter(|&id| is_found(state, &words(id))).collect();
    listed.sort_by_key(|&id| group_of(id));
    rows::list(ui, listed.iter().copied().map(Item::Placement));
    let mut found = Vec::new();
    for members in listed.chunk_by(|&a, &b| group_of(a) == group_of(b)) {
        found.extend(group_of(members[0]).map(|name| Line::Group(name, members)));
        found.extend(members.iter().copied().map(Line::Placement));
    }
    let selected = if let Item::Placement(id) = *state.selected() { Some(id) } else { None };

    let mut list = ScrollArea::vertical()
        .id_salt("placed")
        .max_height(theme::ROW * (MOST_ROWS as f32 + 0.5))
        .min_scrolled_height(theme::ROW * MOST_ROWS as f32);
    // One that was chosen in the viewport is brought into view.
    if let Some(place) = found
        .iter()
        .position(|line| matches!(*line, Line::Placement(id) if Some(id) == selected && selected != revealed))
    {
        list = list.vertical_scroll_offset(theme::ROW * place.saturating_sub(MOST_ROWS / 2) as f32);
    }
    let mut clicked = None;
    list.show_rows(ui, theme::ROW, found.len(), |ui, rows| {
        for line in &found[rows] {
            let id = match *line {
                Line::Placement(id) => id,
                Line::Group(name, members) => {
                    rows::group(ui, state, (name, 0), members.iter().copied().map(Item::Placement).collect(), actions);
                    continue;
                }
            };
            let text = title(id, &placed[id.0]);
            let shown = Row::new(&text).icon(Icon::Pin, color::TEXT_WEAK).depth(group_of(id).is_some().into());
            let shown = row(ui, state, actions, shown, Item::Placement(id));
            rows::take_drops(ui, &shown, None, group_of(id), actions);
            clicked = clicked.or((shown.clicked() || shown.secondary_clicked()).then_some(id));
            actions.extend(shown.double_clicked().then_some(Command::Frame.into()));
        }
    });
    if found.is_empty() && !placed.is_empty() {
        hint(ui, "Nothing has that name.");
    }
    ui.data_mut(|data| data.insert_temp(memory, clicked.or(selected)));
}
