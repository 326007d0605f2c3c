//! Turns what a step changed into a record of it.

use super::step::{Arrival, Change, ChangeKind, Step};
use crate::api::destruction::Destruction;
use crate::api::net::Meter;
use crate::api::recording::flights::FlightLog;
use crate::data::id::{BondId, BuildingId, IslandId, PieceId};
use crate::rules::building::Instance;
use crate::rules::building::cosmetic::Driver;
use crate::runtime::cosmetic;
use crate::runtime::debris::Debris;
use crate::runtime::playback::apply::Applier;
use crate::runtime::playback::changes;
use crate::runtime::playback::changes::Note;
use crate::runtime::playback::recorded::PieceChange;
use crate::runtime::simulation::Simulation;
use crate::runtime::world::World;
use slotmap::SecondaryMap;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
struct Known {
    resets: u32,
    fragments: usize,
    energy: f32,
    yielded: BTreeSet<BondId>,
    flights: FlightLog,
}

/// Remembers what it has recorded, so that each step holds only what is new. It can begin in mid-run.
#[derive(Clone, Default)]
pub struct Observer {
    buildings: SecondaryMap<BuildingId, Known>,
    islands: SecondaryMap<IslandId, ()>,
    meter: Meter,
}

impl Observer {
    /// The step that has just ended. Call it after every step.
    pub fn observe(&mut self, destruction: &Destruction) -> Step {
        let (debris, world) = (destruction.debris(), destruction.world());
        self.meter.update(destruction);
        let mut step = Step {
            number: world.step,
            seconds: world.now.secs(),
            hash: destruction.hash(),
            counters: world.report.counters,
            timings: world.report.timings,
            frame: None,
            costs: destruction.costs(),
            peak_energy: 0.0,
            kbit_per_sec: self.meter.bandwidth().kbit_per_sec(),
            events: world.report.events.to_vec(),
            changes: Vec::new(),
            projectiles: destruction.projectiles().map(|ball| (ball.pose.into(), ball.radius)).collect(),
            vehicles: destruction.vehicles.iter().map(|&(place, pose)| (place, pose.into())).collect(),
            inputs: destruction.inputs().to_vec(),
            arrivals: Vec::new(),
        };
        self.buildings.retain(|building, _| {
            let is_gone = !world.buildings.contains_key(building);
            step.changes.extend(is_gone.then_some(Change { building, kind: ChangeKind::Despawned }));
            !is_gone
        });

        let mut pieces: Vec<(BuildingId, PieceId)> = changes::pieces_that_changed(&world.report).collect();
        let mut cracked: BTreeSet<_> = world.report.cracked.iter().copied().collect();
        for view in destruction.buildings() {
            let (building, instance) = (view.id, view.instance);
            if self.buildings.get(building).is_none_or(|known| known.resets != instance.resets) {
                let (archetype, scale) = (instance.archetype.unscaled().clone(), instance.archetype.scale());
                let (name, place, collapse_energy) =
                    (instance.name.clone(), instance.pose.into(), view.collapse_energy());
                step.arrivals
                    .push((Arrival { building, name, place, scale, collapse_energy, lod: instance.lod }, archetype));
                self.buildings.insert(building, Known { resets: instance.resets, ..Known::default() });
                pieces.extend(instance.state.pieces.ids().map(|piece| (building, piece)));
                cracked.extend(
                    instance
                        .state
                        .pieces
                        .ids()
                        .zip(instance.archetype.base().chunks().ids())
                        .map(|(_, chunk)| (building, chunk)),
                );
            }
            self.note_growth(building, instance, view.recent_energy(), &mut step);
        }
        self.note_pieces(debris, world, pieces, &mut step);
        step.changes.extend(cracked.into_iter().filter_map(|(building, chunk)| {
            let health = world.buildings.get(building)?.state.pieces.get(chunk.into())?.health;
            (health < 1.0).then_some(Change { building, kind: ChangeKind::Cracked(chunk, health) })
        }));
        step
    }

    /// Moves the cosmetic debris as an earlier record of the step that has just ended has it. Call it before
    /// [`observe`](Self::observe) when a step is taken again, since a solver that starts anew would go another way.
    #[doc(hidden)]
    pub fn repeat_cosmetic(&self, destruction: &mut Destruction, record: &Step) {
        let Simulation { debris, world, .. } = destruction.simulation_mut();
        for (building, known) in &self.buildings {
            let cosmetics = world.buildings.get(building).into_iter().flat_map(|own| own.state.cosmetics.iter());
            let solved = cosmetics.filter(|own| matches!(own.driver, Driver::Solver(_)));
            for own in solved.filter_map(|own| known.flights.get(own.piece)).collect::<Vec<_>>() {
                cosmetic::set(world, building, own);
            }
        }
        for Change { building, kind } in &record.changes {
            if let ChangeKind::Piece(change @ (PieceChange::Cosmetic { piece, .. } | PieceChange::Dust(piece, _))) =
                kind
                && world.buildings.get(*building).is_some_and(|own| own.cosmetic(*piece).is_some())
            {
                Applier::new(debris, world, *building, world.now).apply(change);
            }
        }
        world.note_moves();
        cosmetic::count(world);
        world.report.counters.gpu_overflows = record.counters.gpu_overflows;
        world.report.counters.gpu_time = record.counters.gpu_time;
        world.report.end_step();
    }

    fn note_growth(&mut self, building: BuildingId, instance: &Instance, energy: f32, step: &mut Step) {
        let known = &mut self.buildings[building];
        let growth = changes::growth(instance, known.fragments).chain(changes::yields(instance, &mut known.yielded));
        step.changes.extend(growth.map(|change| Change { building, kind: ChangeKind::Piece(change) }));
        known.fragments = instance.state.fragments.len();
        if std::mem::replace(&mut known.energy, energy) != energy {
            step.changes.push(Change { building, kind: ChangeKind::Energy(energy) });
        }
        step.peak_energy = step.peak_energy.max(energy);
    }

    fn note_pieces(&mut self, debris: &Debris, world: &World, pieces: Vec<(BuildingId, PieceId)>, step: &mut Step) {
        changes::note_pieces(&world.buildings, pieces, |building, noted| {
            let mut note = |kind| step.changes.push(Change { building, kind });
            match noted {
                Note::Ended(change) => note(ChangeKind::Piece(change)),
                Note::Cosmetic(own) => {
                    let change = self.buildings[building].flights.note(&world.buildings[building], own, world.now);
                    change.map(ChangeKind::Piece).into_iter().for_each(note);
                }
                Note::Island(id) => {
                    let island = &debris.islands[id];
                    if self.islands.insert(id, ()).is_none() {
                        note(ChangeKind::Piece(PieceChange::Island(island.pieces.to_vec())));
                    }
                    let (place, state, trigger, pool) = (island.pose.into(), island.state, island.trigger, island.pool);
                    note(ChangeKind::Moved { piece: island.pieces[0], place, state, trigger, pool });
                }
            }
        });
    }
}
