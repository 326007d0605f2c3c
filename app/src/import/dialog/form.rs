//! The choices of an import, and what came of them.

use super::super::{Opened, Plan, repair_lines};
use super::preview::{Preview, Viewpoint, color_of};
use crate::ui::Icon;
use crate::ui::property::{self, Number};
use crate::ui::row::{self, Row};
use crate::ui::theme::color;
use egui::Ui;
use topple_sim::Name;
use topple_sim::design::{Hollow, MaterialLibrary, UpAxis};

const AS_THE_REST: &str = "As the rest";

pub fn size(ui: &mut Ui, opened: &Opened, plan: &mut Plan) {
    row::heading(ui, "Size");
    let size = opened.bounds(plan.up).extents() * plan.scale;
    let height = Number::new("Height", "m", 0.01..=10_000.0, "Raising it makes the whole model larger.");
    plan.scale = height.show(ui, size.y).and_then(|metres| opened.scale_for(metres, plan.up)).unwrap_or(plan.scale);
    Row::new("Footprint").show_value(ui, format!("{:.2} × {:.2} m", size.x, size.z));
    let axes = [UpAxis::Y, UpAxis::Z].map(|axis| (format!("{axis:?}"), axis));
    let help = "The model's axis that points up. Change it if the model lies on its side.";
    plan.up = property::choice(ui, "Up axis", help, &format!("{:?}", plan.up), axes).unwrap_or(plan.up);

    let help = "Turns what is modelled as a solid block into walls and floors.";
    if let Some(is_on) = property::switch(ui, "Hollow", help, plan.hollow.is_some()) {
        plan.hollow = is_on.then(Hollow::default);
    }
    if let Some(Hollow { walls, floors, storey, .. }) = &mut plan.hollow {
        let numbers = [
            (Number::new("Walls", "m", 0.02..=10.0, "Raising it thickens the walls and the roof."), walls),
            (Number::new("Floors", "m", 0.02..=1.0, "Raising it thickens the floors."), floors),
            (Number::new("Storey height", "m", 2.0..=1_000.0, "Raising it makes fewer floors."), storey),
        ];
        numbers.into_iter().for_each(|(number, value)| *value = number.show(ui, *value).unwrap_or(*value));
    }
}

pub fn materials(ui: &mut Ui, opened: &Opened, library: &MaterialLibrary, plan: &mut Plan) {
    row::heading(ui, "Materials");
    let names = || library.names().map(|name| (name.to_string(), Some(name.clone())));
    for source in &opened.sources {
        let current = plan.materials.get(source).map_or(AS_THE_REST, Name::as_str);
        let options = [(AS_THE_REST.to_owned(), None)].into_iter().chain(names());
        let help = "What the model's material of this name is made of. It keeps its own look outside.";
        match ui.push_id("source", |ui| property::choice(ui, source.as_str(), help, current, options)).inner {
            Some(Some(material)) => _ = plan.materials.insert(source.clone(), material),
            Some(None) => _ = plan.materials.remove(source),
            None => {}
        }
    }
    let help = "What all else is made of. The material brush can change any of it later.";
    if let Some(Some(material)) = property::choice(ui, "The rest", help, plan.material.as_str(), names()) {
        plan.material = material;
    }
}

pub fn result(ui: &mut Ui, opened: &Opened, preview: &Preview, view: &mut Viewpoint) {
    row::heading(ui, "Result");
    let archetype = &preview.archetype;
    Row::new("Triangles").show_value(ui, opened.triangles.to_string());
    Row::new("Chunks").show_value(ui, archetype.chunks().len().to_string());
    Row::new("Volume").show_value(ui, format!("{:.2} m³", archetype.volume()));
    let trim = format!("{:.1}%", preview.reports.iter().map(|report| report.trim).sum::<f64>() * 100.0);
    Row::new("Riding trim")
        .help("The share of the volume that is drawn, and neither weighs nor collides.")
        .show_value(ui, trim);
    let help = "Shrinks the chunks in place, to show how it is cut.";
    view.is_exploded = property::switch(ui, "Show chunks", help, view.is_exploded).unwrap_or(view.is_exploded);

    row::heading(ui, "Repairs");
    let lines: Vec<_> = preview.reports.iter().flat_map(repair_lines).collect();
    if lines.is_empty() {
        row::hint(ui, "None was needed.");
    }
    for line in lines {
        let is_marked = view.marked == Some(line.mend);
        let row = Row::new(&line.text).icon(Icon::Frame, color_of(line.mend)).selectable(is_marked);
        if row.help("Marks them on the model.").show(ui).clicked() {
            view.marked = (!is_marked).then_some(line.mend);
        }
    }
    for warning in opened.warnings.iter().chain(preview.warnings.iter().map(|warning| &warning.cause)) {
        ui.add_space(4.0);
        ui.colored_label(color::WARNING, warning);
    }
}
