//! The arrange tool. A click selects a placement or scenery for the gizmo, or sets down the building in hand.

use super::boxing::Boxing;
use super::gizmo::Gizmo;
use super::{Event, Input, Machine};
use crate::editor::state::{Action, Focus, ViewChange};
use crate::editor::widgets::theme::color;
use crate::picture::{Outlined, Which};
use crate::project::document::{Item, PlacementIndex, SceneryIndex};
use crate::project::edits::{Body, Space, buildings, tidy};
use egui::{Rect, Stroke};
use topple_sim::design::Placement;
use topple_sim::math::Vec3;
use topple_sim::{Archetype, Name};

/// Which building is in hand is one of the tools' settings, since the outliner and the inspector choose it.
#[derive(Default)]
pub struct ArrangeTool {
    gizmo: Gizmo,
    boxing: Boxing,
}

fn in_hand<'a>(input: &Input<'a>) -> Option<(&'a Name, &'a Archetype)> {
    let (name, blueprint) = input.state.run.scene.buildings.get_key_value(input.state.view.tools.placing.as_ref()?)?;
    Some((name, &blueprint.archetype))
}

/// Returns the placement that a click would add, if the pointer is on free ground.
fn proposed(input: &Input, name: &Name, archetype: &Archetype) -> Option<Placement> {
    let aim = input.aim.filter(|aim| aim.hit.is_none())?;
    let (snap, origin) = (input.snap(0.0, Vec::new()), aim.at - archetype.bounds().center());
    let mut placement = Placement::new(name.clone());
    placement.at = Vec3::new(snap.stepped(origin.x), 0.0, snap.stepped(origin.z));
    let (terrain, body) = (input.state.run.terrain(), Body::of_placement(&placement, archetype));
    placement.at.y = aim.spot.map_or(terrain.ground.unwrap_or(0.0), |spot| tidy(terrain.footing(&body, spot)));
    Some(placement)
}

fn under_pointer<'a>(input: &Input<'a>) -> Option<Focus<'a>> {
    input.state.placed_as(input.aim?.hit?.building)
}

/// Returns the placements and the scenery whose middles are in the box.
fn within(rect: Rect, input: &Input) -> Vec<Item> {
    let placed = buildings::footprints(&input.state.run.scene).map(|(index, bounds)| (Item::Placement(index), bounds));
    let scenery = input
        .state
        .run
        .terrain()
        .scenery
        .iter()
        .enumerate()
        .map(|(index, one)| (Item::Scenery(SceneryIndex(index)), one.bounds()));
    let is_within = |middle| input.projection(Space::WORLD).project(middle).is_some_and(|at| rect.contains(at));
    placed.chain(scenery).filter(|(_, bounds)| is_within(bounds.center())).map(|(item, _)| item).collect()
}

impl Machine for ArrangeTool {
    fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>) {
        self.gizmo.handle(event, input, actions);
        if !self.gizmo.is_dragging() {
            actions.extend(self.boxing.handle(event, input, |rect| within(rect, input)));
        }
        match (in_hand(input), event) {
            (None, Event::Click) if input.aim.is_some() => {
                let scenery = input.aim.and_then(|aim| aim.spot?.scenery).map(Item::Scenery);
                let placement = under_pointer(input).map(|focus| Item::Placement(focus.index));
                let item = placement.or(scenery).filter(|item| !input.state.is_locked(item));
                actions.push(input.state.clicking(item.unwrap_or_default(), input.modifiers()));
            }
            (Some(_), Event::Escape) => actions.push(ViewChange::Placing(None).into()),
            (Some((name, archetype)), Event::Click) => {
                let Some(placement) = proposed(input, name, archetype) else { return };
                let end = PlacementIndex(input.state.session.document().project.get().placed.len());
                let edit = format!("placing {name}");
                actions.push(input.state.edit(edit, |document| document.project.edit().placed.push(placement)));
                actions.push(Action::Select(Item::Placement(end)));
                // With Shift, the next click places another.
                if !input.modifiers().shift {
                    actions.push(ViewChange::Placing(None).into());
                }
            }
            _ => {}
        }
    }

    fn is_dragging(&self) -> bool {
        self.gizmo.is_dragging()
    }

    fn hovered(&self, input: &Input) -> Option<Outlined> {
        Some(Outlined { building: under_pointer(input)?.instance.id(), pieces: Which::All })
    }

    fn paint(&self, input: &Input) {
        self.boxing.paint(input);
        let Some((name, archetype)) = in_hand(input) else { return self.gizmo.paint(input) };
        if let Some(placement) = proposed(input, name, archetype) {
            let edges = Body::of_placement(&placement, archetype).edges();
            input.projection(Space::WORLD).draw(&input.painter(), edges, Stroke::new(1.5, color::TEXT_STRONG));
        }
    }
}
