//! Handles on the path of the selected actor, which work with any tool in hand.

use crate::editor::state::Action;
use crate::editor::tools::Input;
use crate::editor::widgets::theme::{self, color};
use crate::project::document::{Item, Timed};
use crate::project::edits::{Space, tidy};
use egui::{Color32, CursorIcon, Pos2, Rect, Response, Role, Sense, Stroke, Vec2, WidgetInfo};
use topple_sim::design::Waypoint;
use topple_sim::math::Vec3;

/// These are radii, in points.
const KEY: f32 = 6.5;
const MIDDLE: f32 = 4.0;
const GRAB_WITHIN: f32 = 9.0;
/// The pointer reaches this far, and a key finds the surface from this far above itself, in metres.
const REACH: f32 = 2_000.0;
const HEADROOM: f32 = 1.0;
/// No key is added between two that are closer than this many seconds.
const LEAST_SECS: f32 = 0.01;

pub fn handles(input: &Input, actions: &mut Vec<Action>) -> Option<()> {
    let state = input.state;
    let &Item::Timed(Timed::Actor(index)) = state.selected() else { return None };
    let actor = state.session.timeline().scenario.actors.get(index)?;
    for (place, keys) in actor.path.windows(2).enumerate() {
        let (label, middle) = (format!("Add a key after key {}", place + 1), keys[0].at.midpoint(keys[1].at));
        let has_room = actor.is_driven() || keys[1].time - keys[0].time > LEAST_SECS;
        if has_room && handle(input, middle, MIDDLE, &label).is_some_and(|handle| handle.clicked()) {
            let mut key = Waypoint::new(tidy(keys[0].time.midpoint(keys[1].time)), middle.map(tidy));
            key.yaw_degrees = keys[0].yaw_degrees.midpoint(keys[1].yaw_degrees);
            let insert =
                state.edit_timeline("adding a key", |scenario| scenario.actors[index].path.insert(place + 1, key));
            actions.push(insert);
        }
    }
    for (place, key) in actor.path.iter().enumerate() {
        let held = handle(input, key.at, KEY, &format!("Move key {}", place + 1)).filter(Response::dragged);
        let to = held.and_then(|held| dragged_to(input, key.at, held.interact_pointer_pos()?));
        if let Some(to) = to.filter(|&to| to != key.at) {
            actions.push(state.edit_timeline("moving a key", |scenario| scenario.actors[index].path[place].at = to));
        }
    }
    Some(())
}

fn handle(input: &Input, at: Vec3, radius: f32, label: &str) -> Option<Response> {
    let centre = input.projection(Space::WORLD).project(at).filter(|&centre| input.response.rect.contains(centre))?;
    let rect = Rect::from_center_size(centre, Vec2::splat(GRAB_WITHIN * 2.0));
    let response = input.ui.interact(rect, input.response.id.with(label), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    let (is_lit, painter) = (response.hovered() || response.dragged(), input.painter());
    let fill = if is_lit { color::TEXT_STRONG } else { color::ACCENT };
    painter.circle(centre, radius, fill, Stroke::new(1.0, Color32::from_black_alpha(150)));
    if is_lit {
        theme::tag(&painter, centre, label.to_owned());
    }
    Some(response.on_hover_cursor(CursorIcon::Grab))
}

/// A key keeps its height over the surface, and stays level where there is none.
fn dragged_to(input: &Input, from: Vec3, pointer: Pos2) -> Option<Vec3> {
    let (terrain, projection) = (input.state.run.terrain(), input.projection(Space::WORLD));
    let lift = Vec3::Y * terrain.under(from + Vec3::Y * HEADROOM).map_or(0.0, |spot| from.y - spot.at.y);
    let (eye, direction) = projection.ray(pointer);
    let on_surface = terrain.cast(eye - lift, eye - lift + direction * REACH).map(|spot| spot.at + lift);
    let at = on_surface.or_else(|| projection.on_plane(pointer, from, Vec3::Y))?;
    Some((at * 100.0).round() / 100.0)
}
