//! The editor's simulation: derived from the document, and thrown away at will.

use crate::picture::Effects;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use topple_sim::capture::{Capture, Step};
use topple_sim::design::{Invalid, Project, Scenario};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{BuildingId, Damage, Destruction, Name, RunOptions, Runner, STEP_SECS, Scene, Settings};

/// A frame gives the simulation this long. Past it the run slows down, and the interface does not.
const FRAME_BUDGET: Duration = Duration::from_millis(30);
const MOST_BACKLOG_SECS: f32 = 0.25;

pub struct Run {
    pub scene: Scene,
    /// The scenario that is being played, if any.
    pub scenario: Option<Name>,
    pub runner: Runner,
    pub effects: Effects,
    pub is_playing: bool,
    /// The last capture, which goes on growing while `is_recording`.
    pub capture: Option<Capture>,
    pub is_recording: bool,
    /// Changes whenever the run starts again or is retuned. No two runs share one.
    pub epoch: u64,
    world: PhysicsWorld,
    backlog_secs: f32,
    /// Steps in a row in which nothing moved.
    quiet_steps: u32,
}

fn next_epoch() -> u64 {
    static EPOCHS: AtomicU64 = AtomicU64::new(0);
    EPOCHS.fetch_add(1, Ordering::Relaxed)
}

fn start(scene: &Scene, scenario: Option<&Name>) -> Result<(PhysicsWorld, Runner), Invalid> {
    let mut world = PhysicsWorld::new();
    let scenario = scenario.and_then(|name| scene.scenarios.get(name)).cloned().unwrap_or_default();
    let runner = Runner::new(&mut world, scene, &scenario, RunOptions::default())?;
    Ok((world, runner))
}

impl Run {
    pub fn new(scene: Scene) -> Result<Self, Invalid> {
        let (world, runner) = start(&scene, None)?;
        Ok(Self {
            scene,
            scenario: None,
            runner,
            effects: Effects::default(),
            is_playing: false,
            capture: None,
            is_recording: false,
            epoch: next_epoch(),
            world,
            backlog_secs: 0.0,
            quiet_steps: 0,
        })
    }

    pub fn destruction(&self) -> &Destruction {
        self.runner.destruction()
    }

    /// The kind of building that an instance is.
    pub fn name_of(&self, building: BuildingId) -> Option<&Name> {
        let placement = self.runner.placed().iter().position(|&placed| placed == building)?;
        Some(&self.scene.project.placed[placement].building)
    }

    fn playing(&self) -> Option<&Scenario> {
        self.scene.scenarios.get(self.scenario.as_ref()?)
    }

    /// Back to the start, paused. A capture is of one run, so one that has begun ends here.
    pub fn reset(&mut self) -> Result<(), Invalid> {
        (self.world, self.runner) = start(&self.scene, self.scenario.as_ref())?;
        self.epoch = next_epoch();
        self.is_recording &= self.capture.as_ref().is_some_and(|capture| capture.steps.is_empty());
        (self.effects, self.is_playing, self.backlog_secs, self.quiet_steps) = (Effects::default(), false, 0.0, 0);
        Ok(())
    }

    /// Goes on with the new numbers if only tuning has changed, and starts again if more has.
    pub fn update(&mut self, scene: Scene) -> Result<(), Invalid> {
        let played = self.playing().cloned();
        let old = std::mem::replace(&mut self.scene, scene);
        self.scenario.take_if(|name| !self.scene.scenarios.contains_key(name));
        // What is left of a project without the values that can change while it runs.
        let fixed = |project: &Project| {
            let mut fixed = project.clone();
            (fixed.lod, fixed.lifecycle, fixed.energy_seconds) = Default::default();
            fixed.placed.iter_mut().for_each(|placement| placement.overrides = Default::default());
            fixed
        };
        let project = &self.scene.project;
        let is_same_bake =
            |name: &Name| Arc::ptr_eq(&old.buildings[name].archetype, &self.scene.buildings[name].archetype);
        let goes_on = fixed(&old.project) == fixed(project)
            && project.placed.iter().all(|placement| is_same_bake(&placement.building))
            && played.as_ref() == self.playing();
        if !goes_on {
            return self.reset();
        }

        for ((placement, was), id) in project.placed.iter().zip(&old.project.placed).zip(self.runner.placed().to_vec())
        {
            let name = &placement.building;
            if placement != was || self.scene.buildings[name].tuning != old.buildings[name].tuning {
                self.runner.destruction_mut().set_tuning(&mut self.world, id, &self.scene.tuning_of(placement)?)?;
            }
        }
        (self.quiet_steps, self.epoch) = (0, next_epoch());
        self.runner.destruction_mut().set_settings(&Settings::of(project))
    }

    pub fn fire(&mut self, damage: Damage) -> Result<(), Invalid> {
        self.runner.destruction_mut().queue(damage)?;
        (self.is_playing, self.quiet_steps) = (true, 0);
        Ok(())
    }

    pub fn step(&mut self) {
        self.runner.step(&mut self.world);
        let destruction = self.runner.destruction();
        self.effects.step(destruction);
        let is_quiet = destruction.moved().is_empty()
            && destruction.events().is_empty()
            && destruction.projectiles().all(|ball| ball.velocity.length() < 0.01);
        self.quiet_steps = if is_quiet { self.quiet_steps.saturating_add(1) } else { 0 };
        if let Some(capture) = self.capture.as_mut().filter(|_| self.is_recording) {
            capture.steps.push(Step::of(destruction));
        }
    }

    /// Takes the steps that `seconds` of the wall clock call for.
    pub fn advance(&mut self, seconds: f32) {
        if !self.is_playing {
            return;
        }
        let started = Instant::now();
        self.backlog_secs = (self.backlog_secs + seconds).min(MOST_BACKLOG_SECS);
        while self.backlog_secs >= STEP_SECS && started.elapsed() < FRAME_BUDGET {
            self.step();
            self.backlog_secs -= STEP_SECS;
        }
    }

    /// Nothing has moved for a while and nothing is about to, so frames can be few.
    pub fn is_still(&self) -> bool {
        self.quiet_steps as f32 * STEP_SECS > 1.0
            && self.effects.is_clear()
            && (self.scenario.is_none() || self.runner.is_finished())
    }

    pub fn toggle_recording(&mut self, title: String) {
        self.is_recording = !self.is_recording;
        if self.is_recording {
            self.capture.insert(Capture::default()).title = title;
        }
    }
}
