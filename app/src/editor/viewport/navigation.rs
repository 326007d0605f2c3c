//! Orbit, pan, zoom, flight and framing.

use super::picking::{self, Cut};
use crate::editor::state::State;
use crate::editor::tools::{Target, Tool};
use crate::picture;
use crate::project::document::Item;
use egui::{Key, Response, Ui};
use topple_render::Camera;
use topple_sim::math::{Aabb, Vec2, Vec3};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;

const ZOOM_PER_POINT: f32 = 0.002;
/// A flight covers this share of the distance to the target in a second, and with Shift this many times that.
const FLIGHT_SPEED: f32 = 0.8;
const HASTE: f32 = 3.0;
const ROOM_TO_BUILD_METRES: f32 = 9.0;

/// The camera after this frame's input.
pub fn navigate(ui: &Ui, response: &Response, state: &State, frames: bool, is_tool_dragging: bool) -> Camera {
    let mut camera = state.view.camera;
    let size = Vec2::new(response.rect.width(), response.rect.height());
    if frames {
        let bounds = selected_bounds(state).unwrap_or_else(|| picture::bounds_of(state.run.destruction()));
        camera = picture::framing(camera, bounds, size.x / size.y);
    }

    let modifiers = ui.input(|input| input.modifiers);
    if response.dragged() && !is_tool_dragging {
        let delta = Vec2::new(response.drag_delta().x, response.drag_delta().y);
        if modifiers.shift { camera.pan(delta, size) } else { camera.orbit(delta) }
    }
    let flown = flight(ui, response, &camera);
    camera.target += flown;
    // With no perspective, nothing would come nearer.
    camera.is_orthographic &= flown == Vec3::ZERO;
    let zoom = ui.input(|input| (input.smooth_scroll_delta.y * ZOOM_PER_POINT).exp() * input.zoom_delta());
    if response.hovered() && zoom != 1.0 {
        // What is under the pointer stays there, so that any corner of a district can be reached.
        let aim = picking::aim(response, &camera, state, Cut::of(state, &camera).as_ref());
        let (pivot, before) = (aim.map(|aim| aim.at).and_then(|at| zoom_pivot(&camera, at)), camera.distance);
        camera.zoom(zoom);
        camera.target = pivot.map_or(camera.target, |pivot| pivot.lerp(camera.target, camera.distance / before));
    }
    camera
}

/// Returns the point that a zoom keeps in place, unless what is under the pointer is too far off.
fn zoom_pivot(camera: &Camera, under_pointer: Vec3) -> Option<Vec3> {
    let offset = under_pointer - camera.target;
    if camera.is_orthographic {
        return Some(camera.target + offset.reject_from(camera.direction_to(under_pointer)));
    }
    (offset.length() < camera.distance * 2.0).then_some(under_pointer)
}

/// Returns how far the keys fly in this frame: the arrows over the viewport, or W, A, S, D, Q and E with the right button.
fn flight(ui: &Ui, response: &Response, camera: &Camera) -> Vec3 {
    let has_button = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down());
    let has_arrows = response.hovered() && ui.memory(|memory| memory.focused().is_none());
    let ahead = (camera.target - camera.eye()).normalize_or_zero();
    let right = Vec3::new(camera.yaw_radians.cos(), 0.0, -camera.yaw_radians.sin());
    let keys = [
        (Key::W, Some(Key::ArrowUp), ahead),
        (Key::S, Some(Key::ArrowDown), -ahead),
        (Key::D, Some(Key::ArrowRight), right),
        (Key::A, Some(Key::ArrowLeft), -right),
        (Key::E, None, Vec3::Y),
        (Key::Q, None, Vec3::NEG_Y),
    ];
    let way = ui.input(|input| {
        let is_down = |letter, arrow: Option<Key>| {
            (has_button && input.key_down(letter)) || (has_arrows && arrow.is_some_and(|key| input.key_down(key)))
        };
        let way: Vec3 =
            keys.into_iter().filter(|&(letter, arrow, _)| is_down(letter, arrow)).map(|(.., way)| way).sum();
        way * input.stable_dt.min(0.1) * if input.modifiers.shift { HASTE } else { 1.0 }
    });
    if way != Vec3::ZERO {
        ui.ctx().request_repaint();
    }
    way * FLIGHT_SPEED * camera.distance.max(2.0)
}

fn selected_bounds(state: &State) -> Option<Aabb> {
    if state.session.history().selection().count() > 1
        || matches!(state.selected(), Item::Opening(..) | Item::Stroke(..))
    {
        let target = Target::of(state)?;
        return Some(Aabb::from_points(target.body.edges().flatten().map(|corner| target.space.to_world(corner))));
    }
    if let Item::Scenery(index) = state.selected() {
        return Some(state.run.terrain().scenery.get(index.0)?.bounds());
    }
    let building = state.focus()?.instance;
    match *state.selected() {
        Item::Part(_, part) => {
            let chunks = building.archetype().chunks().iter().filter(|chunk| chunk.part == part);
            chunks.map(|chunk| chunk.solid.bounds_at(&building.pose())).reduce(|a, b| a.merged(&b))
        }
        // A new building is only a floor, and needs room for what will stand on it.
        Item::Building(_) if state.view.tool == Tool::Build => {
            let bounds = building.bounds();
            Some(Aabb::new(
                bounds.mins - 1.0,
                (bounds.maxs + 1.0).with_y(bounds.maxs.y.max(bounds.mins.y + ROOM_TO_BUILD_METRES)),
            ))
        }
        Item::Building(_) | Item::Placement(_) => Some(building.bounds()),
        _ => None,
    }
}
