//! Runs with no picture, on all cores: tests over seeds, searches for values, and comparisons.

mod cores;
pub mod junit;
mod knob;
mod search;
mod testing;
mod variants;

pub use knob::{Knob, Varied};
pub use search::{Sample, Search};
pub use testing::{Tested, test};
pub use variants::{Variant, compare_lifecycles};

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use topple_sim::design::{Invalid, Scenario};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{RunOptions, Runner, Scene};

/// Shared between long work and whoever waits for it.
#[derive(Default)]
pub struct Progress {
    runs: AtomicU64,
    steps: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    pub fn runs(&self) -> u64 {
        self.runs.load(Ordering::Relaxed)
    }

    pub fn describe(&self) -> String {
        format!("{} runs done, {} steps", self.runs(), self.steps.load(Ordering::Relaxed))
    }
}

/// Plays a scenario for as long as `goes_on` says, to its end at most.
fn play(
    (scene, scenario): (&Scene, &Scenario),
    (seed, monitor): (u64, bool),
    progress: &Progress,
    mut goes_on: impl FnMut(&Runner) -> bool,
) -> Result<(Runner, PhysicsWorld), Invalid> {
    let (mut world, mut options) = (PhysicsWorld::new(), RunOptions::default());
    (options.seed, options.monitor) = (seed, monitor);
    let mut runner = Runner::new(&mut world, scene, scenario, options)?;
    while !runner.is_finished() && !progress.is_cancelled() {
        runner.step(&mut world);
        progress.steps.fetch_add(1, Ordering::Relaxed);
        if !goes_on(&runner) {
            break;
        }
    }
    progress.runs.fetch_add(1, Ordering::Relaxed);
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
        varied.iter().zip(values).for_each(|(varied, &value)| varied.knob.set(&mut scene, value));
        for seed in 0..seeds {
            let (runner, _) =
                play((&scene, scenario), (seed.into(), false), progress, |runner| runner.verdict().is_none())?;
            // Only a run that was cancelled has no verdict.
            if let Err(expectation) = runner.verdict().unwrap_or(Err(0)) {
                return Ok(Some(expectation));
            }
        }
        Ok(None)
    };
    Search::run(varied.iter().map(|varied| varied.range.clone()).collect(), verdict)
}
