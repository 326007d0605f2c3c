//! Makes fewer, larger pieces when there are not bodies for all.

use crate::data::archetype::{Archetype, Link};
use crate::data::id::{ChunkId, PieceId};
use crate::data::memory::List;
use std::cmp::Reverse;

/// Joins the smallest group to its smallest neighbour, through the links that `joins` allows, until
/// there are `most` or fewer. Returns each block with whether it is made of several groups.
pub(crate) fn join_smallest(
    archetype: &Archetype,
    groups: List<List<ChunkId>>,
    most: usize,
    joins: impl Fn(&Link) -> bool,
) -> List<(List<ChunkId>, bool)> {
    let mut blocks: List<(List<ChunkId>, bool)> = groups.into_iter().map(|chunks| (chunks, false)).collect();
    if blocks.len() <= most {
        return blocks;
    }
    let mut block_of: List<(ChunkId, usize)> = blocks
        .iter()
        .enumerate()
        .flat_map(|(block, (chunks, _))| chunks.iter().map(move |&chunk| (chunk, block)))
        .collect();
    block_of.sort_unstable();
    let place = |block_of: &[(ChunkId, usize)], chunk| block_of.binary_search_by_key(&chunk, |&(chunk, _)| chunk).ok();
    let mut sizes: List<_> =
        blocks.iter().enumerate().map(|(block, (chunks, _))| Reverse((chunks.len(), block))).collect();
    let mut count = blocks.len();
    sizes.as_heap(|smallest| {
        while let Some(Reverse((len, block))) = smallest.pop().filter(|_| count > most) {
            if blocks[block].0.len() != len {
                continue;
            }
            let links =
                blocks[block].0.iter().flat_map(|&chunk| archetype.graph.links(chunk)).filter(|link| joins(link));
            let neighbours = links
                .filter_map(|link| Some(block_of[place(&block_of, link.other)?].1))
                .filter(|&other| other != block);
            let Some(other) = neighbours.min_by_key(|&other| (blocks[other].0.len(), other)) else { continue };
            for chunk in std::mem::take(&mut blocks[block].0) {
                if let Some(at) = place(&block_of, chunk) {
                    block_of[at].1 = other;
                }
                blocks[other].0.push(chunk);
            }
            blocks[other].1 = true;
            smallest.push(Reverse((blocks[other].0.len(), other)));
            count -= 1;
        }
    });
    blocks.retain(|(chunks, _)| !chunks.is_empty());
    blocks
}

/// Whether chunks, which are in order, all touch through the faces that they were baked with.
pub(super) fn is_in_one_piece(archetype: &Archetype, chunks: &[PieceId]) -> bool {
    let mut is_reached: List<bool> = chunks.iter().map(|_| false).collect();
    let mut open = List::from([ChunkId(chunks[0].0)]);
    while let Some(chunk) = open.pop() {
        if chunks.binary_search(&chunk.into()).is_ok_and(|place| !std::mem::replace(&mut is_reached[place], true)) {
            open.extend(archetype.graph.links(chunk).iter().map(|link| link.other));
        }
    }
    !is_reached.contains(&false)
}
