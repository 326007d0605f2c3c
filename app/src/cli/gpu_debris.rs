//! `--gpu-debris`, which `run` and `render` share.

use super::output::Report;
use crate::analysis::profile::milliseconds;
use crate::run::AdapterDebris;
use serde_json::json;
use std::time::{Duration, Instant};
use topple_sim::Runner;
use topple_sim::capture::Spread;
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
        let times: Spread = self.step_times.into_iter().collect();
        let ([p50, p99, max], pieces, awake) =
            ([times.median, times.p99, times.worst].map(milliseconds), self.peak_pieces, self.peak_awake);
        report.lines.push(format!(
            "GPU debris    {pieces} pieces, {awake} awake at the peak; {p50:.2} ms median, {p99:.2} p99, {max:.2} worst"
        ));
        report.json["gpu_debris"] =
            json!({ "pieces": pieces, "peak_awake": awake, "step_ms": { "p50": p50, "p99": p99, "max": max } });
        let warning =
            |error| Diagnostic::new("--gpu-debris", format!("the small pieces followed paths instead: {error}"));
        report.warnings.extend(self.adapter.error().map(warning));
    }
}
