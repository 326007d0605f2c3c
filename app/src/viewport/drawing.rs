//! The build tool: turns a click or a drag into a sketch, shows what it would add, and adds it.

use super::gizmo;
use super::projection::Projection;
use crate::modelling::project::PlacementId;
use crate::modelling::{Body, Draft, Kind, Sketch, Snap};
use crate::state::{Action, Focus, Selection, State};
use crate::tools::Aim;
use crate::ui::theme::{self, color};
use egui::{Key, PointerButton, Response, Stroke, Ui};
use topple_render::Camera;
use topple_sim::design::Part;
use topple_sim::math::Vec3;
use topple_sim::{Id, PartId};

/// Where a sketch begins, in its building's space.
#[derive(Clone, Copy)]
struct Start {
    placement: PlacementId,
    /// On the surface under the pointer, which the drag then follows.
    touched: Vec3,
    normal: Vec3,
    /// The same, snapped, and lifted onto the part if the kind is one that is carried.
    from: Vec3,
    on: Option<(PartId, Body)>,
}

#[derive(Default)]
pub struct Drawing {
    /// Held from the press to the release.
    start: Option<Start>,
}

/// The copy of a part that a point is on.
fn copy_at(focus: &Focus, id: PartId, point: Vec3) -> Option<Body> {
    let part = focus.design.parts.get(id.index())?;
    let written = Body::of_part(focus.design, id, Some(focus.archetype))?.moved(-focus.design.first_offset(part));
    let outside = |body: &Body| ((body.turn.inverse() * (point - body.centre)).abs() - body.half).max_element();
    focus.design.offsets(part).map(|offset| written.moved(offset)).min_by(|a, b| outside(a).total_cmp(&outside(b)))
}

fn snap_in(ui: &Ui, state: &State, focus: &Focus, projection: &Projection, at: Vec3) -> Snap {
    gizmo::snap(
        ui,
        state,
        projection.metres_per_point(at),
        Snap::neighbours_in(focus.design, Some(focus.archetype), None),
    )
}

/// Snaps a point within the plane that it lies in.
fn snapped(snap: &Snap, point: Vec3, normal: Vec3) -> Vec3 {
    Vec3::from_array(
        [0, 1, 2].map(|axis| if normal[axis].abs() < 0.01 { snap.place(axis, point[axis]) } else { point[axis] }),
    )
}

fn start_at(ui: &Ui, aim: &Aim, state: &State, projection: Projection) -> Option<Start> {
    let focus = aim.hit.map_or_else(|| state.focus(), |hit| state.placed_as(hit.building))?;
    let (kind, touched) = (state.view.tools.kind, focus.space.point_within(aim.at));
    let part = aim.hit.and_then(|hit| Some(focus.archetype.chunks().get(focus.instance.piece(hit.piece)?.chunk)?.part));
    let on = part.and_then(|id| Some((id, copy_at(&focus, id, touched)?)));
    let facing = focus.space.direction_within(aim.normal);
    let snap = snap_in(ui, state, &focus, &Projection { space: focus.space, ..projection }, touched);
    if kind.is_on_a_wall() {
        let from = snapped(&snap, touched, facing);
        return (facing.y.abs() < 0.5).then_some(Start { placement: focus.id, touched, normal: facing, from, on });
    }
    // On the side of a part, a thing stands at its foot, or on its top if it is carried or the part is a floor.
    let height = on.filter(|_| facing.y < 0.9).map_or(touched.y, |(_, body)| {
        let bounds = body.bounds();
        if kind.is_carried() || bounds.extents().y < 0.5 { bounds.maxs.y } else { bounds.mins.y }
    });
    let from = snapped(&snap, touched, Vec3::Y).with_y((height * 1000.0).round() / 1000.0);
    Some(Start { placement: focus.id, touched, normal: Vec3::Y, from, on })
}

