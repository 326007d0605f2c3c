//! The state machine that moves, turns and resizes the selected part, placement or scenery.

use super::handles::{self, Drawn, Handle};
use super::{Event, Input, Tool};
use crate::editor::state::{Action, State};
use crate::editor::widgets::theme::{self, color};
use crate::project::document::{Item, ItemId};
use crate::project::edits::{Body, Change, Snap, Space, buildings, parts, scenery, tidy};
use egui::{CursorIcon, Pos2, Role, Sense, Stroke, WidgetInfo};
use topple_sim::Id;
use topple_sim::design::{Part, Placement, Scenery};
use topple_sim::math::{Aabb, Vec3};

const SNAP_DEGREES: f32 = 15.0;

#[derive(Default)]
pub enum Gizmo {
    #[default]
    Idle,
    Dragging(Box<Drag>),
    /// Escape has ended the drag, and the button is still down.
    Abandoned,
}

pub struct Drag {
    target: Target,
    handle: Handle,
    from: Pos2,
    neighbours: Vec<Aabb>,
    last: Option<Change>,
}

/// The item that the gizmo is on. During a drag it stays as it was when the drag began.
struct Target {
    id: ItemId,
    original: Original,
    body: Body,
    space: Space,
}

enum Original {
    /// The offset leads from where the part is written to its first copy, where the gizmo is.
    Part {
        part: Part,
        offset: Vec3,
    },
    Placement(Placement),
    Scenery(Scenery),
}

impl Target {
    fn of(state: &State) -> Option<Self> {
        if state.view.is_exploded {
            return None;
        }
        let id = state.session.history().id_of(state.selected())?;
        match *state.selected() {
            Item::Part(_, index) if state.view.tool == Tool::Select => {
                // Once the building is damaged, a click is a question about the run, and an edit would end that run.
                let focus = state.focus().filter(|focus| focus.instance.standing() == 1.0)?;
                let body = Body::of_part(focus.design, index, Some(focus.archetype))?;
                let part = focus.design.parts[index.index()].clone();
                let original = Original::Part { offset: focus.design.first_offset(&part), part };
                Some(Self { id, original, body, space: focus.space })
            }
            Item::Placement(index) => {
                let placement = state.session.document().project.get().placed.get(index.0)?;
                let body =
                    Body::of_placement(placement, &state.run.scene.buildings.get(&placement.building)?.archetype);
                Some(Self { id, original: Original::Placement(placement.clone()), body, space: Space::WORLD })
            }
            Item::Scenery(index) => {
                let scenery = state.session.document().project.get().scenery.get(index.0)?;
                let body = Body::of_scenery(scenery, state.run.terrain().scenery.get(index.0))?;
                Some(Self { id, original: Original::Scenery(scenery.clone()), body, space: Space::WORLD })
            }
            _ => None,
        }
    }

    fn handles(&self, input: &Input) -> Vec<Drawn> {
        let has_corners = match &self.original {
            Original::Part { part, .. } => part.shape.corners().is_some(),
            Original::Placement(_) => false,
            Original::Scenery(scenery) => !matches!(scenery, Scenery::Model { .. }),
        };
        let can_turn = !matches!(self.original, Original::Scenery(Scenery::Heightmap { .. }));
        let mut drawn = handles::lay_out(&self.body, !has_corners, &input.projection(self.space));
        drawn.retain(|drawn| can_turn || drawn.handle != Handle::Turn);
        drawn
    }

