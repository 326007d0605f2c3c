//! Joins islands into bundles that share one body, when there are not bodies for all.

use crate::data::archetype::{Archetype, Link};
use crate::data::id::{ChunkId, PieceId};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Joins the smallest group to its smallest neighbour, through the links that `joins` allows, until
/// there are `most` or fewer. Returns each bundle with whether it is made of several groups.
pub fn join_smallest(
    archetype: &Archetype,
    groups: Vec<Vec<ChunkId>>,
    most: usize,
    joins: impl Fn(&Link) -> bool,
) -> Vec<(Vec<ChunkId>, bool)> {
    let mut bundles: Vec<(Vec<ChunkId>, bool)> = groups.into_iter().map(|chunks| (chunks, false)).collect();
    if bundles.len() <= most {
        return bundles;
    }
    let mut bundle_of: Vec<(ChunkId, usize)> = bundles
        .iter()
        .enumerate()
        .flat_map(|(bundle, (chunks, _))| chunks.iter().map(move |&chunk| (chunk, bundle)))
        .collect();
    bundle_of.sort_unstable();
    let place =
        |bundle_of: &[(ChunkId, usize)], chunk| bundle_of.binary_search_by_key(&chunk, |&(chunk, _)| chunk).ok();
    let mut smallest: BinaryHeap<_> =
        bundles.iter().enumerate().map(|(bundle, (chunks, _))| Reverse((chunks.len(), bundle))).collect();
    let mut count = bundles.len();
    while count > most
        && let Some(Reverse((len, bundle))) = smallest.pop()
    {
        if bundles[bundle].0.len() != len {
            continue;
        }
        let links = bundles[bundle].0.iter().flat_map(|&chunk| archetype.graph.links(chunk)).filter(|link| joins(link));
        let neighbours =
            links.filter_map(|link| Some(bundle_of[place(&bundle_of, link.other)?].1)).filter(|&other| other != bundle);
        let Some(other) = neighbours.min_by_key(|&other| (bundles[other].0.len(), other)) else { continue };
        for chunk in std::mem::take(&mut bundles[bundle].0) {
            if let Some(at) = place(&bundle_of, chunk) {
                bundle_of[at].1 = other;
            }
            bundles[other].0.push(chunk);
        }
        bundles[other].1 = true;
        smallest.push(Reverse((bundles[other].0.len(), other)));
        count -= 1;
    }
    bundles.retain(|(chunks, _)| !chunks.is_empty());
    bundles
}

/// Whether chunks, which are in order, all touch through the faces that they were baked with.
pub fn is_in_one_piece(archetype: &Archetype, chunks: &[PieceId]) -> bool {
    let mut is_reached: Vec<bool> = chunks.iter().map(|_| false).collect();
    let mut open = vec![ChunkId(chunks[0].0)];
    while let Some(chunk) = open.pop() {
        if let Ok(place) = chunks.binary_search(&chunk.into())
            && !is_reached[place]
        {
            is_reached[place] = true;
            open.extend(archetype.graph.links(chunk).iter().map(|link| link.other));
        }
    }
    !is_reached.contains(&false)
}
