//! Gets a run to any step. What has been recorded is shown at once, and the world follows from a copy kept on the way.

use super::AdapterDebris;
use super::script::Script;
use super::simulation::Simulation;
use std::sync::Arc;
use std::time::{Duration, Instant};
use topple_sim::Runner;
use topple_sim::capture::Step;
use topple_sim::design::Invalid;
use topple_view::Effects;

/// A copy is kept after this much work. When they take too much memory, every other one goes and the spacing doubles.
const FIRST_SPACING: Duration = Duration::from_millis(200);
const MOST_KEYFRAME_BYTES: usize = 64 << 20;
/// The dust is kept at every this many steps, for previews.
const DUST_STRIDE: u64 = 6;
/// A step that is this near is reached as quickly as it could be previewed.
const NEAR_STEPS: u64 = 2;

pub struct Player {
    pub script: Script,
    pub simulation: Simulation,
    /// There is a record of every step that has been taken, ahead of the simulation too.
    pub records: Vec<Arc<Step>>,
    pub adapter: AdapterDebris,
    /// The keyframes are in order, and the first is of step 0.
    keyframes: Vec<Simulation>,
    dust: Vec<Effects>,
    spacing: Duration,
    work_since_keyframe: Duration,
}

impl Player {
    pub fn new(script: Script) -> Result<Self, Invalid> {
        let simulation = Simulation::start(&script)?;
        Ok(Self {
            records: script.recording.as_ref().map(|capture| capture.steps.clone()).unwrap_or_default(),
            keyframes: vec![simulation.clone()],
            dust: Vec::new(),
            adapter: AdapterDebris::interactive(),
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
            *self = Self { adapter: std::mem::take(&mut self.adapter), ..Self::new(script)? };
            self.adapter.restart();
            return Ok(());
        }
        self.script = script;
        self.records.truncate(first.min(horizon) as usize);
        self.dust.truncate(self.records.len().div_ceil(DUST_STRIDE as usize));
        self.keyframes.retain(|keyframe| keyframe.steps() <= first);
        if self.simulation.steps() > first {
            self.restore(first)?;
        }
        self.simulation.follow(&self.script)
    }

    /// Returns a picture of a recorded step that the simulation is not near, made from the records alone.
    pub fn preview(&mut self, step: u64) -> Option<(Runner, Effects)> {
        let now = self.simulation.steps();
        if (now..=now + NEAR_STEPS).contains(&step) || step > self.records.len() as u64 {
            return None;
        }
        let keyframes = self.keyframes.iter_mut().chain([&mut self.simulation]).filter(|own| own.steps() <= step);
        let from = keyframes.max_by_key(|own| own.steps())?;
        let runner = from.preview(&self.records[from.steps() as usize..step as usize])?;
        Some((runner, self.dust.get((step / DUST_STRIDE) as usize).cloned().unwrap_or_default()))
    }

    fn restore(&mut self, step: u64) -> Result<(), Invalid> {
        let nearest = self.keyframes.partition_point(|keyframe| keyframe.steps() <= step) - 1;
        self.simulation = self.keyframes[nearest].clone();
        self.work_since_keyframe = Duration::ZERO;
        self.adapter.restart();
        self.simulation.follow(&self.script)
    }

    /// Takes one step, or one jump, toward `target`.
    pub fn approach(&mut self, target: u64) -> Result<(), Invalid> {
        let now = self.simulation.steps();
        if now > target || self.keyframes.iter().any(|keyframe| (now + 2..=target).contains(&keyframe.steps())) {
            return self.restore(target);
        }
        if now == self.dust.len() as u64 * DUST_STRIDE {
            self.dust.push(self.simulation.effects.dust());
        }
        let started = Instant::now();
        let record =
            self.simulation.step(&self.script, &mut self.adapter, self.records.get(now as usize).map(Arc::as_ref))?;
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
        self.work_since_keyframe = Duration::ZERO;
        let bytes = self.keyframes[1..].iter().chain([&self.simulation]).map(Simulation::bytes).sum::<usize>();
        if bytes > MOST_KEYFRAME_BYTES {
            self.keyframes = std::mem::take(&mut self.keyframes).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
        if self.simulation.bytes() <= MOST_KEYFRAME_BYTES / 2 {
            self.keyframes.push(self.simulation.clone());
        }
    }
}
