//! Names a few of a bake's cuts, so that a result which depends on no others can be kept for the next bake.

use super::cache::Key;
use crate::data::id::{ChunkId, Id, Span};
use crate::data::math::Aabb;

/// The chunks that one part, or one copy of a model, was cut into.
#[derive(Clone, Copy)]
pub struct Cut {
    /// Cuts with one key have the same chunks.
    pub key: Key,
    pub chunks: Span<ChunkId>,
    pub bounds: Aabb,
}

/// A chunk's place among the chunks of a neighbourhood. It holds when other parts gain or lose chunks.
#[derive(Clone, Copy)]
pub struct LocalChunk {
    cut: u32,
    offset: u32,
}

/// Some cuts, in the order of their chunks.
pub struct Neighbourhood(pub Vec<Cut>);

impl Neighbourhood {
    /// Returns the key of a result that depends on these cuts and on some numbers.
    pub fn key(&self, numbers: &[f32]) -> Key {
        Key::of_all(self.0.iter().map(|cut| cut.key), numbers)
    }

    pub fn local(&self, chunk: ChunkId) -> LocalChunk {
        let cut = self.0.partition_point(|cut| cut.chunks.range().end <= chunk.index());
        LocalChunk { cut: cut as u32, offset: chunk.0 - self.0[cut].chunks.first().0 }
    }

    pub fn global(&self, LocalChunk { cut, offset }: LocalChunk) -> ChunkId {
        ChunkId(self.0[cut as usize].chunks.first().0 + offset)
    }
}
