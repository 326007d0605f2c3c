//! Gets a run to any step, backward too, from the copies that it keeps along the way.

use super::script::Script;
use super::simulation::Simulation;
use std::sync::Arc;
use std::time::{Duration, Instant};
use topple_sim::capture::Step;
use topple_sim::design::Invalid;

/// A copy is kept after this much work. With too many, every other one goes and the spacing doubles.
const FIRST_SPACING: Duration = Duration::from_millis(90);
const MOST_KEYFRAMES: usize = 64;

pub struct Player {
    pub script: Script,
    pub simulation: Simulation,
    /// There is a record of every step that has been taken, ahead of the simulation too.
    pub records: Vec<Arc<Step>>,
    /// The keyframes are in order, and the first is of step 0.
    keyframes: Vec<Simulation>,
    spacing: Duration,
    work_since_keyframe: Duration,
}

impl Player {
    pub fn new(script: Script) -> Result<Self, Invalid> {
        let simulation = Simulation::start(&script)?;
        Ok(Self {
            records: script.recording.as_ref().map(|capture| capture.steps.clone()).unwrap_or_default(),
            keyframes: vec![simulation.clone()],
            script,
            simulation,
            spacing: FIRST_SPACING,
            work_since_keyframe: Duration::ZERO,
        })
    }

    /// Keeps what the new script leaves true.
    pub fn adopt(&mut self, script: Script) -> Result<(), Invalid> {
        let horizon = self.records.len() as u64 + 1;
        let differences = [self.script.first_difference(&script), self.simulation.first_difference(&script, horizon)];
        let first = differences.into_iter().flatten().min().unwrap_or(u64::MAX);
        if first == 0 {
            *self = Self::new(script)?;
            return Ok(());
        }
        self.script = script;
        self.records.truncate(first.min(horizon) as usize);
        self.keyframes.retain(|keyframe| keyframe.steps() <= first);
        if self.simulation.steps() > first {
            self.restore(first)?;
        }
        self.simulation.follow(&self.script)
    }

    fn restore(&mut self, step: u64) -> Result<(), Invalid> {
        let nearest = self.keyframes.partition_point(|keyframe| keyframe.steps() <= step) - 1;
        self.simulation = self.keyframes[nearest].clone();
        self.work_since_keyframe = Duration::ZERO;
        self.simulation.follow(&self.script)
    }

    /// Takes one step, or one jump, toward `target`.
    pub fn approach(&mut self, target: u64) -> Result<(), Invalid> {
        let now = self.simulation.steps();
        if now > target || self.keyframes.iter().any(|keyframe| (now + 2..=target).contains(&keyframe.steps())) {
            return self.restore(target);
        }
        let started = Instant::now();
        let record = self.simulation.step(&self.script)?;
        // A step that is taken again keeps its first timings.
        if now == self.records.len() as u64 {
            self.records.extend(record.map(Arc::new));
        }
        self.work_since_keyframe += started.elapsed();
        if self.work_since_keyframe >= self.spacing && self.keyframes.last().is_some_and(|last| last.steps() <= now) {
            self.keep_keyframe();
        }
        Ok(())
    }

    fn keep_keyframe(&mut self) {
        if self.keyframes.len() == MOST_KEYFRAMES {
            self.keyframes = std::mem::take(&mut self.keyframes).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
        self.keyframes.push(self.simulation.clone());
        self.work_since_keyframe = Duration::ZERO;
    }
}
