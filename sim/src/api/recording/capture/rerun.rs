//! Runs a capture again from its inputs, and compares the hashes.

use super::{Capture, VERSION};
use crate::api::destruction::input::Input;
use crate::api::runner::{RunOptions, Runner};
use crate::data::design::Invalid;
use crate::runtime::hash::StateHash;
use rapier3d::prelude::PhysicsWorld;

/// What came of running a capture again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rerun {
    /// Every step had its recorded hash.
    Same,
    /// It went another way.
    #[non_exhaustive]
    Differs {
        /// The number of the first step that differs, from 1.
        step: u64,
        /// Its hash in the capture.
        recorded: StateHash,
        /// Its hash now.
        found: StateHash,
    },
    /// It can be played, and not run.
    Unrepeatable(Unrepeatable),
}

/// Why a capture cannot be run again.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
#[non_exhaustive]
pub enum Unrepeatable {
    #[error("a game recorded it, and it does not hold that game's own colliders and bodies")]
    NoSetup,
    #[error("it begins at step {0}, and not at the start of its run")]
    BeganLate(u64),
    #[error("from step {0} the world had bodies, buildings, a save or a set piece that are not its scene's")]
    Guests(u64),
    #[error("in step {0} the game changed a building between `before_step` and `after_step`")]
    ChangedMidStep(u64),
    #[error("Topple {0} recorded it, and hashes hold only within a version")]
    OtherVersion(String),
    #[error("its scene is refused: {0}")]
    Invalid(Invalid),
}

impl Capture {
    /// Runs it again as far as its hashes agree. `after_step` is for showing progress.
    pub fn rerun(&self, mut after_step: impl FnMut(&Runner)) -> Rerun {
        self.try_rerun(&mut after_step).unwrap_or_else(Rerun::Unrepeatable)
    }

    fn try_rerun(&self, after_step: &mut dyn FnMut(&Runner)) -> Result<Rerun, Unrepeatable> {
        let setup = self.setup.as_ref().ok_or(Unrepeatable::NoSetup)?;
        if self.version != VERSION {
            return Err(Unrepeatable::OtherVersion(self.version.clone()));
        }
        let mut world = PhysicsWorld::new();
        if let Some(first) = self.steps.first() {
            (first.number == 1).then_some(()).ok_or(Unrepeatable::BeganLate(first.number))?;
            world.integration_parameters.dt = (first.seconds as f32).clamp(1e-4, 1.0);
        }
        let options = RunOptions { seed: setup.seed, monitor: false };
        let mut runner =
            Runner::new(&mut world, &setup.scene, &setup.scenario, options).map_err(Unrepeatable::Invalid)?;
        let mut excuse = None;
        for step in &self.steps {
            for input in &step.inputs {
                input.repeat(runner.destruction_mut(), &mut world).map_err(Unrepeatable::Invalid)?;
            }
            runner.step(&mut world);
            after_step(&runner);
            let has_guests = step.counters.other_bodies != runner.destruction().counters().other_bodies
                || step.inputs.iter().any(|input| matches!(input, Input::Guest));
            let is_mid_step = step.inputs.iter().any(|input| matches!(input, Input::MidStep));
            excuse = excuse
                .or(has_guests.then_some(Unrepeatable::Guests(step.number)))
                .or(is_mid_step.then_some(Unrepeatable::ChangedMidStep(step.number)));
            let found = runner.destruction().hash();
            if found != step.hash {
                let differs = Rerun::Differs { step: step.number, recorded: step.hash, found };
                return excuse.map_or(Ok(differs), Err);
            }
        }
        Ok(Rerun::Same)
    }
}
