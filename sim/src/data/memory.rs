//! The few reasons for which a step may allocate. Everything else uses buffers that its phase owns and reuses.

use std::cell::Cell;

/// Why a step takes memory. After warm-up there is no other reason, unless the monitor is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Allocation {
    /// An untouched building gets state of its own.
    WakingBuilding,
    /// A building takes damage, or pieces of it come loose.
    Fracturing,
    /// A pane is cut into shards.
    CuttingGlass,
    /// The stress solver is built, or built again for a changed structure or load.
    RebuildingSolver,
    /// Finding the hinges again, after a bond has yielded or an island has split.
    FindingHinges,
    /// Rubble merges, or is taken out of its merged collider.
    MergingRubble,
    /// A set piece is playing.
    PlayingSetPiece,
    /// A shape is made for rapier, or rapier's own code is running.
    Rapier,
}

thread_local! {
    static CURRENT: Cell<Option<Allocation>> = const { Cell::new(None) };
}

impl Allocation {
    /// What this thread is doing now. A game's allocator can call it to attribute memory.
    pub fn current() -> Option<Self> {
        CURRENT.get()
    }

    /// Makes this the current reason until the guard is dropped.
    pub(crate) fn begin(self) -> AllocationGuard {
        AllocationGuard(CURRENT.replace(Some(self)))
    }

    pub(crate) fn during<T>(self, work: impl FnOnce() -> T) -> T {
        let _allocating = self.begin();
        work()
    }
}

#[must_use]
pub(crate) struct AllocationGuard(Option<Allocation>);

impl Drop for AllocationGuard {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}
