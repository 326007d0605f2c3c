//! Turns what a step changed into a record of it.

use super::step::{Arrival, Change, ChangeKind, Step};
use crate::building::{BuildingId, FragmentSolid, Holder, Instance};
use crate::debris::IslandId;
use crate::destruction::Destruction;
use crate::id::PieceId;
use crate::report::Event;
use crate::site::Site;
use slotmap::SecondaryMap;

#[derive(Clone, Copy)]
struct Known {
    resets: u32,
    fragments: usize,
    energy: f32,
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
        let site = destruction.site();
        let mut step = Step {
            number: site.step,
            seconds: site.seconds,
            hash: destruction.hash(),
            counters: site.report.counters,
            timings: site.report.timings,
            frame: None,
            costs: destruction.costs(),
            peak_energy: 0.0,
            events: site.report.events.to_vec(),
            changes: Vec::new(),
            projectiles: destruction.projectiles().map(|ball| (ball.pose.into(), ball.radius)).collect(),
            inputs: destruction.inputs().to_vec(),
            arrivals: Vec::new(),
        };
        self.buildings.retain(|building, _| {
            let is_gone = !site.buildings.contains_key(building);
            step.changes.extend(is_gone.then_some(Change { building, kind: ChangeKind::Despawned }));
            !is_gone
        });

        let mut pieces: Vec<(BuildingId, PieceId)> =
            site.report.moved.iter().map(|moved| (moved.building, moved.piece)).collect();
        pieces.extend(site.report.events.iter().filter_map(|event| match *event {
            Event::Debris { building, piece, .. } => Some((building, piece)),
            _ => None,
        }));
        for view in destruction.buildings() {
            let (building, instance) = (view.id, view.instance);
            if self.buildings.get(building).is_none_or(|known| known.resets != instance.resets) {
                let (archetype, scale) = destruction.original_of(&instance.archetype);
                let (name, place, collapse_energy) =
                    (instance.name.clone(), instance.pose.into(), view.collapse_energy());
                step.arrivals
                    .push((Arrival { building, name, place, scale, collapse_energy, lod: instance.lod }, archetype));
                self.buildings.insert(building, Known { resets: instance.resets, fragments: 0, energy: 0.0 });
                pieces.extend(instance.state.pieces.ids().map(|piece| (building, piece)));
            }
            self.note_growth(building, instance, view.recent_energy(), &mut step);
        }
        self.note_pieces(site, pieces, &mut step);
        step
    }

    fn note_growth(&mut self, building: BuildingId, instance: &Instance, energy: f32, step: &mut Step) {
        let known = &mut self.buildings[building];
        for fragment in &instance.state.fragments[known.fragments..] {
            let kind = match &fragment.solid {
                &FragmentSolid::Baked(index) if instance.carved(fragment.parent).is_some() => {
                    ChangeKind::Voxel(fragment.parent, index)
                }
                &FragmentSolid::Baked(index) => ChangeKind::Fragment(fragment.parent, index),
                FragmentSolid::Cut(solid) => ChangeKind::Shard(fragment.parent, solid.clone()),
            };
            step.changes.push(Change { building, kind });
        }
        known.fragments = instance.state.fragments.len();
        if std::mem::replace(&mut known.energy, energy) != energy {
            step.changes.push(Change { building, kind: ChangeKind::Energy(energy) });
        }
        step.peak_energy = step.peak_energy.max(energy);
    }

    fn note_pieces(&mut self, site: &Site, pieces: Vec<(BuildingId, PieceId)>, step: &mut Step) {
        let mut noted = SecondaryMap::new();
        for (building, piece) in pieces {
            let piece = site.buildings.get(building).map_or(piece, |instance| instance.carrier(piece));
            let Some(slot) = site.buildings.get(building).and_then(|instance| instance.state.pieces.get(piece)) else {
                continue;
            };
            let mut note = |kind| step.changes.push(Change { building, kind });
            match slot.holder {
                Holder::Standing | Holder::Carried => {}
                Holder::Dust => note(ChangeKind::Dust(piece, slot.ended_at.into())),
                Holder::Split => note(ChangeKind::Split(piece, slot.ended_at.into())),
                Holder::Island(id) if noted.insert(id, ()).is_none() => {
                    let island = &site.debris.islands[id];
                    if self.islands.insert(id, ()).is_none() {
                        note(ChangeKind::Island(island.pieces.to_vec()));
                    }
                    let (place, state, trigger, pool) = (island.pose.into(), island.state, island.trigger, island.pool);
                    note(ChangeKind::Moved { piece, place, state, trigger, pool });
                }
                Holder::Island(_) => {}
            }
        }
    }
}
