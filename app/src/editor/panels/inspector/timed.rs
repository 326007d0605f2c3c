//! An action, an actor or an expectation of the timeline.

use crate::analysis::describe;
use crate::editor::panels::timeline::adding::DRIVEN_SPEED;
use crate::editor::panels::timeline::track::kind_of;
use crate::editor::state::{Action, State};
use crate::editor::widgets::Icon;
use crate::editor::widgets::property::{Number, choice, switch, text};
use crate::editor::widgets::row::{heading_with, hint};
use crate::project::document::Timed;
use crate::project::subjects::{HasSubject, SubjectNames};
use egui::Ui;
use std::ops::RangeInclusive;
use topple_sim::Name;
use topple_sim::design::{Action as ScenarioAction, Actor, ActorShape, Expectation, Region};
use topple_sim::limits::{MAX_COORDINATE_METRES, MAX_SECONDS, MAX_SPEED};
use topple_sim::math::Vec3;

const SIZES: RangeInclusive<f32> = 0.01..=1000.0;

pub fn show(ui: &mut Ui, state: &State, timed: Timed, actions: &mut Vec<Action>) -> Option<()> {
    let mut scenario = (*state.session.timeline().scenario).clone();
    let mut title = |ui: &mut Ui, name: &str, kind| super::title_with_buttons(ui, name, kind, state, actions);
    match timed {
        Timed::Action(place) => {
            title(ui, kind_of(scenario.actions.get(place)?).1, "on the timeline");
            action(ui, state, &mut scenario.actions[place]);
        }
        Timed::Actor(place) => {
            title(ui, scenario.actors.get(place)?.name.as_str(), "actor");
            actor(ui, &mut scenario.actors[place]);
        }
        Timed::Expectation(place) => {
            let words = describe::expectation(scenario.expect.get(place)?);
            title(ui, "Expectation", "on the timeline");
            hint(ui, &words);
            expectation(ui, state, &mut scenario.expect[place]);
            seconds("Scenario length", "Raise it to let the run go on for longer.").edit(ui, &mut scenario.seconds);
        }
    }
    if scenario != *state.session.timeline().scenario {
        actions.push(state.edit_timeline("editing on the timeline", |timeline| *timeline = scenario));
    }
    Some(())
}

fn seconds<'a>(name: &'a str, help: &'a str) -> Number<'a> {
    Number::new(name, "s", 0.0..=MAX_SECONDS, help)
}

fn point(ui: &mut Ui, name: &str, help: &str, point: &mut Vec3) {
    let anywhere = -MAX_COORDINATE_METRES..=MAX_COORDINATE_METRES;
    *point = Number::new(name, "m", anywhere, help).show_vector(ui, *point).unwrap_or(*point);
}

fn region(ui: &mut Ui, region: &mut Region) {
    match region {
        Region::Box { min, max } => {
            point(ui, "From", "Its lowest corner.", min);
            point(ui, "To", "Its highest corner.", max);
            *max = max.max(*min + 0.001);
        }
        Region::Sphere { at, radius } => {
            point(ui, "At", "Its centre.", at);
            Number::new("Region radius", "m", SIZES, "Raise it to take in more.").edit(ui, radius);
        }
        _ => {}
    }
}

fn body(ui: &mut Ui, speed: &mut f32, mass: &mut f32, radius: &mut f32) {
    Number::new("Its speed", "m/s", 0.0..=MAX_SPEED, "Raise it to hit harder.").edit(ui, speed);
    Number::new("Its mass", "kg", 0.01..=1e7, "Raise it to go through more.").edit(ui, mass);
    Number::new("Its radius", "m", 0.01..=20.0, "Raise it for a wider hole.").edit(ui, radius);
}

