//! Runs with no picture, on all cores: tests over seeds, searches for values, and comparisons.

pub mod cores;
pub mod junit;
mod parameter;
mod search;
mod testing;
mod tuning;
mod variants;

pub use parameter::{Parameter, Varied};
pub use search::{Sample, Search};
pub use testing::{Tested, test};
pub use tuning::{Broken, Tuned, tune};
pub use variants::{Variant, compare_lifecycles};

use crate::jobs::Progress;
use topple_sim::design::{Invalid, Scenario};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{RunOptions, Runner, STEP_SECS, Scene};

/// The conditions are what can differ between two runs of one scenario.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub seed: u64,
    pub monitor: bool,
    pub step_secs: f32,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { seed: 0, monitor: false, step_secs: STEP_SECS }
    }
}

impl Conditions {
    pub fn start(self, scene: &Scene, scenario: &Scenario) -> Result<(Runner, PhysicsWorld), Invalid> {
        let (mut world, mut options) = (PhysicsWorld::new(), RunOptions::default());
        options.seed = self.seed;
        options.monitor = self.monitor;
        world.integration_parameters.dt = self.step_secs;
        Ok((Runner::new(&mut world, scene, scenario, options)?, world))
    }
}

/// Plays a scenario for as long as `goes_on` says, to its end at most.
pub fn play(
    (scene, scenario): (&Scene, &Scenario),
    conditions: Conditions,
    progress: &Progress,
    mut goes_on: impl FnMut(&Runner) -> bool,
) -> Result<(Runner, PhysicsWorld), Invalid> {
    let (mut runner, mut world) = conditions.start(scene, scenario)?;
    while !runner.is_finished() && progress.step() {
        runner.step(&mut world);
        if !goes_on(&runner) {
            break;
        }
    }
    progress.count_run();
    Ok((runner, world))
}
