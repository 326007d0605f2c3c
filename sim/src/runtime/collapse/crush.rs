//! A storey's end: it fails, groans, and is crushed, and those above it pancake as they land.

use super::{fold, schedule};
use crate::data::event::Event;
use crate::data::id::{BuildingId, ChunkId, StoreyId};
use crate::data::random::Random;
use crate::rules::building::Instance;
use crate::rules::building::causes::{CauseId, Reason};
use crate::rules::building::state::Holder;
use crate::rules::building::support_state::Groan;
use crate::rules::commands::{FractureBatch, FractureCommand};
use crate::rules::support::storeys;
use crate::runtime::debris::Debris;
use crate::runtime::debris::island::Island;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;

/// How long a failed storey groans, in seconds.
const GROAN_SECS: f32 = 0.25;
/// Its carriers then let go between these many seconds later.
const STAGGER_SECS: (f64, f64) = (0.05, 0.25);
/// Storeys that came down whole are crushed each time that they are slowed by this much, in m/s.
const PANCAKE_SPEED: f32 = 0.8;
/// The least time between one storey's going and the next one's, in a pancake.
const PANCAKE_SECS: f32 = 0.3;
/// An island stands for a storey if it has a piece for each this many of its carriers.
const ONE_CARRIER_IN: usize = 20;

pub fn apply_storey_rules(world: &mut World, building: BuildingId) {
    let instance = &mut world.buildings[building];
    if !std::mem::take(&mut instance.state.support.storeys_changed) {
        return;
    }
    for (storey, reason) in storeys::failures(instance) {
        let onset = world.onset_of(building);
        let instance = &mut world.buildings[building];
        instance.state.support.note_failed(storey);
        if storeys::crushed(instance, storey, |holder| holder == Holder::Standing).is_empty()
            && instance.archetype.storeys()[storey].unit.is_none()
        {
            instance.state.support.falling_storeys.push(storey);
            continue;
        }
        let (baked, sags) = (&instance.archetype.storeys()[storey], storeys::is_ductile(instance, storey));
        let goes = onset.after(GROAN_SECS);
        let seconds = GROAN_SECS + onset.since(world.now);
        let parent = storeys::last_loss(instance, storey);
        let cause = instance.state.causes.record(world.step, reason, parent);
        instance.state.support.groans.push(Groan { storey, cause, goes });
        let at = instance.pose.transform_point(baked.centre);
        world.report.events.push(Event::StoreyGroans { building, storey, at, seconds, sags });
    }
}

pub fn end_groans(debris: &mut Debris, world: &mut World, physics: &mut Physics, building: BuildingId) {
    let groans = &mut world.buildings[building].state.support.groans;
    let due: Vec<Groan> = groans.extract_if(.., |groan| groan.goes <= world.now).collect();
    for Groan { storey, cause, .. } in due {
        let instance = &mut world.buildings[building];
        let mut batch = FractureBatch::default();
        batch.push(FractureCommand::Resume(cause));
        storeys::cut_unit_loose(instance, storey, &mut batch);
        batch.apply_to_graph(instance, world.step);
        let chunks = storeys::crushed(instance, storey, |holder| holder == Holder::Standing);
        let carriers = &instance.archetype.storeys()[storey].carriers;
        let loose = carriers.iter().filter(|&&chunk| instance.holder(chunk).island().is_some());
        if chunks.is_empty() || loose.count() * 2 > carriers.len() {
            instance.state.support.falling_storeys.push(storey);
        }
        crush(debris, world, physics, building, (storey, cause), &chunks);
    }
}

fn crush(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    building: BuildingId,
    (storey, cause): (StoreyId, CauseId),
    chunks: &[ChunkId],
) {
    report_failure(world, building, storey);
    world.buildings[building].state.support.crushed_at = world.now;
    let instance = &world.buildings[building];
    let folds = storeys::is_ductile(instance, storey);
    let (columns, chunks): (Vec<_>, Vec<_>) =
        chunks.iter().partition(|&&chunk| folds && instance.material(chunk).is_plastic());
    fold::begin(debris, world, physics, building, (storey, cause), columns);
    let (soonest, latest) = STAGGER_SECS;
    let delay = |random: &mut Random, _: &[ChunkId]| random.between(soonest, latest) as f32;
    schedule::schedule(debris, world, building, &chunks, (Some(storey), cause), delay);
}

