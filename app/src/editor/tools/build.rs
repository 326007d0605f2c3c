//! The build tool: turns a click or a drag into a sketch, shows what it would add, and adds it.

use super::{Event, Input, Machine};
use crate::editor::state::{Action, Focus, State};
use crate::editor::widgets::theme::{self, color};
use crate::project::document::{Item, PlacementIndex};
use crate::project::edits::{Body, Draft, Kind, Sketch, Snap, Surface};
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
    /// The chunk that was touched is this many metres thick there.
    depth: f32,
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
    /// These corners of an outline have been clicked.
    Outlining(Start, Vec<Vec3>),
}

/// A click within this many points of an outline's first or last corner ends it.
const CLOSING_POINTS: f32 = 10.0;

/// The copy of a part that a point is on.
fn copy_at(focus: &Focus, id: PartId, point: Vec3) -> Option<Body> {
    let id = focus.design.owner_of(focus.design.parts.get(id.index())?).map_or(id, PartId::from_index);
    let part = &focus.design.parts[id.index()];
    let written = Body::of_part(focus.design, id, Some(focus.archetype))?.moved(-focus.design.first_offset(part));
    focus
        .design
        .offsets(part)
        .map(|offset| written.moved(offset))
        .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
}

fn snap_in(input: &Input, focus: &Focus, at: Vec3) -> Snap {
    let neighbours = Snap::neighbours_in(focus.design, Some(focus.archetype), |_| true);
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
    let chunk = input.chunk().map(|(_, chunk)| chunk);
    let on = chunk.and_then(|chunk| Some((chunk.part, copy_at(&focus, chunk.part, touched)?)));
    let facing = focus.space.direction_within(aim.normal);
    let corners = chunk.into_iter().flat_map(|chunk| chunk.solid.hull().vertices());
    let depth = corners.map(|&corner| (touched - corner).dot(facing)).fold(0.0, f32::max);
    let snap = snap_in(input, &focus, touched);
    if kind.is_on_a_wall() {
        let from = snapped(&snap, touched, facing);
        return (facing.y.abs() < 0.5).then_some(Start {
            placement: focus.index,
            touched,
            normal: facing,
            depth,
            from,
            on,
        });
    }
    // On the side of a part, a thing stands at its foot, or on its top if it is carried or the part is a floor.
    let height = match on.map(|(_, body)| body.bounds()) {
        Some(bounds) if facing.y < 0.9 && (kind.is_carried() || bounds.extents().y < 0.5) => bounds.maxs.y,
        Some(bounds) if facing.y < 0.9 => bounds.mins.y,
        _ => touched.y,
    };
    let from = snapped(&snap, touched, Vec3::Y).with_y((height * 1000.0).round() / 1000.0);
    Some(Start { placement: focus.index, touched, normal: Vec3::Y, depth, from, on })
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

    fn draft<'a>(&self, to: Vec3, corners: &[Vec3], state: &'a State) -> Option<(Focus<'a>, Draft)> {
        let (focus, tools) = (state.placed(self.placement)?, &state.view.tools);
        let kit = if tools.kind == Kind::Kit { kit(state) } else { Vec::new() };
        let (height, material) = (tools.storey_height, tools.build_material.as_ref());
        let surface = Surface { normal: self.normal, depth: self.depth };
        let sketch = Sketch {
            kind: tools.kind,
            style: tools.style,
            surface,
            corners,
            from: self.from,
            to,
            on: self.on,
            height,
            material,
            kit: &kit,
        };
        Some((focus, sketch.draft(focus.design)?))
    }

    /// Returns an outline's corners with the one under the pointer, and whether that one ends it.
    fn with_next(&self, corners: &[Vec3], input: &Input) -> Option<(Vec<Vec3>, bool)> {
        let (next, projection) = (self.end(input)?, input.projection(input.state.placed(self.placement)?.space));
        // A corner that is nearly square to the last or the first is made so.
        let (mut next, reach) = (next, projection.metres_per_point(next) * CLOSING_POINTS);
        for (known, axis) in [corners.first()?, corners.last()?].into_iter().flat_map(|known| [(known, 0), (known, 2)])
        {
            if input.snaps() && (next[axis] - known[axis]).abs() < reach {
                next[axis] = known[axis];
            }
        }
        let is_near = |corner: &&Vec3| corner.distance(next) < reach;
        Some(match (corners.first().filter(is_near), corners.last().filter(is_near)) {
            (_, Some(_)) => (corners.to_vec(), true),
            (first, None) => ([corners, &[*first.unwrap_or(&next)]].concat(), first.is_some()),
        })
    }

    /// Returns the actions that add the sketch to its building and select it.
    fn finish(&self, corners: &[Vec3], input: &Input) -> Option<[Action; 3]> {
        let (focus, draft) = self.draft(self.end(input).unwrap_or(self.from), corners, input.state)?;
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
        let is_outlined = input.state.view.tools.kind.is_outlined();
        match (&*self, event) {
            (Self::Idle, Event::Click) if is_outlined => {
                *self = start_under_pointer(input).map_or(Self::Idle, |start| Self::Outlining(start, vec![start.from]));
            }
            (Self::Outlining(..), _) if !is_outlined || event == Event::Escape => *self = Self::Idle,
            (Self::Outlining(start, corners), Event::Click) => match start.with_next(corners, input) {
                Some((corners, false)) => *self = Self::Outlining(*start, corners),
                Some((corners, true)) => {
                    let refusal =
                        || vec![Action::Tell("An outline must go round an area, and not cross itself".into())];
                    actions.extend(start.finish(&corners, input).map_or_else(refusal, Vec::from));
                    *self = Self::Idle;
                }
                None => {}
            },
            // A drag with Shift pans the camera.
            (Self::Idle, Event::Press) if !input.modifiers().shift && !is_outlined => {
                *self = start_under_pointer(input).map_or(Self::Idle, Self::Sketching);
            }
            (Self::Sketching(_), Event::Escape) => *self = Self::Idle,
            (Self::Sketching(start), Event::Release) => {
                actions.extend(start.finish(&[], input).into_iter().flatten());
                *self = Self::Idle;
            }
            _ => {}
        }
    }

    fn paint(&self, input: &Input) {
        let (start, end, corners) = match self {
            Self::Idle => (start_under_pointer(input), None, Vec::new()),
            Self::Sketching(start) => (Some(*start), start.end(input), Vec::new()),
            Self::Outlining(start, corners) => {
                let all = start.with_next(corners, input).map_or(corners.clone(), |(all, _)| all);
                (Some(Start { from: corners[corners.len() - 1], ..*start }), start.end(input), all)
            }
        };
        let (Some(start), Some(pointer)) = (start, input.ui.input(|input| input.pointer.latest_pos())) else { return };
        let (to, tools) = (end.unwrap_or(start.from), &input.state.view.tools);
        let Some(focus) = input.state.placed(start.placement) else { return };

        let (painter, draft) = (input.painter(), start.draft(to, &corners, input.state));
        let mut edges = draft.map(|(_, draft)| draft.edges()).unwrap_or_default();
        edges.extend(corners.windows(2).map(|ends| [ends[0], ends[1]]));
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
            let size = if tools.kind.is_a_run() || tools.kind.is_outlined() { Vec3::X * size.length() } else { size };
            let lengths = size.to_array().into_iter().filter(|&metres| metres >= 0.005);
            let lengths: Vec<String> = lengths.map(|metres| format!("{metres:.2}")).collect();
            theme::tag(&painter, pointer, lengths.join(" × ") + " m");
        }
    }
}
