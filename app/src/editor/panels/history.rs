//! Every edit by name. A click goes back, or forward, to just after it.

use crate::editor::state::{Action, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::Row;
use crate::editor::widgets::theme::{self, color};
use egui::{ScrollArea, Ui};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (names, in_effect) = state.session.history().entries();
    let names: Vec<&str> = ["as it was opened"].into_iter().chain(names).collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(4.0);
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
        ui,
        theme::ROW,
        names.len(),
        |ui, rows| {
            ui.set_max_width(480.0);
            for index in rows {
                let mut letters = names[index].chars();
                let text: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
                ui.scope(|ui| {
                    ui.set_opacity(if index > in_effect { 0.5 } else { 1.0 });
                    let icon = if index == 0 {
                        Icon::Open
                    } else if index > in_effect {
                        Icon::Redo
                    } else {
                        Icon::Check
                    };
                    let row = Row::new(&text).icon(icon, color::TEXT_WEAK).selectable(index == in_effect).show(ui);
                    actions.extend(row.clicked().then_some(Action::GoToEdit(index)));
                });
            }
        },
    );
}
