//! `--gpu-debris`, which `run` and `render` share.

use super::output::Report;
use super::times;
use crate::run::AdapterDebris;
use serde_json::json;
use std::time::{Duration, Instant};
use topple_sim::Runner;
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::text::Diagnostic;

/// Simulates cosmetic debris on the adapter, and measures that.
#[derive(Default)]
pub struct MeasuredDebris {
    pub adapter: AdapterDebris,
    peak_pieces: u32,
    peak_awake: u32,
    /// The times of the steps that ran on the adapter, with the wait for their poses.
    step_times: Vec<Duration>,
    last_step: u64,
}

impl MeasuredDebris {
    pub fn new(adapter: AdapterDebris) -> Self {
        Self { adapter, ..Self::default() }
    }

    pub fn step(&mut self, runner: &mut Runner, world: &mut PhysicsWorld) {
        let started = Instant::now();
        self.adapter.step(runner.destruction_mut(), world);
        let Some(results) = self.adapter.solver().map(|solver| solver.results()) else { return };
        // The first step also opens the device and compiles the shaders.
        let last_step = std::mem::replace(&mut self.last_step, results.step);
        self.step_times.extend((1..results.step).contains(&last_step).then(|| started.elapsed()));
        self.peak_awake = self.peak_awake.max(results.awake);
        self.peak_pieces = self.peak_pieces.max(runner.destruction().counters().gpu_pieces);
    }

    pub fn add_to(self, report: &mut Report) {
        let (spread, pieces, awake) = (self.step_times.into_iter().collect(), self.peak_pieces, self.peak_awake);
        report
            .lines
            .push(format!("GPU debris    {pieces} pieces, {awake} awake at the peak; {}", times::in_words(&spread)));
        report.json["gpu_debris"] =
            json!({ "pieces": pieces, "peak_awake": awake, "step_ms": times::to_json(&spread) });
        let warning =
            |error| Diagnostic::new("--gpu-debris", format!("the small pieces followed paths instead: {error}"));
        report.warnings.extend(self.adapter.error().map(warning));
    }
}
