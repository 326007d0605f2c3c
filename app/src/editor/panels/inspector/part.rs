//! A part's name, material, place, shape and layout.

use super::{layout, repeats, shape};
use crate::editor::state::{Action, State};
use crate::editor::widgets::property::{Number, seed, text};
use crate::editor::widgets::row::{Row, heading};
use crate::editor::widgets::swatch::material_choice;
use crate::project::document::Item;
use crate::project::edits::{Body, Change, keep_valid, parts};
use egui::Ui;
use topple_sim::design::{Action as ScenarioAction, Building, Layout, Part, Shape};
use topple_sim::{Id, Name, PartId};

fn edit(state: &State, name: &Name, part: PartId, what: &str, change: impl FnOnce(&mut Part)) -> Action {
    state.edit_building(name, what, |building| change(&mut building.parts[part.index()]))
}

pub fn show(ui: &mut Ui, state: &State, name: &Name, id: PartId, actions: &mut Vec<Action>) -> Option<()> {
    let document = state.session.document();
    let design = document.buildings.get(name)?.get();
    let part = design.parts.get(id.index())?;
    let library = document.library().ok()?;
    super::title_with_buttons(ui, part.name.as_str(), &format!("part of {name}"), state, actions);
    if let Some(typed) =
        text(ui, "Name", "Its paint keeps to it. The name also seeds how it is cut.", part.name.as_str())
    {
        actions.push(state.edit(format!("renaming {}", part.name), |document| document.rename_part(name, id, &typed)));
    }

    let tags = part.tags.iter().map(Name::as_str).collect::<Vec<_>>().join(", ");
    if let Some(typed) =
        text(ui, "Tags", "More names for a game or a scenario to know it by, with commas between.", &tags)
    {
        let tags = typed.split(',').map(str::trim).filter(|tag| !tag.is_empty()).map(Name::from).collect();
        actions.push(edit(state, name, id, &format!("tagging {}", part.name), |part| part.tags = tags));
    }
    Row::new("At the playhead").show_with(ui, |ui, _| {
        let (time, building, part) = (0.0, Some(name.clone()), part.name.clone());
        let offered = [
            ("Protect", ScenarioAction::protect(time, part.clone(), building.clone())),
            ("Release", ScenarioAction::release(time, part, building)),
        ];
        let clicked = offered.into_iter().filter(|(label, _)| ui.button(*label).clicked());
        actions.extend(clicked.map(|(_, action)| Action::Fire(action)));
    });

    let help = "What it is made of.";
    if let Some(material) = material_choice(ui, "Material", help, &library, &part.material, library.names()) {
        actions.push(edit(state, name, id, "part material", |part| part.material = material));
    }
    if Row::new("Thresholds").show_with(ui, |ui, _| ui.button("Tune material").clicked()) {
        actions.push(Action::Select(Item::Material(part.material.clone())));
    }

    let baked = state.run.scene.buildings.get(name).map(|blueprint| &*blueprint.archetype);
    let body = Body::of_part(design, id, baked).map(|body| body.moved(-design.first_offset(part)));
    heading(ui, "Shape");
    body.into_iter().for_each(|body| place(ui, state, design, (name, id), &body, actions));
    let mut edited = part.shape.clone();
    shape::show(ui, &mut edited);
    crate::editor::importer::inspect(ui, &mut edited, baked, &library);
    if edited != part.shape {
        keep_valid(&mut edited);
        actions.push(state.edit_building(name, &format!("shaping {}", part.name), |building| {
            if matches!(&edited, Shape::Wall { windows, .. } if !windows.is_empty()) {
                parts::glaze(building);
            }
            if let Some(part) = building.parts.get_mut(id.index()) {
                part.shape = edited;
            }
            parts::drop_unneeded_glazing(building);
        }));
    }
    body.into_iter().for_each(|body| repeats::of_part(ui, state, design, (name, id), body.half * 2.0, actions));

    heading(ui, "Cutting");
    let inherited = library.get(&part.material).map_or(Layout::Whole, |material| material.layout);
    if let Some(change) = layout::show(ui, part.layout.unwrap_or(inherited), part.layout.map(|_| "The material's")) {
        actions.push(edit(state, name, id, "part layout", |part| part.layout = change.into_own()));
    }
    if let Some(rolled) = seed(ui, "Cuts this part another way, and leaves the others as they are.", part.seed) {
        actions.push(edit(state, name, id, "re-roll", |part| part.seed = rolled));
    }
    if let Some(blueprint) = state.run.scene.buildings.get(name) {
        let chunks = blueprint.archetype.chunks().iter().filter(|chunk| chunk.part == id);
        Row::new("Chunks").show_value(ui, chunks.clone().count().to_string());
        Row::new("Volume")
            .show_value(ui, format!("{:.3} m³", chunks.fold(0.0, |sum, chunk| sum + chunk.solid.volume())));
    }
    Some(())
}

fn place(
    ui: &mut Ui,
    state: &State,
    design: &Building,
    (name, id): (&Name, PartId),
    body: &Body,
    actions: &mut Vec<Action>,
) {
    let part = &design.parts[id.index()];
    let mut replace = |verb: &str, changed: Part| {
        actions.push(edit(state, name, id, &format!("{verb} {}", part.name), |part| *part = changed))
    };
    let corners = part.shape.corners();
    let at = corners.map(|[min, _]| min).or(part.shape.placing().map(|(_, at, _)| at)).unwrap_or_default();
    let help = "Its lowest corner before it is turned, or a model's origin. Raise it to move the part.";
    if let Some(to) = Number::new("Place", "m", -1e4..=1e4, help).show_vector(ui, at) {
        replace("moving", Change::Move(to - at).of_part(part, body));
    }
    let size = body.half * 2.0;
    if let Some(to) =
        Number::new("Size", "m", 0.01..=1e4, "Raise it to make the part larger. A model keeps its proportions.")
            .show_vector(ui, size)
    {
        let axis = (to - size).abs().max_position();
        replace("resizing", Change::Stretch { axis, side: 1.0, by: to[axis] - size[axis] }.of_part(part, body));
    }
    let help = "About x, then z, then y. Raise it to turn the part anticlockwise.";
    if let Some(degrees) = Number::new("Turn", "°", -360.0..=360.0, help).show_vector(ui, part.rotation_degrees) {
        let mut turned = part.clone();
        turned.rotation_degrees = degrees;
        replace("turning", turned);
    }
}
