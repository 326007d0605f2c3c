//! This run against a kept capture, and against itself under other lifecycles.

use super::{cell, header, steps, table, time_cell};
use crate::analysis::profile::{self, milliseconds};
use crate::editor::panels::testing::trial_controls;
use crate::editor::state::{Action, Command, State, TrialKind};
use crate::editor::widgets::row::hint;
use crate::editor::widgets::theme::color;
use egui::{ScrollArea, Ui};
use egui_plot::{Legend, Line};
use topple_sim::capture::{Capture, Spread, Step};

/// A change of less than this share is noise.
const NOISE: f64 = 0.1;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let width = ui.available_width();
        ui.horizontal(|ui| {
            for command in [Command::KeepCapture, Command::CompareCapture] {
                let button = ui
                    .add_enabled(command.is_enabled(state), egui::Button::new(command.label(state)).fill(color::HOVER));
                actions.extend(button.clicked().then_some(command.into()));
            }
        });
        if let Some(baseline) = &state.view.baseline {
            ui.horizontal_top(|ui| against(ui, state, baseline, width));
        }
        ui.add_space(6.0);
        lifecycles(ui, state, actions);
    });
}

fn against(ui: &mut Ui, state: &State, baseline: &Capture, width: f32) {
    let runs = [&baseline.steps, &state.run.records];
    let shown = table("against").show(ui, |ui| {
        header(ui, "ms", &["kept", "median", "kept", "p99", "change"]);
        let [then, now] = runs.map(|steps| profile::lines(steps, None));
        for (then, now) in then.iter().zip(&now).filter(|(line, _)| !line.is_part) {
            let Some((was, is)): Option<(Spread, Spread)> = then.spread.zip(now.spread) else { continue };
            ui.label(now.name);
            for (was, is) in [(was.median, is.median), (was.p99, is.p99)] {
                time_cell(ui, was, color::TEXT_WEAK);
                time_cell(ui, is, color::TEXT);
            }
            let change = milliseconds(is.p99) / milliseconds(was.p99).max(1e-6) - 1.0;
            let tint = if change > NOISE {
                color::WARNING
            } else if change < -NOISE {
                color::SUCCESS
            } else {
                color::TEXT_WEAK
            };
            cell(ui, format!("{:+.0}%", change * 100.0), tint);
            ui.end_row();
        }
    });
    ui.vertical(|ui| {
        let parting = baseline.steps.iter().zip(&state.run.records).position(|(was, is)| was.hash != is.hash);
        let verdict = parting.map_or("go the same way".into(), |place| format!("part at step {}", place + 1));
        ui.label(format!("This run and {} {verdict}", baseline.title));
        let plot =
            steps::plot("Both runs", " ms", 110.0).width((width - shown.response.rect.width() - 30.0).max(120.0));
        plot.legend(Legend::default().text_style(egui::TextStyle::Small)).show(ui, |plot| {
            for ((name, tint), steps) in
                [("Kept", color::TEXT_WEAK), ("This run", color::SERIES[0])].into_iter().zip(runs)
            {
                plot.line(
                    Line::new(name, steps::points(steps, |step: &Step| milliseconds(step.timings.total()))).color(tint),
                );
            }
        });
    });
}

fn lifecycles(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let scenario = &state.session.timeline().scenario;
    let is_eventful = !(scenario.actions.is_empty() && scenario.actors.is_empty());
    let trial = (TrialKind::Lifecycles, &state.trials.lifecycles);
    let Some(variants) = trial_controls(ui, state, trial, ("Compare lifecycles", is_eventful), actions) else {
        return hint(ui, "Plays the timeline with each way of dealing with debris that has settled.");
    };
    table("lifecycles").show(ui, |ui| {
        header(
            ui,
            "ms, and at the end",
            &["total", "median", "p99", "worst", "bodies", "fixed", "disabled", "proxies", "colliders"],
        );
        for variant in variants {
            let (times, counters) = (variant.times, variant.counters);
            ui.label(variant.name);
            [variant.total, times.median, times.p99, times.worst]
                .into_iter()
                .for_each(|time| time_cell(ui, time, color::TEXT));
            let counts =
                [counters.bodies(), counters.frozen, counters.disabled, counters.proxies, variant.colliders as u32];
            counts.into_iter().for_each(|count| cell(ui, count, color::TEXT));
            ui.end_row();
        }
    });
}
