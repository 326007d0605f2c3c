//! Who the time and the bodies went to, and what pools would fit.

use super::{cell, edit_platform, header, remembered, table, time_cell};
use crate::analysis::profile::{self, Grouping, Share};
use crate::editor::overlays::Overlay;
use crate::editor::state::{Action, Command, State};
use crate::editor::widgets::row::hint;
use crate::editor::widgets::theme::color;
use egui::{Button, DragValue, RichText, ScrollArea, Ui};
use std::sync::Arc;

type Column = (&'static str, fn(&Share) -> u128);

const COLUMNS: [Column; 7] = [
    ("total ms", |share| share.total.as_nanos()),
    ("median", |share| share.times.median.as_nanos()),
    ("p99", |share| share.times.p99.as_nanos()),
    ("worst", |share| share.times.worst.as_nanos()),
    ("bodies", |share| share.peak_bodies.into()),
    ("evicted", |share| share.evictions.into()),
    ("steps over", |share| share.steps_over.into()),
];

/// While a run goes on, the table is worked out again after this many steps.
const STALE_STEPS: usize = 30;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (name, platform) = state.platform();
    let groupings = [
        ("By building", Grouping::Building),
        ("By archetype", Grouping::Archetype),
        ("By material", Grouping::Material),
    ];
    let bar = ui.horizontal(|ui| {
        let grouping = remembered(ui, "cost grouping", &groupings);
        Command::Overlay(Overlay::Cost).button(ui, state, actions);
        let mut edited = platform;
        for (level, budget) in edited.building.iter_mut().enumerate() {
            let field =
                DragValue::new(budget).range(0.01..=1000.0).speed(0.01).prefix(format!("LOD{level} ")).suffix(" ms");
            ui.add(field.update_while_editing(false))
                .on_hover_text("The budget of one active building. Raise it to allow more.");
        }
        actions.extend((edited != platform).then(|| edit_platform(state, name, edited)));
        grouping
    });

    let (records, id) = (&state.run.records, egui::Id::unique("cost table"));
    let progress = if state.run.is_playing { records.len() / STALE_STEPS * STALE_STEPS } else { records.len() };
    let key = (state.run.epoch, progress, bar.inner, platform.building);
    let known = ui.data(|data| data.get_temp::<(_, Arc<Vec<Share>>)>(id)).filter(|(of, _)| key.eq(of));
    let shares =
        known.map_or_else(|| Arc::new(profile::attribute(records, bar.inner, &platform)), |(_, shares)| shares);
    ui.data_mut(|data| data.insert_temp(id, (key, shares.clone())));
    ScrollArea::both().auto_shrink(false).show(ui, |ui| table("costs").show(ui, |ui| rows(ui, &shares)));
}

fn rows(ui: &mut Ui, shares: &[Share]) {
    let id = egui::Id::unique("cost order");
    let mut sorted_by: Option<usize> = ui.data(|data| data.get_temp(id)).unwrap_or(Some(0));
    let titles =
        [(None, "name")].into_iter().chain(COLUMNS.iter().enumerate().map(|(place, (title, _))| (Some(place), *title)));
    for (column, title) in titles {
        let text = RichText::new(title).monospace().color(if column == sorted_by {
            color::TEXT_STRONG
        } else {
            color::TEXT_WEAK
        });
        if ui.add(Button::new(text).frame_when_inactive(false)).on_hover_text("Sorts by this").clicked() {
            sorted_by = column;
            ui.data_mut(|data| data.insert_temp(id, column));
        }
    }
    ui.end_row();
    let mut shares: Vec<&Share> = shares.iter().collect();
    shares.sort_by_key(|share| (sorted_by.map(|column| std::cmp::Reverse(COLUMNS[column].1(share))), &share.name));
    for share in shares {
        ui.label(&share.name);
        [share.total, share.times.median, share.times.p99, share.times.worst]
            .into_iter()
            .for_each(|time| time_cell(ui, time, color::TEXT));
        [share.peak_bodies, share.evictions].into_iter().for_each(|count| cell(ui, count, color::TEXT));
        cell(ui, share.steps_over, if share.steps_over > 0 { color::WARNING } else { color::TEXT });
        ui.end_row();
    }
}

pub fn show_pools(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let budgets = state.run.setting().0.unwrap_or(&state.run.scene.project).budgets;
    let suggestions = profile::suggest_pools(&state.run.records, &budgets);
    table("pools").show(ui, |ui| {
        header(ui, "bodies", &["peak", "size", "suggested"]);
        for suggestion in &suggestions {
            ui.label(suggestion.name);
            [suggestion.peak, suggestion.size, suggestion.suggested]
                .into_iter()
                .for_each(|count| cell(ui, count, color::TEXT));
            if suggestion.was_tight() {
                ui.colored_label(color::WARNING, "It ran short, so the run may want more still");
            }
            ui.end_row();
        }
    });
    hint(ui, "A pool starts to settle pieces at half full, so each suggestion is over twice its peak.");
    if ui.add(Button::new("Use these sizes").fill(color::HOVER)).clicked() {
        actions.push(state.edit("pool sizes", |document| {
            suggestions.iter().for_each(|each| *(each.field)(&mut document.project.edit().budgets) = each.suggested)
        }));
    }
}
