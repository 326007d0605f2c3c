//! A set of chunks that empties in constant time.

use crate::data::id::{ChunkId, Table};

#[derive(Clone, Default)]
pub struct Marks {
    stamps: Table<ChunkId, u32>,
    current: u32,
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

    /// Whether the chunk is new to the set.
    pub fn add(&mut self, chunk: ChunkId) -> bool {
        std::mem::replace(&mut self.stamps[chunk], self.current) != self.current
    }
}
