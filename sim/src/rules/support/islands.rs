//! The rule that always holds: what has no path of bonds to an anchor falls.

use crate::data::archetype::{Archetype, Link};
use crate::data::id::ChunkId;
use crate::rules::building::state::{Holder, State};
use crate::rules::building::support_state::{Marks, Search, Searches};

/// A search that visits more chunks than this is put off, so that small debris never waits for it.
const QUICK_VISITS: usize = 400;
/// What one building's long searches may visit in a step.
const VISITS_PER_STEP: usize = 20_000;

pub enum SearchResult {
    Held,
    Loose,
    Unfinished,
}

impl Search {
    pub fn start(&mut self, chunk: ChunkId) {
        self.seen.clear();
        self.path.clear();
        self.visited.clear();
        self.enter(chunk);
    }

    fn enter(&mut self, chunk: ChunkId) {
        if self.seen.add(chunk) {
            self.path.push((chunk, 0));
            self.visited.push(chunk);
        }
    }

    pub fn run(
        &mut self,
        archetype: &Archetype,
        budget: &mut usize,
        is_held: impl Fn(ChunkId) -> bool,
        follows: impl Fn(ChunkId, &Link) -> bool,
    ) -> SearchResult {
        while let Some((chunk, next)) = self.path.last_mut() {
            let chunk = *chunk;
            if *next == 0 {
                if is_held(chunk) {
                    return SearchResult::Held;
                }
                let Some(left) = budget.checked_sub(1) else { return SearchResult::Unfinished };
                *budget = left;
            }
            let link = archetype.graph.links(chunk).get(*next);
            *next += 1;
            match link {
                Some(link) if follows(chunk, link) => self.enter(link.other),
                Some(_) => {}
                None => drop(self.path.pop()),
            }
        }
        SearchResult::Loose
    }
}

impl Searches {
    /// Adds the chunks that have no path to an anchor to `loose`.
    fn run(&mut self, archetype: &Archetype, state: &State, loose: &mut Vec<ChunkId>, is_loose: &mut Marks) {
        let Self { suspects, quick, put_off, long, long_is_stale, held, visits, .. } = self;
        let follows = |_, link: &Link| state.holds(link.bond);
        let mut conclude = |search: &mut Search, verdict, held: Option<&mut Marks>, is_loose: &mut Marks| {
            match (verdict, held) {
                (SearchResult::Held, Some(held)) => search.visited.iter().for_each(|&chunk| _ = held.add(chunk)),
                (SearchResult::Loose, _) => {
                    loose.extend(search.visited.iter().copied().filter(|&chunk| is_loose.add(chunk)))
                }
                _ => {}
            }
            search.path.clear();
        };

        for suspect in suspects.drain(..) {
            if !state.stands(suspect) || is_loose.has(suspect) {
                continue;
            }
            quick.start(suspect);
            match quick.run(
                archetype,
                &mut { QUICK_VISITS },
                |chunk| state.chunk(chunk).anchored || held.has(chunk),
                follows,
            ) {
                SearchResult::Unfinished => put_off.push(suspect),
                verdict => conclude(quick, verdict, Some(held), is_loose),
            }
        }
        loop {
            if long.path.is_empty() {
                let Some(suspect) = put_off.pop() else { return };
                if !state.stands(suspect) || is_loose.has(suspect) {
                    continue;
                }
                long.start(suspect);
                *long_is_stale = false;
            }
            let mut budget = VISITS_PER_STEP - *visits;
            let is_held = |chunk| state.chunk(chunk).anchored || held.has(chunk);
            let verdict = long.run(archetype, &mut budget, is_held, follows);
            *visits = VISITS_PER_STEP - budget;
            match verdict {
                SearchResult::Unfinished => return,
                verdict => conclude(long, verdict, (!*long_is_stale).then_some(held), is_loose),
            }
        }
    }
}

/// Drains the seeds that broken bonds have left, searches from them, and returns the islands with no anchor.
pub fn find_unanchored(archetype: &Archetype, state: &mut State, step: u64) -> Vec<Vec<ChunkId>> {
    let mut searches = std::mem::take(&mut state.support.searches);
    let mut is_loose = std::mem::take(&mut state.support.scratch);
    if searches.step != step {
        searches.step = step;
        searches.visits = 0;
    }
    if !state.connectivity_seeds.is_empty() {
        searches.held.clear();
        searches.long_is_stale = true;
        state.support.upward_suspects.extend(state.connectivity_seeds.iter().copied());
        searches.suspects.append(&mut state.connectivity_seeds);
    }
    let mut loose = Vec::new();
    is_loose.clear();
    searches.run(archetype, state, &mut loose, &mut is_loose);
    state.support.searches = searches;
    state.support.scratch = is_loose;
    components(archetype, state, &loose, Holder::Standing)
}

/// The islands, within what `holder` has, that the seeds belong to.
pub fn components(archetype: &Archetype, state: &mut State, seeds: &[ChunkId], holder: Holder) -> Vec<Vec<ChunkId>> {
    let mut seen = std::mem::take(&mut state.support.scratch);
    seen.clear();
    let seeds = seeds.iter().copied().filter(|&seed| state.chunk(seed).holder == holder);
    let found = flood(archetype, &mut seen, seeds, |link| state.holds(link.bond));
    state.support.scratch = seen;
    found
}

/// The sets of chunks that can be reached from each seed that is not yet `seen`.
pub fn flood(
    archetype: &Archetype,
    seen: &mut Marks,
    seeds: impl Iterator<Item = ChunkId>,
    follows: impl Fn(&Link) -> bool,
) -> Vec<Vec<ChunkId>> {
    let mut found = Vec::new();
    for seed in seeds {
        if !seen.add(seed) {
            continue;
        }
        let mut chunks = vec![seed];
        let mut next = 0;
        while let Some(&chunk) = chunks.get(next) {
            let links = archetype.graph.links(chunk).iter();
            chunks.extend(links.filter(|link| follows(link) && seen.add(link.other)).map(|link| link.other));
            next += 1;
        }
        found.push(chunks);
    }
    found
}
