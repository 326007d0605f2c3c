//! The menus that put actors and expectations on the timeline.

use crate::editor::state::{Action, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::theme::color;
use crate::project::document::timeline::time_of;
use crate::project::document::{Item, PlacementIndex, Timed};
use crate::project::edits::{free_name, tidy};
use crate::project::subjects::HasSubject;
use egui::Ui;
use topple_sim::Name;
use topple_sim::design::{Actor, ActorShape, Expectation, Region, Waypoint};
use topple_sim::math::Vec3;

/// A new actor crosses the view in this many seconds.
const CROSSING_SECS: f32 = 4.0;
/// A vehicle's first speed, in m/s.
pub const DRIVEN_SPEED: f32 = 14.0;

pub fn menus(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let scenario = &state.session.timeline().scenario;
    ui.menu_button((Icon::Plus.image(color::TEXT), "Actor"), |ui| {
        let kinds = [
            ("Truck", ActorShape::Box { size: Vec3::new(2.5, 3.0, 8.0) }, None),
            ("Driven truck", ActorShape::Box { size: Vec3::new(2.5, 2.6, 6.0) }, Some(DRIVEN_SPEED)),
            ("Giant", ActorShape::Capsule { radius: 1.5, height: 8.0 }, None),
            ("Monster", ActorShape::Capsule { radius: 7.0, height: 40.0 }, None),
        ];
        for (name, shape, speed) in kinds.into_iter().filter(|(name, ..)| ui.button(*name).clicked()) {
            let mut actor = crossing(state, name, shape);
            actor.speed = speed;
            actions.push(state.edit_timeline("adding an actor", |scenario| {
                scenario.seconds = actor.path.iter().map(|key| key.time.ceil()).fold(scenario.seconds, f32::max);
                scenario.actors.push(actor);
            }));
            actions.push(Action::Select(Item::Timed(Timed::Actor(scenario.actors.len()))));
        }
    });
    ui.menu_button((Icon::Plus.image(color::TEXT), "Expectation"), |ui| {
        let (building, placement) = subject(state);
        let offered = expectations(state, standing(state, building.as_ref(), placement));
        for (_, mut expectation) in offered.into_iter().filter(|(name, _)| ui.button(*name).clicked()) {
            if let Some(names) = expectation.subject_names_mut() {
                names.building.clone_from(&building);
                *names.placement = placement;
            }
            actions.push(state.edit_timeline("adding an expectation", |scenario| scenario.expect.push(expectation)));
            actions.push(Action::Select(Item::Timed(Timed::Expectation(scenario.expect.len()))));
        }
    });
}

/// Makes an actor that starts at the playhead and moves away from the camera, through what the camera looks at.
fn crossing(state: &State, name: &str, shape: ActorShape) -> Actor {
    let (camera, now) = (&state.view.camera, time_of(state.run.step()));
    let middle = camera.target.with_y(0.0);
    let way = (camera.target - camera.eye()).with_y(0.0).normalize_or(Vec3::NEG_Z);
    let reach = camera.distance * 0.4 + shape.size().z;
    let key = |time: f32, at: Vec3| {
        let at = (at * 10.0).round() / 10.0;
        let mut key = Waypoint::new(tidy(time), state.run.terrain().top_at(at).unwrap_or(at).map(tidy));
        key.yaw_degrees = way.x.atan2(way.z).to_degrees().round();
        key
    };
    let name = free_name(&name.to_lowercase(), |name| {
        state.session.timeline().scenario.actors.iter().any(|actor| actor.name == *name)
    });
    Actor::new(name, shape, vec![key(now, middle - way * reach), key(now + CROSSING_SECS, middle + way * reach)])
}

/// Returns the building and the placement that a new expectation is about. With neither, it is about the whole scene.
fn subject(state: &State) -> (Option<Name>, Option<usize>) {
    let placed = &state.session.document().project.get().placed;
    match state.selected() {
        Item::Placement(index) => (placed.get(index.0).map(|placement| placement.building.clone()), Some(index.0)),
        // Adding an expectation selects it, and the next is likely to be about the same thing.
        Item::Timed(Timed::Expectation(index)) => {
            let about = state.session.timeline().scenario.expect.get(*index).map(Expectation::subject);
            about.map_or((None, None), |about| (about.building.cloned(), about.placement))
        }
        item => {
            let is_placed = |name: &&Name| placed.iter().any(|placement| placement.building == **name);
            (item.building().filter(is_placed).cloned(), None)
        }
    }
}

/// Returns the share of a subject's volume that stands at the playhead.
fn standing(state: &State, building: Option<&Name>, placement: Option<usize>) -> f64 {
    let (mut left, mut whole) = (0.0, 0.0);
    for placed in (0..state.run.runner.placed().len()).filter_map(|index| state.placed(PlacementIndex(index))) {
        if building.is_none_or(|name| name == placed.name) && placement.is_none_or(|index| index == placed.index.0) {
            left += placed.instance.standing() * placed.instance.archetype().volume();
            whole += placed.instance.archetype().volume();
        }
    }
    if whole > 0.0 { left / whole } else { state.run.runner.standing() }
}

/// Lists the expectations on offer. Each starts from the playhead, and from the state of the run there.
fn expectations(state: &State, standing: f64) -> [(&'static str, Expectation); 8] {
    let (run, now) = (&state.run, time_of(state.run.step()));
    let (percent, around) = ((standing * 100.0) as f32, state.view.camera.target.round());
    let peak = run.records.iter().map(|step| step.counters.moving).max().unwrap_or(0);
    let kbit_per_sec = run.records.iter().map(|step| step.kbit_per_sec).fold(0.0, f32::max);
    let bandwidth = ((kbit_per_sec / 10.0).floor() * 10.0 + 10.0).min(topple_sim::limits::DEFAULT_KBIT_PER_SEC - 1.0);
    [
        (
            "Still stands now",
            Expectation::standing(now, Some((percent - 5.0).floor().clamp(50.0, 100.0) / 100.0), None),
        ),
        ("Is down by now", Expectation::standing(now, None, Some((percent + 10.0).ceil().min(40.0) / 100.0))),
        ("Collapses within", Expectation::collapses(now)),
        ("Settles within", Expectation::Settles { within: now }),
        ("Peak bodies", Expectation::PeakBodies { at_most: peak.next_multiple_of(50) }),
        ("Bandwidth", Expectation::Bandwidth { at_most: bandwidth }),
        ("No evictions", Expectation::NoEvictions),
        (
            "A region stays clear",
            Expectation::StaysClear { region: Region::Box { min: around - 2.0, max: around + 2.0 } },
        ),
    ]
}
