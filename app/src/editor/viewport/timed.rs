//! Shows where the thing that is chosen on the timeline is.

use crate::editor::state::State;
use crate::editor::widgets::theme::{color, line};
use crate::project::document::{Item, Timed};
use topple_render::Line;
use topple_sim::design::{Action, Expectation, Region};
use topple_sim::math::Vec3;

/// The edges of the box around it.
fn edges(region: &Region) -> Vec<[Vec3; 2]> {
    let corners = region.bounds().vertices();
    topple_sim::math::Aabb::EDGES_VERTEX_IDS.iter().map(|&(from, to)| [corners[from], corners[to]]).collect()
}

fn segments(state: &State) -> Option<Vec<[Vec3; 2]>> {
    let (Item::Timed(timed), scenario) = (state.selected(), &state.session.timeline().scenario) else {
        return None;
    };
    Some(match *timed {
        Timed::Action(place) => match *scenario.actions.get(place)? {
            Action::Shot { from, toward, .. } | Action::Ray { from, toward, .. } => vec![[from, toward]],
            Action::Sweep { ends, by, .. } => vec![ends, [ends[0], ends[0] + by], [ends[1], ends[1] + by]],
            Action::Blast { at, radius, .. } => edges(&Region::Sphere { at, radius }),
            Action::Remove { region, .. } | Action::Clear { region, .. } => edges(&region),
            _ => return None,
        },
        Timed::Actor(place) => {
            scenario.actors.get(place)?.path.windows(2).map(|keys| [keys[0].at, keys[1].at]).collect()
        }
        Timed::Expectation(place) => match scenario.expect.get(place)? {
            Expectation::StaysClear { region } => edges(region),
            _ => return None,
        },
    })
}

pub fn lines(state: &State) -> impl Iterator<Item = Line> {
    segments(state).into_iter().flatten().map(|[from, to]| line(from, to, color::ACCENT).with_on_top(true))
}