fn action(ui: &mut Ui, state: &State, action: &mut ScenarioAction) {
    seconds("Time", "Raise it to have this happen later.").edit(ui, action.time_mut());
    if let Some(SubjectNames { building, placement, part: Some(part) }) = action.subject_names_mut() {
        let (mut owner, mut chosen) = ((building.clone(), *placement), Some(part.clone()));
        subject(ui, state, (&mut owner.0, &mut owner.1), Some(&mut chosen));
        let first = || Some(state.run.scene.buildings.get(owner.0.as_ref()?)?.archetype.parts().first()?.name.clone());
        *part = chosen.or_else(first).unwrap_or(part.clone());
        *building = owner.0;
        *placement = owner.1;
    }
    match action {
        ScenarioAction::Protect { on, .. } => {
            *on ^= switch(ui, "On", "Off, it ends an earlier protection.", *on).is_some()
        }
        ScenarioAction::Shot { from, toward, speed, mass, radius, .. } => {
            point(ui, "From", "Where it leaves.", from);
            point(ui, "Toward", "What it is aimed at.", toward);
            body(ui, speed, mass, radius);
        }
        ScenarioAction::Blast { at, radius, push, .. } => {
            point(ui, "At", "Where the charge is.", at);
            Number::new("Its radius", "m", 0.05..=100.0, "Raise it to break more.").edit(ui, radius);
            Number::new("Its push", "m/s", 0.0..=100.0, "Raise it to throw pieces farther.").edit(ui, push);
        }
        ScenarioAction::Ray { from, toward, energy, .. } => {
            point(ui, "From", "Where it leaves.", from);
            point(ui, "Toward", "What it is aimed at.", toward);
            Number::new("Its energy", "J", 1.0..=1e8, "Raise it to break more around the spot.").edit(ui, energy);
        }
        ScenarioAction::Sweep { ends: [first, second], by, radius, speed, mass, .. } => {
            point(ui, "One end", "Of the capsule, as it starts.", first);
            point(ui, "Other end", "Of the capsule, as it starts.", second);
            point(ui, "By", "How far it moves.", by);
            body(ui, speed, mass, radius);
        }
        ScenarioAction::Remove { region: own, .. } | ScenarioAction::Clear { region: own, .. } => region(ui, own),
        ScenarioAction::Viewer { at, .. } => point(ui, "At", "Where the viewer is then.", at),
        _ => {}
    }
}

fn actor(ui: &mut Ui, actor: &mut Actor) {
    actor.name = text(ui, "Name", "For you to know it by.", actor.name.as_str())
        .map_or(actor.name.clone(), |typed| typed.as_str().into());
    match &mut actor.shape {
        ActorShape::Capsule { radius, height } => {
            Number::new("Its radius", "m", 0.01..=*height / 2.0, "Raise it for a wider swath.").edit(ui, radius);
            Number::new("Its height", "m", *radius * 2.0..=2000.0, "Raise it to reach higher storeys.")
                .edit(ui, height);
        }
        ActorShape::Box { size } => {
            *size =
                Number::new("Size", "m", SIZES, "Its width, height and length.").show_vector(ui, *size).unwrap_or(*size)
        }
        _ => {}
    }
    if matches!(actor.shape, ActorShape::Box { .. }) {
        driving(ui, actor);
    }
    let mass = Number::new("Its mass", "t", 0.001..=1e9, "Raise it to break what is tougher.");
    if let Some(change) = mass.show_inherited(ui, actor.kilograms() / 1000.0, actor.mass.is_some()) {
        actor.mass = change.into_own().map(|tonnes| tonnes * 1000.0);
    }
    actor.carries_viewer ^=
        switch(ui, "Carries the viewer", "Levels of detail are measured from its head.", actor.carries_viewer)
            .is_some();
    path(ui, actor);
}

fn driving(ui: &mut Ui, actor: &mut Actor) {
    let help = "A driven box is a vehicle, which a wall can stop. Any other keeps to the times of its keys.";
    if let Some(is_driven) = switch(ui, "Driven", help, actor.is_driven()) {
        actor.speed = is_driven.then_some(DRIVEN_SPEED);
        // A vehicle's later keys need not have been in order of time.
        for place in 1..actor.path.len() {
            if actor.path[place].time <= actor.path[place - 1].time {
                actor.path[place].time = actor.path[place - 1].time + 2.0;
            }
        }
    }
    if let Some(speed) = &mut actor.speed {
        Number::new("Its speed", "m/s", 0.1..=100.0, "The speed that it starts at, and tries to keep.").edit(ui, speed);
    }
}

