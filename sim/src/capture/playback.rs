//! Shows a capture's pieces moving, with no physics and no need of the game that recorded it.

use super::step::{Arrival, Change, ChangeKind, Place};
use super::{Capture, Step};
use crate::archetype::Archetype;
use crate::building::{BuildingId, EnergySource, Fragment, FragmentSolid, Holder, Instance, PieceSlot, State, Tuned};
use crate::debris::puppet;
use crate::destruction::Destruction;
use crate::id::{ChunkId, PieceId};
use crate::report::Event;
use crate::runner::Runner;
use crate::site::Site;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A capture, as far as it has been played. Poses, states, counters and events are as they were recorded.
/// Bonds and cracks are not recorded, and show as sound.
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
            _ => crate::STEP_SECS,
        };
        let runner = Runner::showing(step_secs.clamp(1e-4, 1.0));
        let mut playback = Self { capture: capture.clone(), played: 0, runner, buildings: BTreeMap::new() };
        capture.steps.first().into_iter().for_each(|first| playback.admit(first));
        playback
    }

    /// What there is to look at. It must not be stepped.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Plays one more step. Whether there was one.
    pub fn step(&mut self) -> bool {
        let Some(step) = self.capture.steps.get(self.played).cloned() else { return false };
        if self.played > 0 {
            self.admit(&step);
        }
        self.played += 1;
        let step_secs = self.runner.step_secs();
        let destruction = self.runner.destruction_mut();
        destruction
            .show_projectiles(step.projectiles.iter().filter_map(|&(place, radius)| Some((place.pose()?, radius))));
        let site = destruction.site_mut();
        site.report.clear();
        (site.step, site.seconds) = (self.played as u64, step.seconds);
        (site.report.counters, site.report.timings) = (step.counters, step.timings);
        for Change { building, kind } in &step.changes {
            // A file that names what is not there shows the rest.
            self.buildings.get(building).and_then(|&building| apply(site, building, kind, step_secs));
        }
        let here = |building| self.buildings.get(&building).copied().filter(|&here| site.buildings.contains_key(here));
        let events: Vec<Event> = step.events.iter().filter_map(|event| event.renamed(here)).collect();
        let charged = step.costs.iter().filter_map(|cost| Some((here(cost.building)?, cost.time)));
        site.report.charged = charged.collect();
        for event in events {
            if let Event::LodChanged { building, lod } = event {
                site.buildings[building].lod = lod;
            }
            site.report.events.extend(event.fits(site).then_some(event));
        }
        true
    }

    fn admit(&mut self, step: &Step) {
        let destruction = self.runner.destruction_mut();
        for (arrival, archetype) in &step.arrivals {
            self.buildings.remove(&arrival.building).into_iter().for_each(|old| remove(destruction.site_mut(), old));
            let instance = instance_of(destruction, arrival, archetype);
            self.buildings
                .extend(instance.map(|instance| (arrival.building, destruction.site_mut().buildings.insert(instance))));
        }
    }
}

fn instance_of(destruction: &mut Destruction, arrival: &Arrival, archetype: &Arc<Archetype>) -> Option<Instance> {
    let scale = Some(arrival.scale).filter(|scale| (0.01..=100.0).contains(scale))?;
    let archetype = destruction.at_scale(archetype.clone(), scale);
    let tuned = Tuned { collapse_energy: arrival.collapse_energy, ..Tuned::new(archetype.tuning(), &archetype).ok()? };
    let instance = Instance::new(archetype, arrival.place.pose()?, tuned, &[]);
    Some(Instance { name: arrival.name.clone(), lod: arrival.lod, ..instance })
}

fn remove(site: &mut Site, building: BuildingId) {
    puppet::clear(&mut site.debris, building);
    site.buildings.remove(building);
}

fn apply(site: &mut Site, building: BuildingId, change: &ChangeKind, step_secs: f32) -> Option<()> {
    let instance = site.buildings.get_mut(building)?;
    if !instance.is_awake() && !matches!(change, ChangeKind::Energy(_) | ChangeKind::Despawned) {
        instance.state = State::new(&instance.archetype, &[]);
    }
    match change {
        ChangeKind::Despawned => remove(site, building),
        &ChangeKind::Fragment(parent, index) => {
            instance.archetype.baked.fragments.get(index as usize)?;
            add_fragment(instance, parent, FragmentSolid::Baked(index))?;
        }
        &ChangeKind::Voxel(clump, index) => {
            instance.archetype.baked.fragments.get(index as usize).and(instance.archetype.chunks().get(clump))?;
            instance.state.chunk_mut(clump).ended_at = instance.pose;
            instance.add_voxel(clump, index);
        }
        ChangeKind::Shard(parent, solid) => {
            add_fragment(instance, *parent, FragmentSolid::Cut(solid.is_well_formed().then(|| solid.clone())?))?
        }
        ChangeKind::Island(pieces) => {
            let are_there = pieces.iter().all(|&piece| instance.state.pieces.get(piece).is_some());
            (are_there && !pieces.is_empty()).then_some(())?;
            pieces.iter().for_each(|&piece| take(site, building, piece));
            puppet::create(site, building, pieces);
        }
        &ChangeKind::Moved { piece, place, state, trigger, pool } => {
            let id = instance.state.pieces.get(piece)?.holder.island()?;
            puppet::place(site, id, (place.pose()?, step_secs), (state, trigger, pool));
        }
        &ChangeKind::Dust(piece, place) => end(site, building, piece, place, Holder::Dust)?,
        &ChangeKind::Split(piece, place) => end(site, building, piece, place, Holder::Split)?,
        &ChangeKind::Energy(joules) => {
            instance.energy = Default::default();
            instance.energy.add(f64::MAX, 1.0, EnergySource::Bodies, joules);
        }
    }
    Some(())
}

fn add_fragment(instance: &mut Instance, parent: ChunkId, solid: FragmentSolid) -> Option<()> {
    instance.archetype.chunks().get(parent)?;
    instance.state.fragments.push(Fragment { parent, solid });
    instance.state.pieces.push(PieceSlot { holder: Holder::Dust, ..PieceSlot::new(false) });
    Some(())
}

/// Takes a piece from whatever held it.
fn take(site: &mut Site, building: BuildingId, piece: PieceId) {
    let instance = &mut site.buildings[building];
    match std::mem::replace(&mut instance.state.pieces[piece].holder, Holder::Dust) {
        Holder::Standing => {
            instance.state.fallen_volume += f64::from(instance.stood(instance.chunk_of(piece)));
            instance.state.revision += 1;
        }
        Holder::Island(id) => puppet::release(&mut site.debris, id, piece),
        Holder::Carried => instance.note_carved_off(piece),
        Holder::Dust | Holder::Split => {}
    }
    instance.state.pieces[piece].anchored = false;
}

fn end(site: &mut Site, building: BuildingId, piece: PieceId, place: Place, holder: Holder) -> Option<()> {
    site.buildings[building].state.pieces.get(piece)?;
    take(site, building, piece);
    let slot = &mut site.buildings[building].state.pieces[piece];
    (slot.holder, slot.ended_at) = (holder, place.pose()?);
    Some(())
}