/// A storey that groaned and then came down whole is crushed twice, but fails only once.
fn report_failure(world: &mut World, building: BuildingId, storey: StoreyId) {
    let state = &mut world.buildings[building].state;
    if !state.support.reported_storeys.contains(&storey) {
        state.support.reported_storeys.push(storey);
        world.report.events.push(Event::StoreyFailed { building, storey, by: state.hooks.instigator });
    }
}

/// Crushes the lowest of the storeys that came down whole, once they have been slowed, at one blow or by degrees.
pub fn pancake(debris: &mut Debris, world: &mut World, physics: &mut Physics, building: BuildingId) {
    let instance = &world.buildings[building];
    let (storeys, support) = (instance.archetype.storeys(), &instance.state.support);
    let loose = support.falling_storeys.iter().filter_map(|&storey| {
        let moving = islands_with(debris, instance, storey).filter(|island| island.pool.is_some());
        Some((storey, moving.max_by(|a, b| a.mass.total_cmp(&b.mass))?))
    });
    let height = |&(storey, island): &(StoreyId, &Island)| island.pose.transform_point(storeys[storey].centre).y;
    let Some((storey, island)) = loose.min_by(|a, b| height(a).total_cmp(&height(b))) else {
        return end_broken_storeys(debris, world, building);
    };
    let speed = island.motion.linear.dot(physics.gravity.normalize_or_zero());
    let is_due = world.now >= support.crushed_at.after(PANCAKE_SECS);
    if !is_due || support.fastest_fall - speed < PANCAKE_SPEED {
        let fastest = &mut world.buildings[building].state.support.fastest_fall;
        *fastest = fastest.max(speed);
        return;
    }
    // A lower storey may have broken up as it landed, and what is left of it goes first.
    let is_lower =
        |own: &StoreyId| storeys[*own].unit == storeys[storey].unit && storeys[*own].floor < storeys[storey].floor;
    let mut due: Vec<StoreyId> = support.falling_storeys.iter().copied().filter(is_lower).collect();
    due.sort_unstable();
    for storey in due.into_iter().chain([storey]) {
        let instance = &mut world.buildings[building];
        let mut chunks = storeys::crushed(instance, storey, |holder| matches!(holder, Holder::Island(_)));
        let state = &mut instance.state;
        chunks.retain(|&chunk| !state.support.failing[chunk]);
        state.support.falling_storeys.retain(|&falling| falling != storey);
        state.support.fastest_fall = 0.0;
        let cause = state.causes.record(world.step, Reason::Landing, None);
        crush(debris, world, physics, building, (storey, cause), &chunks);
    }
}

/// Ends the storeys that broke up before their turn came to be crushed.
fn end_broken_storeys(debris: &Debris, world: &mut World, building: BuildingId) {
    let instance = &world.buildings[building];
    let is_broken = |&storey: &StoreyId| {
        islands_with(debris, instance, storey).next().is_none()
            && storeys::crushed(instance, storey, |holder| holder == Holder::Standing).is_empty()
    };
    let mut broken: Vec<StoreyId> = instance.state.support.falling_storeys.iter().copied().filter(is_broken).collect();
    broken.sort_unstable();
    world.buildings[building].state.support.falling_storeys.retain(|storey| !broken.contains(storey));
    broken.into_iter().for_each(|storey| report_failure(world, building, storey));
}

/// Returns the islands that are large enough to stand for a storey, once for each of its carriers in them.
fn islands_with<'a>(debris: &'a Debris, instance: &'a Instance, storey: StoreyId) -> impl Iterator<Item = &'a Island> {
    let carriers = &instance.archetype.storeys()[storey].carriers;
    let islands = carriers.iter().filter_map(|&chunk| debris.islands.get(instance.holder(chunk).island()?));
    islands.filter(|island| island.pieces.len() * ONE_CARRIER_IN >= carriers.len())
}
