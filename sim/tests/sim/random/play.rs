//! Plays a case, and says what went wrong.

use super::case::{Case, Change};
use super::hovering::{Lookout, hovering};
use std::panic::{AssertUnwindSafe, catch_unwind};
use topple_sim::design::{Lifecycle, Property};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Destruction, Fault, Piece, PieceState, RunOptions, Runner, Save};

/// Everything rests within this many seconds of the last blow.
const REST_SECS: f32 = 20.0;
/// A run is over when nothing has moved for this many seconds, which is longer than a storey groans.
const QUIET_SECS: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Refused,
    Panic,
    Violation(std::mem::Discriminant<Fault>),
    SaveDiffers,
    Restless,
    Hovering,
}

#[derive(Debug)]
pub struct Failure {
    pub kind: Kind,
    pub message: String,
}

fn fail<T>(kind: Kind, message: impl ToString) -> Result<T, Failure> {
    Err(Failure { kind, message: message.to_string() })
}

/// Returns the seconds from the last blow until all was at rest.
pub fn play(case: &Case) -> Result<f32, Failure> {
    catch_unwind(AssertUnwindSafe(|| run(case))).unwrap_or_else(|_| fail(Kind::Panic, "it panicked"))
}

fn run(case: &Case) -> Result<f32, Failure> {
    let scene = case.scene().or_else(|cause| fail(Kind::Refused, cause))?;
    let (mut world, mut options) = (PhysicsWorld::new(), RunOptions::default());
    world.integration_parameters.dt = 1.0 / case.steps_per_second;
    options.seed = case.seed;
    let mut runner =
        Runner::new(&mut world, &scene, &case.scenario, options).or_else(|cause| fail(Kind::Refused, cause))?;
    let (last_blow, mut last_moved) = (case.last_blow_secs(), case.last_blow_secs());
    let mut lookout = Lookout::default();
    while runner.elapsed_secs() < last_moved + QUIET_SECS {
        let step = runner.destruction().steps();
        for (_, change) in case.changes.iter().filter(|change| runner.step_at(change.0) == step).collect::<Vec<_>>() {
            apply(change, runner.destruction_mut(), &mut world)?;
        }
        if step == runner.step_at(last_blow) {
            remove_stuck_trucks(&runner, &mut world);
        }
        runner.step(&mut world);
        let (destruction, now) = (runner.destruction(), runner.elapsed_secs());
        if let Some(violation) = destruction.violations().first() {
            let piece = violation.piece.and_then(|(building, piece)| destruction.building(building)?.piece(piece));
            let message = format!("at {now:.2} s, {}: {}", violation.fault, describe(piece.as_slice()));
            return fail(Kind::Violation(std::mem::discriminant(&violation.fault)), message);
        }
        if let pieces @ [_, ..] = &lookout.hanging(destruction, &world, now)[..] {
            return fail(Kind::Hovering, format!("hung in the air until {now:.2} s: {}", describe(pieces)));
        }
        let counters = destruction.counters();
        if counters.moving + counters.dropping + counters.cosmetic_moving + counters.waiting > 0 {
            last_moved = last_moved.max(now);
        }
        if last_moved > last_blow + REST_SECS {
            let pieces = destruction.buildings().flat_map(|building| building.pieces());
            let moving: Vec<_> = pieces.filter(|piece| piece.state == PieceState::Moving).collect();
            return fail(Kind::Restless, format!("still moving at {now:.2} s: {}", describe(&moving)));
        }
    }
    match &hovering(runner.destruction(), &world)[..] {
        [] => Ok(last_moved - last_blow),
        pieces => fail(Kind::Hovering, format!("in the air: {}", describe(pieces))),
    }
}

/// A truck that has not reached its last key would go on pushing for ever.
fn remove_stuck_trucks(runner: &Runner, world: &mut PhysicsWorld) {
    for (actor, pose) in runner.actors().filter(|(actor, _)| actor.speed.is_some()) {
        let [from, to] = [&actor.path[0], &actor.path[actor.path.len() - 1]].map(|key| key.at);
        if (to - pose.translation).with_y(0.0).dot(to - from) > 0.0 {
            let truck = world.bodies.iter().find(|(_, body)| *body.position() == pose).map(|(handle, _)| handle);
            truck.into_iter().for_each(|truck| _ = world.remove_body(truck));
        }
    }
}

fn describe(pieces: &[Piece]) -> String {
    let Some(fastest) = pieces.iter().max_by(|a, b| a.velocity.length().total_cmp(&b.velocity.length())) else {
        return "no piece".into();
    };
    let (centre, speed, volume) = (fastest.centre(), fastest.velocity.length(), fastest.solid.volume());
    let (count, id, state) = (pieces.len(), fastest.id, fastest.debris);
    format!("{count} pieces, such as {id:?} of {volume:.4} m³ at {centre:.2}, {speed:.2} m/s, {state:?}")
}

fn apply(change: &Change, destruction: &mut Destruction, world: &mut PhysicsWorld) -> Result<(), Failure> {
    let mut settings = *destruction.settings();
    let mut tunings: Vec<_> =
        destruction.buildings().map(|building| (building.id(), building.tuning().clone())).collect();
    match change {
        Change::SaveAndLoad => return save_and_load(destruction, world),
        Change::Retune { property, factor } => {
            let property = *Property::ALL.iter().find(|each| each.info().name == property).expect("a property");
            let most = *property.info().range.end();
            for material in tunings.iter_mut().flat_map(|(_, tuning)| tuning.materials.values_mut()) {
                material[property] = (material[property] * factor).min(most);
                material.damage_speed = material.damage_speed.min(material.break_speed);
            }
        }
        Change::Rules(rules) => tunings.iter_mut().for_each(|(_, tuning)| tuning.support.clone_from(rules)),
        Change::Budgets(budgets) => settings.budgets = *budgets,
        Change::Lifecycle(patch) => settings.lifecycle = patch.applied_to(Lifecycle::default()),
    }
    let retuned = tunings.iter().try_for_each(|(id, tuning)| destruction.set_tuning(&mut *world, *id, tuning));
    retuned.and(destruction.set_settings(&settings)).or_else(|cause| fail(Kind::Refused, cause))
}

fn save_and_load(destruction: &mut Destruction, world: &mut PhysicsWorld) -> Result<(), Failure> {
    let volumes = |destruction: &Destruction| {
        let pieces = destruction.buildings().flat_map(|building| building.pieces()).filter(Piece::is_solid);
        pieces.map(|piece| (piece.id, piece.state == PieceState::Standing, piece.centre())).collect::<Vec<_>>()
    };
    let before = volumes(destruction);
    let save = Save::from_bytes(&destruction.save().to_bytes()).or_else(|cause| fail(Kind::SaveDiffers, cause))?;
    destruction.load(world, &save).or_else(|cause| fail(Kind::SaveDiffers, cause))?;
    let after = volumes(destruction);
    let differs = before.iter().zip(&after).find(|(a, b)| (a.0, a.1) != (b.0, b.1) || a.2.distance(b.2) > 0.01);
    if differs.is_some() || before.len() != after.len() {
        return fail(Kind::SaveDiffers, format!("{} pieces were loaded as {}: {differs:?}", before.len(), after.len()));
    }
    Ok(())
}
