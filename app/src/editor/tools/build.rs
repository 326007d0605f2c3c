//! The build tool: turns a click or a drag into a sketch, shows what it would add, and adds it.

use super::{Event, Input, Machine};
use crate::editor::state::{Action, Focus, State};
use crate::editor::widgets::theme::{self, color};
use crate::project::document::{Item, PlacementIndex};
use crate::project::edits::{Body, Draft, Kind, Sketch, Snap};
use egui::Stroke;
use topple_sim::design::Part;
use topple_sim::math::Vec3;
use topple_sim::{Id, PartId};

/// Says where a sketch begins, in its building's space.
#[derive(Clone, Copy)]
pub struct Start {
    placement: PlacementIndex,
    /// The pointer touched the surface here, and the drag follows that surface.
    touched: Vec3,
    normal: Vec3,
    /// This is the touched point once it is snapped, and lifted onto the part if the kind is one that is carried.
    from: Vec3,
    on: Option<(PartId, Body)>,
}

#[derive(Default)]
pub enum BuildTool {
    #[default]
    Idle,
    /// The button is down, and its release adds what has been sketched.
    Sketching(Start),
}

/// The copy of a part that a point is on.
fn copy_at(focus: &Focus, id: PartId, point: Vec3) -> Option<Body> {
    let part = focus.design.parts.get(id.index())?;
    let written = Body::of_part(focus.design, id, Some(focus.archetype))?.moved(-focus.design.first_offset(part));
    let outside = |body: &Body| ((body.turn.inverse() * (point - body.centre)).abs() - body.half).max_element();
    focus.design.offsets(part).map(|offset| written.moved(offset)).min_by(|a, b| outside(a).total_cmp(&outside(b)))
}

fn snap_in(input: &Input, focus: &Focus, at: Vec3) -> Snap {
    let neighbours = Snap::neighbours_in(focus.design, Some(focus.archetype), None);
    input.snap(input.projection(focus.space).metres_per_point(at), neighbours)
}

/// Snaps a point within the plane that it lies in.
fn snapped(snap: &Snap, point: Vec3, normal: Vec3) -> Vec3 {
    Vec3::from_array(
        [0, 1, 2].map(|axis| if normal[axis].abs() < 0.01 { snap.place(axis, point[axis]) } else { point[axis] }),
    )
}

fn start_under_pointer(input: &Input) -> Option<Start> {
    let (aim, state) = (input.aim?, input.state);
    let focus = aim.hit.map_or_else(|| state.focus(), |hit| state.placed_as(hit.building))?;
    let (kind, touched) = (state.view.tools.kind, focus.space.point_within(aim.at));
    let part = aim.hit.and_then(|hit| Some(focus.archetype.chunks().get(focus.instance.piece(hit.piece)?.chunk)?.part));
    let on = part.and_then(|id| Some((id, copy_at(&focus, id, touched)?)));
    let facing = focus.space.direction_within(aim.normal);
    let snap = snap_in(input, &focus, touched);
    if kind.is_on_a_wall() {
        let from = snapped(&snap, touched, facing);
        return (facing.y.abs() < 0.5).then_some(Start { placement: focus.index, touched, normal: facing, from, on });
    }
    // On the side of a part, a thing stands at its foot, or on its top if it is carried or the part is a floor.
    let height = match on.map(|(_, body)| body.bounds()) {
        Some(bounds) if facing.y < 0.9 && (kind.is_carried() || bounds.extents().y < 0.5) => bounds.maxs.y,
        Some(bounds) if facing.y < 0.9 => bounds.mins.y,
        _ => touched.y,
    };
    let from = snapped(&snap, touched, Vec3::Y).with_y((height * 1000.0).round() / 1000.0);
    Some(Start { placement: focus.index, touched, normal: Vec3::Y, from, on })
}

