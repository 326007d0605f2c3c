//! Shows a capture's pieces moving, with no physics and no need of the game that recorded it.

use super::Capture;
use super::step::{Arrival, Change, ChangeKind, Step};
use crate::api::destruction::Destruction;
use crate::api::runner::{Runner, STEP_SECS};
use crate::data::archetype::Archetype;
use crate::data::event::Event;
use crate::data::id::BuildingId;
use crate::data::time::Time;
use crate::data::tuned::Tuned;
use crate::rules::building::energy::EnergySource;
use crate::rules::building::{Buildings, Instance};
use crate::runtime::cosmetic;
use crate::runtime::debris::{Debris, kinematic};
use crate::runtime::playback::apply::Applier;
use crate::runtime::simulation::Simulation;
use crate::runtime::world::World;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A capture, as far as it has been played. Poses, states, cracks, counters and events are as they were recorded.
/// Bonds are not recorded, and show as sound.
#[derive(Clone)]
pub struct Playback {
    capture: Arc<Capture>,
    played: usize,
    runner: Runner,
    /// What each recorded id is here.
    buildings: BTreeMap<BuildingId, BuildingId>,
}

impl Playback {
    /// Before the first step, with that step's buildings standing.
    pub fn new(capture: Arc<Capture>) -> Self {
        let step_secs = match &capture.steps[..] {
            [first, second, ..] => (second.seconds - first.seconds) as f32,
            _ => STEP_SECS,
        };
        let runner = Runner::showing(
            step_secs.clamp(1e-4, 1.0),
            capture.setup.as_ref().map(|setup| (&setup.scene, &setup.scenario)),
        );
        let mut playback = Self { capture: capture.clone(), played: 0, runner, buildings: BTreeMap::new() };
        capture.steps.first().into_iter().for_each(|first| playback.admit(first));
        playback
    }

    /// What there is to look at. It must not be stepped.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Plays one more step, and returns whether there was one.
    pub fn step(&mut self) -> bool {
        let Some(step) = self.capture.steps.get(self.played).cloned() else { return false };
        if self.played > 0 {
            self.admit(&step);
        }
        self.played += 1;
        let step_secs = self.runner.step_secs();
        let destruction = self.runner.destruction_mut();
        show_totals(destruction, &step, (self.played as u64, step_secs));
        let Simulation { debris, world, .. } = destruction.simulation_mut();
        for Change { building, kind } in &step.changes {
            // A file that names what is not there shows the rest.
            self.buildings
                .get(building)
                .and_then(|&building| apply(debris, world, building, kind, (world.now, step_secs)));
        }
        show_cosmetic(world);
        world.note_moves();
        world.buildings.values_mut().for_each(|instance| _ = instance.measure_losses());
        let here = |building| self.buildings.get(&building).copied().filter(|&here| world.buildings.contains_key(here));
        let events: Vec<Event> = step.events.iter().filter_map(|event| event.renamed(here)).collect();
        let charged = step.costs.iter().filter_map(|cost| Some((here(cost.building)?, cost.time)));
        world.report.charged = charged.collect();
        for event in events {
            if let Event::LodChanged { building, lod } = event {
                world.buildings[building].lod = lod;
            }
            if event.building().is_none_or(|building| event.fits(&world.buildings[building].archetype)) {
                world.report.events.push(event);
            }
        }
        world.report.end_step();
        true
    }

    fn admit(&mut self, step: &Step) {
        let destruction = self.runner.destruction_mut();
        for (arrival, archetype) in &step.arrivals {
            let instance = instance_of(destruction, arrival, archetype);
            let Simulation { debris, world, .. } = destruction.simulation_mut();
            if let Some(old) = self.buildings.remove(&arrival.building) {
                remove(debris, &mut world.buildings, old);
            }
            self.buildings.extend(instance.map(|instance| (arrival.building, world.buildings.insert(instance))));
        }
    }
}

fn instance_of(destruction: &mut Destruction, arrival: &Arrival, archetype: &Arc<Archetype>) -> Option<Instance> {
    let scale = Some(arrival.scale).filter(|scale| (0.01..=100.0).contains(scale))?;
    let archetype = destruction.at_scale(archetype.clone(), scale);
    let tuned = Tuned { collapse_energy: arrival.collapse_energy, ..Tuned::new(archetype.tuning(), &archetype).ok()? };
    let instance = Instance::new(archetype, arrival.place.pose()?, tuned.into(), Vec::new());
    Some(Instance { name: arrival.name.clone(), lod: arrival.lod, ..instance })
}

fn remove(debris: &mut Debris, buildings: &mut Buildings, building: BuildingId) {
    kinematic::clear(debris, building);
    buildings.remove(building);
}

/// Begins to show a step, with all of it that is not its buildings'. `number` counts it.
pub(super) fn show_totals(destruction: &mut Destruction, step: &Step, (number, step_secs): (u64, f32)) {
    destruction.show_projectiles(step.projectiles.iter().filter_map(|&(place, radius)| Some((place.pose()?, radius))));
    destruction.vehicles = step.vehicles.iter().filter_map(|&(place, pose)| Some((place, pose.pose()?))).collect();
    let world = &mut destruction.simulation_mut().world;
    world.report.clear();
    world.step = number;
    world.now = Time::from_secs(number as f64 * f64::from(step_secs));
    world.pose_time = world.now;
    // The ground of a game that recorded this is not known, and the records say what fell out of the world.
    world.lowest = f32::MIN;
    world.report.counters = step.counters;
    world.report.timings = step.timings;
}

/// Lists the cosmetic debris that is in flight as moved.
pub(super) fn show_cosmetic(world: &mut World) {
    let with_any = world.buildings.iter().filter(|(_, instance)| instance.state.cosmetics.bounds.is_some());
    with_any.map(|(id, _)| id).collect::<Vec<_>>().into_iter().for_each(|id| cosmetic::advance(world, id, None));
}

/// `time` is the end of the step that made the change.
pub(super) fn apply(
    debris: &mut Debris,
    world: &mut World,
    building: BuildingId,
    change: &ChangeKind,
    (time, step_secs): (Time, f32),
) -> Option<()> {
    let instance = world.buildings.get_mut(building)?;
    if !instance.is_active() && !matches!(change, ChangeKind::Energy(_) | ChangeKind::Despawned) {
        instance.activate();
    }
    match change {
        ChangeKind::Despawned => remove(debris, &mut world.buildings, building),
        ChangeKind::Piece(change) => {
            let mut applier = Applier::new(debris, world, building, time);
            applier.apply(change)?;
            applier.finish();
            world.buildings[building].state.revision += 1;
        }
        &ChangeKind::Moved { piece, place, state, trigger, pool } => {
            let id = instance.state.pieces.get(piece)?.holder.island()?;
            kinematic::show(debris, world, id, (place.pose()?, step_secs), (state, trigger, pool));
        }
        &ChangeKind::Cracked(chunk, health) => {
            instance.archetype.chunks().get(chunk).filter(|_| health.is_finite())?;
            instance.state.pieces[chunk.into()].health = health.clamp(0.0, 1.0);
            instance.restamp(world.report.began);
            world.report.cracked.push((building, chunk));
        }
        &ChangeKind::Energy(joules) => {
            instance.energy = Default::default();
            instance.energy.add(f64::MAX, 1.0, EnergySource::Bodies, joules);
        }
    }
    Some(())
}
