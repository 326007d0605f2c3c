//! Chunks that a rule has let go come loose clump by clump, each at a step fixed in advance.

use super::islands::flood;
use crate::data::archetype::{Archetype, Seam};
use crate::data::id::{ChunkId, StoreyId};
use crate::data::math::{Vec3, squared};
use crate::data::memory::List;
use crate::rules::building::{CauseId, State};
use crate::runtime::debris::{IslandId, blocks};

#[derive(Clone, Debug)]
pub struct Release {
    pub step: u64,
    pub chunks: List<ChunkId>,
    /// The storey that pushes them out as it comes down.
    pub storey: Option<StoreyId>,
    pub cause: CauseId,
}

/// A storey between its failure and a moment after its carriers let go. Times are in steps.
#[derive(Clone, Copy, Debug)]
pub struct Groan {
    pub storey: StoreyId,
    pub cause: CauseId,
    pub began: u64,
    pub goes: u64,
    /// By now the fall has caught up with the sag.
    pub ends: u64,
    pub deepest_sag: f32,
}

impl Groan {
    pub fn sag(&self, step: u64) -> f32 {
        let share = |from: u64, to: u64| (step.saturating_sub(from) as f32 / (to - from).max(1) as f32).min(1.0);
        self.deepest_sag * share(self.began, self.goes) * (1.0 - squared(share(self.goes, self.ends)))
    }
}

/// A clump of a failed storey that is on its way out.
#[derive(Clone, Copy, Debug)]
pub struct Shove {
    pub island: IslandId,
    pub velocity: Vec3,
    pub until_step: u64,
}

/// Which third of its storey's height a chunk is in. A taller clump could prop the storey up again.
fn tier(archetype: &Archetype, chunk: ChunkId) -> Option<i32> {
    let chunk = &archetype.chunks()[chunk];
    let storey = &archetype.storeys()[chunk.storey?];
    Some(((chunk.solid.centre.y - storey.floor) / (storey.ceiling - storey.floor) * 3.0) as i32)
}

/// Splits `chunks` along their seams and tiers, then joins the smallest clumps until there are `most` or fewer.
pub fn clumps(archetype: &Archetype, state: &mut State, chunks: &[ChunkId], most: usize) -> List<List<ChunkId>> {
    let mut sorted: List<ChunkId> = chunks.iter().copied().collect();
    sorted.sort_unstable();

    let mut seen = std::mem::take(&mut state.support.scratch);
    seen.clear();
    let clumps = flood(archetype, &mut seen, sorted.iter().copied(), |link| {
        let bond = &archetype.bonds()[link.bond];
        let [first, second] = bond.chunks.map(|chunk| tier(archetype, chunk));
        state.holds(link.bond)
            && bond.seam == Seam::None
            && first == second
            && sorted.binary_search(&link.other).is_ok()
    });
    state.support.scratch = seen;

    let clumps = blocks::join_smallest(archetype, clumps, most, |link| state.holds(link.bond));
    clumps.into_iter().map(|(chunks, _)| chunks).collect()
}

/// Breaks the bonds between a clump and everything else.
pub fn cut_loose(archetype: &Archetype, state: &mut State, clump: &[ChunkId]) {
    for &chunk in clump {
        if state.hooks.protects(archetype, chunk) {
            continue;
        }
        state.unanchor(chunk);
        for link in archetype.graph.links(chunk) {
            if clump.binary_search(&link.other).is_err() {
                state.weaken(archetype, link.bond, 1.0);
            }
        }
    }
}