    fn neighbours(&self, state: &State) -> Vec<Aabb> {
        match (state.selected(), state.focus()) {
            (Item::Part(_, own), Some(focus)) => Snap::neighbours_in(focus.design, Some(focus.archetype), Some(*own)),
            (Item::Placement(own), _) => {
                // In a district, the faces of far buildings would leave no room between them.
                let near = self.body.bounds().add_half_extents(Vec3::splat(self.body.half.length() * 4.0));
                let others =
                    buildings::footprints(&state.run.scene).filter(|(index, _)| index != own).map(|(_, bounds)| bounds);
                others.filter(|other| other.mins.cmplt(near.maxs).all() && other.maxs.cmpgt(near.mins).all()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns the edit that makes the change. The item is looked up by its id, as a reload may move it during a drag.
    fn edit(&self, change: Change, state: &State) -> Option<Action> {
        match (state.session.history().item(self.id)?, &self.original) {
            (Item::Part(building, index), Original::Part { part, offset }) => {
                let changed = change.of_part(part, &self.body.moved(-*offset));
                let name = format!("{} {}", change.verb(), part.name);
                Some(state.edit_building(building, &name, |building| parts::replace(building, *index, changed)))
            }
            (Item::Placement(index), Original::Placement(placement)) => {
                let changed = change.of_placement(placement, &self.body);
                let name = format!("{} {}", change.verb(), placement.building);
                Some(state.edit(name, |document| document.project.edit().placed[index.0] = changed))
            }
            (Item::Scenery(index), Original::Scenery(original)) => {
                let changed = change.of_scenery(original, &self.body);
                let name = format!("{} {}", change.verb(), scenery::name(original));
                Some(state.edit(name, |document| document.project.edit().scenery[index.0] = changed))
            }
            _ => None,
        }
    }
}

impl Drag {
    /// Starts a drag if the button went down on a handle.
    fn start(input: &Input) -> Option<Self> {
        let (target, from) = (Target::of(input.state)?, input.ui.input(|input| input.pointer.press_origin())?);
        let handle = handles::under(from, &target.handles(input))?;
        Some(Self { neighbours: target.neighbours(input.state), target, handle, from, last: None })
    }

    fn change(&self, input: &Input) -> Option<Change> {
        let (pointer, body) = (input.response.interact_pointer_pos()?, &self.target.body);
        let (projection, bounds) = (input.projection(self.target.space), body.bounds());
        let snap = input.snap(projection.metres_per_point(body.centre), self.neighbours.clone());
        let along = |direction| {
            Some(
                projection.along(pointer, body.centre, direction)?
                    - projection.along(self.from, body.centre, direction)?,
            )
        };
        let level = |at| projection.on_plane(at, body.centre, Vec3::Y).map(|point| point - body.centre);
        let shift = |axis: usize, by| snap.shift(axis, &[bounds.mins[axis], bounds.maxs[axis]], by);
        Some(match self.handle {
            Handle::Move(axis) => Change::Move(Vec3::AXES[axis] * shift(axis, along(Vec3::AXES[axis])?)),
            Handle::Slide => {
                let by = level(pointer)? - level(self.from)?;
                let by = Vec3::new(shift(0, by.x), 0.0, shift(2, by.z));
                let follows_surface = matches!(self.target.original, Original::Placement(_));
                Change::Move(if follows_surface { by.with_y(input.state.run.terrain().rise(body, by)) } else { by })
            }
            Handle::Turn => {
                let (from, to) = (level(self.from)?, level(pointer)?);
                let (degrees, step) =
                    (from.cross(to).y.atan2(from.dot(to)).to_degrees(), if input.snaps() { SNAP_DEGREES } else { 0.1 });
                Change::Turn(tidy((degrees / step).round() * step))
            }
            Handle::Face(axis, side) => {
                let out = body.turn * Vec3::AXES[axis] * side;
                let (by, nearest) = (along(out)?, out.abs().max_position());
                let face = body.point(Vec3::AXES[axis] * side)[nearest];
                let sign = out[nearest].signum();
                let by = if out[nearest].abs() > 0.9999 {
                    snap.shift(nearest, &[face], by * sign) * sign
                } else {
                    snap.stepped(by)
                };
                Change::Stretch { axis, side, by }
            }
        })
    }
}

impl Gizmo {
    pub fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>) {
        match (&mut *self, event) {
            (Self::Idle, Event::DragStart) => {
                if let Some(drag) = Drag::start(input) {
                    *self = Self::Dragging(drag.into());
                }
            }
            (Self::Dragging(drag), Event::Hold) => {
                if let Some(change) = drag.change(input).filter(|&change| Some(change) != drag.last) {
                    drag.last = Some(change);
                    actions.extend(drag.target.edit(change, input.state));
                }
            }
            (Self::Dragging(_), Event::Escape) => {
                *self = Self::Abandoned;
                actions.push(Action::AbandonGesture);
            }
            (_, Event::Release) => *self = Self::Idle,
            _ => {}
        }
    }

    pub fn is_dragging(&self) -> bool {
        !matches!(self, Self::Idle)
    }

    pub fn paint(&self, input: &Input) {
        let Some(target) = Target::of(input.state) else { return };
        let (ui, response, painter) = (input.ui, input.response, input.painter());
        let outline = Stroke::new(1.0, color::TEXT_STRONG.gamma_multiply(0.45));
        input.projection(target.space).draw(&painter, target.body.edges(), outline);
        let drawn = target.handles(input);
        let drag = if let Self::Dragging(drag) = self { Some(drag) } else { None };
        let held = drag.map(|drag| drag.handle);
        let lit =
            if response.dragged() { held } else { response.hover_pos().and_then(|at| handles::under(at, &drawn)) };
        for one in drawn.iter().rev().filter(|one| held.is_none_or(|held| held == one.handle)) {
            one.paint(&painter, lit == Some(one.handle));
            let grip = ui.interact(one.grip(&drawn), response.id.with(one.handle.label()), Sense::hover());
            grip.widget_info(|| WidgetInfo::labeled(Role::Button, true, one.handle.label()));
        }
        let (Some(handle), Some(pointer)) = (lit, ui.input(|input| input.pointer.latest_pos())) else { return };
        ui.ctx().set_cursor_icon(if held.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        let text = match (drag.and_then(|drag| drag.last), &target.original) {
            (None, _) => handle.label(),
            (Some(Change::Move(by)), _) => format!("{:.2} m", by.length()),
            (Some(Change::Turn(degrees)), _) => format!("{degrees}°"),
            (Some(Change::Stretch { .. }), Original::Placement(placement)) => format!("{} ×", placement.scale),
            (Some(Change::Stretch { axis, .. }), _) => format!("{:.2} m", target.body.half[axis] * 2.0),
        };
        theme::tag(&painter, pointer, text);
    }
}
