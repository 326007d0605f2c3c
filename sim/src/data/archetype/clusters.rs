//! The coarse form of a building, for LOD1 and LOD2.

use super::{Archetype, Chunk, Seam};
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, ClusterId, Table};

pub(crate) struct Clusters {
    /// The cluster of each chunk. A cluster is the chunks that no coarse seam parts.
    pub cluster_of: Table<ChunkId, ClusterId>,
    pub volumes: Table<ClusterId, f32>,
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

        Self { cluster_of, volumes }
    }
}

impl Archetype {
    pub(crate) fn clusters(&self) -> &Clusters {
        self.lazy.clusters.get_or_init(|| Clusters::new(self))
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
}
