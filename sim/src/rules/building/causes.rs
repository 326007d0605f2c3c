//! Why each chunk fell. Only what broke something is kept, so the record is no longer than the graph.

use super::tally::Tally;
use crate::data::archetype::Archetype;
use crate::data::id::{BondId, BuildingId, ChunkId, PieceId, StoreyId, Table};
use crate::data::math::Vec3;
use crate::data::state::Overload;
use std::num::NonZeroU32;

/// What dealt a blow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
#[non_exhaustive]
pub enum Striker {
    /// A projectile of this `mass`, in kg, going at this `speed`, in m/s.
    #[non_exhaustive]
    Shot { mass: f32, speed: f32 },
    /// An explosion of this `radius`, in metres.
    #[non_exhaustive]
    Blast { radius: f32 },
    /// A ray.
    Ray,
    /// A swept capsule.
    Sweep,
    /// The removal of a region.
    Remove,
    /// The island that this `piece` of a `building` was in.
    #[non_exhaustive]
    Debris { building: BuildingId, piece: PieceId },
    /// Some other body of this `mass`, closing at this `speed`.
    #[non_exhaustive]
    Body { mass: f32, speed: f32 },
}

/// One link in the chain that brought a piece down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
#[non_exhaustive]
pub enum Reason {
    /// A blow, `at` a point in the world.
    #[non_exhaustive]
    Hit { by: Striker, at: Vec3, joules: f32 },
    /// These many `chunks` were left with no path of bonds to an anchor.
    #[non_exhaustive]
    NoPath { chunks: u32 },
    /// The `Upward` rule found nothing under it.
    NoUpwardPath,
    /// The `Counter` rule gave a `storey` up, with this `count` left.
    #[non_exhaustive]
    Counter { storey: StoreyId, count: Tally },
    /// The `Margin` rule gave a `storey` up, with this `area` left.
    #[non_exhaustive]
    Margin { storey: StoreyId, area: Tally },
    /// The `Stress` rule broke bonds. The worst had this `stress` against this `limit`, in Pa.
    #[non_exhaustive]
    Overload { bond: BondId, kind: Overload, stress: f32, limit: f32 },
    /// At LOD2 it took more `joules` than its `threshold`.
    #[non_exhaustive]
    Felled { joules: f32, threshold: f32 },
    /// What was already falling came down hard.
    Landing,
    /// The game or the scenario released its part.
    Released,
    /// A set piece or a save has it so.
    Recorded,
}

/// A [`Reason`], with when it acted and what it broke.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// The building in which it acted.
    pub building: BuildingId,
    /// From 0.
    pub step: u64,
    /// What it was.
    pub reason: Reason,
    /// The bonds that it broke.
    pub bonds: Vec<BondId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CauseId(NonZeroU32);

impl CauseId {
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy)]
struct Entry {
    step: u64,
    reason: Reason,
    parent: Option<CauseId>,
}

#[derive(Clone, Copy, Default)]
enum SetCause {
    #[default]
    Nobody,
    /// It is recorded only if it breaks something.
    Suspect(Entry),
    Recorded(CauseId),
}

#[derive(Clone, Default)]
pub struct Causes {
    entries: Vec<Entry>,
    blame: SetCause,
    bonds: Table<BondId, Option<CauseId>>,
    /// What last freed each chunk from its anchor or its neighbours, and what made it fall.
    freed: Table<ChunkId, Option<CauseId>>,
    fallen: Table<ChunkId, Option<CauseId>>,
    /// The last cause that made anything fall.
    latest: Option<CauseId>,
}

impl Causes {
    pub fn new(archetype: &Archetype) -> Self {
        let chunks = Table::filled(archetype.chunks().len(), None);
        Self {
            bonds: Table::filled(archetype.bonds().len(), None),
            freed: chunks.clone(),
            fallen: chunks,
            ..Self::default()
        }
    }

    /// What breaks from now on is this reason's doing.
    pub fn blame(&mut self, step: u64, reason: Reason, parent: Option<CauseId>) {
        self.blame = SetCause::Suspect(Entry { step, reason, parent });
    }

    pub fn resume(&mut self, cause: CauseId) {
        self.blame = SetCause::Recorded(cause);
    }

    pub fn record(&mut self, step: u64, reason: Reason, parent: Option<CauseId>) -> CauseId {
        self.entries.push(Entry { step, reason, parent });
        CauseId(NonZeroU32::MIN.saturating_add(self.entries.len() as u32 - 1))
    }

    /// What a rule that fires now follows from, if nothing nearer is known.
    pub fn latest(&self) -> Option<CauseId> {
        self.latest
    }

    /// What a rule follows from that misses these chunks: whatever took the last of them.
    pub fn last_to_fell(&self, chunks: &[ChunkId]) -> Option<CauseId> {
        let deed = |cause: CauseId| match self.entries[cause.index()] {
            Entry { reason: Reason::NoPath { .. }, parent, .. } => parent,
            _ => Some(cause),
        };
        chunks.iter().filter_map(|&chunk| deed(self.fallen[chunk]?)).max()
    }

    /// Whatever broke the last of these chunks' ties, to each other, to the rest or to the world.
    pub fn last_to_cut(&self, archetype: &Archetype, chunks: &[ChunkId]) -> Option<CauseId> {
        let links = chunks.iter().flat_map(|&chunk| archetype.graph.links(chunk));
        links.map(|link| self.bonds[link.bond]).chain(chunks.iter().map(|&chunk| self.freed[chunk])).max().flatten()
    }

    /// Makes the blamed reason the latest, for a bond that was broken while nothing fell.
    pub fn promote_blame(&mut self) {
        self.latest = self.current().or(self.latest);
    }

    fn current(&mut self) -> Option<CauseId> {
        if let SetCause::Suspect(Entry { step, reason, parent }) = self.blame {
            self.blame = SetCause::Recorded(self.record(step, reason, parent));
        }
        if let SetCause::Recorded(cause) = self.blame { Some(cause) } else { None }
    }

    pub fn note_bond(&mut self, bond: BondId) {
        self.bonds[bond] = self.current();
    }

    pub fn note_freed(&mut self, chunk: ChunkId) {
        if self.fallen[chunk].is_none() {
            self.freed[chunk] = self.current();
        }
    }

    /// For a chunk that is destroyed where it stands.
    pub fn note_fallen(&mut self, chunk: ChunkId) {
        self.fallen[chunk] = self.current();
        self.latest = self.fallen[chunk];
    }

    /// An island fell because of whichever of its ties went last, unless it was knocked out itself.
    pub fn note_island(&mut self, archetype: &Archetype, chunks: &[ChunkId], step: u64) {
        let last = self.last_to_cut(archetype, chunks);
        let no_path = chunks
            .iter()
            .any(|&chunk| self.freed[chunk].is_none())
            .then(|| self.record(step, Reason::NoPath { chunks: chunks.len() as u32 }, last));
        chunks.iter().for_each(|&chunk| self.fallen[chunk] = self.freed[chunk].or(no_path));
        self.latest = last.or(self.latest);
    }

    /// The chain of causes, the last first.
    pub fn back_from(&self, building: BuildingId, chunk: ChunkId) -> impl Iterator<Item = Cause> {
        let first = self.fallen.get(chunk).copied().flatten();
        std::iter::successors(first, |cause| self.entries[cause.index()].parent).map(move |cause| {
            let Entry { step, reason, .. } = self.entries[cause.index()];
            let bonds = self.bonds.entries().filter(|(_, broken_by)| **broken_by == Some(cause));
            Cause { building, step, reason, bonds: bonds.map(|(bond, _)| bond).collect() }
        })
    }
}
