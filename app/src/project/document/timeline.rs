//! The scenario that the run plays: all that has been fired, or a copy of a saved one.

use super::Document;
use super::following::keep_subjects;
use std::sync::Arc;
use topple_sim::design::{Action, Design, Invalid, Scenario};
use topple_sim::math::Vec3;
use topple_sim::text::{Side, merge};
use topple_sim::{Name, STEP_SECS};

/// A scenario goes on for at least this many seconds after its last action.
const AFTERMATH_SECS: f32 = 5.0;
/// The camera, as a viewer, is recorded when it has moved this many metres.
const VIEWER_STRIDE: f32 = 1.0;

/// One thing on the timeline, by its place in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timed {
    Action(usize),
    Actor(usize),
    Expectation(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub scenario: Arc<Scenario>,
    /// The saved scenario that it was loaded from, or last saved as.
    pub name: Option<Name>,
}

pub fn seconds_at(step: u64) -> f32 {
    (step as f64 * f64::from(STEP_SECS)) as f32
}

pub fn step_at(seconds: f32) -> u64 {
    (f64::from(seconds) / f64::from(STEP_SECS)).round() as u64
}

/// Returns a step's time to the millisecond, which reads well in a file and names the same step.
pub fn time_of(step: u64) -> f32 {
    ((step as f64 / 60.0 * 1000.0).round() / 1000.0) as f32
}

impl Timeline {
    /// A copy of one of the document's scenarios, or an empty timeline.
    pub fn of(document: &Document, name: Option<&Name>) -> Self {
        let Some((name, file)) = name.and_then(|name| document.scenarios.get_key_value(name)) else {
            return Self::default();
        };
        Self { scenario: Arc::new(file.get().clone()), name: Some(name.clone()) }
    }

    /// Returns whether the timeline holds work that none of the document's scenarios has.
    pub fn is_unsaved(&self, document: &Document) -> bool {
        let Scenario { actions, actors, expect, .. } = &*self.scenario;
        let is_empty = actions.is_empty() && actors.is_empty() && expect.is_empty();
        !is_empty && document.scenarios.values().all(|file| *file.get() != *self.scenario)
    }

    /// The scenario grows to hold what it is given. A change that is not valid is not made.
    pub fn edit(&mut self, change: impl FnOnce(&mut Scenario)) -> Result<(), Invalid> {
        let mut edited = Scenario::clone(&self.scenario);
        change(&mut edited);
        let last = edited.expect.iter().filter_map(|expectation| expectation.time()).fold(0.0, f32::max);
        edited.seconds = edited.seconds.max(last);
        edited.validate()?;
        self.set(edited);
        Ok(())
    }

    /// An equal scenario keeps its pointer, so that the run is not sent it again.
    fn set(&mut self, scenario: Scenario) {
        if scenario != *self.scenario {
            self.scenario = Arc::new(scenario);
        }
    }

    /// Takes in a change of the document: subjects that were renamed or removed, and edits of the loaded scenario.
    pub fn follow(&mut self, old: &Document, new: &Document) {
        let followed = |scenario: &Scenario| {
            let mut scenario = scenario.clone();
            keep_subjects(&mut scenario, old, new);
            scenario
        };
        let loaded = self.name.as_ref().and_then(|name| Some((old.scenarios.get(name)?, new.scenarios.get(name))));
        match loaded {
            Some((was, now)) if *was.get() == *self.scenario => {
                self.set(now.map(|file| file.get().clone()).unwrap_or_default());
            }
            Some((was, Some(now))) if was.get() != now.get() => {
                // The scenario keeps its own value of whatever both have changed, so nothing is lost.
                let mine = followed(&self.scenario);
                let merged = merge(now.path(), &followed(was.get()), &mine, now.get(), Side::Mine);
                self.set(merged.and_then(|merged| Scenario::from_source(&merged.source)).unwrap_or(mine));
            }
            _ => self.set(followed(&self.scenario)),
        }
        self.name.take_if(|name| !new.scenarios.contains_key(name));
    }

    /// Adds an action at a step, in place of all that were to be done after it.
    pub fn branch(&mut self, step: u64, mut action: Action) -> Result<(), Invalid> {
        *action.time_mut() = time_of(step);
        self.edit(|scenario| {
            scenario.actions.retain(|known| step_at(known.time()) <= step || matches!(known, Action::Viewer { .. }));
            if scenario.expect.is_empty() {
                scenario.seconds = scenario.seconds.max((action.time() + AFTERMATH_SECS).ceil());
            }
            scenario.actions.push(action);
        })
    }

    /// Has the viewer jump to `eye` at a step, and stay there.
    pub fn record_viewer(&mut self, step: u64, eye: Vec3) {
        let (time, scenario) = (time_of(step), &self.scenario);
        let key = |action: &Action| if let &Action::Viewer { time, at } = action { Some((time, at)) } else { None };
        let has_keys = scenario.actions.iter().any(|action| key(action).is_some());
        let was = if has_keys { scenario.viewers_at(seconds_at(step + 1)).next() } else { None };
        if was.is_some_and(|was| was.distance(eye) < VIEWER_STRIDE) {
            return;
        }
        // It is held where it was until the step before, so that nothing that has happened changes.
        let before = was.and(step.checked_sub(1));
        let held =
            before.and_then(|before| Some((time_of(before) + 0.001, scenario.viewers_at(seconds_at(before)).next()?)));
        let scenario = Arc::make_mut(&mut self.scenario);
        scenario.actions.retain(|action| key(action).is_none_or(|(at, _)| step_at(at) < step));
        let keys = held.into_iter().chain([((time - 0.001).max(0.0), (eye * 100.0).round() / 100.0)]);
        scenario.actions.extend(keys.map(|(time, at)| Action::Viewer { time, at }));
    }
}