fn path(ui: &mut Ui, actor: &mut Actor) {
    let times: Vec<f32> = actor.path.iter().map(|key| key.time).collect();
    let (mut deleted, is_driven) = (None, actor.is_driven());
    for (place, key) in actor.path.iter_mut().enumerate() {
        ui.push_id(place, |ui| {
            let number = place + 1;
            if heading_with(ui, &format!("Key {number}"), Icon::Trash, &format!("Delete key {number}"))
                && times.len() > 1
            {
                deleted = Some(place);
            }
            let earliest = place.checked_sub(1).map_or(0.0, |before| times[before] + 0.001);
            let latest = times.get(place + 1).map_or(MAX_SECONDS, |after| after - 0.001);
            let time = Number::new("Time", "s", earliest..=latest.max(earliest), "Raise it to get here later.");
            match (is_driven, place) {
                (false, _) => time.edit(ui, &mut key.time),
                (true, 0) => seconds("Time", "Raise it to start later.").edit(ui, &mut key.time),
                (true, _) => {}
            }
            point(ui, "At", "The middle of its underside.", &mut key.at);
            if !is_driven || times.len() == 1 {
                let turn = Number::new("Turn", "°", -360.0..=360.0, "Raise it to turn it to its left.");
                turn.edit(ui, &mut key.yaw_degrees);
            }
        });
    }
    if let Some(place) = deleted {
        actor.path.remove(place);
    }
    ui.add_space(6.0);
    if let Some(mut next) = actor.path.last().copied()
        && ui.button("Add a key").clicked()
    {
        next.time += 2.0;
        actor.path.push(next);
    }
}

fn expectation(ui: &mut Ui, state: &State, expectation: &mut Expectation) {
    if let Some(time) = expectation.time_mut() {
        seconds("Time", "Raise it to check later.").edit(ui, time);
    }
    match expectation {
        Expectation::Standing { at_least, at_most, building, placement, part, .. } => {
            let mut bounds = [at_least.unwrap_or(0.0), at_most.unwrap_or(1.0)];
            let [least, most] = bounds.map(|share| share * 100.0);
            let edited = [
                Number::new("At least", "%", 0.0..=most, "Raise it to ask for more to stand.").show(ui, least),
                Number::new("At most", "%", least..=100.0, "Raise it to allow more to stand.").show(ui, most),
            ];
            if edited != [None; 2] {
                bounds
                    .iter_mut()
                    .zip(edited)
                    .for_each(|(bound, percent)| *bound = percent.map_or(*bound, |percent| percent / 100.0));
                *at_least = Some(bounds[0]).filter(|&least| least > 0.0 || bounds[1] == 1.0);
                *at_most = Some(bounds[1]).filter(|&most| most < 1.0);
            }
            subject(ui, state, (building, placement), Some(part));
        }
        Expectation::Collapses { building, placement, .. } => subject(ui, state, (building, placement), None),
        Expectation::PeakBodies { at_most } => {
            Number::new("At most", "", 0.0..=1e5, "Raise it to allow more moving bodies.").edit_count(ui, at_most)
        }
        Expectation::Bandwidth { at_most } => {
            let range = 0.0..=topple_sim::limits::DEFAULT_KBIT_PER_SEC - 1.0;
            Number::new("At most", "kbit/s", range, "Raise it to allow each player more bandwidth.").edit(ui, at_most);
        }
        Expectation::StaysClear { region: own } => region(ui, own),
        _ => {}
    }
}

fn subject(
    ui: &mut Ui,
    state: &State,
    (building, placement): (&mut Option<Name>, &mut Option<usize>),
    mut part: Option<&mut Option<Name>>,
) {
    let scene = &state.run.scene;
    let placed = |name: &Name| {
        let all = &scene.project.placed;
        (0..all.len()).filter(|&place| all[place].building == *name).collect::<Vec<_>>()
    };
    let named = |name: &Option<Name>| name.as_ref().map_or("All".to_owned(), Name::to_string);
    let names = scene.buildings.keys().filter(|name| !placed(name).is_empty()).cloned().map(Some);
    let help = "Which building it is about.";
    let names = [None].into_iter().chain(names).map(|name| (named(&name), name));
    let chosen = choice(ui, "Building", help, &named(building), names);
    if let Some(name) = chosen {
        *building = name;
        *placement = None;
        if let Some(part) = &mut part {
            **part = None;
        }
    }
    let Some(name) = building else { return };
    let numbered = |place: Option<usize>| place.map_or("All".to_owned(), |place| format!("#{place}"));
    let places = [None].into_iter().chain(placed(name).into_iter().map(Some)).map(|place| (numbered(place), place));
    *placement =
        choice(ui, "Placement", "Which of its placements.", &numbered(*placement), places).unwrap_or(*placement);
    if let Some((part, blueprint)) = part.zip(scene.buildings.get(name)) {
        let names: std::collections::BTreeSet<&Name> =
            blueprint.archetype.parts().iter().flat_map(|part| part.names()).collect();
        let parts = [None].into_iter().chain(names.into_iter().cloned().map(Some));
        let help = "Which of its parts, by name or tag.";
        let chosen = choice(ui, "Part", help, &named(part), parts.map(|name| (named(&name), name)));
        if let Some(chosen) = chosen {
            *part = chosen;
        }
    }
}
