//! Each chunk's neighbours, and how it stood at the bake.

use super::Baked;
use crate::data::id::{BondId, ChunkId, Id, Table};
use std::collections::VecDeque;

/// A face carries upward when its normal is within 60° of upright.
const LEAST_UPWARD_NORMAL: f32 = 0.5;

/// A bond, seen from one of its chunks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub bond: BondId,
    pub other: ChunkId,
    /// This chunk rests on the other.
    pub is_down: bool,
    /// The other rests on this one.
    pub is_up: bool,
}

pub(crate) struct Graph {
    starts: Vec<u32>,
    links: Vec<Link>,
    /// Whether each chunk had a path from an anchor that only ever went up.
    pub upright: Table<ChunkId, bool>,
    pub unsupported: Vec<ChunkId>,
}

impl Graph {
    pub fn new(baked: &Baked) -> Self {
        let mut ends: Vec<(ChunkId, Link)> = Vec::with_capacity(baked.bonds.len() * 2);
        for (bond, face) in baked.bonds.entries() {
            let [first, second] = face.chunks;
            let rise = baked.chunks[second].solid.centre.y - baked.chunks[first].solid.centre.y;
            let is_up = face.normal.y >= LEAST_UPWARD_NORMAL && rise > 0.0;
            let is_down = face.normal.y <= -LEAST_UPWARD_NORMAL && rise < 0.0;
            ends.push((first, Link { bond, other: second, is_down, is_up }));
            ends.push((second, Link { bond, other: first, is_down: is_up, is_up: is_down }));
        }
        ends.sort_by_key(|&(chunk, _)| chunk);
        let mut starts = vec![0; baked.chunks.len() + 1];
        ends.iter().for_each(|(chunk, _)| starts[chunk.index() + 1] += 1);
        (1..starts.len()).for_each(|chunk| starts[chunk] += starts[chunk - 1]);
        let mut graph = Self {
            starts,
            links: ends.iter().map(|&(_, link)| link).collect(),
            upright: Table::default(),
            unsupported: Vec::new(),
        };

        graph.upright = graph.hops_from_anchors(baked, |link| link.is_up).iter().map(Option::is_some).collect();
        let hops = graph.hops_from_anchors(baked, |_| true);
        graph.unsupported = hops.entries().filter(|(_, hops)| hops.is_none()).map(|(chunk, _)| chunk).collect();
        // A search that tries the links in order then heads straight for an anchor.
        for chunk in graph.starts.windows(2) {
            graph.links[chunk[0] as usize..chunk[1] as usize].sort_by_key(|link| hops[link.other].unwrap_or(u32::MAX));
        }
        graph
    }

    pub fn links(&self, chunk: ChunkId) -> &[Link] {
        &self.links[self.starts[chunk.index()] as usize..self.starts[chunk.index() + 1] as usize]
    }

    fn hops_from_anchors(&self, baked: &Baked, follows: impl Fn(&Link) -> bool) -> Table<ChunkId, Option<u32>> {
        let mut hops: Table<ChunkId, _> = baked.chunks.iter().map(|chunk| chunk.anchor.then_some(0)).collect();
        let mut queue: VecDeque<_> = hops.entries().filter_map(|(chunk, hops)| Some((chunk, (*hops)?))).collect();
        while let Some((chunk, so_far)) = queue.pop_front() {
            for link in self.links(chunk).iter().filter(|link| follows(link)) {
                if hops[link.other].is_none() {
                    hops[link.other] = Some(so_far + 1);
                    queue.push_back((link.other, so_far + 1));
                }
            }
        }
        hops
    }
}
