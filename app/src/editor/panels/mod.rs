//! The panels around the viewport. They read the state and push actions.

mod history;
mod inspector;
pub mod legends;
mod materials;
mod outliner;
mod parts;
mod placements;
mod problems;
mod profiler;
mod rows;
mod sheets;
mod testing;
mod timeline;
mod top_bar;

use crate::editor::overlays::Analyses;
use crate::editor::state::{Action, Preferences, State, Tab, ViewChange};
use crate::editor::widgets::theme::{self, color};
use egui::{Button, Label, Margin, Panel, RichText, ScrollArea, Ui};

const DIGIT_WIDTH: f32 = 7.3;

pub fn show(ui: &mut Ui, state: &State, preferences: &Preferences, analyses: &Analyses, actions: &mut Vec<Action>) {
    sheets::show(ui.ctx(), state, preferences, actions);
    let bar = theme::panel().fill(color::BACKDROP).inner_margin(Margin::symmetric(theme::PADDING, 5));
    Panel::top("top bar").frame(bar).show(ui, |ui| top_bar::show(ui, state, preferences, actions));
    let side = |panel: Panel, width: f32| {
        panel.frame(theme::panel().inner_margin(0)).default_size(width).size_range(200.0..=480.0)
    };
    side(Panel::left("outliner"), 240.0).show(ui, |ui| {
        legends::dock(ui, state, analyses, actions);
        scrolling(ui, |ui| outliner::show(ui, state, actions));
    });
    side(Panel::right("inspector"), 300.0).show(ui, |ui| scrolling(ui, |ui| inspector::show(ui, state, actions)));

    if let Some(tab) = state.view.tab {
        let is_low = tab == Tab::Timeline;
        let panel = Panel::bottom(if is_low { "low bottom" } else { "bottom" })
            .frame(theme::panel())
            .resizable(true)
            .default_size(if is_low { 220.0 } else { 310.0 })
            .size_range(150.0..=600.0);
        panel.show(ui, |ui| {
            // A panel shrinks to its content, and remembers that size.
            ui.take_available_height();
            tabs(ui, state, actions);
            match tab {
                Tab::Problems => problems::show(ui, state, actions),
                Tab::History => history::show(ui, state, actions),
                Tab::Timeline => {
                    _ = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| timeline::show(ui, state, actions))
                }
                Tab::Profiler => profiler::show(ui, state, actions),
                Tab::Tests => testing::show(ui, state, actions),
            }
        });
    } else {
        Panel::bottom("closed bottom").frame(bar.fill(color::PANEL)).show(ui, |ui| tabs(ui, state, actions));
    }
}

fn scrolling(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        theme::panel().show(ui, add)
    });
}

fn tabs(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let problems = match problems::count(state) {
        (0, _) => RichText::new("Problems"),
        (count, tint) => RichText::new(format!("Problems ({count})")).color(tint),
    };
    if state.view.tab != Some(Tab::Timeline) {
        timeline::track::show_slim(ui, state, actions);
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (tab, text) in [
            (Tab::Timeline, "Timeline".into()),
            (Tab::Profiler, "Profiler".into()),
            (Tab::Tests, "Tests".into()),
            (Tab::Problems, problems),
            (Tab::History, "History".into()),
        ] {
            let is_open = state.view.tab == Some(tab);
            if ui.add(Button::new(text).frame_when_inactive(is_open)).clicked() {
                actions.push(ViewChange::Tab((!is_open).then_some(tab)).into());
            }
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let (counters, standing) = (state.run.destruction().counters(), state.run.runner.standing() * 100.0);
            let (moving, broken) = (counters.moving, counters.bonds_broken);
            let height = crate::run::mean_height(&state.run.runner);
            let full = format!(
                "{standing:.1}% standing   {height:.2} m mean height   {moving} moving   {broken} bonds broken"
            );
            let short = format!("{standing:.1}% standing   {moving} moving   {broken} bonds broken");
            // Until a replay has caught up, the figures and the picture are of the run before it.
            let is_behind = state.run.is_busy() && !state.run.is_playing;
            let short = if is_behind { "Catching up…".into() } else { short };
            let fits = !is_behind && full.len() as f32 * DIGIT_WIDTH < ui.available_width();
            let text = RichText::new(if fits { &full } else { &short }).monospace().color(color::TEXT_WEAK);
            ui.add(Label::new(text).truncate().show_tooltip_when_elided(false)).on_hover_text(full);
        });
    });
}
