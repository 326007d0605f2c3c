//! The state machine that moves, turns and resizes what is selected.

use super::handles::{self, Drawn, EDGE_ON, Handle};
use super::{Event, Input, Target, Tool};
use crate::editor::state::{Action, State};
use crate::editor::widgets::theme::{self, color};
use crate::project::document::Item;
use crate::project::edits::{Change, Snap, buildings, tidy};
use egui::{CursorIcon, Pos2, Role, Sense, Stroke, WidgetInfo};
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

fn target(state: &State) -> Option<Target> {
    let is_shown =
        !state.view.is_exploded && (state.selected().building().is_none() || state.view.tool == Tool::Select);
    is_shown.then(|| Target::of(state))?
}

fn handles_of(target: &Target, input: &Input) -> Vec<Drawn> {
    let mut drawn = handles::lay_out(&target.body, target.keeps_proportions(), &input.projection(target.space));
    drawn.retain(|drawn| target.can_turn() || !matches!(drawn.handle, Handle::Turn(_)));
    drawn
}

/// Returns the boxes that the target snaps to, which are those that do not move with it.
fn neighbours(target: &Target, state: &State) -> Vec<Aabb> {
    let stays = |item: Item| !state.session.history().is_selected(&item);
    match (state.selected(), state.focus()) {
        (Item::Part(name, _), Some(focus)) => {
            Snap::neighbours_in(focus.design, Some(focus.archetype), |id| stays(Item::Part(name.clone(), id)))
        }
        (Item::Placement(_), _) => {
            // In a district, the faces of far buildings would leave no room between them.
            let near = target.body.bounds().add_half_extents(Vec3::splat(target.body.half.length() * 4.0));
            let others = buildings::footprints(&state.run.scene)
                .filter(|&(index, _)| stays(Item::Placement(index)))
                .map(|(_, bounds)| bounds);
            others.filter(|other| other.mins.cmplt(near.maxs).all() && other.maxs.cmpgt(near.mins).all()).collect()
        }
        _ => Vec::new(),
    }
}

impl Drag {
    /// Starts a drag if the button went down on a handle.
    fn start(input: &Input) -> Option<Self> {
        let (target, from) = (target(input.state)?, input.ui.input(|input| input.pointer.press_origin())?);
        let handle = handles::under(from, &handles_of(&target, input))?;
        Some(Self { neighbours: neighbours(&target, input.state), target, handle, from, last: None })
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
        let across =
            |axis: usize, at| projection.on_plane(at, body.centre, Vec3::AXES[axis]).map(|point| point - body.centre);
        let shift = |axis: usize, by| snap.shift(axis, &[bounds.mins[axis], bounds.maxs[axis]], by);
        Some(match self.handle {
            Handle::Move(axis) => Change::Move(Vec3::AXES[axis] * shift(axis, along(Vec3::AXES[axis])?)),
            Handle::Slide => {
                // A view from the front or the side sees the level edge on, so the drag follows an upright plane.
                let sight = projection.direction_to(body.centre).abs();
                let facing = if sight.y < EDGE_ON { sight.max_position() } else { 1 };
                let by = across(facing, pointer)? - across(facing, self.from)?;
                let [x, z] = [0, 2].map(|axis| if axis == facing { 0.0 } else { shift(axis, by[axis]) });
                let by = Vec3::new(x, 0.0, z);
                let follows_surface = self.target.scale().is_some();
                Change::Move(if follows_surface { by.with_y(input.state.run.terrain().rise(body, by)) } else { by })
            }
            Handle::Turn(axis) => {
                let (from, to) = (across(axis, self.from)?, across(axis, pointer)?);
                let (degrees, step) = (
                    from.cross(to)[axis].atan2(from.dot(to)).to_degrees(),
                    if input.snaps() { SNAP_DEGREES } else { 0.1 },
                );
                Change::Turn { axis, degrees: tidy((degrees / step).round() * step) }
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
                    actions.push(drag.target.edit(change, input.state));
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
        let Some(target) = target(input.state) else { return };
        let (ui, response, painter) = (input.ui, input.response, input.painter());
        let outline = Stroke::new(1.0, color::TEXT_STRONG.gamma_multiply(0.45));
        input.projection(target.space).draw(&painter, target.body.edges(), outline);
        let drawn = handles_of(&target, input);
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
        let text = match (drag.and_then(|drag| drag.last), target.scale()) {
            (None, _) => handle.label(),
            (Some(Change::Move(by)), _) => format!("{:.2} m", by.length()),
            (Some(Change::Turn { degrees, .. }), _) => format!("{degrees}°"),
            (Some(Change::Stretch { .. }), Some(scale)) | (Some(Change::Scale(scale)), _) => format!("{scale} ×"),
            (Some(Change::Stretch { axis, .. }), _) => format!("{:.2} m", target.body.half[axis] * 2.0),
        };
        theme::tag(&painter, pointer, text);
    }
}
