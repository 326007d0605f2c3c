//! What can be done with the objects and pieces that are picked in a model.

use crate::editor::state::{Action, State, ViewChange};
use crate::editor::widgets::row::{Row, heading, hint};
use crate::project::document::Item;
use crate::project::edits::picks;
use egui::Ui;
use topple_sim::design::{Building, Pick, Shape};
use topple_sim::{Id, Name, PartId};

fn title(pick: &Pick) -> String {
    match (&pick.material, pick.near) {
        (_, Some(_)) => format!("a piece of {}", pick.object),
        (Some(material), None) => format!("{material} of {}", pick.object),
        (None, None) => pick.object.clone(),
    }
}

/// Offers to widen the pick of one piece to all that share its material.
fn widen(ui: &mut Ui, state: &State) -> Option<Action> {
    let ((_, mesh), [only @ Pick { near: Some(_), .. }]) = (state.model_of(state.selected())?, &state.view.picks[..])
    else {
        return None;
    };
    let material = mesh.material_of(&mesh.pieces()[*mesh.picked(only).first()?])?;
    let mut all = Pick::object(only.object.clone());
    all.material = Some(material.clone());
    let is_clicked = Row::new("Pick more").show_with(ui, |ui, _| ui.button(format!("All of {material}")).clicked());
    is_clicked.then(|| ViewChange::Picks(vec![all]).into())
}

pub fn show(ui: &mut Ui, state: &State, design: &Building, (name, id): (&Name, PartId), actions: &mut Vec<Action>) {
    let (Shape::Model { skip_pieces: listed, .. } | Shape::PiecesOf { picks: listed, .. }) =
        &design.parts[id.index()].shape
    else {
        return;
    };
    let (picked, is_model) = (&state.view.picks, design.owner_of(&design.parts[id.index()]).is_none());
    heading(ui, "Objects and pieces");
    if is_model && picked.is_empty() {
        hint(ui, "Click one in the viewport or the outliner, to make it a part of its own or to leave it out.");
    } else if let Some((_, mesh)) = state.model_of(state.selected()) {
        Row::new(&picked.iter().map(title).collect::<Vec<_>>().join(", ")).show(ui);
        actions.extend(widen(ui, state));
        ui.horizontal(|ui| {
            if ui
                .button("Make it a part")
                .on_hover_text("To give it its own material, layout, anchors or tags")
                .clicked()
            {
                actions.push(
                    state.edit_building(name, "making a part", |building| {
                        _ = picks::make_part(building, id, mesh, picked)
                    }),
                );
                actions.push(Action::Select(Item::Part(name.clone(), PartId::from_index(design.parts.len()))));
            }
            if ui.button("Leave it out").clicked() {
                actions
                    .push(state.edit_building(name, "leaving out", |building| picks::leave_out(building, id, picked)));
                actions.push(ViewChange::Picks(Vec::new()).into());
            }
        });
    }
    if let Shape::Model { only_pieces, .. } = &design.parts[id.index()].shape
        && !only_pieces.is_empty()
    {
        let text = format!("Only {}", only_pieces.iter().map(title).collect::<Vec<_>>().join(", "));
        if Row::new(&text).show_with(ui, |ui, _| ui.button("Build the rest").clicked()) {
            actions
                .push(state.edit_building(name, "building the rest", |building| picks::build_the_rest(building, id)));
        }
    }
    for (place, pick) in listed.iter().enumerate() {
        let text = if is_model { format!("Without {}", title(pick)) } else { title(pick) };
        if ui.push_id(place, |ui| Row::new(&text).show_with(ui, |ui, _| ui.button("Give it back").clicked())).inner {
            actions.push(state.edit_building(name, "giving back", |building| picks::give_back(building, id, place)));
        }
    }
}
