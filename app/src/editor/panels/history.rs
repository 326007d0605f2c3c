//! Every edit by name. A click goes back, or forward, to just after it.

use crate::editor::state::{Action, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::Row;
use crate::editor::widgets::theme::{self, color};
use egui::{ScrollArea, Ui};

/// How the list stood when it was last drawn.
#[derive(Clone, Copy)]
struct Scroll {
    pass: u64,
    in_effect: usize,
    offset: f32,
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (names, in_effect) = state.session.history().entries();
    let names: Vec<&str> = ["as it was opened"].into_iter().chain(names).collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(4.0);
    let (memory, pass) = (egui::Id::unique("history scroll"), ui.ctx().cumulative_pass_nr());
    let before = ui.data(|data| data.get_temp::<Scroll>(memory)).filter(|before| before.pass + 1 >= pass);
    let (top, height) = (in_effect as f32 * theme::ROW, ui.available_height());
    // The current entry is centred when the tab opens, and kept in view when it changes.
    let offset = match before {
        None => Some(top + (theme::ROW - height) / 2.0),
        Some(before) if before.in_effect != in_effect => Some(before.offset.max(top + theme::ROW - height).min(top)),
        Some(_) => None,
    };
    let mut list = ScrollArea::vertical().id_salt("history").auto_shrink(false);
    if let Some(offset) = offset {
        list = list.vertical_scroll_offset(offset.min(names.len() as f32 * theme::ROW - height).max(0.0));
    }
    let shown = list.show_rows(ui, theme::ROW, names.len(), |ui, rows| {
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
    });
    ui.data_mut(|data| data.insert_temp(memory, Scroll { pass, in_effect, offset: shown.state.clamped_offset().y }));
}
