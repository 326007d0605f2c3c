//! `Counter` and `Margin`: two measures of what is left of a storey.

use crate::building::{Holder, Instance, StoreySupport, Tally};
use crate::design::Rule;
use crate::id::{ChunkId, StoreyId};

pub(crate) fn measure(instance: &Instance, id: StoreyId) -> StoreySupport {
    let storey = &instance.archetype.storeys()[id];
    let support = &instance.state.support;
    let carries =
        |chunk: ChunkId| instance.holder(chunk) == Holder::Standing && support.failing.get(chunk) != Some(&true);
    let worth = |chunk: ChunkId| instance.material(chunk).support;
    let tally = |shares: &mut dyn Iterator<Item = (f32, bool)>, fails_under| {
        let (now, original) = shares.fold((0.0, 0.0), |(now, original), (worth, is_left)| {
            (now + if is_left { f64::from(worth) } else { 0.0 }, original + f64::from(worth))
        });
        Tally { now: now as f32, original: original as f32, fails_under }
    };

    let (mut threshold, mut least_area) = (None, None);
    for rule in &instance.tuned.rules {
        match *rule {
            Rule::Counter { threshold: share } => threshold = Some(share),
            Rule::Margin { margin } => least_area = Some(1.0 / margin),
            Rule::Upward => {}
        }
    }
    let mut carriers = storey.carriers.iter().map(|&chunk| (worth(chunk), carries(chunk)));
    let mut lines = storey.lines.iter().map(|line| {
        let weakest = line.chunks.iter().map(|&chunk| worth(chunk)).reduce(f32::min).unwrap_or(0.0);
        (line.area * weakest, line.chunks.iter().all(|&chunk| carries(chunk)))
    });
    StoreySupport {
        storey: id,
        count: tally(&mut carriers, threshold),
        area: tally(&mut lines, least_area),
        failed: support.failed_storeys.get(id) == Some(&true),
    }
}

/// The chunks that a failed storey lets go, of those that are where `is_there` says.
///
/// Anchors stay, but for those that stand on the floor and reach half way up: they would hold the
/// storey above where it is, so its weight breaks them.
pub(super) fn crushed(instance: &Instance, id: StoreyId, is_there: impl Fn(Holder) -> bool) -> Vec<ChunkId> {
    let storey = &instance.archetype.storeys()[id];
    let height = storey.ceiling - storey.floor;
    let is_prop = |chunk: ChunkId| {
        let bounds = instance.archetype.chunks()[chunk].solid.hull.bounds();
        bounds.mins.y < storey.floor + height * 0.1 && bounds.maxs.y > storey.floor + height * 0.5
    };
    let goes = |&chunk: &ChunkId| {
        is_there(instance.holder(chunk)) && (!instance.state.chunk(chunk).anchored || is_prop(chunk))
    };
    storey.carriers.iter().copied().filter(goes).collect()
}
