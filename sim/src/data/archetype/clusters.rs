//! The coarse form of a building, for LOD1 and LOD2: clusters of chunks, each with a few convex cells to collide as.

use super::{Archetype, Chunk, Seam};
use crate::data::geometry::{Fit, PlacedShape, Plane, Solid};
use crate::data::id::{BlockId, CellId, ChunkId, ClusterId, Span, Table};
use crate::data::math::Vec3;
use std::sync::OnceLock;

/// A cell is used only if its chunks average no more than this, in m³. It misses them by about the size of one, and
/// rapier throws out whatever lies in the difference.
const LARGEST_MEAN_CHUNK: f32 = 0.125;

/// The chunks that one cluster has in one block.
struct Cell {
    block: BlockId,
    centre: Vec3,
    chunks: u32,
    volume: f32,
    /// The cell's solid, which is made on first use.
    solid: OnceLock<Option<Solid>>,
}

pub(crate) struct Clusters {
    /// The cluster of each chunk. A cluster is the chunks that no coarse seam parts.
    pub cluster_of: Table<ChunkId, ClusterId>,
    pub volumes: Table<ClusterId, f32>,
    cell_of: Table<ChunkId, CellId>,
    cells: Table<CellId, Cell>,
    cells_of: Table<BlockId, Span<CellId>>,
}

impl Clusters {
    fn new(archetype: &Archetype) -> Self {
        let chunks = archetype.chunks();
        let mut found: Table<ChunkId, Option<ClusterId>> = Table::filled(chunks.len(), None);
        let mut volumes = Table::default();
        let mut cluster_of = Table::default();
        for seed in chunks.ids() {
            let cluster = found[seed].unwrap_or_else(|| volumes.push(0.0));
            let mut open = vec![seed];
            while let Some(chunk) = open.pop() {
                if found[chunk].is_none() {
                    found[chunk] = Some(cluster);
                    volumes[cluster] += chunks[chunk].solid.volume;
                    let links = archetype.graph.links(chunk).iter();
                    let within = links.filter(|link| archetype.bonds()[link.bond].seam < Seam::Coarse);
                    open.extend(within.map(|link| link.other));
                }
            }
            cluster_of.push(cluster);
        }

        let mut cell_of = Table::filled(chunks.len(), CellId(0));
        let (mut cells, mut cells_of) = (Table::default(), Table::default());
        for (block, baked) in archetype.baked.blocks.entries() {
            let mut members: Vec<(ClusterId, ChunkId)> = baked.chunks.iter().map(|id| (cluster_of[id], id)).collect();
            members.sort_unstable();
            let first_cell = cells.len();
            for members in members.chunk_by(|a, b| a.0 == b.0) {
                let solids = || members.iter().map(|&(_, chunk)| &chunks[chunk].solid);
                let volume: f32 = solids().map(|solid| solid.volume).sum();
                let centre = solids().map(|solid| solid.centre * (solid.volume / volume)).sum();

                let (chunks, solid) = (members.len() as u32, OnceLock::new());
                let cell = cells.push(Cell { block, centre, chunks, volume, solid });
                members.iter().for_each(|&(_, chunk)| cell_of[chunk] = cell);
            }
            cells_of.push(Span::new(first_cell, cells.len()));
        }
        Self { cluster_of, volumes, cell_of, cells, cells_of }
    }

    /// Returns the part of a cell's block that is nearer to it than to any other cell, so cells fill the block and
    /// never overlap.
    fn solid<'a>(&'a self, archetype: &Archetype, id: CellId) -> Option<&'a Solid> {
        let cell = &self.cells[id];
        let cut = || {
            let block = archetype.baked.blocks[cell.block].solid.as_ref()?.hull.to_polytope();
            let bisector = |other: CellId| {
                let (own, other) = (cell.centre.as_dvec3(), self.cells[other].centre.as_dvec3());
                let normal = (other - own).try_normalize()?;
                Some(Plane { normal, offset: normal.dot(own.midpoint(other)) })
            };
            Solid::new(&block.clipped_by_all(self.cells_of[cell.block].iter().filter_map(bisector), false)?)
                .filter(Solid::can_collide)
        };
        cell.solid.get_or_init(cut).as_ref()
    }
}

impl Archetype {
    pub(crate) fn clusters(&self) -> &Clusters {
        self.clusters.get_or_init(|| Clusters::new(self))
    }

    /// Returns fewer and larger solids that fill the intact building, to draw from afar, each with one of its chunks.
    pub fn coarse_solids(&self) -> impl Iterator<Item = (&Solid, &Chunk)> {
        self.baked.blocks.iter().flat_map(|block| {
            let chunks = &(**self.chunks())[block.chunks.range()];
            let unmerged = if block.solid.is_none() { chunks } else { &[] };
            let own = unmerged.iter().map(|chunk| (&chunk.solid, chunk));
            block.solid.iter().zip(chunks).chain(own)
        })
    }

    /// Emits shapes as [`cover`](Self::cover) does, but only one for each cell of small chunks that `chunks` have most
    /// of.
    pub(crate) fn cover_coarsely(&self, chunks: &[ChunkId], mut emit: impl FnMut(Span<ChunkId>, PlacedShape)) {
        let clusters = self.clusters();
        for chunks in chunks.chunk_by(|&a, &b| self.chunks()[a].block == self.chunks()[b].block) {
            let span = self.baked.blocks[self.chunks()[chunks[0]].block].chunks;
            if chunks.len() == span.len() {
                self.cover(chunks, Fit::Loose, &mut emit);
                continue;
            }
            let mut by_cell = chunks.to_vec();
            by_cell.sort_unstable_by_key(|&chunk| (clusters.cell_of[chunk], chunk));
            for members in by_cell.chunk_by(|&a, &b| clusters.cell_of[a] == clusters.cell_of[b]) {
                let id = clusters.cell_of[members[0]];
                let cell = &clusters.cells[id];
                let has_most = members.len() > 1 && members.len() as u32 * 4 > cell.chunks * 3;
                let is_fine = cell.volume <= cell.chunks as f32 * LARGEST_MEAN_CHUNK;
                if has_most
                    && is_fine
                    && let Some(solid) = clusters.solid(self, id)
                {
                    emit(span, solid.shape(Fit::Loose).clone());
                } else {
                    self.cover(members, Fit::Loose, &mut emit);
                }
            }
        }
    }
}
