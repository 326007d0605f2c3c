//! Shows the parts that are being edited as boxes, until their bake has come.

use crate::editor::state::State;
use crate::editor::widgets::theme::{color, line};
use crate::project::document::Item;
use crate::project::edits::Body;
use topple_render::Line;

pub fn lines(state: &State) -> Vec<Line> {
    let Some(focus) = state.focus().filter(|_| state.session.is_baking()) else { return Vec::new() };
    let body_of = |item: &Item| match item {
        Item::Part(building, part) if building == focus.name => {
            Body::of_part(focus.design, *part, Some(focus.archetype))
        }
        _ => None,
    };
    let edges = state.session.history().selection().filter_map(body_of).flat_map(Body::edges);
    let in_world = edges.map(|ends| ends.map(|end| focus.space.to_world(end)));
    in_world.map(|[from, to]| line(from, to, color::ACCENT).with_on_top(true)).collect()
}
