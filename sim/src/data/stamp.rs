//! Names a state of a building's pieces, so that whatever draws them can tell what it has missed.

use std::sync::atomic::{AtomicU64, Ordering};

/// No two states have the same stamp, in any copies of any runs. It is no part of the simulation or of its hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp(u64);

impl Stamp {
    /// Returns a stamp that is later than all before it.
    pub(crate) fn next() -> Self {
        static STAMPS: AtomicU64 = AtomicU64::new(1);
        Self(STAMPS.fetch_add(1, Ordering::Relaxed))
    }
}
