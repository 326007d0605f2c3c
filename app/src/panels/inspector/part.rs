//! A part's material and layout.

use super::{building, layout};
use crate::editor::{Action, Selection, State};
use crate::ui::property::{choice, seed};
use crate::ui::row::{Row, heading};
use egui::Ui;
use topple_sim::design::{Layout, Part, Shape};
use topple_sim::{Id, Name, PartId};

fn edit(name: &Name, part: PartId, what: &str, change: impl FnOnce(&mut Part) + 'static) -> Action {
    building::edit(name, what, move |building| building.parts.get_mut(part.index()).map_or((), change))
}

pub fn show(ui: &mut Ui, state: &State, name: &Name, id: PartId, actions: &mut Vec<Action>) -> Option<()> {
    let document = state.session.document();
    let part = document.buildings.get(name)?.get().parts.get(id.index())?;
    let library = document.library().ok()?;
    super::title(ui, part.name.as_str(), &format!("part of {name}"));

    let materials = library.names().map(|name| (name.to_string(), name.clone()));
    if let Some(material) = choice(ui, "Material", "What it is made of.", part.material.as_str(), materials) {
        actions.push(edit(name, id, "part material", |part| part.material = material));
    }
    if Row::new("Thresholds").show_with(ui, |ui, _| ui.button("Tune material").clicked()) {
        actions.push(Action::Select(Selection::Material(part.material.clone())));
    }

    heading(ui, "Cutting");
    let inherited = library
        .get(&part.material)
        .filter(|_| !matches!(part.shape, Shape::Model { .. }))
        .map_or(Layout::Whole, |material| material.layout);
    if let Some(change) = layout::show(ui, part.layout.unwrap_or(inherited), part.layout.map(|_| "The material's")) {
        actions.push(edit(name, id, "part layout", |part| part.layout = change.into_own()));
    }
    if let Some(rolled) = seed(ui, "Cuts this part another way, and leaves the others as they are.", part.seed) {
        actions.push(edit(name, id, "re-roll", move |part| part.seed = rolled));
    }
    if let Some(blueprint) = state.run.scene.buildings.get(name) {
        let chunks = blueprint.archetype.chunks().iter().filter(|chunk| chunk.part == id);
        Row::new("Chunks").show_value(ui, chunks.clone().count().to_string());
        Row::new("Volume")
            .show_value(ui, format!("{:.3} m³", chunks.fold(0.0, |sum, chunk| sum + chunk.solid.volume())));
    }
    Some(())
}
