//! Chunks that a rule has let go come loose clump by clump, each at a step fixed in advance.

use super::islands::flood;
use crate::archetype::{Archetype, Seam};
use crate::building::State;
use crate::id::{ChunkId, StoreyId};

#[derive(Clone, Debug)]
pub struct Release {
    pub step: u64,
    pub chunks: Vec<ChunkId>,
    /// The storey that pushes them out as it comes down.
    pub storey: Option<StoreyId>,
}

/// Splits `chunks` along the finest seams that give no more than `most` clumps.
pub fn clumps(archetype: &Archetype, state: &mut State, chunks: &[ChunkId], most: usize) -> Vec<Vec<ChunkId>> {
    let mut sorted = chunks.to_vec();
    sorted.sort_unstable();
    let mut seen = std::mem::take(&mut state.support.scratch);
    let mut along = |seam: Seam| {
        seen.clear();
        flood(archetype, &mut seen, sorted.iter().copied(), |link| {
            state.holds(link.bond)
                && archetype.bonds()[link.bond].seam < seam
                && sorted.binary_search(&link.other).is_ok()
        })
    };
    let clumps = Some(along(Seam::Fine)).filter(|clumps| clumps.len() <= most).unwrap_or_else(|| along(Seam::Coarse));
    state.support.scratch = seen;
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
