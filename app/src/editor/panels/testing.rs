//! Scenarios as tests, and the search for values that pass them.

use crate::analysis::trials::{Broken, Parameter, Tuned, Varied};
use crate::editor::state::{Action, State, Trial, TrialKind, Trials};
use crate::editor::widgets::Icon;
use crate::editor::widgets::property::{Number, choice, switch};
use crate::editor::widgets::row::{heading_with, hint, sentence};
use crate::editor::widgets::theme::{self, color};
use egui::{Align2, Button, FontId, Rect, RichText, ScrollArea, Sense, Ui, pos2, vec2};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.columns(2, |columns| {
        let [left, right] = columns else { return };
        ScrollArea::vertical().id_salt("tests").auto_shrink(false).show(left, |ui| tests(ui, state, actions));
        ScrollArea::vertical().id_salt("tuning").auto_shrink(false).show(right, |ui| tuning(ui, state, actions));
    });
}

/// Shows the button that starts a trial, or its progress and the button that cancels it. Returns its last result.
pub fn trial_controls<'a, T: Send + 'static>(
    ui: &mut Ui,
    state: &State,
    (kind, trial): (TrialKind, &'a Trial<T>),
    (label, is_possible): (&str, bool),
    actions: &mut Vec<Action>,
) -> Option<&'a T> {
    ui.horizontal_wrapped(|ui| match trial.progress() {
        Some(progress) => {
            actions.extend(ui.button("Cancel").clicked().then_some(Action::CancelTrial(kind)));
            ui.label(RichText::new(progress.describe()).monospace().color(color::TEXT_WEAK));
        }
        None => {
            let button = Button::new(RichText::new(label).color(color::TEXT_STRONG)).fill(color::ACCENT);
            actions.extend(ui.add_enabled(is_possible, button).clicked().then_some(Action::StartTrial(kind)));
            if trial.result.is_some() && trial.is_stale(state.run.latest_scene()) {
                ui.label(RichText::new("The project has changed since").color(color::TEXT_WEAK));
            }
        }
    });
    trial.result.as_ref()?.as_ref().inspect_err(|cause| _ = ui.colored_label(color::ERROR, cause.as_str())).ok()
}

fn tests(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let saved = &state.run.latest_scene().scenarios;
    let help = "Every test and every value tried must pass with at least this many. Raise it to be surer.";
    if let Some(seeds) = Number::new("Seeds", "", 1.0..=1000.0, help).show_count(ui, state.trials.seeds) {
        actions.push(Action::SetSeeds(seeds));
    }
    let has_any = !Trials::testable(state.run.latest_scene(), &state.session.timeline().scenario).is_empty();
    let results =
        trial_controls(ui, state, (TrialKind::Tests, &state.trials.tests), ("Run all tests", has_any), actions);
    if !has_any {
        hint(ui, "Nothing is expected yet. Add an expectation on the timeline.");
    }
    for tested in results.into_iter().flatten() {
        let checks = tested.checks.iter().map(|check| (check.passed(), check.describe()));
        for (passed, text) in checks.chain(tested.violations.iter().map(|violation| (false, violation.clone()))) {
            let (icon, tint) = if passed { (Icon::Check, color::SUCCESS) } else { (Icon::Error, color::ERROR) };
            let text = format!("{}: {text}", tested.name);
            if sentence(ui, (icon, tint), text).clicked() && saved.contains_key(&tested.name) {
                actions.push(Action::Play(Some(tested.name.clone())));
            }
        }
    }
}

