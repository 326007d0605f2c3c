//! One door or window, or a row of them.

use super::shape::{distance, length, pick};
use crate::editor::state::{Action, State};
use crate::editor::widgets::property::{Number, switch};
use crate::editor::widgets::row::Row;
use crate::project::document::Item;
use crate::project::edits::{fittings, openings, tidy};
use egui::Ui;
use topple_sim::design::{Cutout, Jamb, OpeningIndex, WallOpening};
use topple_sim::{Id, Name, PartId};

pub fn show(
    ui: &mut Ui,
    state: &State,
    (name, id): (&Name, PartId),
    index: OpeningIndex,
    actions: &mut Vec<Action>,
) -> Option<()> {
    let part = state.session.document().buildings.get(name)?.get().parts.get(id.index())?;
    let (title, mut edited) = (openings::name(part, index), part.clone());
    super::title_with_buttons(ui, &title, &format!("in {}", part.name), state, actions);
    super::name(ui, "What the outliner lists it by.", &title, state, actions);
    match index {
        OpeningIndex::Cutout(at) => cutout(ui, edited.cutouts.get_mut(at)?),
        _ => in_wall(ui, openings::row_mut(&mut edited, index)?),
    }
    if edited != *part {
        actions.push(state.edit_building(name, &format!("changing {title}"), |building| {
            fittings::refit(building, |building| building.parts[id.index()] = edited)
        }));
    }
    super::several::mirror(ui, state, actions);
    if Row::new("Its part").show_with(ui, |ui, _| ui.button("Select the wall").clicked()) {
        actions.push(Action::Select(Item::Part(name.clone(), id)));
    }
    Some(())
}

fn joinery(ui: &mut Ui, leaf: &mut Option<Jamb>, frame: &mut bool) {
    let sides = [("None", None), ("Hinged left", Some(Jamb::Left)), ("Hinged right", Some(Jamb::Right))];
    pick(
        ui,
        "Leaf",
        "A door or a shutter that swings. The building's leaves part says what it is made of.",
        leaf,
        &sides,
    );
    *frame = switch(ui, "Framed", "The building's frames part says what it is made of.", *frame).unwrap_or(*frame);
}

fn cutout(ui: &mut Ui, cutout: &mut Cutout) {
    let place =
        Number::new("Middle", "m", -1e4..=1e4, "From its part's corner or origin. Raise it to move the opening.");
    cutout.at = place.show_vector(ui, cutout.at).unwrap_or(cutout.at);
    length(ui, "Width", "Raise it for a wider opening.", &mut cutout.size.x);
    length(ui, "Height", "Raise it for a taller opening.", &mut cutout.size.y);
    length(ui, "Depth", "Raise it to cut through a thicker wall.", &mut cutout.size.z);
    Number::new("Turn", "°", -360.0..=360.0, "Raise it to turn it anticlockwise.").edit(ui, &mut cutout.yaw_degrees);
    joinery(ui, &mut cutout.leaf, &mut cutout.frame);
}

pub fn in_wall(ui: &mut Ui, opening: &mut WallOpening) {
    distance(ui, "Along", "From the wall's start to its middle. Raise it to move it along.", &mut opening.at);
    distance(ui, "Sill", "Raise it to move it up the wall.", &mut opening.sill);
    length(ui, "Width", "Raise it for a wider opening.", &mut opening.width);
    length(ui, "Height", "Raise it for a taller opening.", &mut opening.height);
    Number::new("Count", "", 1.0..=100.0, "Raise it for more of them.").edit_count(ui, &mut opening.times);
    if opening.times > 1 {
        if opening.step.abs() < opening.width {
            opening.step = tidy(opening.width * 1.5);
        }
        Number::new("Spacing", "m", opening.width..=super::shape::FARTHEST, "Raise it to set them farther apart.")
            .edit(ui, &mut opening.step);
    }
    joinery(ui, &mut opening.leaf, &mut opening.frame);
}
