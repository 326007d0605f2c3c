//! The scenario that the run plays: all that has been fired, or a copy of a saved one.

use std::sync::Arc;
use topple_sim::design::{Action, Design, Invalid, Scenario};
use topple_sim::math::Vec3;
use topple_sim::{Name, STEP_SECS};

/// A scenario goes on for at least this many seconds after its last action.
const AFTERMATH_SECS: f32 = 5.0;
const MOST_UNDOS: usize = 100;
/// The camera, as a viewer, is recorded when it has moved this many metres.
const VIEWER_STRIDE: f32 = 1.0;

/// One thing on the timeline, by its place in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timed {
    Action(usize),
    Actor(usize),
    Expectation(usize),
}

#[derive(Default)]
pub struct Timeline {
    pub scenario: Arc<Scenario>,
    /// The saved scenario that it was loaded from, or last saved as.
    pub name: Option<Name>,
    /// Each with the name of the edit that ended it.
    earlier: Vec<(String, Arc<Scenario>)>,
    is_in_gesture: bool,
}

pub fn seconds_at(step: u64) -> f32 {
    (step as f64 * f64::from(STEP_SECS)) as f32
}

pub fn step_at(seconds: f32) -> u64 {
    (f64::from(seconds) / f64::from(STEP_SECS)).round() as u64
}

/// To the millisecond, which reads well in a file and names the same step.
pub fn time_of(step: u64) -> f32 {
    ((step as f64 / 60.0 * 1000.0).round() / 1000.0) as f32
}

impl Timeline {
    /// Whether it changed anything. The scenario grows to hold what it is given.
    pub fn edit(&mut self, what: &str, change: impl FnOnce(&mut Scenario)) -> Result<bool, Invalid> {
        let mut edited = Scenario::clone(&self.scenario);
        change(&mut edited);
        let last = edited.expect.iter().filter_map(|expectation| expectation.time()).fold(0.0, f32::max);
        edited.seconds = edited.seconds.max(last);
        edited.validate()?;
        if edited == *self.scenario {
            return Ok(false);
        }
        let old = std::mem::replace(&mut self.scenario, Arc::new(edited));
        if !(std::mem::replace(&mut self.is_in_gesture, true) && self.undo_name() == Some(what)) {
            self.earlier.drain(..self.earlier.len().saturating_sub(MOST_UNDOS));
            self.earlier.push((what.to_owned(), old));
        }
        Ok(true)
    }

    pub fn end_gesture(&mut self) {
        self.is_in_gesture = false;
    }

    pub fn undo_name(&self) -> Option<&str> {
        self.earlier.last().map(|(what, _)| what.as_str())
    }

    /// Whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        self.earlier.pop().map(|(_, scenario)| self.scenario = scenario).is_some()
    }

    /// Adds an action at a step, in place of all that were to be done after it.
    pub fn branch(&mut self, step: u64, mut action: Action) -> Result<bool, Invalid> {
        *action.time_mut() = time_of(step);
        self.end_gesture();
        self.edit("firing", |scenario| {
            scenario.actions.retain(|known| step_at(known.time()) <= step || matches!(known, Action::Viewer { .. }));
            if scenario.expect.is_empty() {
                scenario.seconds = scenario.seconds.max((action.time() + AFTERMATH_SECS).ceil());
            }
            scenario.actions.push(action);
        })
    }

    /// Has the viewer jump to `eye` at a step, and stay there. Whether it was elsewhere.
    pub fn record_viewer(&mut self, step: u64, eye: Vec3) -> bool {
        let (time, scenario) = (time_of(step), Arc::make_mut(&mut self.scenario));
        let key = |action: &Action| if let &Action::Viewer { time, at } = action { Some((time, at)) } else { None };
        let was = scenario
            .viewers_at(seconds_at(step + 1))
            .next()
            .filter(|_| scenario.actions.iter().any(|action| key(action).is_some()));
        if was.is_some_and(|was| was.distance(eye) < VIEWER_STRIDE) {
            return false;
        }
        // It is held where it was until the step before, so that nothing that has happened changes.
        let before = step.checked_sub(1).filter(|_| was.is_some());
        let held =
            before.and_then(|before| Some((time_of(before) + 0.001, scenario.viewers_at(seconds_at(before)).next()?)));
        scenario.actions.retain(|action| key(action).is_none_or(|(at, _)| step_at(at) < step));
        let keys = held.into_iter().chain([((time - 0.001).max(0.0), (eye * 100.0).round() / 100.0)]);
        scenario.actions.extend(keys.map(|(time, at)| Action::Viewer { time, at }));
        true
    }
}
