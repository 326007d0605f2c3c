//! Moves, turns and resizes the selected part or placement.

use super::handles::{self, Handle};
use super::projection::Projection;
use crate::modelling::project::{self, PlacementId};
use crate::modelling::{Body, Change, Snap, Space, parts, tidy};
use crate::state::{Action, Selection, State};
use crate::tools::Tool;
use crate::ui::theme::{self, color};
use egui::{CursorIcon, Key, PointerButton, Pos2, Response, Role, Sense, Stroke, Ui, WidgetInfo};
use topple_sim::design::{Part, Placement};
use topple_sim::math::{Aabb, Vec3};
use topple_sim::{Id, Name, PartId};

/// How near a neighbour's face draws what is dragged, in points.
const SNAP_POINTS: f32 = 7.0;
const SNAP_DEGREES: f32 = 15.0;

enum Held {
    /// With the offset from where it is written to where the gizmo is.
    Part(Name, PartId, Part, Vec3),
    Placement(PlacementId, Placement),
}

/// The selection, as it was when it was taken hold of.
struct Subject {
    held: Held,
    body: Body,
    space: Space,
}

struct Drag {
    subject: Subject,
    handle: Handle,
    from: Pos2,
    snap: Snap,
    last: Option<Change>,
}

#[derive(Default)]
pub struct Gizmo {
    drag: Option<Drag>,
    /// Escape has ended the drag, and the button is still down.
    is_abandoned: bool,
}

/// Ctrl turns snapping off, or on, for as long as it is held.
pub fn snap(ui: &Ui, state: &State, metres_per_point: f32, neighbours: Vec<Aabb>) -> Snap {
    if state.view.tools.snaps == ui.input(|input| input.modifiers.command) {
        return Snap::default();
    }
    Snap { grid: state.view.tools.grid_metres, reach: metres_per_point * SNAP_POINTS, neighbours }
}

impl Subject {
    fn of(state: &State) -> Option<Self> {
        match (state.view.tool, &state.view.selection) {
            _ if state.view.is_exploded => None,
            (Tool::Select, &Selection::Part(_, id)) => {
                // Once it has been harmed, a click is a question about the run, and an edit would end that.
                let focus = state.focus().filter(|focus| focus.instance.standing() == 1.0)?;
                let body = Body::of_part(focus.design, id, Some(focus.archetype))?;
                let part = &focus.design.parts[id.index()];
                let held = Held::Part(focus.name.clone(), id, part.clone(), focus.design.first_offset(part));
                Some(Self { held, body, space: focus.space })
            }
            (Tool::Select | Tool::Arrange, &Selection::Placement(id)) => {
                let placement = state.session.document().project.get().placed.get(id.0)?;
                let body =
                    Body::of_placement(placement, &state.run.scene.buildings.get(&placement.building)?.archetype);
                Some(Self { held: Held::Placement(id, placement.clone()), body, space: Space::WORLD })
            }
            _ => None,
        }
    }

    fn keeps_proportions(&self) -> bool {
        !matches!(&self.held, Held::Part(_, _, part, _) if part.shape.corners().is_some())
    }

    fn neighbours(&self, state: &State) -> Vec<Aabb> {
        match &self.held {
            Held::Part(_, id, ..) => state
                .focus()
                .map_or(Vec::new(), |focus| Snap::neighbours_in(focus.design, Some(focus.archetype), Some(*id))),
            Held::Placement(own, _) => {
                // In a district, the faces of far buildings would leave no room between them.
                let near = self.body.bounds().add_half_extents(Vec3::splat(self.body.half.length() * 4.0));
                let others =
                    project::footprints(&state.run.scene).filter(|(id, _)| id != own).map(|(_, bounds)| bounds);
                others.filter(|other| other.mins.cmplt(near.maxs).all() && other.maxs.cmpgt(near.mins).all()).collect()
            }
        }
    }

    fn edit(&self, change: Change) -> Action {
        match self.held {
            Held::Part(ref building, id, ref part, offset) => {
                let (what, changed) =
                    (format!("{} {}", change.verb(), part.name), change.of_part(part, &self.body.moved(-offset)));
                Action::edit_building(building, &what, move |building| parts::replace(building, id, changed))
            }
            Held::Placement(id, ref placement) => {
                let changed = change.of_placement(placement, &self.body);
                Action::edit(format!("{} {}", change.verb(), placement.building), move |document| {
                    document.project.edit().placed.get_mut(id.0).map_or((), |old| *old = changed)
                })
            }
        }
    }
}