/// The model parts of the building that has been chosen as the kit piece.
fn kit(state: &State) -> Vec<Part> {
    let file = state.view.tools.kit.as_ref().and_then(|name| state.session.document().buildings.get(name));
    let models = file.into_iter().flat_map(|file| &file.get().parts).filter(|part| part.shape.placing().is_some());
    let alone = |mut part: Part| {
        (part.repeat, part.after) = (Vec::new(), None);
        part
    };
    models.cloned().map(alone).collect()
}

impl Drawing {
    pub fn update(
        &mut self,
        ui: &Ui,
        response: &Response,
        aim: Option<&Aim>,
        state: &State,
        camera: Camera,
        actions: &mut Vec<Action>,
    ) {
        let projection = Projection { camera, view: response.rect, space: crate::modelling::Space::WORLD };
        let hovered = aim.and_then(|aim| start_at(ui, aim, state, projection));
        let (is_pressed, is_released, is_given_up) = ui.input(|input| {
            let is_pressed = input.pointer.primary_pressed() && !input.modifiers.shift;
            (is_pressed, !input.pointer.button_down(PointerButton::Primary), input.key_pressed(Key::Escape))
        });
        if is_pressed && (response.is_pointer_button_down_on() || response.clicked()) {
            self.start = hovered;
        }
        self.start.take_if(|_| is_given_up);
        let (held, is_done) = (self.start, self.start.take_if(|_| is_released).is_some());
        let Some((start, focus)) = held.or(hovered).and_then(|start| Some((start, state.placed(start.placement)?)))
        else {
            return;
        };

        let projection = Projection { space: focus.space, ..projection };
        let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) else { return };
        let dragged = projection.on_plane(pointer, start.touched, start.normal).filter(|_| held.is_some());
        let to = dragged.map_or(start.from, |at| {
            let to = snapped(&snap_in(ui, state, &focus, &projection, at), at, start.normal);
            if start.normal == Vec3::Y { to.with_y(start.from.y) } else { to }
        });
        let tools = &state.view.tools;
        let kit = if tools.kind == Kind::Kit { kit(state) } else { Vec::new() };
        let (height, material) = (tools.storey_height, tools.build_material.as_ref());
        let sketch = Sketch { kind: tools.kind, from: start.from, to, on: start.on, height, material, kit: &kit };
        let Some(draft) = sketch.draft(focus.design) else { return };
        if is_done {
            add(draft, tools.kind, &focus, actions);
            return;
        }

        let (painter, mut edges) = (ui.painter_at(response.rect), draft.edges());
        if let Some(piece) =
            tools.kit.as_ref().filter(|_| !kit.is_empty()).and_then(|name| state.run.scene.buildings.get(name))
        {
            edges.extend(Body::between(piece.archetype.bounds().mins, piece.archetype.bounds().maxs).moved(to).edges());
        }
        for (width, tint) in [(3.5, color::ACCENT), (1.25, color::TEXT_STRONG)] {
            projection.draw(&painter, edges.iter().copied(), Stroke::new(width, tint));
        }
        if to != start.from {
            let size = (to - start.from).abs();
            let least = if tools.kind.is_a_run() { size.max_element() } else { 0.005 };
            let lengths = size.to_array().into_iter().filter(|&metres| metres >= least);
            theme::tag(
                &painter,
                pointer,
                lengths.map(|metres| format!("{metres:.2}")).collect::<Vec<_>>().join(" × ") + " m",
            );
        }
    }
}

fn add(draft: Draft, kind: Kind, focus: &Focus, actions: &mut Vec<Action>) {
    let mut design = focus.design.clone();
    let Some(part) = draft.apply(&mut design) else { return };
    let (what, placement) = (format!("adding {}", kind.label().to_lowercase()), focus.id);
    actions.push(Action::edit_building(focus.name, &what, |building| *building = design));
    actions.push(Action::Select(Selection::Part(focus.name.clone(), part)));
    actions.push(Action::view(move |view| view.placement = Some(placement)));
}
