//! Makes the chunks' collision shapes ahead of need. A landing can ask for hundreds in one step.

use super::Archetype;
use crate::data::geometry::Fit;
use crate::data::id::ChunkId;
use std::sync::Arc;

/// Fewer hulls than `FEWEST` are quickly made where they are needed, and those past `MOST` are mostly never needed.
const FEWEST: usize = 300;
const MOST: usize = 20_000;

impl Archetype {
    /// Starts a thread that makes the shapes, on the first call. A shape is the same whoever makes it, so the run does
    /// not depend on the thread's pace.
    pub(crate) fn prepare_hulls(self: &Arc<Self>) {
        self.lazy.hull_thread.get_or_init(|| {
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
            // Where no thread can be had, the steps make the shapes.
            drop(std::thread::Builder::new().name("topple hulls".into()).spawn(make));
        });
    }
}