impl Drag {
    fn change(&self, pointer: Pos2, projection: &Projection, snaps: bool) -> Option<Change> {
        let (body, free) = (&self.subject.body, Snap::default());
        let (snap, bounds) = (if snaps { &self.snap } else { &free }, body.bounds());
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
                Change::Move(Vec3::new(shift(0, by.x), 0.0, shift(2, by.z)))
            }
            Handle::Turn => {
                let (from, to) = (level(self.from)?, level(pointer)?);
                let (degrees, step) =
                    (from.cross(to).y.atan2(from.dot(to)).to_degrees(), if snaps { SNAP_DEGREES } else { 0.1 });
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
    /// Returns whether the pointer's drag is the gizmo's.
    pub fn update(&mut self, ui: &Ui, response: &Response, state: &State, actions: &mut Vec<Action>) -> bool {
        let projection = |space| Projection { camera: state.view.camera, view: response.rect, space };
        if !response.dragged_by(PointerButton::Primary) {
            (self.drag, self.is_abandoned) = (None, false);
        }
        if response.drag_started_by(PointerButton::Primary)
            && let (Some(subject), Some(from)) = (Subject::of(state), ui.input(|input| input.pointer.press_origin()))
            && let Some(handle) = handles::under(
                from,
                &handles::lay_out(&subject.body, subject.keeps_proportions(), &projection(subject.space)),
            )
        {
            let reach = projection(subject.space).metres_per_point(subject.body.centre) * SNAP_POINTS;
            let snap = Snap { grid: state.view.tools.grid_metres, reach, neighbours: subject.neighbours(state) };
            self.drag = Some(Drag { subject, handle, from, snap, last: None });
        }
        if let (Some(drag), Some(pointer)) = (&mut self.drag, response.interact_pointer_pos()) {
            let snaps = state.view.tools.snaps != ui.input(|input| input.modifiers.command);
            let change = drag
                .change(pointer, &projection(drag.subject.space), snaps)
                .filter(|&change| Some(change) != drag.last);
            actions.extend(change.map(|change| drag.subject.edit(change)));
            drag.last = change.or(drag.last);
        }
        self.drag.is_some() || self.is_abandoned
    }

    /// Call it before [`update`](Self::update), since egui ends a drag on Escape.
    pub fn watch_for_escape(&mut self, ui: &Ui, actions: &mut Vec<Action>) {
        if ui.input(|input| input.key_pressed(Key::Escape)) && self.drag.take().is_some() {
            self.is_abandoned = true;
            actions.push(Action::AbandonGesture);
        }
    }

    pub fn paint(&self, ui: &Ui, response: &Response, state: &State, camera: topple_render::Camera) {
        let Some(subject) = Subject::of(state) else { return };
        let (projection, painter) =
            (Projection { camera, view: response.rect, space: subject.space }, ui.painter_at(response.rect));
        projection.draw(&painter, subject.body.edges(), Stroke::new(1.0, color::TEXT_STRONG.gamma_multiply(0.45)));
        let drawn = handles::lay_out(&subject.body, subject.keeps_proportions(), &projection);
        let held = self.drag.as_ref().map(|drag| drag.handle);
        let lit = held.or_else(|| handles::under(response.hover_pos().filter(|_| !response.dragged())?, &drawn));
        for one in drawn.iter().rev().filter(|one| held.is_none_or(|held| held == one.handle)) {
            one.paint(&painter, lit == Some(one.handle));
            let grip = ui.interact(one.grip(&drawn), response.id.with(one.handle.label()), Sense::hover());
            grip.widget_info(|| WidgetInfo::labeled(Role::Button, true, one.handle.label()));
        }
        let (Some(handle), Some(pointer)) = (lit, ui.input(|input| input.pointer.latest_pos())) else { return };
        ui.ctx().set_cursor_icon(if held.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        let text = match (self.drag.as_ref().and_then(|drag| drag.last), &subject.held) {
            (None, _) => handle.label(),
            (Some(Change::Move(by)), _) => format!("{:.2} m", by.length()),
            (Some(Change::Turn(degrees)), _) => format!("{degrees}°"),
            (Some(Change::Stretch { .. }), Held::Placement(_, placement)) => format!("{} ×", placement.scale),
            (Some(Change::Stretch { axis, .. }), _) => format!("{:.2} m", subject.body.half[axis] * 2.0),
        };
        theme::tag(&painter, pointer, text);
    }
}
