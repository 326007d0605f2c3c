//! `Upward`: a chunk that was carried from below at the bake must go on being so.

use super::islands::SearchResult;
use crate::data::archetype::{Archetype, Link};
use crate::data::id::ChunkId;
use crate::rules::building::state::State;

/// Marks as failing, and returns, the standing chunks that have lost their support, with all that stood on them.
pub fn find_unsupported(archetype: &Archetype, state: &mut State) -> Vec<ChunkId> {
    let mut suspects = std::mem::take(&mut state.support.upward_suspects);
    let mut search = std::mem::take(&mut state.support.searches.quick);
    let mut held = std::mem::take(&mut state.support.scratch);
    held.clear();

    let mut unsupported = Vec::new();
    while let Some(suspect) = suspects.pop() {
        if !state.stands(suspect) || state.support.failing[suspect] {
            continue;
        }
        let may_rest_on = |chunk: ChunkId, link: &Link| {
            state.holds(link.bond)
                && !state.support.failing[link.other]
                && (link.is_down || !archetype.graph.upright[chunk])
        };
        search.start(suspect);
        match search.run(
            archetype,
            &mut { usize::MAX },
            |chunk| state.chunk(chunk).anchored || held.has(chunk),
            may_rest_on,
        ) {
            // Support has a direction here, so only the path itself is known to be held.
            SearchResult::Held => search.path.iter().for_each(|&(chunk, _)| _ = held.add(chunk)),
            _ => {
                for &chunk in &search.visited {
                    state.support.failing[chunk] = true;
                    let links = archetype.graph.links(chunk).iter();
                    suspects.extend(links.filter(|link| state.holds(link.bond)).map(|link| link.other));
                }
                unsupported.extend(search.visited.iter().copied());
            }
        }
    }
    state.support.upward_suspects = suspects;
    state.support.searches.quick = search;
    state.support.scratch = held;
    unsupported
}
