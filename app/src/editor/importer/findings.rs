//! The repairs and warnings of an import. They lie under the preview, where a long form cannot push them out of sight.

use super::preview::{Preview, Viewpoint, color_of};
use crate::editor::widgets::Icon;
use crate::editor::widgets::row::{self, Row};
use crate::editor::widgets::theme::color;
use crate::import::repair_lines;
use egui::{ScrollArea, Ui};

/// `planned` has the warnings that need no bake.
pub fn show(ui: &mut Ui, planned: &[String], preview: &Preview, view: &mut Viewpoint) {
    ui.columns(2, |columns| {
        let [left, right] = columns else { return };
        let list = |name: &str| ScrollArea::vertical().id_salt(name).auto_shrink(false);
        row::heading(left, "Repairs");
        list("repairs").show(left, |ui| repairs(ui, preview, view));
        row::heading(right, "Warnings");
        list("warnings").show(right, |ui| warnings(ui, planned, preview));
    });
}

fn repairs(ui: &mut Ui, preview: &Preview, view: &mut Viewpoint) {
    let lines: Vec<_> = preview.reports.iter().flat_map(repair_lines).collect();
    if lines.is_empty() {
        row::hint(ui, "None was needed.");
    }
    for line in lines {
        let is_marked = view.marked == Some(line.kind);
        let row = Row::new(&line.text).icon(Icon::Frame, color_of(line.kind)).selectable(is_marked);
        if row.help("Marks them on the model.").show(ui).clicked() {
            view.marked = (!is_marked).then_some(line.kind);
        }
    }
}

fn warnings(ui: &mut Ui, planned: &[String], preview: &Preview) {
    if planned.is_empty() && preview.warnings.is_empty() {
        row::hint(ui, "There are none.");
    }
    for warning in planned.iter().chain(preview.warnings.iter().map(|warning| &warning.cause)) {
        ui.add_space(4.0);
        ui.colored_label(color::WARNING, warning);
    }
}
