//! Plays a scene and a scenario. The editor, the commands and a game's own tests all use it.

mod actors;
mod judge;
mod vehicle;

pub use judge::{Outcome, Verdict};

use crate::api::destruction::Destruction;
use crate::data::design::{Action, Actor, Design, Invalid, Scenario, Subject};
use crate::data::id::BuildingId;
use crate::data::math::{Pose, Vec3};
use crate::data::obstacle::Obstacle;
use crate::data::scene::Scene;
use crate::runtime::physics::Physics;
use crate::runtime::settings::Settings;
use crate::runtime::simulation::Order;
use judge::{Evidence, Judge};
use rapier3d::prelude::PhysicsWorld;
use std::sync::Arc;

/// The length of a step in the editor and the commands, which is also rapier's default.
pub const STEP_SECS: f32 = 1.0 / 60.0;

/// How to run, beside what.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RunOptions {
    /// Varies the run, never the bake.
    pub seed: u64,
    /// Checks the invariants at every step.
    pub monitor: bool,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self { seed: 0, monitor: true }
    }
}

/// A scene standing in a physics world that the caller owns, with a scenario to play in it.
#[derive(Clone)]
pub struct Runner {
    destruction: Destruction,
    placed: Vec<BuildingId>,
    step_secs: f32,
    /// Its actions are in order of time.
    scenario: Arc<Scenario>,
    played: usize,
    obstacles: Arc<[Obstacle]>,
    /// Each actor that has appeared.
    actors: Vec<Option<actors::Appeared>>,
    /// The scenario's own viewers, as of the last step. With none, the game's are left alone.
    viewers: Vec<Vec3>,
    judge: Judge,
}

