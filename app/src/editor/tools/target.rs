//! All that is selected, as one body that can be moved, turned, scaled, mirrored and aligned.

use crate::editor::state::{Action, Focus, State};
use crate::project::document::{Document, Item, ItemId};
use crate::project::edits::{Body, Change, Mirror, Space, openings, parts, scenery, strokes};
use topple_sim::Id;
use topple_sim::design::{Part, Placement, Scenery, Stroke};
use topple_sim::math::{Pose, Vec3, turn_degrees};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;

/// It holds the items as they were when it was made, so a drag is always measured from its start.
pub struct Target {
    things: Vec<Thing>,
    pub body: Body,
    pub space: Space,
}

struct Thing {
    id: ItemId,
    name: String,
    original: Original,
    body: Body,
}

enum Original {
    /// The offset leads from where the part is written to its first copy, where the gizmo is.
    Part {
        part: Part,
        offset: Vec3,
    },
    /// The part that the opening is in.
    Opening(Part),
    Stroke(Stroke, Pose),
    Placement(Placement),
    Scenery(Scenery),
}

impl Thing {
    fn of(state: &State, item: &Item) -> Option<Self> {
        let (history, project) = (state.session.history(), state.session.document().project.get());
        let focus = || state.focus().filter(|focus| Some(focus.name) == item.building());
        // What is in a selected part goes with that part.
        let is_carried = |index: usize| {
            item.building().is_some_and(|name| history.is_selected(&Item::Part(name.clone(), Id::from_index(index))))
        };
        let (name, original, body) = match *item {
            Item::Part(_, index) => {
                let focus = focus()?;
                let (body, part) =
                    (Body::of_part(focus.design, index, Some(focus.archetype))?, &focus.design.parts[index.index()]);
                (
                    part.name.to_string(),
                    Original::Part { offset: focus.design.first_offset(part), part: part.clone() },
                    body,
                )
            }
            Item::Opening(_, part, index) if !is_carried(part.index()) => {
                let design = focus()?.design;
                let part = design.parts.get(part.index())?;
                let body = openings::body_of(part, &openings::first(part, index)?).moved(design.first_offset(part));
                (openings::name(part, index), Original::Opening(part.clone()), body)
            }
            Item::Stroke(_, index) => {
                let Focus { design, archetype, .. } = focus()?;
                let tied =
                    |stroke: &Stroke| design.parts.iter().position(|part| Some(&part.name) == stroke.part.as_ref());
                let stroke = design.paint.get(index.0).filter(|stroke| !tied(stroke).is_some_and(is_carried))?;
                let space = archetype.building_from_stroke(stroke);
                (strokes::name(stroke), Original::Stroke(stroke.clone(), space), strokes::body_of(stroke, space)?)
            }
            Item::Placement(index) => {
                let placement = project.placed.get(index.0)?;
                let body =
                    Body::of_placement(placement, &state.run.scene.buildings.get(&placement.building)?.archetype);
                (placement.building.to_string(), Original::Placement(placement.clone()), body)
            }
            Item::Scenery(index) => {
                let one = project.scenery.get(index.0)?;
                let body = Body::of_scenery(one, state.run.terrain().scenery.get(index.0))?;
                (scenery::name(one), Original::Scenery(one.clone()), body)
            }
            _ => return None,
        };
        Some(Self { id: history.id_of(item)?, name, original, body })
    }

    /// Makes the changes in turn. All but the first are moves.
    fn write(&self, item: &Item, changes: &[Change], document: &mut Document) {
        let changes = changes.iter();
        match (item, &self.original) {
            (Item::Part(building, index), Original::Part { part, offset }) => {
                let changed =
                    changes.fold(part.clone(), |part, change| change.of_part(&part, &self.body.moved(-*offset)));
                document.change_building(building, |building| parts::replace(building, *index, changed));
            }
            (Item::Opening(building, part, index), _) => document.change_building(building, |building| {
                changes.for_each(|change| change.apply_to_opening(&mut building.parts[part.index()], *index))
            }),
            (Item::Stroke(building, index), Original::Stroke(stroke, space)) => {
                let changed = changes.fold(stroke.clone(), |stroke, change| change.of_stroke(&stroke, *space));
                document.change_building(building, |building| building.paint[index.0] = changed);
            }
            (Item::Placement(index), Original::Placement(placement)) => {
                document.project.edit().placed[index.0] =
                    changes.fold(placement.clone(), |own, change| change.of_placement(&own, &self.body));
            }
            (Item::Scenery(index), Original::Scenery(scenery)) => {
                document.project.edit().scenery[index.0] =
                    changes.fold(scenery.clone(), |own, change| change.of_scenery(&own, &self.body));
            }
            _ => {}
        }
    }
}

impl Target {
    /// Takes the selected items that are in the same space as the first, and are not locked.
    pub fn of(state: &State) -> Option<Self> {
        let building = state.selected().building();
        let items =
            state.session.history().selection().filter(|item| item.building() == building && !state.is_locked(item));
        let things: Vec<Thing> = items.filter_map(|item| Thing::of(state, item)).collect();
        let bounds = things.iter().map(|thing| thing.body.bounds()).reduce(|a, b| a.merged(&b))?;
        let body = if let [only] = &things[..] { only.body } else { Body::between(bounds.mins, bounds.maxs) };
        Some(Self { things, body, space: if building.is_some() { state.focus()?.space } else { Space::WORLD } })
    }

