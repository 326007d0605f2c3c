//! Errors, warnings and broken invariants.

use crate::describe;
use crate::editor::State;
use crate::ui::Icon;
use crate::ui::row::hint;
use crate::ui::theme::color;
use egui::{Color32, Label, RichText, ScrollArea, Ui};
use topple_sim::text::Diagnostic;

/// How many there are, and the colour of the worst.
pub fn count(state: &State) -> (usize, Color32) {
    let errors = state.session.errors().count() + state.run.destruction().violations().len();
    (errors + state.session.warnings().count(), if errors > 0 { color::ERROR } else { color::WARNING })
}

pub fn show(ui: &mut Ui, state: &State) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for error in state.session.errors() {
            diagnostic(ui, Icon::Error, color::ERROR, error);
            hint(ui, "The last good version goes on running until this is mended.");
        }
        for violation in state.run.destruction().violations() {
            problem(ui, Icon::Error, color::ERROR, describe::violation(violation, &state.run.runner, &state.run.scene));
        }
        state.session.warnings().for_each(|warning| diagnostic(ui, Icon::Warning, color::WARNING, warning));
        if count(state).0 == 0 {
            hint(ui, "No problems.");
        }
    });
}

fn problem(ui: &mut Ui, icon: Icon, tint: Color32, text: String) {
    ui.add_space(4.0);
    ui.horizontal_top(|ui| {
        ui.add(icon.image(tint).alt_text("Problem"));
        ui.add(Label::new(text).wrap().selectable(true));
    });
}

fn diagnostic(ui: &mut Ui, icon: Icon, tint: Color32, diagnostic: &Diagnostic) {
    problem(ui, icon, tint, diagnostic.to_string());
    if let Some(place) = &diagnostic.place {
        ui.horizontal(|ui| {
            ui.add_space(24.0);
            let source = format!("{} | {}", place.line, place.line_text.trim());
            ui.add(Label::new(RichText::new(source).monospace().color(color::TEXT_WEAK)).truncate());
        });
    }
}
