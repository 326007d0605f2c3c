//! A scenario file: what happens when, and what should come of it.

use super::{Action, Actor, Design, Expectation, Field, Invalid};
use crate::data::limits::{MAX_ACTORS, MAX_SECONDS, MAX_SEEDS};
use crate::data::math::Vec3;
use serde::{Deserialize, Serialize};

/// Timed actions, in the world's coordinates, with the expectations that test them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Scenario {
    /// The format's version.
    pub version: u32,
    /// The length of the run.
    pub seconds: f32,
    /// The number of seeds, from 0, that a test runs the scenario with. It must pass with all of them.
    #[serde(skip_serializing_if = "is_single")]
    pub seeds: u32,
    /// Whether an export also bakes the scenario as a [`SetPiece`](crate::SetPiece).
    #[serde(skip_serializing_if = "super::is_default")]
    pub set_piece: bool,
    /// The actions, in any order. Those at one time happen in the order in which they are written.
    pub actions: Vec<Action>,
    /// The bodies that move on paths, and break what is in their way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actors: Vec<Actor>,
    /// The conditions that the run must meet.
    pub expect: Vec<Expectation>,
}

fn is_single(seeds: &u32) -> bool {
    *seeds == 1
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            version: super::VERSION,
            seconds: 10.0,
            seeds: 1,
            set_piece: false,
            actions: Vec::new(),
            actors: Vec::new(),
            expect: Vec::new(),
        }
    }
}

impl Scenario {
    /// Returns the viewers at a time: the one that `Viewer` actions key, and those that actors carry.
    pub fn viewers_at(&self, seconds: f32) -> impl Iterator<Item = Vec3> {
        let keys = self.actions.iter().filter_map(|action| match *action {
            Action::Viewer { time, at } => Some((time, at)),
            _ => None,
        });
        let past = keys.clone().filter(|key| key.0 <= seconds).max_by(|a, b| a.0.total_cmp(&b.0));
        let coming = keys.filter(|key| key.0 > seconds).min_by(|a, b| a.0.total_cmp(&b.0));
        let keyed = match (past, coming) {
            (Some((since, from)), Some((until, to))) => {
                Some(from + (to - from) * ((seconds - since) / (until - since)))
            }
            (past, coming) => past.or(coming).map(|(_, at)| at),
        };
        let carriers = self.actors.iter().filter(|actor| actor.carries_viewer && !actor.is_driven());
        keyed.into_iter().chain(carriers.map(move |actor| actor.eye(&actor.pose_at(seconds))))
    }

    pub(crate) fn validate_at(&self, root: &Field) -> Result<(), Invalid> {
        root.version(self.version)?;
        root.get("seconds").positive(self.seconds, MAX_SECONDS)?;
        root.get("seeds").within(self.seeds, 1, MAX_SEEDS)?;
        root.get("actions").each(&self.actions, Action::validate)?;
        root.get("actors").require(self.actors.len() <= MAX_ACTORS, || format!("number {MAX_ACTORS} at most"))?;
        root.get("actors").each(&self.actors, Actor::validate)?;
        root.get("expect").each(&self.expect, |expectation, field| expectation.validate(field, self.seconds))
    }
}

impl crate::data::Sealed for Scenario {}

impl Design for Scenario {
    fn validate(&self) -> Result<(), Invalid> {
        self.validate_at(&Field::root())
    }
}