impl Runner {
    /// Adds the scene's ground, scenery and buildings to the world.
    pub fn new<'a>(
        physics: impl Into<Physics<'a>>,
        scene: &Scene,
        scenario: &Scenario,
        options: RunOptions,
    ) -> Result<Self, Invalid> {
        scene.validate()?;
        scenario.validate()?;
        scene.check_scenario(scenario)?;
        let physics = &mut physics.into();
        let RunOptions { seed, monitor } = options;
        let destruction = Destruction::new(Settings { seed, monitor, ..Settings::of(&scene.project) })?;
        let mut runner = Self::of(destruction, if physics.is_paused() { STEP_SECS } else { physics.step_secs() });
        runner.obstacles = scene.obstacles()?.into();
        for obstacle in scene.ground().iter().chain(runner.obstacles.iter()) {
            physics.colliders.insert(obstacle.collider());
        }
        runner.placed = runner.destruction.spawn_scene(physics, scene)?;
        runner.destruction.forget_inputs();
        runner.adopt(scenario);
        runner.judge = Judge::new(scenario);
        runner.judge_expectations();
        Ok(runner)
    }

    fn of(destruction: Destruction, step_secs: f32) -> Self {
        Self {
            destruction,
            placed: Vec::new(),
            step_secs,
            scenario: Arc::default(),
            played: 0,
            obstacles: Arc::default(),
            actors: Vec::new(),
            viewers: Vec::new(),
            judge: Judge::default(),
        }
    }

    /// A runner with nothing in it, for a capture to fill.
    pub(crate) fn showing(step_secs: f32, setup: Option<(&Scene, &Scenario)>) -> Self {
        let mut runner = Self::of(Destruction::with_valid(Settings::default()), step_secs);
        if let Some((scene, scenario)) = setup {
            runner.obstacles = scene.obstacles().unwrap_or_default().into();
            runner.adopt(scenario);
        }
        runner
    }

    fn adopt(&mut self, scenario: &Scenario) {
        let mut scenario = scenario.clone();
        scenario.actions.sort_by(|a, b| a.time().total_cmp(&b.time()));
        self.played =
            scenario.actions.partition_point(|action| self.step_at(action.time()) < self.evidence().elapsed_steps());
        self.actors.resize(scenario.actors.len(), None);
        self.scenario = Arc::new(scenario);
    }

    /// The first step that could go another way under `other`, if any before `horizon` could.
    pub fn first_difference(&self, other: &Scenario, horizon: u64) -> Option<u64> {
        let own = &*self.scenario;
        // Some are judged over the whole run.
        if own.expect != other.expect || (own.seconds != other.seconds && !own.expect.is_empty()) {
            return Some(0);
        }
        let doing = |scenario: &Scenario| {
            let acts = scenario.actions.iter().filter(|action| !matches!(action, Action::Viewer { .. }));
            let mut acts: Vec<_> = acts.cloned().collect();
            acts.sort_by(|a, b| a.time().total_cmp(&b.time()));
            acts
        };
        let actions = first_differing(&doing(own), &doing(other), |action| action.time());
        let actors = first_differing(&own.actors, &other.actors, |actor| actor.appears());
        let step = actions.into_iter().chain(actors).map(|seconds| self.step_at(seconds)).min();
        let viewers_differ =
            |&step: &u64| !own.viewers_at(self.seconds_at(step)).eq(other.viewers_at(self.seconds_at(step)));
        (0..step.unwrap_or(horizon).min(horizon)).find(viewers_differ).or(step).filter(|&step| step < horizon)
    }

    /// Goes on with another scenario, as if that had been played from the start.
    /// Fails if it [differs](Self::first_difference) in a step that has been taken.
    pub fn set_scenario(&mut self, scenario: &Scenario) -> Result<(), Invalid> {
        scenario.validate()?;
        if let Some(step) = self.first_difference(scenario, self.evidence().elapsed_steps()) {
            let cause = format!("it differs in step {step}, which has been taken");
            return Err(Invalid::new(crate::data::text::FieldPath::root(), cause));
        }
        self.adopt(scenario);
        Ok(())
    }

    /// Takes in what can change live between the scene that it runs and a new one: tunings, overrides, LOD
    /// distances, the lifecycle and the budgets.
    pub fn retune<'a>(&mut self, physics: impl Into<Physics<'a>>, old: &Scene, new: &Scene) -> Result<(), Invalid> {
        let mut changes = Vec::new();
        for ((now, was), &id) in new.project.placed.iter().zip(&old.project.placed).zip(&self.placed) {
            let tunings = [(old, was), (new, now)].map(|(scene, placement)| scene.buildings.get(&placement.building));
            if now != was || tunings[0].map(|found| &found.tuning) != tunings[1].map(|found| &found.tuning) {
                changes.push((id, new.tuning_of(now)?));
            }
        }
        self.destruction.follow_project(&mut physics.into(), changes, &new.project, &old.project.budgets)
    }

    /// One whole step, for a caller with nothing of its own to do in between.
    pub fn step(&mut self, world: &mut PhysicsWorld) {
        self.before_step(&mut *world);
        world.step();
        self.after_step(world);
    }

    /// Plays the actions that are due and moves the actors, then calls [`Destruction::before_step`].
    pub fn before_step<'a>(&mut self, physics: impl Into<Physics<'a>>) {
        let physics = &mut physics.into();
        let scenario = self.scenario.clone();
        while let Some(action) =
            scenario.actions.get(self.played).filter(|action| self.evidence().has_reached(action.time()))
        {
            self.play(action);
            self.played += 1;
        }
        let now = self.destruction.world().now;
        let times = [now, now.after(physics.step_secs())].map(|time| time.secs() as f32);
        for (place, actor) in self.scenario.actors.iter().enumerate() {
            if self.evidence().has_reached(actor.appears()) && !physics.is_paused() {
                actors::steer(physics, actor, &mut self.actors[place], times);
            }
        }
        let had_viewers = !self.viewers.is_empty();
        self.viewers.clear();
        self.viewers.extend(self.scenario.viewers_at(times[0]));
        let drivers = scenario.actors.iter().enumerate().filter(|(_, actor)| actor.carries_viewer && actor.is_driven());
        for (place, actor) in drivers {
            self.viewers.push(actor.eye(&self.actor_pose(place, actor)));
        }
        if had_viewers || !self.viewers.is_empty() {
            self.destruction.simulation_mut().viewers.move_to(&self.viewers);
        }
        self.destruction.before_step(physics);
    }

    fn play(&mut self, action: &Action) {
        let subject = action.subject();
        let Some(part) = subject.part else {
            return Order::of(action).into_iter().for_each(|order| self.destruction.order(order, None));
        };
        let meant = self.evidence().meant(subject).map(|found| (found.id(), found.instance.parts_called(part)));
        for (building, parts) in meant.filter(|(_, parts)| !parts.is_empty()).collect::<Vec<_>>() {
            let order = match *action {
                Action::Protect { on, .. } => Order::Protect { building, parts, is_on: on },
                _ => Order::Release { building, parts },
            };
            self.destruction.order(order, None);
        }
    }

    /// Calls [`Destruction::after_step`], then checks the expectations that are due.
    pub fn after_step<'a>(&mut self, physics: impl Into<Physics<'a>>) {
        let physics = &mut physics.into();
        self.destruction.after_step(&mut *physics);
        let driven = self.scenario.actors.iter().zip(&self.actors).zip(0..).filter(|((actor, _), _)| actor.is_driven());
        let poses = driven.filter_map(|((_, appeared), place)| {
            Some((place, *physics.bodies.get(appeared.as_ref()?.body)?.position()))
        });
        self.destruction.vehicles.clear();
        self.destruction.vehicles.extend(poses);
        self.judge_expectations();
    }

    fn evidence(&self) -> Evidence<'_> {
        Evidence { destruction: &self.destruction, placed: &self.placed, step_secs: self.step_secs }
    }

    fn judge_expectations(&mut self) {
        let run = Evidence { destruction: &self.destruction, placed: &self.placed, step_secs: self.step_secs };
        self.judge.look(&self.scenario, run);
    }

    /// The length of a step, in seconds.
    pub fn step_secs(&self) -> f32 {
        self.step_secs
    }

    /// The number of the step that begins nearest this time.
    pub fn step_at(&self, seconds: f32) -> u64 {
        self.evidence().step_at(seconds)
    }

    /// The time at which a step begins.
    pub(crate) fn seconds_at(&self, step: u64) -> f32 {
        (step as f64 * f64::from(self.step_secs)) as f32
    }

    /// What it plays, with the actions in order of time.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The time simulated so far.
    pub fn elapsed_secs(&self) -> f32 {
        self.destruction.world().now.secs() as f32
    }

    /// The scenario's time is up. Stepping on is fine.
    pub fn is_finished(&self) -> bool {
        self.evidence().has_reached(self.scenario.seconds)
    }

    /// The share of the volume that stood at the start and still does.
    pub fn standing(&self) -> f64 {
        self.evidence().standing(Subject::default())
    }

    /// The scenery, in the project's order.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// The actors that have appeared, each with the pose of its centre.
    pub fn actors(&self) -> impl Iterator<Item = (&Actor, Pose)> {
        let actors =
            self.scenario.actors.iter().enumerate().filter(|(_, actor)| self.evidence().has_reached(actor.appears()));
        actors.map(|(place, actor)| (actor, self.actor_pose(place, actor)))
    }

    fn actor_pose(&self, place: usize, actor: &Actor) -> Pose {
        let driven = self.destruction.vehicles.iter().find(|&&(own, _)| own as usize == place);
        driven.map_or_else(|| actor.pose_at(self.elapsed_secs()), |&(_, pose)| pose)
    }

    /// The building of each of the project's placements.
    pub fn placed(&self) -> &[BuildingId] {
        &self.placed
    }

    /// The expectations that have been checked, in order of time.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.judge.outcomes
    }

    /// How the scenario will end, as soon as that is sure.
    pub fn verdict(&self) -> Option<Verdict> {
        self.judge.foresee(&self.scenario, self.evidence())
    }

    /// The buildings and their debris.
    pub fn destruction(&self) -> &Destruction {
        &self.destruction
    }

    /// The same, to add damage or change the tuning.
    pub fn destruction_mut(&mut self) -> &mut Destruction {
        &mut self.destruction
    }

    /// A copy for another thread to draw and ask questions of. It is far smaller than a clone, and if it is
    /// stepped it does not go on as this one does.
    #[doc(hidden)]
    pub fn copy_to_look_at(&mut self) -> Self {
        Self {
            destruction: self.destruction.copy_to_look_at(),
            placed: self.placed.clone(),
            scenario: self.scenario.clone(),
            obstacles: self.obstacles.clone(),
            actors: self.actors.clone(),
            viewers: self.viewers.clone(),
            judge: self.judge.clone(),
            ..*self
        }
    }
}

/// The earliest time of the items from the first place at which two lists differ.
fn first_differing<T: PartialEq>(a: &[T], b: &[T], time: impl Fn(&T) -> f32) -> Option<f32> {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    a[same..].iter().chain(&b[same..]).map(time).reduce(f32::min)
}
