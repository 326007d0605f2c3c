//! The choices of an import, and the figures that came of them.

use super::preview::{Preview, Viewpoint};
use super::settings;
use crate::editor::widgets::property::{self, Number};
use crate::editor::widgets::row::{self, Row};
use crate::editor::widgets::swatch::material_choice;
use crate::editor::widgets::theme::color;
use crate::import::{Opened, Plan, Unit};
use egui::Ui;
use topple_sim::design::{MaterialLibrary, UpAxis};

/// The most objects that are listed. A pattern reaches the rest.
const MOST_NAMES: usize = 200;

pub fn size(ui: &mut Ui, opened: &Opened, plan: &mut Plan) {
    row::heading(ui, "Size");
    let size = opened.bounds(plan.up).extents() * plan.scale;
    let height = Number::new("Height", "m", 0.01..=10_000.0, "Raise it to make the whole model larger.");
    plan.scale = height.show(ui, size.y).and_then(|metres| opened.scale_for(metres, plan.up)).unwrap_or(plan.scale);
    Row::new("Footprint").show_value(ui, format!("{:.2} × {:.2} m", size.x, size.z));
    let axes = [UpAxis::Y, UpAxis::Z].map(|axis| (format!("{axis:?}"), axis));
    let help = "The model's axis that points up. Change it if the model lies on its side.";
    if opened.is_voxels() {
        Number::new("Voxel", "m", 0.001..=1_000.0, "Raise it to make every voxel larger.").edit(ui, &mut plan.scale);
    } else {
        let unit = Unit::ALL.into_iter().find(|&unit| opened.scale_in(unit) == plan.scale);
        let units = Unit::ALL.map(|unit| (unit.name().to_owned(), opened.scale_in(unit)));
        let chosen =
            property::choice(ui, "Unit", "The unit that it was made in.", unit.map_or("Other", Unit::name), units);
        plan.scale = chosen.unwrap_or(plan.scale);
        if let Some(cause) = opened.seems_millimetres(plan.up).filter(|_| unit == Some(Unit::Mm)) {
            ui.colored_label(color::WARNING, cause);
        }
        plan.up = property::choice(ui, "Up axis", help, &format!("{:?}", plan.up), axes).unwrap_or(plan.up);
    }

    settings::hollow(ui, &mut plan.hollow);
}

pub fn materials(ui: &mut Ui, opened: &Opened, library: &MaterialLibrary, plan: &mut Plan) {
    row::heading(ui, "Materials");
    settings::mapping(ui, opened.sources(), library, &mut plan.materials);
    let help = "What all else is made of. The material brush can change any of it later.";
    if let Some(material) = material_choice(ui, "Default material", help, library, &plan.material, library.names()) {
        plan.material = material;
    }
}

/// Returns the patterns of the objects to leave out.
pub fn objects(ui: &mut Ui, opened: &Opened) -> Vec<String> {
    let mut skip = opened.skip.clone();
    if opened.is_voxels() {
        return skip;
    }
    row::heading(ui, "Objects");
    let names = opened.survey.kept.iter().take(MOST_NAMES).map(|name| (name.clone(), name.clone()));
    skip.extend(property::choice(ui, "Leave out", "An object that is no part of the building.", "Choose", names));
    settings::skip(ui, &mut skip);
    if let Some(names) = opened.left_out_in_words() {
        row::hint(ui, &format!("Left out: {names}"));
    }
    skip
}

pub fn result(ui: &mut Ui, opened: &Opened, preview: &Preview, view: &mut Viewpoint) {
    row::heading(ui, "Result");
    let archetype = &preview.archetype;
    Row::new(if opened.is_voxels() { "Voxels" } else { "Triangles" }).show_value(ui, opened.count.to_string());
    Row::new("Chunks").show_value(ui, archetype.chunks().len().to_string());
    Row::new("Volume").show_value(ui, format!("{:.2} m³", archetype.volume()));
    let trim = format!("{:.1}%", preview.reports.iter().map(|report| report.trim).sum::<f64>() * 100.0);
    Row::new("Visual only")
        .help("The share of the volume that is drawn, and neither weighs nor collides.")
        .show_value(ui, trim);
    let help = "Shrinks the chunks in place, to show how it is cut.";
    view.is_exploded = property::switch(ui, "Show chunks", help, view.is_exploded).unwrap_or(view.is_exploded);
}
