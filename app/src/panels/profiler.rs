//! Plots a capture: stacked step times, and counters.

use crate::editor::{Action, Command, State};
use crate::ui::row::hint;
use crate::ui::theme::color;
use egui::{Align, Color32, Layout, RichText, Ui};
use egui_plot::{Legend, Line, Plot};
use std::time::Duration;
use topple_sim::capture::{Capture, Spread, Step};
use topple_sim::{Phase, STEP_SECS};

const TABLE_WIDTH: f32 = 270.0;
/// A longer capture is drawn as the worst step of each stretch, so that no spike is lost.
const MOST_POINTS: usize = 1200;

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

fn seconds_at(step: &Step) -> f64 {
    step.number as f64 * f64::from(STEP_SECS)
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let capture = state.run.capture.as_ref().filter(|capture| !capture.steps.is_empty());
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(
            egui::vec2(TABLE_WIDTH, ui.available_height()),
            Layout::top_down(Align::Min),
            |ui| {
                ui.set_min_size(egui::vec2(TABLE_WIDTH, ui.available_height()));
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    [Command::SaveCapture, Command::OpenCapture]
                        .into_iter()
                        .for_each(|command| command.button(ui, state, actions));
                    if let Some(capture) = capture {
                        let ending = if capture.is_cut_off { ", cut off" } else { "" };
                        ui.add(
                            egui::Label::new(format!("{} steps of {}{ending}", capture.steps.len(), capture.title))
                                .truncate(),
                        );
                    }
                });
                match capture {
                    Some(capture) => table(ui, capture),
                    None if state.run.is_recording => hint(ui, "Recording. Play or fire to see steps here."),
                    None => hint(ui, "Press the record button in the top bar, then play or fire."),
                }
            },
        );
        if let Some(capture) = capture {
            ui.vertical(|ui| plots(ui, capture));
        }
    });
}

fn table(ui: &mut Ui, capture: &Capture) {
    let mut row = |name: &str, tint: Color32, cells: [String; 3]| {
        let [median, p99, worst] = cells;
        ui.label(RichText::new(format!("{name:9}{median:>8}{p99:>8}{worst:>8}")).monospace().color(tint));
    };
    let cells =
        |spread: Spread| [spread.median, spread.p99, spread.worst].map(|time| format!("{:.2}", milliseconds(time)));
    row("ms", color::TEXT_WEAK, ["median", "p99", "worst"].map(String::from));
    for (&phase, tint) in Phase::ALL.iter().zip(color::SERIES) {
        row(&format!("{phase:?}"), tint, cells(capture.steps.iter().map(|step| step.timings[phase]).collect()));
    }
    row("Step", color::TEXT_STRONG, cells(capture.steps.iter().map(|step| step.timings.total()).collect()));
}

fn plots(ui: &mut Ui, capture: &Capture) {
    let stretches = capture.steps.chunks(capture.steps.len().div_ceil(MOST_POINTS));
    let steps: Vec<&Step> =
        stretches.filter_map(|steps| steps.iter().max_by_key(|step| step.timings.total())).collect();
    let series = |name: &str, tint: Color32, value: &dyn Fn(&Step) -> f64| {
        Line::new(name, steps.iter().map(|step| [seconds_at(step), value(step)]).collect::<Vec<_>>()).color(tint)
    };
    let height = (ui.available_height() - ui.spacing().item_spacing.y) / 2.0;
    let plot = |name: &'static str, unit: &'static str| {
        Plot::new(name)
            .height(height)
            .link_axis(egui::Id::unique("capture"), [true, false])
            .link_cursor(egui::Id::unique("capture"), [true, false])
            .allow_zoom([true, false])
            .allow_drag([true, false])
            .allow_scroll(false)
            .show_grid(false)
            .include_y(0.0)
            .y_axis_min_width(44.0)
            .y_axis_formatter(move |mark, _| format!("{}{unit}", mark.value as f32))
            .x_axis_formatter(|mark, _| format!("{} s", mark.value as f32))
    };

    plot("Step times", " ms").show_axes([false, true]).show(ui, |plot| {
        // The tallest band is drawn first, and each lower one over it.
        for (top, (phase, tint)) in
            Phase::ALL.iter().zip(color::SERIES).enumerate().collect::<Vec<_>>().into_iter().rev()
        {
            let stacked = |step: &Step| Phase::ALL[..=top].iter().map(|&phase| milliseconds(step.timings[phase])).sum();
            plot.line(series(&format!("{phase:?}"), tint, &stacked).fill(0.0).fill_alpha(1.0).width(0.5));
        }
    });
    plot("Counters", "").legend(Legend::default().text_style(egui::TextStyle::Small)).show(ui, |plot| {
        plot.line(series("Moving", color::SERIES[0], &|step| step.counters.moving.into()));
        plot.line(series("In pools", color::SERIES[1], &|step| step.counters.bodies().into()));
        plot.line(series("Rubble", color::SERIES[2], &|step| step.counters.rubble().into()));
    });
}
