//! Makes the chunks' collision shapes ahead of need. A landing can ask for hundreds in one step.

use super::Archetype;
use crate::data::geometry::Fit;
use crate::data::id::ChunkId;
use std::sync::Arc;

/// Fewer than this are quickly made where they are needed. More than that are mostly never needed.
const FEWEST: usize = 300;
const MOST: usize = 20_000;

impl Archetype {
    /// Starts a thread the first time. A shape is the same whoever makes it, so the run does not depend on its pace.
    pub(crate) fn prepare_hulls(self: &Arc<Self>) {
        self.hulls_begun.call_once(|| {
            let is_hull = |&chunk: &ChunkId| self.chunks()[chunk].solid.box_axes().is_none();
            let hulls: Vec<ChunkId> = self.chunks().ids().filter(is_hull).take(MOST).collect();
            if hulls.len() < FEWEST {
                return;
            }
            let archetype = Arc::downgrade(self);
            let make = move || {
                for chunk in hulls {
                    let Some(archetype) = archetype.upgrade() else { return };
                    archetype.chunks()[chunk].solid.shape(Fit::Loose);
                }
            };
            // Where no thread can be had, the steps make them.
            drop(std::thread::Builder::new().name("topple hulls".into()).spawn(make));
        });
    }
}