    fn only(&self) -> Option<&Original> {
        if let [only] = &self.things[..] { Some(&only.original) } else { None }
    }

    pub fn keeps_proportions(&self) -> bool {
        match self.only() {
            Some(Original::Part { part, .. }) => part.shape.corners().is_none(),
            Some(Original::Scenery(scenery)) => matches!(scenery, Scenery::Model { .. }),
            Some(Original::Opening(_)) => false,
            _ => true,
        }
    }

    pub fn can_turn(&self) -> bool {
        !self
            .things
            .iter()
            .any(|thing| matches!(thing.original, Original::Opening(_) | Original::Scenery(Scenery::Heightmap { .. })))
    }

    /// A building cannot stand on its head, and a heightmap has no image.
    pub fn can_mirror(&self, axis: usize) -> bool {
        self.things.iter().all(|thing| match thing.original {
            Original::Placement(_) => axis != 1,
            Original::Scenery(Scenery::Heightmap { .. }) => false,
            _ => true,
        })
    }

    /// Returns the scale of the placement, if it is a single one.
    pub fn scale(&self) -> Option<f32> {
        if let Some(Original::Placement(placement)) = self.only() { Some(placement.scale) } else { None }
    }

    fn name(&self, verb: &str) -> String {
        if let [only] = &self.things[..] {
            format!("{verb} {}", only.name)
        } else {
            format!("{verb} {} things", self.things.len())
        }
    }

    /// Items are looked up by their ids, as a reload may move them during a drag.
    fn each<'a>(&'a self, state: &'a State) -> impl Iterator<Item = (&'a Thing, &'a Item)> {
        self.things.iter().filter_map(|thing| Some((thing, state.session.history().item(thing.id)?)))
    }

    fn edit_each(&self, verb: &str, state: &State, changes: impl Fn(&Body) -> Vec<Change>) -> Action {
        state.edit(self.name(verb), |document| {
            // Several openings may share a part, so all start from it before any is changed.
            for (thing, item) in self.each(state) {
                if let (Item::Opening(building, index, _), Original::Opening(part)) = (item, &thing.original) {
                    document.change_building(building, |building| parts::replace(building, *index, part.clone()));
                }
            }
            self.each(state).for_each(|(thing, item)| thing.write(item, &changes(&thing.body), document));
        })
    }

    pub fn edit(&self, change: Change, state: &State) -> Action {
        self.edit_each(change.verb(), state, |body| match change {
            Change::Turn { axis, degrees } if self.only().is_none() => {
                let arm = body.centre - self.body.centre;
                vec![change, Change::Move(turn_degrees(Vec3::AXES[axis], degrees) * arm - arm)]
            }
            Change::Stretch { axis, by, .. } if self.only().is_none() => {
                let (factor, arm) = (Change::factor(&self.body, axis, by), body.centre - self.body.point(Vec3::NEG_Y));
                vec![Change::Scale(factor), Change::Move(arm * (factor - 1.0))]
            }
            _ => vec![change],
        })
    }

    /// Lines up the low faces at a `side` of -1, the middles at 0, and the high faces at 1.
    pub fn align(&self, axis: usize, side: f32, state: &State) -> Action {
        let place = |body: &Body| body.centre[axis] + body.bounds().half_extents()[axis] * side;
        self.edit_each("aligning", state, |body| {
            vec![Change::Move(Vec3::AXES[axis] * (place(&self.body) - place(body)))]
        })
    }

    /// Returns the middle of all that is selected, with every copy of a part that is repeated.
    fn middle_of_copies(&self, state: &State) -> Vec3 {
        let mut bounds = self.body.bounds();
        for (thing, focus) in self.things.iter().zip(state.focus().iter().cycle()) {
            if let Original::Part { part, offset } = &thing.original {
                focus.design.offsets(part).for_each(|copy| bounds.merge(&thing.body.moved(copy - offset).bounds()));
            }
        }
        bounds.center()
    }

    pub fn mirror(&self, axis: usize, state: &State) -> Vec<Action> {
        let (mirror, mut outcome) = (Mirror { axis, through: self.middle_of_copies(state) }, Ok(()));
        let edit = state.edit(self.name("mirroring"), |document| {
            let (mut parts, mut placements) = (Vec::new(), Vec::new());
            for (thing, item) in self.each(state) {
                match (item, &thing.original) {
                    (Item::Part(_, id), _) => parts.push(*id),
                    (Item::Placement(index), _) => placements.push(*index),
                    (Item::Scenery(index), _) => mirror.scenery(&mut document.project.edit().scenery[index.0]),
                    (Item::Stroke(name, index), Original::Stroke(_, space)) => {
                        document.change_building(name, |building| mirror.stroke(&mut building.paint[index.0], *space))
                    }
                    (Item::Opening(name, id, index), _) => document.change_building(name, |building| {
                        let offset = building.first_offset(&building.parts[id.index()]);
                        mirror.opening(&mut building.parts[id.index()], *index, offset)
                    }),
                    _ => {}
                }
            }
            match state.selected().building() {
                Some(name) => document.change_building(name, |building| mirror.parts(building, &parts)),
                None => outcome = mirror.placements(document, &placements),
            }
        });
        match outcome {
            // A placement with another building in another place cannot be found again by its id.
            Ok(()) => vec![edit, Action::SelectAll(state.session.history().selection().cloned().collect())],
            Err(error) => vec![Action::Tell(format!("Nothing was mirrored: {error}"))],
        }
    }
}
