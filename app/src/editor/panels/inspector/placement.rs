//! Where one building stands.

use super::overrides;
use crate::editor::panels::placements;
use crate::editor::state::{Action, State};
use crate::editor::widgets::property::{Number, choice};
use crate::editor::widgets::row::Row;
use crate::project::document::{Item, PlacementIndex};
use egui::Ui;
use topple_sim::design::Placement;
use topple_sim::limits::MAX_COORDINATE_METRES;

fn edit(state: &State, id: PlacementIndex, what: String, change: impl FnOnce(&mut Placement)) -> Action {
    state.edit(what, |document| document.change_placement(id, change))
}

pub fn show(ui: &mut Ui, state: &State, id: PlacementIndex, actions: &mut Vec<Action>) -> Option<()> {
    let document = state.session.document();
    let placement = document.project.get().placed.get(id.0)?;
    let name = &placement.building;
    super::title_with_buttons(ui, &placements::title(id, placement), "placement", state, actions);
    super::name(ui, "What the outliner lists it by.", placement.name.as_ref().unwrap_or(name).as_str(), state, actions);
    super::several::group(ui, state, actions);

    let buildings = document.buildings.keys().map(|name| (name.to_string(), name.clone()));
    if let Some(other) = choice(ui, "Building", "What stands here.", name.as_str(), buildings) {
        actions.push(edit(state, id, format!("replacing {name}"), |placement| {
            // The other building may not have these materials.
            placement.overrides.materials.clear();
            placement.building = other;
        }));
    }
    let help = "Where its origin is. Raise y to lift it off the ground.";
    let place = Number::new("Place", "m", -MAX_COORDINATE_METRES..=MAX_COORDINATE_METRES, help);
    if let Some(at) = place.show_vector(ui, placement.at) {
        actions.push(edit(state, id, format!("moving {name}"), |placement| placement.at = at));
    }
    let turn = Number::new("Turn", "°", -360.0..=360.0, "Raise it to turn it anticlockwise, seen from above.");
    if let Some(degrees) = turn.show(ui, placement.yaw_degrees) {
        actions.push(edit(state, id, format!("turning {name}"), |placement| placement.yaw_degrees = degrees));
    }
    let tilts = [("Tilt about x", "Raise it to lower its +z side."), ("Tilt about z", "Raise it to lift its +x side.")];
    for (axis, (label, help)) in tilts.into_iter().enumerate() {
        if let Some(degrees) = Number::new(label, "°", -90.0..=90.0, help).show(ui, placement.tilt_degrees[axis]) {
            actions
                .push(edit(state, id, format!("tilting {name}"), |placement| placement.tilt_degrees[axis] = degrees));
        }
    }
    let size = Number::new("Scale", "×", 0.01..=100.0, "Raise it to make the building, and its chunks, larger.");
    if let Some(scale) = size.show(ui, placement.scale) {
        actions.push(edit(state, id, format!("resizing {name}"), |placement| placement.scale = scale));
    }
    super::several::mirror(ui, state, actions);
    if Row::new("Design")
        .show_with(ui, |ui, _| ui.button("Edit building").on_hover_text("Changes every placement of it").clicked())
    {
        actions.push(Action::Select(Item::Building(name.clone())));
    }
    overrides::show(ui, state, overrides::Layer::Placement(id.0), actions);
    Some(())
}