/// The model parts of the building that has been chosen as the kit piece.
fn kit(state: &State) -> Vec<Part> {
    let file = state.view.tools.kit.as_ref().and_then(|name| state.session.document().buildings.get(name));
    let models = file.into_iter().flat_map(|file| &file.get().parts).filter(|part| part.shape.placing().is_some());
    let alone = |mut part: Part| {
        part.repeat = Vec::new();
        part.after = None;
        part
    };
    models.cloned().map(alone).collect()
}

impl Start {
    /// Returns where the drag from here has got to, snapped.
    fn end(&self, input: &Input) -> Option<Vec3> {
        let (focus, pointer) =
            (input.state.placed(self.placement)?, input.ui.input(|input| input.pointer.latest_pos())?);
        let at = input.projection(focus.space).on_plane(pointer, self.touched, self.normal)?;
        let to = snapped(&snap_in(input, &focus, at), at, self.normal);
        Some(if self.normal == Vec3::Y { to.with_y(self.from.y) } else { to })
    }

    fn draft<'a>(&self, to: Vec3, state: &'a State) -> Option<(Focus<'a>, Draft)> {
        let (focus, tools) = (state.placed(self.placement)?, &state.view.tools);
        let kit = if tools.kind == Kind::Kit { kit(state) } else { Vec::new() };
        let (height, material) = (tools.storey_height, tools.build_material.as_ref());
        let sketch = Sketch { kind: tools.kind, from: self.from, to, on: self.on, height, material, kit: &kit };
        Some((focus, sketch.draft(focus.design)?))
    }

    /// Returns the actions that add the sketch to its building and select it.
    fn finish(&self, input: &Input) -> Option<[Action; 3]> {
        let (focus, draft) = self.draft(self.end(input).unwrap_or(self.from), input.state)?;
        let mut design = focus.design.clone();
        let part = draft.apply(&mut design)?;
        let name = format!("adding {}", input.state.view.tools.kind.label().to_lowercase());
        Some([
            input.state.edit_building(focus.name, &name, |building| *building = design),
            Action::Select(Item::Part(focus.name.clone(), part)),
            Action::Focus(focus.index),
        ])
    }
}

impl Machine for BuildTool {
    fn handle(&mut self, event: Event, input: &Input, actions: &mut Vec<Action>) {
        match (&*self, event) {
            // A drag with Shift pans the camera.
            (Self::Idle, Event::Press) if !input.modifiers().shift => {
                *self = start_under_pointer(input).map_or(Self::Idle, Self::Sketching);
            }
            (Self::Sketching(_), Event::Escape) => *self = Self::Idle,
            (Self::Sketching(start), Event::Release) => {
                actions.extend(start.finish(input).into_iter().flatten());
                *self = Self::Idle;
            }
            _ => {}
        }
    }

    fn paint(&self, input: &Input) {
        let (start, end) = match self {
            Self::Idle => (start_under_pointer(input), None),
            Self::Sketching(start) => (Some(*start), start.end(input)),
        };
        let (Some(start), Some(pointer)) = (start, input.ui.input(|input| input.pointer.latest_pos())) else { return };
        let (to, tools) = (end.unwrap_or(start.from), &input.state.view.tools);
        let Some((focus, draft)) = start.draft(to, input.state) else { return };

        let (painter, mut edges) = (input.painter(), draft.edges());
        if tools.kind == Kind::Kit
            && let Some(piece) = tools.kit.as_ref().and_then(|name| input.state.run.scene.buildings.get(name))
        {
            edges.extend(Body::between(piece.archetype.bounds().mins, piece.archetype.bounds().maxs).moved(to).edges());
        }
        for (width, tint) in [(3.5, color::ACCENT), (1.25, color::TEXT_STRONG)] {
            input.projection(focus.space).draw(&painter, edges.iter().copied(), Stroke::new(width, tint));
        }
        if to != start.from {
            let size = (to - start.from).abs();
            let least = if tools.kind.is_a_run() { size.max_element() } else { 0.005 };
            let lengths = size.to_array().into_iter().filter(|&metres| metres >= least);
            let lengths: Vec<String> = lengths.map(|metres| format!("{metres:.2}")).collect();
            theme::tag(&painter, pointer, lengths.join(" × ") + " m");
        }
    }
}
