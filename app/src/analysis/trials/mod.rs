//! Runs with no picture, on all cores: tests over seeds, searches for values, and comparisons.

pub mod cores;
pub mod junit;
mod parameter;
mod search;
mod testing;
mod variants;

pub use parameter::{Parameter, Varied};
pub use search::{Sample, Search};
pub use testing::{Tested, test};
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

/// Looks for the values at which a scenario passes with each of these many seeds.
pub fn tune(
    scene: &Scene,
    scenario: &Scenario,
    varied: &[Varied],
    seeds: u32,
    progress: &Progress,
) -> Result<Search, Invalid> {
    let verdict = |values: &[f32]| {
        let mut scene = scene.clone();
        varied.iter().zip(values).for_each(|(varied, &value)| varied.parameter.set(&mut scene, value));
        for seed in 0..seeds {
            let (runner, _) = play(
                (&scene, scenario),
                Conditions { seed: seed.into(), ..Conditions::default() },
                progress,
                |runner| runner.verdict().is_none(),
            )?;
            // Only a run that was cancelled has no verdict.
            if let Some(expectation) = runner.verdict().map_or(Some(0), topple_sim::Verdict::failure) {
                return Ok(Some(expectation));
            }
        }
        Ok(None)
    };
    Search::run(varied.iter().map(|varied| varied.range.clone()).collect(), verdict)
}
