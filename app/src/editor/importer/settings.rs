//! The rows that the import dialog shares with a model's inspector.

use crate::editor::widgets::property::{self, Number};
use crate::editor::widgets::row::heading;
use crate::editor::widgets::swatch::optional_material_choice;
use egui::Ui;
use std::collections::{BTreeMap, BTreeSet};
use topple_sim::design::{Hollow, MaterialLibrary, Shape};
use topple_sim::{Archetype, Name};

const DEFAULT_MATERIAL: &str = "Default";

pub fn hollow(ui: &mut Ui, hollow: &mut Option<Hollow>) {
    let help = "Turns what is modelled as a solid block into walls and floors.";
    if let Some(is_on) = property::switch(ui, "Hollow", help, hollow.is_some()) {
        *hollow = is_on.then(Hollow::default);
    }
    if let Some(Hollow { walls, floors, storey, .. }) = hollow {
        Number::new("Walls", "m", 0.02..=10.0, "Raise it to thicken the walls and the roof.").edit(ui, walls);
        Number::new("Floors", "m", 0.02..=1.0, "Raise it to thicken the floors.").edit(ui, floors);
        Number::new("Storey height", "m", 2.0..=1_000.0, "Raise it to make fewer floors.").edit(ui, storey);
    }
}

/// Shows a row for each pattern, and an empty one for the next.
pub fn skip(ui: &mut Ui, patterns: &mut Vec<String>) {
    let help = "Leaves out the objects of this name. A * stands for any letters.";
    patterns.push(String::new());
    for (index, pattern) in patterns.iter_mut().enumerate() {
        if let Some(typed) = ui.push_id(("skip", index), |ui| property::text(ui, "Skip", help, pattern)).inner {
            *pattern = typed;
        }
    }
    patterns.retain(|pattern| !pattern.is_empty());
}

pub fn mapping<'a>(
    ui: &mut Ui,
    sources: impl IntoIterator<Item = &'a Name>,
    library: &MaterialLibrary,
    materials: &mut BTreeMap<Name, Name>,
) {
    for source in sources {
        let help = "What the model's material of this name is made of. It keeps its own look outside.";
        let words = [source.as_str(), help, DEFAULT_MATERIAL];
        match ui.push_id("source", |ui| optional_material_choice(ui, words, library, materials.get(source))).inner {
            Some(Some(material)) => _ = materials.insert(source.clone(), material),
            Some(None) => _ = materials.remove(source),
            None => {}
        }
    }
}

/// Lists the finishes that came with the models. The rest are the textures of Topple's materials.
fn source_materials(archetype: &Archetype) -> impl Iterator<Item = &Name> {
    let is_texture =
        |id| archetype.materials().iter().any(|material| material.texture.is_some_and(|(own, _)| own == id));
    archetype.finishes().ids().filter(move |&id| !is_texture(id)).map(|id| &archetype.finishes()[id].name)
}

/// Shows nothing for another shape.
pub fn inspect(ui: &mut Ui, shape: &mut Shape, baked: Option<&Archetype>, library: &MaterialLibrary) {
    if let Shape::Model { sheet, skip: patterns, up, .. } = shape {
        if let Some(is_z) = crate::editor::widgets::property::switch(
            ui,
            "Z is up",
            "As in most CAD programs.",
            *up == topple_sim::design::UpAxis::Z,
        ) {
            *up = if is_z { topple_sim::design::UpAxis::Z } else { topple_sim::design::UpAxis::Y };
        }
        Number::new("Sheet thickness", "m", 0.005..=10.0, "Raise it to thicken the surfaces that enclose nothing.")
            .edit(ui, sheet);
        skip(ui, patterns);
    }
    let (Shape::Model { materials, hollow: own, .. } | Shape::Voxels { materials, hollow: own, .. }) = shape else {
        return;
    };
    hollow(ui, own);
    let known = baked.into_iter().flat_map(source_materials);
    let sources: BTreeSet<Name> = known.chain(materials.keys()).cloned().collect();
    if !sources.is_empty() {
        heading(ui, "Source materials");
        mapping(ui, &sources, library, materials);
    }
}
