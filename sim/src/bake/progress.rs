//! Lets another thread follow a bake, and stop it.

use crate::data::design::{Field, Invalid};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// How far a bake has come. Share it with the thread that bakes.
#[derive(Debug, Default)]
pub struct Progress {
    /// The share as the bits of a positive float, which order as the float does.
    share_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Returns the share of the bake that is done, from 0 to 1. It never goes back.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share_bits.load(Relaxed))
    }

    /// Makes the bake end soon, with an error.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }
}

pub struct Cancelled;

impl From<Cancelled> for Invalid {
    fn from(_: Cancelled) -> Self {
        Field::root().invalid("the bake was cancelled")
    }
}

/// The range of a bake's progress that one step fills.
pub struct ProgressRange<'a> {
    progress: &'a Progress,
    from: f64,
    length: f64,
}

impl<'a> ProgressRange<'a> {
    pub fn all(progress: &'a Progress) -> Self {
        Self { progress, from: 0.0, length: 1.0 }
    }

    pub fn range(&self, from: f64, to: f64) -> Self {
        Self { progress: self.progress, from: self.from + self.length * from, length: self.length * (to - from) }
    }

    pub fn step(&self, index: usize, count: usize) -> Self {
        self.range(index as f64 / count as f64, (index + 1) as f64 / count as f64)
    }

    pub fn report(&self, share: f64) -> Result<(), Cancelled> {
        self.progress.share_bits.fetch_max(((self.from + self.length * share) as f32).to_bits(), Relaxed);
        if self.progress.is_cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}
