//! Finds the open surfaces that are sides of one thing, whichever objects they are in, and across small gaps.

use super::patch::Patch;
use super::weld::Welder;
use crate::bake::union_find::UnionFind;
use crate::data::math::DVec3;
use std::collections::BTreeMap;

/// No more patches than this are paired at one vertex.
const MOST_AT_A_VERTEX: usize = 24;

pub struct Seams {
    /// The patches that hang together, by their indices. Each group has several.
    pub groups: Vec<Vec<usize>>,
    /// The place that each vertex on a rim moves to, by its bits.
    moves: BTreeMap<[u64; 3], DVec3>,
}

impl Seams {
    /// Two patches hang together if their rims have two vertices in common, to within `gap`.
    pub fn find<'a>(patches: impl Iterator<Item = (usize, &'a Patch)>, count: usize, gap: f64) -> Self {
        let (mut welder, mut users, mut moves) = (Welder::new(gap), Vec::new(), BTreeMap::new());
        for (index, patch) in patches {
            for corner in patch.rim().iter().map(|edge| patch.faces[edge.face].corners[edge.corner]) {
                let (vertex, place) = welder.vertex(corner);
                users.push((vertex, index));
                moves.extend((place != corner).then_some((corner.to_array().map(f64::to_bits), place)));
            }
        }
        users.sort_unstable();
        users.dedup();
        let mut pairs = Vec::new();
        for shared in users.chunk_by(|a, b| a.0 == b.0) {
            for (place, own) in shared.iter().enumerate() {
                pairs.extend(shared[place + 1..].iter().take(MOST_AT_A_VERTEX).map(|other| (own.1, other.1)));
            }
        }
        pairs.sort_unstable();
        let mut sets = UnionFind::new(count);
        pairs.windows(2).filter(|twice| twice[0] == twice[1]).for_each(|twice| sets.join(twice[0].0, twice[0].1));
        let mut members: Vec<(usize, usize)> = (0..count).map(|index| (sets.root(index), index)).collect();
        members.sort_unstable();
        let groups = members.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
        Self { groups: groups.map(|group| group.iter().map(|&(_, index)| index).collect()).collect(), moves }
    }

    /// Returns where a vertex goes as the seams close.
    pub fn closed(&self, corner: DVec3) -> DVec3 {
        self.moves.get(&corner.to_array().map(f64::to_bits)).copied().unwrap_or(corner)
    }
}
