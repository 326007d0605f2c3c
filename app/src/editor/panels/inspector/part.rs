//! A part's name, material, place, shape and layout.

use super::{hinge, model, repeats, several, shape};
use crate::editor::state::{Action, State};
use crate::editor::widgets::property::{Number, seed};
use crate::editor::widgets::row::{Row, heading};
use crate::project::document::Item;
use crate::project::edits::{Body, Change, fittings, keep_valid, parts};
use egui::Ui;
use topple_sim::design::{Action as ScenarioAction, Building, Part};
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
    super::name(ui, "Its paint keeps to it. The name also seeds how it is cut.", part.name.as_str(), state, actions);
    several::group(ui, state, actions);
    several::traits(ui, state, actions);
    Row::new("At the playhead").show_with(ui, |ui, _| {
        let (time, building, part) = (0.0, Some(name.clone()), part.name.clone());
        let offered = [
            ("Protect", ScenarioAction::protect(time, part.clone(), building.clone())),
            ("Release", ScenarioAction::release(time, part, building)),
        ];
        let clicked = offered.into_iter().filter(|(label, _)| ui.button(*label).clicked());
        actions.extend(clicked.map(|(_, action)| Action::Fire(action)));
    });

    if Row::new("Thresholds").show_with(ui, |ui, _| ui.button("Tune material").clicked()) {
        actions.push(Action::Select(Item::Material(part.material.clone())));
    }
    model::show(ui, state, design, (name, id), actions);

    let baked = state.run.scene.buildings.get(name).map(|blueprint| &*blueprint.archetype);
    let body = Body::of_part(design, id, baked).map(|body| body.moved(-design.first_offset(part)));
    if design.owner_of(part).is_none() {
        heading(ui, "Shape");
    }
    body.into_iter().for_each(|body| place(ui, state, design, (name, id), &body, actions));
    several::mirror(ui, state, actions);
    let mut edited = part.clone();
    shape::show(ui, &mut edited.shape);
    crate::editor::importer::inspect(ui, &mut edited.shape, baked, &library);
    shape::boxes(ui, &mut edited);
    hinge::show(ui, &mut edited, body);
    if edited != *part {
        keep_valid(&mut edited.shape);
        actions.push(state.edit_building(name, &format!("shaping {}", part.name), |building| {
            fittings::refit(building, |building| parts::replace(building, id, edited))
        }));
    }
    body.into_iter().for_each(|body| repeats::of_part(ui, state, design, (name, id), body.half * 2.0, actions));

    several::cutting(ui, state, actions);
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
    let at = part.origin();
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
