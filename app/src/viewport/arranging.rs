//! The clicks of the select and arrange tools: choosing a part or a building, and placing one.

use super::gizmo;
use super::projection::Projection;
use crate::modelling::project::PlacementId;
use crate::modelling::{Body, Space};
use crate::state::{Action, Selection, State};
use crate::tools::{Aim, Tool};
use crate::ui::theme::color;
use egui::{Key, Response, Stroke, Ui};
use topple_render::Camera;
use topple_sim::design::Placement;
use topple_sim::math::Vec3;

/// What a click would select.
pub fn under(aim: &Aim, state: &State) -> Option<Selection> {
    let hit = aim.hit?;
    let focus = state.placed_as(hit.building)?;
    Some(match state.view.tool {
        Tool::Arrange => Selection::Placement(focus.id),
        _ => Selection::Part(
            focus.name.clone(),
            focus.instance.archetype().chunks()[focus.instance.piece(hit.piece)?.chunk].part,
        ),
    })
}

pub fn select(aim: &Aim, state: &State, actions: &mut Vec<Action>) {
    let piece = aim.hit.map(|hit| (hit.building, hit.piece));
    let placement =
        aim.hit.and_then(|hit| state.placed_as(hit.building)).map(|focus| focus.id).or(state.view.placement);
    actions.push(Action::Select(under(aim, state).unwrap_or_default()));
    actions.push(Action::view(move |view| (view.piece, view.placement) = (piece, placement)));
}

/// Shows the building that is in hand on the ground, and stands it there at a click. Returns whether one is in hand.
pub fn place(
    ui: &Ui,
    response: &Response,
    aim: Option<&Aim>,
    state: &State,
    camera: Camera,
    actions: &mut Vec<Action>,
) -> bool {
    let in_hand = state.view.tools.placing.as_ref().filter(|_| state.view.tool == Tool::Arrange);
    let Some((name, blueprint)) = in_hand.and_then(|name| state.run.scene.buildings.get_key_value(name)) else {
        return false;
    };
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        actions.push(Action::view(|view| view.tools.placing = None));
    }
    let Some(aim) = aim.filter(|aim| aim.hit.is_none()) else { return true };
    let (snap, middle) = (gizmo::snap(ui, state, 0.0, Vec::new()), blueprint.archetype.bounds().center());
    let mut placement = Placement::new(name.clone());
    let ground = state.run.scene.project.ground.unwrap_or(0.0);
    placement.at = Vec3::new(snap.stepped(aim.at.x - middle.x), ground, snap.stepped(aim.at.z - middle.z));
    let (projection, body) = (
        Projection { camera, view: response.rect, space: Space::WORLD },
        Body::of_placement(&placement, &blueprint.archetype),
    );
    projection.draw(&ui.painter_at(response.rect), body.edges(), Stroke::new(1.5, color::TEXT_STRONG));
    if response.clicked() {
        let id = PlacementId(state.session.document().project.get().placed.len());
        actions
            .push(Action::edit(format!("placing {name}"), |document| document.project.edit().placed.push(placement)));
        actions.push(Action::Select(Selection::Placement(id)));
        // With Shift, the next click places another.
        let is_last = !ui.input(|input| input.modifiers.shift);
        actions.push(Action::view(move |view| drop(view.tools.placing.take_if(|_| is_last))));
    }
    true
}
