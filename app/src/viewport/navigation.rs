//! Orbit, pan, zoom and framing.

use crate::editor::{Selection, State};
use crate::picture;
use egui::{PointerButton, Response, Ui};
use topple_render::Camera;
use topple_sim::math::{Aabb, Vec2};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;

const ZOOM_PER_POINT: f32 = 0.002;

/// The camera after this frame's input.
pub fn navigate(ui: &Ui, response: &Response, state: &State) -> Camera {
    let mut camera = state.view.camera;
    let size = Vec2::new(response.rect.width(), response.rect.height());
    if state.view.wants_framing {
        let bounds = selected_bounds(state).unwrap_or_else(|| picture::bounds_of(state.run.destruction()));
        camera = picture::framing(camera, bounds, size.x / size.y);
    }

    let modifiers = ui.input(|input| input.modifiers);
    let is_painting = state.view.tool.is_brush() && response.dragged_by(PointerButton::Primary) && modifiers.is_none();
    if response.dragged() && !is_painting {
        let delta = Vec2::new(response.drag_delta().x, response.drag_delta().y);
        if modifiers.shift { camera.pan(delta, size) } else { camera.orbit(delta) }
    }
    let zoom = ui.input(|input| (input.smooth_scroll_delta.y * ZOOM_PER_POINT).exp() * input.zoom_delta());
    if response.hovered() && zoom != 1.0 {
        camera.zoom(zoom);
    }
    camera
}

fn selected_bounds(state: &State) -> Option<Aabb> {
    let name = state.view.selection.building()?;
    let instances =
        state.run.destruction().buildings().filter(|building| state.run.name_of(building.id()) == Some(name));
    let bounds = instances.flat_map(|building| {
        let is_selected = move |chunk: &&topple_sim::archetype::Chunk| !matches!(state.view.selection, Selection::Part(_, part) if part != chunk.part);
        building.archetype().chunks().iter().filter(is_selected).map(move |chunk| chunk.solid.bounds_at(&building.pose()))
    });
    bounds.reduce(|a, b| a.merged(&b))
}
