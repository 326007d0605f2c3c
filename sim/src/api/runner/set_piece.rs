//! Plays a scenario to make a set piece of it.

use super::{RunOptions, Runner};
use crate::api::ruin::{SetPiece, Takes};
use crate::data::design::{Field, Invalid, Scenario};
use crate::data::scene::Scene;
use rapier3d::prelude::PhysicsWorld;

/// Debris has this many seconds past the end of the scenario to come to rest.
const MOST_OVERTIME_SECS: f32 = 30.0;

impl SetPiece {
    /// Plays a scenario until its debris rests, and records the building that loses the most volume, from the first
    /// step that harms it. `goes_on` is asked after each step, and can end the recording there.
    pub fn bake(scene: &Scene, scenario: &Scenario, mut goes_on: impl FnMut(&Runner) -> bool) -> Result<Self, Invalid> {
        let (mut world, mut takes) = (PhysicsWorld::new(), Takes::default());
        let mut runner = Runner::new(&mut world, scene, scenario, RunOptions { seed: 0, monitor: false })?;
        let is_over = |runner: &Runner| {
            let counters = runner.destruction().counters();
            let is_still = counters.moving + counters.dropping + counters.waiting == 0;
            (runner.is_finished() && is_still) || runner.elapsed_secs() > scenario.seconds + MOST_OVERTIME_SECS
        };
        while !is_over(&runner) && goes_on(&runner) {
            runner.step(&mut world);
            takes.add_step(runner.destruction().site());
        }
        let destruction = runner.destruction();
        let best = takes.best(destruction.site(), runner.step_secs(), |scaled| destruction.original_of(scaled).1);
        best.ok_or_else(|| Field::root().get("set_piece").invalid("nothing falls in this scenario"))
    }
}