fn tuning(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (scene, scenario) = (state.run.latest_scene(), &state.session.timeline().scenario);
    let mut varied = state.trials.varied.clone();
    let unused =
        Parameter::all(scene).into_iter().filter(|parameter| varied.iter().all(|each| each.parameter != *parameter));
    let help = "The search looks for values at which the timeline's expectations pass.";
    if let Some(parameter) =
        choice(ui, "Vary", help, "Add a field", unused.map(|parameter| (parameter.to_string(), parameter)))
    {
        varied.push(Varied { range: parameter.usual_range(scene), parameter });
    }
    varied.retain_mut(|Varied { parameter, range }| {
        let shown = ui.push_id(parameter.to_string(), |ui| {
            let is_dropped = heading_with(ui, &parameter.to_string(), Icon::Close, &format!("Leave {parameter} alone"));
            let (limits, (mut low, mut high)) = (parameter.limits(), range.clone().into_inner());
            Number::new("Lowest", "", *limits.start()..=high, "Raise it to search less below.").edit(ui, &mut low);
            Number::new("Highest", "", low..=*limits.end(), "Raise it to search farther.").edit(ui, &mut high);
            *range = if low < high { low..=high } else { range.clone() };
            is_dropped
        });
        !shown.inner
    });
    if varied != state.trials.varied {
        actions.push(Action::SetVaried(varied));
    }
    let help = "The values must pass every saved scenario, as well as the timeline.";
    actions.extend(switch(ui, "Pass all tests", help, state.trials.tunes_for_all).map(Action::SetTunesForAll));
    let has_goal = !state.trials.goals(scene, scenario).is_empty();
    let button = ("Search", has_goal && !state.trials.varied.is_empty());
    match trial_controls(ui, state, (TrialKind::Tuning, &state.trials.tuning), button, actions) {
        Some(tuned) => findings(ui, state, tuned, actions),
        None if !has_goal => {
            hint(ui, "The goal is what the timeline expects. Play a scenario, or add expectations to it.")
        }
        None => {}
    }
}

fn findings(ui: &mut Ui, state: &State, tuned: &Tuned, actions: &mut Vec<Action>) {
    let Tuned { varied, search, commonest_failure, broken } = tuned;
    for (axis, Varied { parameter, .. }) in varied.iter().enumerate() {
        plot(ui, tuned, axis);
        if let Some(range) = search.passing.get(axis) {
            ui.label(format!("{parameter} passes from {} to {}", range.start(), range.end()));
        }
    }
    let Some(middle) = &search.middle else {
        ui.colored_label(
            color::WARNING,
            format!(
                "Nothing passes among the {} settings tried. Most fail: {commonest_failure}.",
                search.samples.len()
            ),
        );
        return;
    };
    let values: Vec<(Parameter, f32)> =
        varied.iter().map(|varied| varied.parameter.clone()).zip(middle.iter().copied()).collect();
    let listed = values.iter().map(|(parameter, value)| format!("{parameter} {value}")).collect::<Vec<_>>().join(", ");
    if ui
        .add(Button::new(format!("Use {listed}")).fill(color::HOVER))
        .on_hover_text("The middle of what passes")
        .clicked()
    {
        actions.push(
            state.edit("tuning", |document| {
                values.iter().for_each(|(parameter, value)| parameter.write(document, *value))
            }),
        );
    }
    for Broken { scenario, expectation } in broken {
        ui.colored_label(
            color::WARNING,
            format!("That breaks {scenario}: {expectation}. Tick Pass all tests to keep it."),
        );
    }
}

/// One field's range: a dot for each value that passed, a cross for each that failed, and the stretch that is offered.
fn plot(ui: &mut Ui, Tuned { search, .. }: &Tuned, axis: usize) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width() - 12.0, 36.0), Sense::hover());
    let (painter, range, level) = (ui.painter(), &search.ranges[axis], rect.top() + 11.0);
    let x = |value: f32| {
        rect.left() + 8.0 + (rect.width() - 16.0) * (value - range.start()) / (range.end() - range.start())
    };
    painter.rect_filled(rect.with_max_y(level + 11.0), theme::RADIUS, color::BACKDROP);
    if let Some(passing) = search.passing.get(axis) {
        let stretch =
            Rect::from_x_y_ranges(x(*passing.start()) - 4.0..=x(*passing.end()) + 4.0, level - 9.0..=level + 9.0);
        painter.rect_filled(stretch, theme::RADIUS, color::SUCCESS.gamma_multiply(0.3));
    }
    for sample in &search.samples {
        let at = pos2(x(sample.values[axis]), level);
        match sample.fails {
            None => _ = painter.circle_filled(at, 2.5, color::SUCCESS),
            Some(_) => [3.0, -3.0].into_iter().for_each(|rise| {
                _ = painter.line_segment([at - vec2(3.0, rise), at + vec2(3.0, rise)], (1.2, color::ERROR))
            }),
        }
    }
    if let Some(middle) = &search.middle {
        painter.vline(x(middle[axis]), level - 9.0..=level + 9.0, (1.5, color::TEXT_STRONG));
    }
    for (value, corner) in [(range.start(), Align2::LEFT_BOTTOM), (range.end(), Align2::RIGHT_BOTTOM)] {
        painter.text(corner.pos_in_rect(&rect), corner, value, FontId::monospace(10.0), color::TEXT_WEAK);
    }
}
