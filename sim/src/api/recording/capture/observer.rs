//! Turns what a step changed into a record of it.

use super::step::{Arrival, Change, ChangeKind, Step};
use crate::api::destruction::Destruction;
use crate::api::recording::changes;
use crate::api::recording::changes::Note;
use crate::data::id::{BondId, BuildingId, IslandId, PieceId};
use crate::rules::building::{Buildings, Instance};
use crate::runtime::debris::Debris;
use crate::runtime::playback::recorded::PieceChange;
use slotmap::SecondaryMap;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
struct Known {
    resets: u32,
    fragments: usize,
    energy: f32,
    yielded: BTreeSet<BondId>,
}

/// Remembers what it has recorded, so that each step holds only what is new. It can begin in mid-run.
#[derive(Clone, Default)]
pub struct Observer {
    buildings: SecondaryMap<BuildingId, Known>,
    islands: SecondaryMap<IslandId, ()>,
}

impl Observer {
    /// The step that has just ended. Call it after every step.
    pub fn observe(&mut self, destruction: &Destruction) -> Step {
        let (debris, world) = (destruction.debris(), destruction.world());
        let mut step = Step {
            number: world.step,
            seconds: world.now.secs(),
            hash: destruction.hash(),
            counters: world.report.counters,
            timings: world.report.timings,
            frame: None,
            costs: destruction.costs(),
            peak_energy: 0.0,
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
            }
            self.note_growth(building, instance, view.recent_energy(), &mut step);
        }
        self.note_pieces(debris, &world.buildings, pieces, &mut step);
        step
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

    fn note_pieces(
        &mut self,
        debris: &Debris,
        buildings: &Buildings,
        pieces: Vec<(BuildingId, PieceId)>,
        step: &mut Step,
    ) {
        changes::note_pieces(buildings, pieces, |building, noted| {
            let mut note = |kind| step.changes.push(Change { building, kind });
            match noted {
                Note::Ended(change) => note(ChangeKind::Piece(change)),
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
