//! The run's steps, or a capture's: where the time went, against budgets and against another capture.

mod comparing;
mod costs;
mod steps;

use crate::editor::state::{Action, Command, State, ViewChange};
use crate::editor::widgets::row::hint;
use crate::editor::widgets::theme::color;
use egui::{Button, Color32, RichText, Ui};
use std::time::Duration;
use topple_sim::Name;
use topple_sim::design::Platform;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Steps,
    Costs,
    Compare,
    Pools,
}

/// A choice that lasts for as long as the window, and belongs to no document.
fn remembered<T: Copy + Default + PartialEq + Send + Sync + 'static>(
    ui: &mut Ui,
    name: &str,
    options: &[(&str, T)],
) -> T {
    let id = egui::Id::unique(name);
    let mut chosen: T = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    for &(label, option) in options {
        if ui.add(Button::new(label).frame_when_inactive(option == chosen)).clicked() {
            chosen = option;
            ui.data_mut(|data| data.insert_temp(id, option));
        }
    }
    chosen
}

fn cell(ui: &mut Ui, text: impl ToString, tint: Color32) {
    ui.label(RichText::new(format!("{:>7}", text.to_string())).monospace().color(tint));
}

fn time_cell(ui: &mut Ui, time: Duration, tint: Color32) {
    cell(ui, format!("{:.2}", crate::analysis::profile::milliseconds(time)), tint);
}

fn header(ui: &mut Ui, first: &str, rest: &[&str]) {
    ui.label(RichText::new(first).color(color::TEXT_WEAK));
    rest.iter().for_each(|title| cell(ui, title, color::TEXT_WEAK));
    ui.end_row();
}

fn table(name: &str) -> egui::Grid {
    egui::Grid::new(name).spacing([8.0, 0.0]).min_row_height(18.0).min_col_width(0.0)
}

fn edit_platform(state: &State, name: Name, platform: Platform) -> Action {
    state.edit(format!("{name} budgets"), |document| _ = document.project.edit().platforms.insert(name, platform))
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let page = ui.horizontal_wrapped(|ui| bar(ui, state, actions)).inner;
    if state.run.records.is_empty() && page != Page::Compare {
        return hint(ui, "Every step is recorded. Play or fire to see them here, or open a capture.");
    }
    match page {
        Page::Steps => steps::show(ui, state, actions),
        Page::Costs => costs::show(ui, state, actions),
        Page::Compare => comparing::show(ui, state, actions),
        Page::Pools => costs::show_pools(ui, state, actions),
    }
}

fn bar(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Page {
    ui.spacing_mut().item_spacing.x = 2.0;
    let pages =
        [("Steps", Page::Steps), ("Costs", Page::Costs), ("Compare", Page::Compare), ("Pool sizes", Page::Pools)];
    let page = remembered(ui, "profiler page", &pages);
    ui.separator();
    let project = state.session.document().project.get();
    let chosen = state.platform().0;
    for (name, _) in crate::analysis::profile::platforms(project) {
        let button = ui.add(Button::new(name.as_str()).frame_when_inactive(name == chosen));
        if button.on_hover_text("Whose budgets are drawn. `platforms` in project.ron adds your own").clicked() {
            actions.push(ViewChange::Platform(name).into());
        }
    }
    ui.separator();
    let files = [Command::SaveCapture, Command::OpenCapture, Command::ExportTrace, Command::ExportTable];
    files
        .into_iter()
        .chain(state.run.recording().map(|_| Command::CloseCapture))
        .for_each(|command| command.button(ui, state, actions));
    let title = state
        .run
        .recording()
        .map_or_else(|| state.session.document().location.title(), |capture| capture.title.clone());
    let ending = if state.run.recording().is_some_and(|capture| capture.is_cut_off) { ", cut off" } else { "" };
    ui.add(
        egui::Label::new(
            RichText::new(format!("{} steps of {title}{ending}", state.run.records.len())).color(color::TEXT_WEAK),
        )
        .truncate(),
    );
    page
}
