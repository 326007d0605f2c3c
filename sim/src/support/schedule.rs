//! Chunks that a rule has let go come loose clump by clump, each at a step fixed in advance.

use super::islands::flood;
use crate::archetype::{Archetype, Link, Seam};
use crate::building::{CauseId, State};
use crate::debris::IslandId;
use crate::id::{ChunkId, StoreyId};
use crate::math::{Vec3, squared};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Debug)]
pub struct Release {
    pub step: u64,
    pub chunks: Vec<ChunkId>,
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
pub fn clumps(archetype: &Archetype, state: &mut State, chunks: &[ChunkId], most: usize) -> Vec<Vec<ChunkId>> {
    let mut sorted = chunks.to_vec();
    sorted.sort_unstable();
    let place = |link: &Link| sorted.binary_search(&link.other).ok();
    let mut seen = std::mem::take(&mut state.support.scratch);
    seen.clear();
    let mut clumps = flood(archetype, &mut seen, sorted.iter().copied(), |link| {
        let bond = &archetype.bonds()[link.bond];
        let [first, second] = bond.chunks.map(|chunk| tier(archetype, chunk));
        state.holds(link.bond) && bond.seam == Seam::None && first == second && place(link).is_some()
    });
    state.support.scratch = seen;

    let mut clump_at = vec![0; sorted.len()];
    let assign = |clump_at: &mut [usize], chunks: &[ChunkId], clump: usize| {
        chunks.iter().filter_map(|chunk| sorted.binary_search(chunk).ok()).for_each(|at| clump_at[at] = clump);
    };
    clumps.iter().enumerate().for_each(|(clump, chunks)| assign(&mut clump_at, chunks, clump));
    let mut smallest: BinaryHeap<_> =
        clumps.iter().enumerate().map(|(clump, chunks)| Reverse((chunks.len(), clump))).collect();
    let mut count = clumps.len();
    while let Some(Reverse((len, clump))) = smallest.pop().filter(|_| count > most) {
        let links =
            clumps[clump].iter().flat_map(|&chunk| archetype.graph.links(chunk)).filter(|link| state.holds(link.bond));
        let neighbours = links.filter_map(place).map(|at| clump_at[at]).filter(|&other| other != clump);
        let Some(other) =
            neighbours.min_by_key(|&other| (clumps[other].len(), other)).filter(|_| clumps[clump].len() == len)
        else {
            continue;
        };
        let joining = std::mem::take(&mut clumps[clump]);
        assign(&mut clump_at, &joining, other);
        clumps[other].extend(joining);
        smallest.push(Reverse((clumps[other].len(), other)));
        count -= 1;
    }
    clumps.retain(|chunks| !chunks.is_empty());
    clumps
}

/// Breaks the bonds between a clump and everything else.
pub fn cut_loose(archetype: &Archetype, state: &mut State, clump: &[ChunkId]) {
    for &chunk in clump {
        state.unanchor(chunk);
        for link in archetype.graph.links(chunk) {
            if clump.binary_search(&link.other).is_err() {
                state.weaken(archetype, link.bond, 1.0);
            }
        }
    }
}
