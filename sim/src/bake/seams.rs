//! Gathers each part's chunks into small groups, and those into clusters. The bonds between groups are seams.

use super::plan::PlannedPart;
use crate::data::archetype::{Baked, Seam};
use crate::data::id::{ChunkId, Id, Table};
use crate::data::math::{Vec3, cube_root};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The seeds of groups are at least this far apart, in metres and in chunk sizes.
const GROUP_METRES: f32 = 0.55;
const GROUP_CHUNKS: f32 = 1.45;
/// The seeds of clusters are this many times as far apart as those of groups.
const CLUSTER_GROUPS: f32 = 2.8;

pub(super) fn mark(baked: &mut Baked, parts: &[PlannedPart]) {
    let pieces: Table<ChunkId, _> = baked.chunks.iter().map(|chunk| baked.blocks[chunk.block].piece).collect();
    let mut neighbours: Table<ChunkId, Vec<ChunkId>> = Table::filled(baked.chunks.len(), Vec::new());
    for &[a, b] in baked.bonds.iter().map(|bond| &bond.chunks) {
        if baked.chunks[a].part == baked.chunks[b].part {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
    }

    let mut order = Vec::new();
    let mut spacing = Table::default();
    for chunks in baked.chunks.chunk_by(|a, b| a.part == b.part) {
        let volume: f32 = chunks.iter().map(|chunk| chunk.solid.volume).sum();
        let size = cube_root(volume / chunks.len() as f32);
        let mut random = parts[chunks[0].part.index()].random.named("seams");
        for _ in chunks {
            order.push((random.bits(), spacing.push((size * GROUP_CHUNKS).max(GROUP_METRES.min(size * 4.0)))));
        }
    }
    order.sort_unstable();

    let grouper = Grouper {
        centres: baked.chunks.iter().map(|chunk| chunk.solid.centre).collect(),
        order: order.into_iter().map(|(_, chunk)| chunk).collect(),
        neighbours,
        spacing,
    };
    let (groups, clusters) = (grouper.groups(1.0), grouper.groups(CLUSTER_GROUPS));
    for bond in baked.bonds.iter_mut() {
        // A group belongs whole to the cluster that its seed is in.
        let [a, b] = bond.chunks.map(|chunk| groups[chunk]);
        let [first, second] = bond.chunks.map(|chunk| pieces[chunk]);
        bond.seam = if first.is_some() && first == second {
            Seam::Fused
        } else if a == b {
            Seam::None
        } else if clusters[a] == clusters[b] {
            Seam::Fine
        } else {
            Seam::Coarse
        };
    }
}

struct Grouper {
    centres: Table<ChunkId, Vec3>,
    neighbours: Table<ChunkId, Vec<ChunkId>>,
    spacing: Table<ChunkId, f32>,
    /// Every chunk, shuffled.
    order: Vec<ChunkId>,
}

impl Grouper {
    /// Returns the seed of each chunk's group. Groups grow through bonds, so each is in one piece.
    fn groups(&self, scale: f32) -> Table<ChunkId, ChunkId> {
        let mut groups: Table<ChunkId, Option<ChunkId>> = Table::filled(self.centres.len(), None);
        // The bits of a positive float order as the float does.
        let claim = |chunk: ChunkId, seed: ChunkId| {
            Reverse((self.centres[chunk].distance_squared(self.centres[seed]).to_bits(), chunk, seed))
        };
        let mut claims: BinaryHeap<_> = self.seeds(scale).into_iter().map(|seed| claim(seed, seed)).collect();
        while let Some(Reverse((_, chunk, seed))) = claims.pop() {
            if groups[chunk].is_none() {
                groups[chunk] = Some(seed);
                claims.extend(self.neighbours[chunk].iter().filter(|&&n| groups[n].is_none()).map(|&n| claim(n, seed)));
            }
        }
        groups.entries().map(|(chunk, seed)| seed.unwrap_or(chunk)).collect()
    }

    fn seeds(&self, scale: f32) -> Vec<ChunkId> {
        let mut near_seed: Table<ChunkId, Option<ChunkId>> = Table::filled(self.centres.len(), None);
        let (mut seeds, mut stack) = (Vec::new(), Vec::new());
        for &seed in &self.order {
            if near_seed[seed].is_some() {
                continue;
            }
            seeds.push(seed);
            stack.push(seed);
            while let Some(chunk) = stack.pop() {
                let is_near = self.centres[chunk].distance(self.centres[seed]) <= self.spacing[seed] * scale;
                if is_near && near_seed[chunk].replace(seed) != Some(seed) {
                    stack.extend(&self.neighbours[chunk]);
                }
            }
        }
        seeds
    }
}
