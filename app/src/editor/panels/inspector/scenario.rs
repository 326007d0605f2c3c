//! A scenario's actions, and how its expectations have fared.

use crate::analysis::describe;
use crate::editor::panels::timeline::track::kind_of;
use crate::editor::state::{Action, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{Row, heading, sentence};
use crate::editor::widgets::theme::color;
use egui::{Button, Ui};
use topple_sim::Name;

pub fn show(ui: &mut Ui, state: &State, name: &Name, actions: &mut Vec<Action>) -> Option<()> {
    let scenario = state.session.document().scenarios.get(name)?.get();
    super::title_with_buttons(ui, name.as_str(), "scenario", state, actions);
    super::name(ui, "Also the name of its file.", name.as_str(), state, actions);
    Row::new("Length").show_value(ui, format!("{} s", scenario.seconds));
    let help =
        "An export also bakes the building that falls, for a game to play on a trigger, and as a glTF animation.";
    if let Some(is_on) = crate::editor::widgets::property::switch(ui, "Set piece", help, scenario.set_piece) {
        actions.push(state.edit("set piece", |document| {
            if let Some(file) = document.scenarios.get_mut(name) {
                file.edit().set_piece = is_on;
            }
        }));
    }
    ui.add_space(4.0);
    let play = Button::image_and_text(Icon::Play.image(color::TEXT_STRONG), "Play scenario").fill(color::ACCENT);
    if ui.add(play.min_size(egui::vec2(0.0, 26.0))).clicked() {
        actions.push(Action::Play(Some(name.clone())));
    }

    crate::editor::widgets::row::hint(
        ui,
        "Playing puts a copy on the timeline, where it can be edited and saved back.",
    );
    heading(ui, "Expectations");
    let outcomes = if *state.session.timeline().scenario == *scenario { state.run.runner.outcomes() } else { &[] };
    for expectation in &scenario.expect {
        let (icon, tint, text) = match outcomes.iter().find(|outcome| outcome.expectation == *expectation) {
            Some(outcome) if outcome.passed => (Icon::Check, color::SUCCESS, describe::outcome(outcome)),
            Some(outcome) => (Icon::Error, color::ERROR, describe::outcome(outcome)),
            None => (Icon::Scenario, color::TEXT_WEAK, describe::expectation(expectation)),
        };
        sentence(ui, (icon, tint), text);
    }

    heading(ui, "Actions");
    for (index, action) in scenario.actions.iter().enumerate() {
        let (icon, kind) = kind_of(action);
        ui.push_id(index, |ui| {
            Row::new(kind).icon(icon, color::TEXT_WEAK).show_value(ui, format!("{:.2} s", action.time()))
        });
    }
    Some(())
}
