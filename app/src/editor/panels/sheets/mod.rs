//! The pages that lie over the window: the start page, the command palette and the shortcuts.

mod palette;
mod shortcuts;
mod start;

use crate::editor::state::{Action, Preferences, Sheet, State, ViewChange};
use crate::editor::widgets::dialog;
use egui::Context;

pub fn show(context: &Context, state: &State, preferences: &Preferences, actions: &mut Vec<Action>) {
    let mut chosen = None;
    let is_dismissed = match state.view.sheet {
        None => return,
        Some(Sheet::Start) => dialog::sheet(context, "start", 900.0, |ui| chosen = start::show(ui, preferences)),
        Some(Sheet::Palette) => dialog::sheet(context, "palette", 460.0, |ui| chosen = palette::show(ui, state)),
        Some(Sheet::Shortcuts) => dialog::sheet(context, "shortcuts", 960.0, |ui| shortcuts::show(ui, state)),
    };
    if is_dismissed || chosen.is_some() {
        palette::forget(context);
        actions.push(ViewChange::CloseSheet.into());
    }
    actions.extend(chosen);
}
