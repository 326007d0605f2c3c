//! Every shortcut, and what the mouse does.

use crate::editor::state::{Command, State};
use crate::editor::widgets::row::{Row, heading};
use crate::editor::widgets::theme::color;
use egui::{RichText, ScrollArea, Ui};

const COLUMNS: usize = 4;
const MOUSE: [(&str, &str); 5] = [
    ("Orbit", "Right-drag"),
    ("Pan", "Shift-drag"),
    ("Zoom", "Scroll"),
    ("No snapping", "Ctrl-drag"),
    ("Cancel a drag", "Escape"),
];

pub fn show(ui: &mut Ui, state: &State) {
    let mut groups = vec![("Mouse", MOUSE.map(|(what, how)| (what.to_owned(), how.to_owned())).to_vec())];
    for (title, commands) in Command::groups() {
        let rows = commands.into_iter().map(|command| (command.label(state), command.keys(ui)));
        groups.push((title, rows.filter(|(_, keys)| !keys.is_empty()).collect()));
    }
    groups.retain(|(_, rows)| !rows.is_empty());
    groups.sort_by_key(|(_, rows)| std::cmp::Reverse(rows.len()));

    ui.label(RichText::new("Shortcuts").heading().color(color::TEXT_STRONG));
    ScrollArea::vertical().show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(28.0, 0.0);
        ui.columns(COLUMNS, |columns| {
            for (title, rows) in groups {
                let shortest = columns.iter_mut().min_by(|a, b| a.cursor().top().total_cmp(&b.cursor().top()));
                let Some(ui) = shortest else { return };
                heading(ui, title);
                for (what, how) in rows {
                    Row::new(&what).value_width(how.len() as f32 * 7.5).show_value(ui, how);
                }
            }
        });
    });
}
