//! What holds a building up. Each rule is a step of its own over one graph, and knows no physics.

pub(crate) mod collapse;
pub(crate) mod crush;
pub(crate) mod islands;
pub(crate) mod loads;
mod marks;
pub(crate) mod network;
pub(crate) mod onset;
mod release;
mod schedule;
pub(crate) mod storeys;
pub(crate) mod tipping;
pub(crate) mod upward;

pub(crate) use islands::find_unanchored;
pub(crate) use release::release_parts;

use crate::data::archetype::Archetype;
use crate::data::id::{ChunkId, Id, StoreyId, Table};
use crate::data::memory::List;
use islands::Searches;
use marks::Marks;
use network::Network;
use schedule::{Groan, Release, Shove};

/// The work that the rules have in hand for one building.
#[derive(Clone, Default)]
pub(crate) struct Support {
    searches: Searches,
    /// Chunks that may have lost their upward path.
    upward_suspects: List<ChunkId>,
    /// Chunks that a rule has let go, whether or not their turn has come.
    failing: Table<ChunkId, bool>,
    releases: List<Release>,
    shoves: List<Shove>,
    failed_storeys: Table<StoreyId, bool>,
    groans: List<Groan>,
    /// Under `Stress`, from the first step after waking.
    pub network: Option<Box<Network>>,
    /// The step until which what has tipped off it is spared by the stress rule.
    hinged_until: u64,
    /// Storeys that came down whole, as part of something larger, and are still to be crushed.
    falling_storeys: List<StoreyId>,
    /// The step at which a storey was last crushed.
    crushed_at: u64,
    pub storeys_changed: bool,
    /// The step at which its last collapse started, or will.
    onset: Option<u64>,
    /// For each chunk that stands only for want of a body, the step at which it began to.
    waiting_since: Table<ChunkId, Option<u64>>,
    /// One chunk of each such island.
    waiting: List<ChunkId>,
    scratch: Marks,
}

impl Support {
    pub fn new(archetype: &Archetype) -> Self {
        let chunks = archetype.chunks().len();
        Self {
            searches: Searches::new(chunks),
            failing: Table::filled(chunks, false),
            failed_storeys: Table::filled(archetype.storeys().len(), false),
            waiting_since: Table::filled(chunks, None),
            scratch: Marks::new(chunks),
            ..Self::default()
        }
    }

    /// Shelves are topped up to four times the longest list, which then allows a release for every chunk.
    pub fn make_room_for(&mut self, chunks: usize) {
        self.releases.reserve(chunks.div_ceil(4));
    }

    /// Has the chunks' paths to an anchor checked.
    pub fn suspect(&mut self, chunks: impl IntoIterator<Item = ChunkId>) {
        self.searches.suspects.extend(chunks);
    }

    /// Has every rule look at the building again, as after a change of tuning.
    pub fn review(&mut self) {
        self.storeys_changed = true;
        self.network = None;
        self.upward_suspects.extend(self.failing.ids());
    }

    pub fn wait(&mut self, chunks: &[ChunkId], since_step: u64) {
        chunks.iter().for_each(|&chunk| self.waiting_since[chunk] = Some(since_step));
        if !chunks.iter().any(|chunk| self.waiting.contains(chunk)) {
            self.waiting.extend(chunks.first().copied());
        }
    }

    pub fn waiting_since(&self, chunks: &[ChunkId]) -> Option<u64> {
        chunks.iter().filter_map(|&chunk| self.waiting_since[chunk]).min()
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
