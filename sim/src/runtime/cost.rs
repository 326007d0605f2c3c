//! Which buildings a step's time, bodies and evictions are due to.

use crate::data::event::Event;
use crate::data::formats::stored::stored;
use crate::data::formats::v2;
use crate::data::id::{BuildingId, MaterialId};
use crate::data::state::{DebrisState, Lod};
use crate::rules::building::Buildings;
use crate::runtime::debris::Debris;
use crate::runtime::report::Report;
use std::collections::BTreeMap;
use std::time::Duration;

/// What one material of one building took in a step.
///
/// Work on a building's damage, islands and stress is timed. The rest of the step, rapier's above all,
/// is shared out by the colliders that are moving.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// The building.
    pub building: BuildingId,
    /// Its level of detail.
    pub lod: Lod,
    /// Nothing for the work on the building as a whole.
    pub material: Option<MaterialId>,
    /// The time.
    pub time: Duration,
    /// Bodies from the pools. An island counts for the material of its first piece.
    pub bodies: u32,
    /// Islands that were evicted.
    pub evictions: u32,
}

stored!(struct Cost => v2::Cost { building, lod, material, time, bodies, evictions });

pub fn of(debris: &Debris, buildings: &Buildings, report: &Report) -> Vec<Cost> {
    // Each cost has the number of its moving colliders beside it.
    let mut costs: BTreeMap<(BuildingId, Option<MaterialId>), (Cost, u32)> = BTreeMap::new();
    let mut add = |building: BuildingId, piece, change: &dyn Fn(&mut (Cost, u32))| {
        let Some(instance) = buildings.get(building) else { return };
        let material = Option::map(piece, |piece| instance.material_id(piece));
        let nothing = Cost { building, lod: instance.lod, material, time: Duration::ZERO, bodies: 0, evictions: 0 };
        change(costs.entry((building, material)).or_insert((nothing, 0)));
    };
    report.charged.iter().for_each(|&(building, time)| add(building, None, &|(cost, _)| cost.time += time));
    for (_, island) in debris.live() {
        add(island.building, Some(island.pieces[0]), &|(cost, colliders)| {
            cost.bodies += 1;
            *colliders += if island.state == DebrisState::Moving { island.colliders } else { 0 };
        });
    }
    for event in &report.events {
        if let &Event::Evicted { building, piece, .. } = event {
            let is_known = buildings.get(building).is_some_and(|instance| instance.state.pieces.get(piece).is_some());
            add(building, is_known.then_some(piece), &|(cost, _)| cost.evictions += 1);
        }
    }
    let shared = report.timings.total().saturating_sub(report.charged.iter().map(|&(_, time)| time).sum());
    let all: u32 = costs.values().map(|&(_, colliders)| colliders).sum();
    let share = |colliders: u32| shared.mul_f64(f64::from(colliders) / f64::from(all.max(1)));
    costs.into_values().map(|(cost, colliders)| Cost { time: cost.time + share(colliders), ..cost }).collect()
}
