//! Times each step of a scenario, and notes what came of it.

use super::sample::{Failure, Outcome, Sample, Step};
use std::sync::Arc;
use topple_sim::design::{Action, Region, Scenario};
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Archetype, Blueprint, Destruction, Phase, RunOptions, Runner, Scene};

/// Plays a scenario once. The first round is also checked for violations, and the monitor's time is not counted.
pub fn run(scene: &Scene, scenario: &Scenario, is_first: bool) -> Result<Sample, Failure> {
    let (mut world, mut options) = (PhysicsWorld::new(), RunOptions::default());
    options.monitor = is_first;
    let mut runner = Runner::new(&mut world, scene, scenario, options)?;
    let (mut steps, mut peaks) = (Vec::new(), Outcome::default());
    while !runner.is_finished() {
        runner.step(&mut world);
        let destruction = runner.destruction();
        let (timings, counters) = (destruction.timings(), destruction.counters());
        peaks.peak_bodies = counters.bodies().max(peaks.peak_bodies);
        peaks.peak_colliders = counters.moving_colliders.max(peaks.peak_colliders);
        peaks.peak_pairs = counters.contact_pairs.max(peaks.peak_pairs);
        // What comes before the first action is neither the collapse nor its end.
        if scenario.actions.iter().all(|action| action.time() >= runner.elapsed_secs()) && !scenario.actions.is_empty()
        {
            continue;
        }
        steps.push(Step {
            total: timings.total(),
            phases: Phase::ALL.iter().map(|&phase| (phase, timings[phase])).collect(),
            is_settled: counters.moving + counters.dropping + counters.waiting + counters.cosmetic_moving == 0,
        });
    }
    let last_to_move = steps.iter().rposition(|step| !step.is_settled).unwrap_or(0);
    steps[..last_to_move].iter_mut().for_each(|step| step.is_settled = false);
    Ok(Sample { steps, peak_bytes: 0, outcome: Some(outcome(runner.destruction(), peaks)) })
}

/// Sums up the buildings that were damaged.
fn outcome(destruction: &Destruction, peaks: Outcome) -> Outcome {
    let damaged = || destruction.buildings().filter(|building| building.standing() < 1.0);
    let mean = |weighed: &mut dyn Iterator<Item = (f32, Vec3)>| {
        let add = |(volume, moment), (own, at): (f32, Vec3)| (volume + f64::from(own), moment + f64::from(own * at.y));
        let (volume, moment) = weighed.fold((0.0, 0.0), add);
        (volume, moment / f64::max(volume, f64::MIN_POSITIVE))
    };
    let (built, before) = mean(&mut damaged().flat_map(|building| {
        let solids = building.archetype().chunks().iter().map(|chunk| &chunk.solid);
        solids.map(move |solid| (solid.volume(), building.pose().transform_point(solid.centre())))
    }));
    let left = damaged().flat_map(|building| building.pieces()).filter(|piece| piece.is_solid());
    let (kept, after) = mean(&mut left.map(|piece| (piece.solid.volume(), piece.centre())));
    Outcome {
        hash: Some(destruction.hash()),
        mean_heights: [before, after],
        kept: if built > 0.0 { kept / built } else { 1.0 },
        pieces: damaged().map(|building| building.islands().count()).sum(),
        cosmetic: destruction.counters().cosmetic,
        violations: destruction.violations().len(),
        ..peaks
    }
}

/// Removes all but one row of the frame's ground columns. Any of the 600 bodies may be large, as the peer's may.
pub fn of_frame(archetype: Arc<Archetype>) -> (Scene, Scenario) {
    let mut scenario = Scenario::default();
    let region = Region::Box { min: Vec3::new(1.0, 1.0, -1.0), max: archetype.bounds().maxs.with_y(4.0) };
    scenario.seconds = 15.0;
    scenario.actions = vec![Action::new(0.5, topple_sim::Damage::Remove(region))];
    let mut scene = Scene::of("frame", Blueprint::new(archetype));
    scene.project.budgets.large = 600;
    scene.project.budgets.small = 600;
    (scene, scenario)
}
