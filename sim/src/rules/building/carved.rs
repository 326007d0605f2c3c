//! Clumps of voxels that a blast has bitten into.
//!
//! Such a clump keeps its place in the support graph and in islands, but its matter is the voxels
//! that it still carries. Those are pieces of their own, which go wherever it goes.

use super::Instance;
use super::state::{Fragment, FragmentSolid, Holder};
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, Id, PieceId};

#[derive(Clone, Copy, Debug)]
pub struct Carved {
    /// The pieces that its voxels became, whether or not it still carries them.
    pub first: PieceId,
    pub count: u32,
}

impl Instance {
    pub fn carved(&self, piece: impl Into<PieceId>) -> Option<Carved> {
        self.state.pieces.get(piece.into())?.carved
    }

    /// The pieces whose solids fill this one: itself, or the voxels that it carries.
    pub fn matter(&self, piece: PieceId) -> impl Iterator<Item = PieceId> + Clone {
        let carved = self.carved(piece);
        let (first, count) = carved.map_or((piece, 1), |carved| (carved.first, carved.count));
        let is_there = move |&voxel: &PieceId| carved.is_none() || self.holder(voxel) == Holder::Carried;
        (first.0..first.0 + count).map(PieceId).filter(is_there)
    }

    /// The piece that this one moves with: its clump if it is carried, or else itself.
    pub fn carrier(&self, piece: PieceId) -> PieceId {
        if self.holder(piece) == Holder::Carried { self.chunk_of(piece).into() } else { piece }
    }

    /// Returns the chunks that are not carved.
    pub fn uncarved(&self, chunks: &[ChunkId]) -> Vec<ChunkId> {
        chunks.iter().copied().filter(|&chunk| self.carved(chunk).is_none()).collect()
    }

    /// Makes a baked fragment a piece that its clump carries. A clump's voxels are added in one go.
    pub fn add_voxel(&mut self, clump: ChunkId, fragment: u32) {
        let voxel = Fragment { parent: clump, solid: FragmentSolid::Voxel(fragment) };
        let first = self.state.add_fragment(voxel, Holder::Carried);
        self.state.chunk_mut(clump).carved.get_or_insert(Carved { first, count: 0 }).count += 1;
    }

    /// The share of a chunk's volume that it still has, which is less than 1 only for a carved clump.
    pub fn share_left(&self, chunk: ChunkId) -> f32 {
        let whole = self.archetype.chunks()[chunk].solid.volume;
        self.carved(chunk).map_or(1.0, |_| (self.volume_of(&[chunk.into()]) / whole).min(1.0))
    }

    /// The voxels of a clump, if it has any that a blast can tell apart.
    pub fn voxels(&self, clump: ChunkId) -> impl Iterator<Item = &Solid> + Clone {
        let chunk = &self.archetype.chunks()[clump];
        let baked = if self.archetype.parts()[chunk.part].is_voxels { self.archetype.fragments(chunk) } else { &[] };
        let first = self.carved(clump).map(|carved| carved.first.index());
        let is_there = move |index: usize| {
            first.is_none_or(|first| self.holder(PieceId::from_index(first + index)) == Holder::Carried)
        };
        baked.iter().enumerate().filter_map(move |(index, voxel)| is_there(index).then_some(voxel))
    }
}
