//! What the support rules remember of one building from step to step.

use super::causes::CauseId;
use crate::data::archetype::Archetype;
use crate::data::id::{ChunkId, Id, StoreyId, Table};
use crate::data::time::Time;

/// The work that the rules have in hand for one building.
#[derive(Clone, Default)]
pub struct Support {
    pub searches: Searches,
    /// Chunks that may have lost their upward path.
    pub upward_suspects: Vec<ChunkId>,
    /// Chunks that a rule has let go, whether or not their turn has come.
    pub failing: Table<ChunkId, bool>,
    pub releases: Vec<Release>,
    pub failed_storeys: Table<StoreyId, bool>,
    /// Those of them that the game has been told of.
    pub reported_storeys: Vec<StoreyId>,
    pub groans: Vec<Groan>,
    pub folds: Vec<Fold>,
    /// The stress solver has a network of this state, with these materials.
    pub has_network: bool,
    /// Storeys that came down whole, as part of something larger, and are still to be crushed.
    pub falling_storeys: Vec<StoreyId>,
    /// The fastest that those storeys have fallen since one was last crushed, in m/s.
    pub fastest_fall: f32,
    /// When a storey was last crushed.
    pub crushed_at: Time,
    pub storeys_changed: bool,
    /// When its last collapse started, or will.
    pub onset: Option<Time>,
    /// For each chunk that stands only for want of a body, when it began to. It is empty until one does.
    waiting_since: Table<ChunkId, Option<Time>>,
    /// One chunk of each such island.
    pub waiting: Vec<ChunkId>,
    pub scratch: Marks,
}

impl Support {
    pub fn new(archetype: &Archetype) -> Self {
        let chunks = archetype.chunks().len();
        Self {
            searches: Searches::new(chunks),
            failing: Table::filled(chunks, false),
            failed_storeys: Table::filled(archetype.storeys().len(), false),
            scratch: Marks::new(chunks),
            ..Self::default()
        }
    }

    /// Has the chunks' paths to an anchor checked.
    pub fn suspect(&mut self, chunks: impl IntoIterator<Item = ChunkId>) {
        self.searches.suspects.extend(chunks);
    }

    /// Has every rule look at the building again, as after a change of tuning.
    pub fn review(&mut self) {
        self.storeys_changed = true;
        self.has_network = false;
        self.upward_suspects.extend(self.failing.ids());
    }

    pub fn wait(&mut self, chunks: &[ChunkId], since: Time) {
        if self.waiting_since.is_empty() {
            self.waiting_since = Table::filled(self.failing.len(), None);
        }
        chunks.iter().for_each(|&chunk| self.waiting_since[chunk] = Some(since));
        if !chunks.iter().any(|chunk| self.waiting.contains(chunk)) {
            self.waiting.extend(chunks.first().copied());
        }
    }

    pub fn waiting_since(&self, chunks: &[ChunkId]) -> Option<Time> {
        chunks.iter().filter_map(|&chunk| *self.waiting_since.get(chunk)?).min()
    }

    pub fn has_failed(&self, storey: StoreyId) -> bool {
        self.failed_storeys.get(storey) == Some(&true)
    }

    pub fn note_failed(&mut self, storey: StoreyId) {
        self.failed_storeys.get_mut(storey.index()).into_iter().for_each(|failed| *failed = true);
    }

    pub fn waiting_islands(&self) -> usize {
        self.waiting.len()
    }

    pub fn is_giving_way(&self) -> bool {
        !self.groans.is_empty()
    }

    /// It is not yet known whether everything that stands has a path to an anchor.
    pub fn is_searching(&self) -> bool {
        self.searches.is_busy()
    }
}

/// Chunks that come loose together, at a time that is fixed in advance.
#[derive(Clone, Debug)]
pub struct Release {
    pub due: Time,
    pub chunks: Vec<ChunkId>,
    /// The storey that pushes them out as it comes down.
    pub storey: Option<StoreyId>,
    pub cause: CauseId,
}

/// A storey between its failure and the time at which its carriers let go.
#[derive(Clone, Copy, Debug)]
pub struct Groan {
    pub storey: StoreyId,
    pub cause: CauseId,
    pub goes: Time,
}

/// A failed storey whose ductile columns have been hinged at both ends.
#[derive(Clone, Debug)]
pub struct Fold {
    pub storey: StoreyId,
    pub cause: CauseId,
    pub columns: Vec<ChunkId>,
    /// A chunk that they carry, until its island has been set swaying.
    pub carried: Option<ChunkId>,
    /// When the columns that have not leant over are given up.
    pub ends: Time,
}

/// A depth-first search that can stop and go on. Links are baked in order of nearness to an anchor.
#[derive(Clone, Default)]
pub struct Search {
    /// The chunks from the start to the one in hand, each with its next link.
    pub path: Vec<(ChunkId, usize)>,
    pub visited: Vec<ChunkId>,
    pub seen: Marks,
}

/// The searches for a path to an anchor. Long ones are spread over steps.
#[derive(Clone, Default)]
pub struct Searches {
    pub suspects: Vec<ChunkId>,
    pub quick: Search,
    pub put_off: Vec<ChunkId>,
    pub long: Search,
    /// Bonds have broken since the long search began, so a path that it finds may be stale. That
    /// is harmless, as the ends of those bonds are suspects too, but no other search may trust it.
    pub long_is_stale: bool,
    /// The chunks that are known to have a path to an anchor since the last break.
    pub held: Marks,
    /// The step that `visits` were counted in.
    pub step: u64,
    pub visits: usize,
}

impl Searches {
    fn new(chunks: usize) -> Self {
        let search = || Search { seen: Marks::new(chunks), ..Search::default() };
        Self { quick: search(), long: search(), held: Marks::new(chunks), ..Self::default() }
    }

    fn is_busy(&self) -> bool {
        !(self.suspects.is_empty() && self.put_off.is_empty() && self.long.path.is_empty())
    }
}

/// A set of chunks that empties in constant time, but for one time in 255.
#[derive(Clone, Default)]
pub struct Marks {
    stamps: Table<ChunkId, u8>,
    current: u8,
}

impl Marks {
    pub fn new(chunks: usize) -> Self {
        Self { stamps: Table::filled(chunks, 0), current: 1 }
    }

    pub fn clear(&mut self) {
        self.current = self.current.checked_add(1).unwrap_or_else(|| {
            self.stamps.fill(0);
            1
        });
    }

    pub fn has(&self, chunk: ChunkId) -> bool {
        self.stamps[chunk] == self.current
    }

    /// Adds a chunk, and returns whether it is new to the set.
    pub fn add(&mut self, chunk: ChunkId) -> bool {
        std::mem::replace(&mut self.stamps[chunk], self.current) != self.current
    }
}
