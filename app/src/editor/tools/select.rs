//! The select tool. A click selects a part or an opening and asks about its piece, and the gizmo then edits it.

use super::boxing::Boxing;
use super::gizmo::Gizmo;
use super::{Event, Input, Machine};
use crate::editor::state::{Action, Focus, ViewChange};
use crate::editor::widgets::theme::color;
use crate::picture::{Outlined, Which};
use crate::project::document::{Item, PlacementIndex};
use crate::project::edits::{Body, openings, picks};
use egui::{Rect, Stroke};
use std::collections::BTreeSet;
use topple_sim::archetype::Chunk;
use topple_sim::{Id, PartId};

#[derive(Default)]
pub struct SelectTool {
    gizmo: Gizmo,
    boxing: Boxing,
    /// What a click would select, and in which placement.
    hovered: Option<(PlacementIndex, Item)>,
}

/// Lists every copy of every door and window of a building.
fn openings_of<'a>(focus: &Focus<'a>) -> impl Iterator<Item = (Item, Body)> + use<'a> {
    let (name, design) = (focus.name, focus.design);
    design.parts.iter().enumerate().flat_map(move |(index, part)| {
        part.apertures().into_iter().flat_map(move |aperture| {
            let (item, body) = (
                Item::Opening(name.clone(), PartId::from_index(index), aperture.index),
                openings::body_of(part, &aperture),
            );
            design.offsets(part).map(move |offset| (item.clone(), body.moved(offset)))
        })
    })
}

/// A pane, a leaf or a frame stands for its opening, and so does a gap that the pointer looks through.
fn item_under(input: &Input) -> Option<(PlacementIndex, Item)> {
    let (state, aim, hit) = (input.state, input.aim?, input.chunk());
    let focus = hit.map(|(focus, _)| focus).or_else(|| state.focus())?;
    let is_fitting =
        |chunk: &&Chunk| focus.design.parts.get(chunk.part.index()).is_some_and(|part| part.shape.is_fitting());
    let fitting = hit.map(|(_, chunk)| chunk).filter(is_fitting);
    let [eye, at] = [aim.eye, aim.at].map(|point| focus.space.point_within(point));
    let distance = |body: Body| match fitting {
        Some(chunk) => Some(body.distance(chunk.solid.centre())),
        // A section or damage may have taken the wall that the gap is in.
        None if state.view.inside.is_some() || focus.instance.standing() < 1.0 => None,
        None => body.cast(eye, at - eye).filter(|&share| share < 1.0 && body.distance(at) > -0.01),
    };
    let found = openings_of(&focus)
        .filter(|(item, _)| !state.is_hidden(item))
        .filter_map(|(item, body)| Some((distance(body)?, item)));
    let opening = found.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item);
    let item = opening.or(hit.map(|(_, chunk)| Item::Part(focus.name.clone(), chunk.part)))?;
    (!state.is_locked(&item) && !state.is_locked(&Item::Placement(focus.index))).then_some((focus.index, item))
}

/// Returns the parts with a chunk in the box, of the building in focus if it has any there, or else of the first that has.
fn parts_within(rect: Rect, input: &Input) -> Option<(PlacementIndex, Vec<Item>)> {
    let all = (0..input.state.run.runner.placed().len()).filter_map(|index| input.state.placed(PlacementIndex(index)));
    input.state.focus().into_iter().chain(all).find_map(|focus| {
        let projection = input.projection(focus.space);
        let is_within = |chunk: &&Chunk| projection.project(chunk.solid.centre()).is_some_and(|at| rect.contains(at));
        let parts: BTreeSet<PartId> =
            focus.archetype.chunks().iter().filter(is_within).map(|chunk| chunk.part).collect();
        let own = parts
            .into_iter()
            .filter(|id| focus.design.parts.get(id.index()).is_some_and(|part| !part.shape.is_fitting()));
        let items: Vec<Item> = own.map(|id| Item::Part(focus.name.clone(), id)).collect();
        (!items.is_empty()).then_some((focus.index, items))
    })
}

impl Machine for SelectTool {
    fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>) {
        if event == Event::Hover {
            self.hovered = item_under(input);
        }
        self.gizmo.handle(event, input, actions);
        if !self.gizmo.is_dragging() {
            let selecting = self.boxing.handle(event, input, |rect| {
                let (placement, items) = parts_within(rect, input).unzip();
                actions.extend(placement.map(Action::Focus));
                items.unwrap_or_default()
            });
            actions.extend(selecting);
        }
        let (Event::Click, Some(aim), state) = (event, input.aim, input.state) else { return };
        actions.push(ViewChange::Piece(aim.hit.map(|hit| (hit.building, hit.piece))).into());
        let Some((focus, item)) = self.hovered.clone().and_then(|(index, item)| Some((state.placed(index)?, item)))
        else {
            return actions.push(state.clicking(Item::Project, input.modifiers()));
        };
        let pick = state.model_of(&item).and_then(|(part, mesh)| {
            picks::at(part, mesh, focus.space.point_within(aim.at) - focus.design.first_offset(part))
        });
        actions.extend([state.clicking(item, input.modifiers()), Action::Focus(focus.index)]);
        actions.push(ViewChange::Picks(pick.into_iter().collect()).into());
    }

    fn is_dragging(&self) -> bool {
        self.gizmo.is_dragging()
    }

    fn hovered(&self, input: &Input) -> Option<Outlined> {
        let &(index, Item::Part(_, part)) = self.hovered.as_ref()? else { return None };
        Some(Outlined { building: input.state.placed(index)?.instance.id(), pieces: Which::Part(part) })
    }

    fn paint(&self, input: &Input) {
        let (state, painter) = (input.state, input.painter());
        if let Some(focus) = state.focus() {
            let is_lit = |item: &Item| {
                state.session.history().is_selected(item) || self.hovered == Some((focus.index, item.clone()))
            };
            let mut bodies: Vec<Body> =
                openings_of(&focus).filter(|(item, _)| is_lit(item)).map(|(_, body)| body).collect();
            if let Some((part, mesh)) = state.model_of(state.selected()) {
                let picked = state.view.picks.iter().flat_map(|pick| picks::bodies(part, mesh, pick));
                bodies.extend(picked.map(|body| body.moved(focus.design.first_offset(part))));
            }
            input.projection(focus.space).draw(
                &painter,
                bodies.into_iter().flat_map(Body::edges),
                Stroke::new(1.5, color::WARNING),
            );
        }
        self.gizmo.paint(input);
        self.boxing.paint(input);
    }
}
