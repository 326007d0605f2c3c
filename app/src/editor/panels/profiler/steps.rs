//! Stacked step times against the budget lines, beside their medians and worsts.

use super::{cell, edit_platform, header, remembered, table, time_cell};
use crate::analysis::profile::{self, Period, Work, milliseconds};
use crate::editor::state::{Action, State};
use crate::editor::widgets::theme::color;
use egui::{Button, Color32, DragValue, RichText, ScrollArea, Ui};
use egui_plot::{HLine, Line, LineStyle, Plot, VLine};
use std::sync::Arc;
use topple_sim::capture::Step;
use topple_sim::design::Platform;

const TABLE_WIDTH: f32 = 330.0;
/// A longer capture is drawn as the worst step of each stretch, so that no spike is lost.
const MOST_POINTS: usize = 800;
/// A click takes the worst step within this share of the plot's width.
const CLICK_REACH: f64 = 0.008;
const LEAST_PLOT_HEIGHT: f32 = 40.0;

type Counter = (&'static str, fn(&Step) -> f64);

const COUNTERS: [Counter; 8] = [
    ("Moving", |step| step.counters.moving.into()),
    ("In pools", |step| step.counters.bodies().into()),
    ("Rubble", |step| step.counters.rubble().into()),
    ("Moving colliders", |step| step.counters.moving_colliders.into()),
    ("Contact pairs", |step| step.counters.contact_pairs.into()),
    ("Cosmetic, moving", |step| step.counters.cosmetic_moving.into()),
    ("On the GPU", |step| step.counters.gpu_pieces.into()),
    ("Bandwidth, kbit/s", |step| step.kbit_per_sec.into()),
];

fn tint_of(work: Work) -> Color32 {
    color::SERIES[work as usize]
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (name, platform) = state.platform();
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(TABLE_WIDTH);
            let mut edited = platform;
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                spreads(ui, &state.run.records, &mut edited);
                gpu_note(ui, state);
            });
            actions.extend((edited != platform).then(|| edit_platform(state, name, edited)));
        });
        ui.vertical(|ui| plots(ui, state, platform, actions));
    });
}

fn spreads(ui: &mut Ui, steps: &[Arc<Step>], platform: &mut Platform) {
    let [destruction, settling, settled] = Period::ALL.map(Some);
    let periods = [("All", None), ("Destruction", destruction), ("Settling", settling), ("Settled", settled)];
    let period = ui.horizontal(|ui| remembered(ui, "profiler period", &periods)).inner;
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().button_padding.y = 0.0;
    table("spreads").show(ui, |ui| {
        header(ui, "ms", &["median", "p99", "worst", "budget"]);
        for line in profile::lines(steps, period) {
            let own = if line.is_part { None } else { line.work };
            let tint = own.map_or(if line.is_part { color::TEXT_WEAK } else { color::TEXT_STRONG }, tint_of);
            ui.label(RichText::new(format!("{}{}", if line.is_part { "  " } else { "" }, line.name)).color(tint));
            let budget = own.map(|work| work.budget(platform));
            for time in
                [0, 1, 2].map(|place| line.spread.map(|spread| [spread.median, spread.p99, spread.worst][place]))
            {
                match time {
                    Some(time) if budget.as_deref().is_some_and(|&budget| milliseconds(time) > budget.into()) => {
                        time_cell(ui, time, color::WARNING)
                    }
                    Some(time) => time_cell(ui, time, color::TEXT),
                    None => cell(ui, "-", color::TEXT_WEAK),
                }
            }
            if let Some(budget) = budget {
                let field = ui.add(
                    DragValue::new(budget).range(0.01..=1000.0).speed(0.01).max_decimals(2).update_while_editing(false),
                );
                field.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::Role::SpinButton, true, format!("{} budget", line.name))
                });
                field.on_hover_text("In milliseconds. Raise it to allow more.");
            }
            ui.end_row();
        }
    });
}

/// Says what keeps cosmetic debris off the graphics card, or what that had no room for.
fn gpu_note(ui: &mut Ui, state: &State) {
    let overflows = state.run.records.iter().map(|step| step.counters.gpu_overflows).max().unwrap_or(0);
    if let Some(error) = &state.run.gpu_error {
        ui.colored_label(color::WARNING, format!("Small pieces follow paths: {error}."));
    } else if overflows > 0 {
        ui.colored_label(color::WARNING, format!("The GPU had no room for up to {overflows} contacts or obstacles."));
    }
}

