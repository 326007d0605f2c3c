//! `Counter` and `Margin`: two measures of what is left of a storey.

use crate::data::archetype::{Chunk, PlumbLine};
use crate::data::id::{ChunkId, StoreyId};
use crate::rules::building::Instance;
use crate::rules::building::causes::{CauseId, Reason};
use crate::rules::building::state::Holder;
use crate::rules::building::tally::{StoreySupport, Tally};
use crate::rules::commands::{FractureBatch, FractureCommand};

pub fn measure(instance: &Instance, id: StoreyId) -> StoreySupport {
    let storey = &instance.archetype.storeys()[id];
    let support = &instance.state.support;
    let carries =
        |chunk: ChunkId| instance.holder(chunk) == Holder::Standing && support.failing.get(chunk) != Some(&true);
    let worth = |chunk: ChunkId| worth(instance, chunk);
    let tally = |shares: &mut dyn Iterator<Item = (f32, bool)>, fails_under| {
        let (now, original) = shares.fold((0.0, 0.0), |(now, original), (worth, is_left)| {
            (now + if is_left { f64::from(worth) } else { 0.0 }, original + f64::from(worth))
        });
        Tally { now: now as f32, original: original as f32, fails_under }
    };

    let (threshold, least_area) = instance.tuned.storey_limits[id];
    let mut carriers = storey.carriers.iter().map(|&chunk| (worth(chunk), carries(chunk)));
    let mut lines = storey.lines.iter().map(|line| {
        let weakest = line.chunks.iter().map(|&chunk| worth(chunk)).reduce(f32::min).unwrap_or(0.0);
        (line.area * weakest, line.chunks.iter().all(|&chunk| carries(chunk)))
    });
    StoreySupport {
        storey: id,
        count: tally(&mut carriers, threshold),
        area: tally(&mut lines, least_area),
        failed: support.has_failed(id),
        is_groaning: support.groans.iter().any(|groan| groan.storey == id),
    }
}

/// The chunks that a failed storey lets go, of those that are where `is_there` says.
///
/// Anchors stay, but for those that stand on the floor and reach half way up: they would hold the
/// storey above where it is, so its weight breaks them.
pub fn crushed(instance: &Instance, id: StoreyId, is_there: impl Fn(Holder) -> bool) -> Vec<ChunkId> {
    let storey = &instance.archetype.storeys()[id];
    let height = storey.ceiling - storey.floor;
    let is_prop = |chunk: ChunkId| {
        let bounds = instance.archetype.chunks()[chunk].solid.hull.bounds();
        bounds.mins.y < storey.floor + height * 0.1 && bounds.maxs.y > storey.floor + height * 0.5
    };
    let goes = |&chunk: &ChunkId| {
        is_there(instance.holder(chunk)) && (!instance.state.chunk(chunk).anchored || is_prop(chunk))
    };
    // What it shares with other units goes too. Whole, it would bridge the gap on their supports.
    let is_shared = |chunk: &Chunk| {
        let units = &instance.archetype.parts()[chunk.part].units;
        units.len() > 1
            && storey.unit.as_ref().is_some_and(|unit| units.contains(unit))
            && chunk.solid.centre.y > storey.floor
    };
    let shared = instance.archetype.chunks().entries().filter(|(_, chunk)| is_shared(chunk)).map(|(chunk, _)| chunk);
    storey.carriers.iter().copied().chain(shared).filter(goes).collect()
}

fn worth(instance: &Instance, chunk: ChunkId) -> f32 {
    instance.archetype.chunks()[chunk].support.unwrap_or(instance.material(chunk).support)
}

/// The storeys that the rules now give up, each with the rule that does.
pub fn failures(instance: &Instance) -> Vec<(StoreyId, Reason)> {
    let mut failures = Vec::new();
    for storey in instance.archetype.storeys().ids() {
        if instance.tuned.storey_limits[storey] == (None, None) || instance.state.support.has_failed(storey) {
            continue;
        }
        let StoreySupport { count, area, .. } = measure(instance, storey);
        if area.fails() {
            failures.push((storey, Reason::Margin { storey, area }));
        } else if count.fails() {
            failures.push((storey, Reason::Counter { storey, count }));
        }
    }
    failures
}

/// What last took a carrier from the storey.
pub fn last_loss(instance: &Instance, id: StoreyId) -> Option<CauseId> {
    let (state, carriers) = (&instance.state, &instance.archetype.storeys()[id].carriers);
    // A carrier that another rule has only just let go has no cause of its own yet.
    let is_pending = carriers.iter().any(|&chunk| state.stands(chunk) && state.support.failing[chunk]);
    if is_pending {
        return state.causes.latest();
    }
    state.causes.last_to_fell(carriers).or(state.causes.latest())
}

/// Whether most of what carries the storey is steel, or behaves like it.
pub fn is_ductile(instance: &Instance, id: StoreyId) -> bool {
    let share = |line: &PlumbLine| {
        let is_ductile = line.chunks.iter().all(|&chunk| instance.material(chunk).is_plastic());
        line.area
            * line.chunks.first().map_or(0.0, |&chunk| worth(instance, chunk))
            * if is_ductile { 1.0 } else { -1.0 }
    };
    instance.archetype.storeys()[id].lines.iter().map(share).sum::<f32>() > 0.0
}

/// Parts a unit, from a failed storey up, from the rest of the building, which would else hold it up.
pub fn cut_unit_loose(instance: &Instance, id: StoreyId, batch: &mut FractureBatch) {
    let archetype = &instance.archetype;
    let storey = &archetype.storeys()[id];
    let Some(unit) = &storey.unit else { return };
    let is_inside = |chunk: ChunkId| archetype.parts()[archetype.chunks()[chunk].part].units.contains(unit);
    for (bond, face) in archetype.bonds().entries() {
        if face.centre.y > storey.floor + (storey.ceiling - storey.floor) * 0.01
            && is_inside(face.chunks[0]) != is_inside(face.chunks[1])
        {
            batch.push(FractureCommand::break_bond(bond));
        }
    }
}
