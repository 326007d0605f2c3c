//! The rule that always holds: what has no path of bonds to an anchor falls.

use super::marks::Marks;
use crate::data::archetype::{Archetype, Link};
use crate::data::id::ChunkId;
use crate::data::memory::List;
use crate::rules::building::{Holder, State};

/// A search that visits more chunks than this is put off, so that small debris never waits for it.
const QUICK_VISITS: usize = 400;
/// What one building's long searches may visit in a step.
const VISITS_PER_STEP: usize = 20_000;

pub enum Verdict {
    Held,
    Loose,
    Unfinished,
}

/// A depth-first search that can stop and go on. Links are baked in order of nearness to an anchor.
#[derive(Clone, Default)]
pub struct Search {
    /// The chunks from the start to the one in hand, each with its next link.
    pub path: List<(ChunkId, usize)>,
    pub visited: List<ChunkId>,
    seen: Marks,
}

impl Search {
    fn new(chunks: usize) -> Self {
        Self { seen: Marks::new(chunks), ..Self::default() }
    }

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
    ) -> Verdict {
        while let Some((chunk, next)) = self.path.last_mut() {
            let chunk = *chunk;
            if *next == 0 {
                if is_held(chunk) {
                    return Verdict::Held;
                }
                let Some(left) = budget.checked_sub(1) else { return Verdict::Unfinished };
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
        Verdict::Loose
    }
}

#[derive(Clone, Default)]
pub struct Searches {
    pub suspects: List<ChunkId>,
    pub quick: Search,
    put_off: List<ChunkId>,
    long: Search,
    /// Bonds have broken since the long search began, so a path that it finds may be stale. That
    /// is harmless, as the ends of those bonds are suspects too, but no other search may trust it.
    long_is_stale: bool,
    /// Known to have a path to an anchor since the last break.
    held: Marks,
    /// The step, and the visits that are left in it.
    budget: (u64, usize),
}

impl Searches {
    pub fn new(chunks: usize) -> Self {
        let (quick, long, held) = (Search::new(chunks), Search::new(chunks), Marks::new(chunks));
        Self { quick, long, held, budget: (0, VISITS_PER_STEP), ..Self::default() }
    }

    pub fn is_busy(&self) -> bool {
        !(self.suspects.is_empty() && self.put_off.is_empty() && self.long.path.is_empty())
    }

    /// Adds the chunks that have no path to an anchor to `loose`.
    fn run(&mut self, archetype: &Archetype, state: &State, loose: &mut List<ChunkId>, is_loose: &mut Marks) {
        let Self { suspects, quick, put_off, long, long_is_stale, held, budget } = self;
        let follows = |_, link: &Link| state.holds(link.bond);
        let mut conclude = |search: &mut Search, verdict, held: Option<&mut Marks>, is_loose: &mut Marks| {
            match (verdict, held) {
                (Verdict::Held, Some(held)) => search.visited.iter().for_each(|&chunk| _ = held.add(chunk)),
                (Verdict::Loose, _) => {
                    loose.extend(search.visited.iter().copied().filter(|&chunk| is_loose.add(chunk)))
                }
                _ => {}
            }
            search.path.clear();
        };

        for suspect in std::mem::take(suspects) {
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
                Verdict::Unfinished => put_off.push(suspect),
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
            match long.run(archetype, &mut budget.1, |chunk| state.chunk(chunk).anchored || held.has(chunk), follows) {
                Verdict::Unfinished => return,
                verdict => conclude(long, verdict, (!*long_is_stale).then_some(held), is_loose),
            }
        }
    }
}

/// Searches from the ends of the bonds that have broken, and returns the islands with no anchor.
pub(crate) fn find_unanchored(archetype: &Archetype, state: &mut State, step: u64) -> List<List<ChunkId>> {
    let mut searches = std::mem::take(&mut state.support.searches);
    let mut is_loose = std::mem::take(&mut state.support.scratch);
    if searches.budget.0 != step {
        searches.budget = (step, VISITS_PER_STEP);
    }
    if !state.loosened.is_empty() {
        searches.held.clear();
        searches.long_is_stale = true;
        state.support.upward_suspects.extend(state.loosened.iter().copied());
        searches.suspects.append(&mut state.loosened);
    }
    let mut loose = List::new();
    is_loose.clear();
    searches.run(archetype, state, &mut loose, &mut is_loose);
    (state.support.searches, state.support.scratch) = (searches, is_loose);
    components(archetype, state, &loose, Holder::Standing)
}

/// The islands, within what `holder` has, that the seeds belong to.
pub(crate) fn components(
    archetype: &Archetype,
    state: &mut State,
    seeds: &[ChunkId],
    holder: Holder,
) -> List<List<ChunkId>> {
    let mut seen = std::mem::take(&mut state.support.scratch);
    seen.clear();
    let seeds = seeds.iter().copied().filter(|&seed| state.chunk(seed).holder == holder);
    let found = flood(archetype, &mut seen, seeds, |link| state.holds(link.bond));
    state.support.scratch = seen;
    found
}

/// The sets of chunks that can be reached from each seed that is not yet `seen`.
pub(super) fn flood(
    archetype: &Archetype,
    seen: &mut Marks,
    seeds: impl Iterator<Item = ChunkId>,
    follows: impl Fn(&Link) -> bool,
) -> List<List<ChunkId>> {
    let mut found = List::new();
    for seed in seeds {
        if !seen.add(seed) {
            continue;
        }
        let mut chunks = List::from([seed]);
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