/// The points of a line, from the worst step of each stretch.
pub fn points(steps: &[Arc<Step>], value: impl Fn(&Step) -> f64) -> Vec<[f64; 2]> {
    let stretches = steps.chunks(steps.len().div_ceil(MOST_POINTS).max(1));
    let worst = stretches.filter_map(|steps| steps.iter().max_by_key(|step| step.timings.total()));
    worst.map(|step| [step.seconds, value(step)]).collect()
}

pub fn plot<'a>(name: &'static str, unit: &'static str, height: f32) -> Plot<'a> {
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
}

fn plots(ui: &mut Ui, state: &State, mut platform: Platform, actions: &mut Vec<Action>) {
    let steps = &state.run.records;
    let height = ui.available_height() - ui.spacing().item_spacing.y;
    let shown = (state.run.destruction().steps() as usize).checked_sub(1).and_then(|place| steps.get(place));
    let playhead = || VLine::new("", shown.map_or(0.0, |step| step.seconds)).color(color::TEXT_STRONG).width(1.0);
    let times = plot("Step times", " ms", height * 0.45).show_axes([false, true]).show(ui, |plot| {
        // The tallest band is drawn first, and each lower one over it.
        for (top, &work) in Work::ALL.iter().enumerate().rev() {
            let stacked =
                |step: &Step| Work::ALL[..=top].iter().filter_map(|work| work.time(step)).map(milliseconds).sum();
            plot.line(
                Line::new(format!("{work:?}"), points(steps, stacked))
                    .color(tint_of(work))
                    .fill(0.0)
                    .fill_alpha(1.0)
                    .width(0.5),
            );
        }
        // The budgets are stacked as the times are.
        let mut level = 0.0;
        for work in Work::ALL {
            level += *work.budget(&mut platform);
            let line = HLine::new(format!("{work:?} budget"), level)
                .color(tint_of(work).lerp_to_gamma(color::TEXT_STRONG, 0.6));
            plot.hline(line.style(LineStyle::dashed_dense()).width(1.0));
        }
        plot.vline(playhead());
        let reach = plot.plot_bounds().width() * CLICK_REACH + 0.01;
        if !plot.response().clicked() {
            return None;
        }
        let pointed = plot.pointer_coordinate()?;
        let near = steps.iter().enumerate().filter(|(_, step)| (step.seconds - pointed.x).abs() <= reach);
        near.max_by_key(|(_, step)| step.timings.total()).map(|(place, _)| place as u64 + 1)
    });
    times.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Step times"));
    actions.extend(times.inner.map(Action::ScrubTo));

    let switches = counter_legend(ui);
    plot("Counters", "", ui.available_height().max(LEAST_PLOT_HEIGHT)).show(ui, |plot| {
        for (((name, count), tint), is_shown) in COUNTERS.into_iter().zip(color::SERIES).zip(switches) {
            if is_shown {
                plot.line(Line::new(name, points(steps, count)).color(tint));
            }
        }
        plot.vline(playhead());
    });
}

/// Names the counters over their plot, which is too low to hold a legend. Returns which of them are switched on.
fn counter_legend(ui: &mut Ui) -> [bool; COUNTERS.len()] {
    let id = egui::Id::unique("shown counters");
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or([true; COUNTERS.len()]);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 0.0);
        ui.spacing_mut().button_padding = egui::vec2(3.0, 0.0);
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal_wrapped(|ui| {
            for (((name, _), tint), is_shown) in COUNTERS.into_iter().zip(color::SERIES).zip(&mut shown) {
                let text = RichText::new(name).small();
                let text = if *is_shown { text.color(tint) } else { text.color(color::TEXT_WEAK).strikethrough() };
                let button = Button::new(text).frame_when_inactive(false).wrap_mode(egui::TextWrapMode::Extend);
                if ui.add(button).on_hover_text("Shows or hides this line").clicked() {
                    *is_shown = !*is_shown;
                }
            }
        });
    });
    ui.data_mut(|data| data.insert_temp(id, shown));
    shown
}
