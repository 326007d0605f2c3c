//! Plays a scene and a scenario. The editor, the commands and a game's own tests all use it.

use crate::building::{BuildingId, Spawn};
use crate::design::{Action, Design, Expectation, Invalid, Scenario, Scenery};
use crate::destruction::{Destruction, Order};
use crate::math::{Aabb, Vec3, grown};
use crate::physics::Physics;
use crate::scene::Scene;
use crate::site::Settings;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld};

/// The length of a step in the editor and the commands, which is also rapier's default.
pub const STEP_SECS: f32 = 1.0 / 60.0;

const GROUND_FRICTION: f32 = 0.8;
/// How far the ground reaches past where the tallest building could topple, and how thick it is, in metres.
const GROUND_MARGIN: f32 = 150.0;
const GROUND_DEPTH: f32 = 20.0;

/// A box, because long splinters sink into rapier's half-space and never rest.
fn ground_slab(scene: &Scene) -> Option<Aabb> {
    let height = scene.project.ground?;
    let corners = scene.project.placed.iter().flat_map(|placement| {
        let bounds = scene.buildings[&placement.building].archetype.bounds().scaled(Vec3::splat(placement.scale));
        bounds.transform_by(&placement.pose()).vertices()
    });
    let site = Aabb::from_points(corners.chain(scene.project.placed.is_empty().then_some(Vec3::ZERO)));
    let site = grown(site, GROUND_MARGIN + 2.0 * (site.maxs.y - height).max(0.0));
    Some(Aabb::new(site.mins.with_y(height - GROUND_DEPTH), site.maxs.with_y(height)))
}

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

/// An expectation whose time has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Its position in the scenario's list.
    pub index: usize,
    /// What was expected.
    pub expectation: Expectation,
    /// What was found.
    pub measured: f64,
    /// Whether they agree.
    pub passed: bool,
}

/// A scene standing in a physics world that the caller owns, with a scenario to play in it.
#[derive(Clone)]
pub struct Runner {
    destruction: Destruction,
    placed: Vec<BuildingId>,
    step_secs: f32,
    seconds: f32,
    /// In order of time.
    actions: Vec<Action>,
    played: usize,
    viewer_keys: Vec<(f32, Vec3)>,
    pending: Vec<(usize, Expectation)>,
    outcomes: Vec<Outcome>,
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
        let physics = &mut physics.into();
        let project = &scene.project;
        let RunOptions { seed, monitor } = options;
        let mut destruction = Destruction::new(Settings { seed, monitor, ..Settings::of(project) })?;

        let scenery: Vec<Aabb> = project.scenery.iter().map(|&Scenery::Box { min, max }| Aabb::new(min, max)).collect();
        for solid in ground_slab(scene).iter().chain(&scenery) {
            let half = solid.half_extents();
            let collider = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(solid.center());
            physics.colliders.insert(collider.friction(GROUND_FRICTION));
        }

        let mut placed = Vec::new();
        for placement in &project.placed {
            let blueprint = &scene.buildings[&placement.building];
            let spawn = Spawn {
                name: placement.building.clone(),
                pose: placement.pose(),
                scale: placement.scale,
                anchor_to: scenery.clone(),
                tuning: Some(scene.tuning_of(placement)?),
                archetype: blueprint.archetype.clone(),
            };
            placed.push(destruction.spawn(&mut *physics, spawn)?);
        }

        let mut actions = scenario.actions.clone();
        actions.sort_by(|a, b| a.time().total_cmp(&b.time()));
        let key = |action: &Action| if let &Action::Viewer { time, at } = action { Some((time, at)) } else { None };
        let mut runner = Self {
            destruction,
            placed,
            step_secs: physics.step_secs(),
            seconds: scenario.seconds,
            viewer_keys: actions.iter().filter_map(key).collect(),
            actions,
            played: 0,
            pending: scenario.expect.iter().copied().enumerate().collect(),
            outcomes: Vec::new(),
        };
        runner.check_expectations();
        Ok(runner)
    }

    /// One whole step, for a caller with nothing of its own to do in between.
    pub fn step(&mut self, world: &mut PhysicsWorld) {
        self.before_step(&mut *world);
        world.step();
        self.after_step(world);
    }

    /// Plays the actions that are due, then calls [`Destruction::before_step`].
    pub fn before_step<'a>(&mut self, physics: impl Into<Physics<'a>>) {
        while let Some(action) = self.actions.get(self.played).filter(|action| self.has_reached(action.time())) {
            self.destruction.queue_valid(Order::of(action));
            self.played += 1;
        }
        if let Some(viewer) = self.viewer() {
            self.destruction.set_viewers(&[viewer]);
        }
        self.destruction.before_step(physics);
    }

    /// Calls [`Destruction::after_step`], then checks the expectations that are due.
    pub fn after_step<'a>(&mut self, physics: impl Into<Physics<'a>>) {
        self.destruction.after_step(physics);
        self.check_expectations();
    }

    /// The number of the step that begins nearest this time.
    pub fn step_at(&self, seconds: f32) -> u64 {
        (f64::from(seconds) / f64::from(self.step_secs)).round() as u64
    }

    fn has_reached(&self, seconds: f32) -> bool {
        self.destruction.steps() >= self.step_at(seconds)
    }

    fn check_expectations(&mut self) {
        while let Some(due) =
            self.pending.iter().position(|&(_, Expectation::Standing { time, .. })| self.has_reached(time))
        {
            let (index, expectation @ Expectation::Standing { at_least, at_most, .. }) = self.pending.remove(due);
            let measured = self.standing();
            let bounds = f64::from(at_least.unwrap_or(0.0)) - 1e-6..=f64::from(at_most.unwrap_or(1.0)) + 1e-6;
            self.outcomes.push(Outcome { index, expectation, measured, passed: bounds.contains(&measured) });
        }
    }

    /// Where the scenario's viewer is now, if it has one.
    pub fn viewer(&self) -> Option<Vec3> {
        let now = self.elapsed_secs();
        let (past, coming) = self.viewer_keys.split_at(self.viewer_keys.partition_point(|&(time, _)| time <= now));
        match (past.last(), coming.first()) {
            (Some(&(since, from)), Some(&(until, to))) => Some(from.lerp(to, (now - since) / (until - since))),
            (past, coming) => past.or(coming).map(|&(_, at)| at),
        }
    }

    /// The time simulated so far.
    pub fn elapsed_secs(&self) -> f32 {
        (self.destruction.steps() as f64 * f64::from(self.step_secs)) as f32
    }

    /// The scenario's time is up. Stepping on is fine.
    pub fn is_finished(&self) -> bool {
        self.has_reached(self.seconds)
    }

    /// The share of the volume that stood at the start and still does.
    pub fn standing(&self) -> f64 {
        let volumes = self.destruction.buildings().map(|building| (building.standing(), building.archetype().volume()));
        let (standing, all) =
            volumes.fold((0.0, 0.0), |(standing, all), (share, volume)| (standing + share * volume, all + volume));
        if all > 0.0 { standing / all } else { 1.0 }
    }

    /// The building of each of the project's placements.
    pub fn placed(&self) -> &[BuildingId] {
        &self.placed
    }

    /// The expectations that have been checked, in order of time.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The buildings and their debris.
    pub fn destruction(&self) -> &Destruction {
        &self.destruction
    }

    /// The same, to add damage or change the tuning.
    pub fn destruction_mut(&mut self) -> &mut Destruction {
        &mut self.destruction
    }
}
