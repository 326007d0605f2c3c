//! Orbit, pan, zoom and framing.

use super::picking::{self, Cut};
use crate::editor::state::State;
use crate::editor::tools::Tool;
use crate::picture;
use crate::project::document::Item;
use egui::{Response, Ui};
use topple_render::Camera;
use topple_sim::math::{Aabb, Vec2};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;

const ZOOM_PER_POINT: f32 = 0.002;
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
    let zoom = ui.input(|input| (input.smooth_scroll_delta.y * ZOOM_PER_POINT).exp() * input.zoom_delta());
    if response.hovered() && zoom != 1.0 {
        // What is under the pointer stays there, so that any corner of a district can be reached.
        let aim = picking::aim(response, &camera, state, Cut::of(state, &camera).as_ref());
        let (pivot, before) =
            (aim.map(|aim| aim.at).filter(|at| at.distance(camera.target) < camera.distance * 2.0), camera.distance);
        camera.zoom(zoom);
        camera.target = pivot.map_or(camera.target, |pivot| pivot.lerp(camera.target, camera.distance / before));
    }
    camera
}

fn selected_bounds(state: &State) -> Option<Aabb> {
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
