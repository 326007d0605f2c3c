//! The outliner's list of what stands where. It scrolls by itself, and can be searched, so a district fits.

use super::outliner::row;
use crate::editor::state::{Action, Command, State, ViewChange};
use crate::editor::tools::Tool;
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, heading_with, hint};
use crate::editor::widgets::theme::{self, color};
use crate::project::document::{Item, PlacementIndex};
use egui::{ScrollArea, TextEdit, Ui};
use topple_sim::design::Placement;

const MOST_ROWS: usize = 8;

/// The number is the one that a scenario's `placement` takes, so it counts from 0.
pub fn title(id: PlacementIndex, placement: &Placement) -> String {
    format!("{} #{}", placement.building, id.0)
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
    let (mut sought, revealed): (String, Option<PlacementIndex>) =
        ui.data(|data| data.get_temp(memory)).unwrap_or_default();
    if placed.len() > MOST_ROWS {
        let field =
            ui.add(TextEdit::singleline(&mut sought).hint_text("Find by name or number").desired_width(f32::INFINITY));
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Find a placement"));
        ui.add_space(4.0);
    } else {
        sought.clear();
    }
    let (words, all) = (sought.to_lowercase(), (0..placed.len()).map(PlacementIndex));
    let is_found = |id: &PlacementIndex| {
        words.split_whitespace().all(|word| title(*id, &placed[id.0]).to_lowercase().contains(word))
    };
    let found: Vec<PlacementIndex> = all.filter(is_found).collect();
    let selected = if let Item::Placement(id) = *state.selected() { Some(id) } else { None };

    let mut list = ScrollArea::vertical()
        .id_salt("placed")
        .max_height(theme::ROW * (MOST_ROWS as f32 + 0.5))
        .min_scrolled_height(theme::ROW * MOST_ROWS as f32);
    // One that was chosen in the viewport is brought into view.
    if let Some(place) = found.iter().position(|&id| Some(id) == selected && selected != revealed) {
        list = list.vertical_scroll_offset(theme::ROW * place.saturating_sub(MOST_ROWS / 2) as f32);
    }
    let mut clicked = None;
    list.show_rows(ui, theme::ROW, found.len(), |ui, rows| {
        for &id in &found[rows] {
            let text = title(id, &placed[id.0]);
            let shown = row(ui, state, actions, Row::new(&text).icon(Icon::Pin, color::TEXT_WEAK), Item::Placement(id));
            clicked = clicked.or((shown.clicked() || shown.secondary_clicked()).then_some(id));
            actions.extend(shown.double_clicked().then_some(Command::Frame.into()));
        }
    });
    if found.is_empty() && !placed.is_empty() {
        hint(ui, "Nothing has that name.");
    }
    ui.data_mut(|data| data.insert_temp(memory, (sought, clicked.or(selected))));
}
