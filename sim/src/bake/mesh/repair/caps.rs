//! Closes holes. Caps may cross the surface or each other: an inside is counted by winding, which
//! only needs every edge to be run back along.

use super::super::shell::{Face, Kind};
use super::patch::Patch;
use crate::data::geometry::Coat;
use crate::data::math::DVec3;
use std::collections::BTreeMap;

/// A rim with more corners than this gets a fan, since the least surface takes cubic time to find.
const MOST_CORNERS: usize = 120;

/// Returns one cap for each hole.
pub fn close(patch: &Patch) -> Vec<Vec<Face>> {
    let cap = |rim: Vec<DVec3>| {
        let triangles = if rim.len() <= MOST_CORNERS { least_surface(&rim) } else { fan(&rim) };
        triangles.into_iter().map(|corners| Face::plain(corners, Coat::Interior, Kind::Cap)).collect()
    };
    loops(patch).into_iter().map(cap).collect()
}

/// Returns the rim as loops that pass no vertex twice, each wound as its cap is.
fn loops(patch: &Patch) -> Vec<Vec<DVec3>> {
    let mut onward: BTreeMap<u32, Vec<(u32, DVec3)>> = BTreeMap::new();
    let rim = patch.rim();
    for edge in &rim {
        onward.entry(edge.to).or_default().push((edge.from, patch.faces[edge.face].corners[edge.corner]));
    }
    let mut loops = Vec::new();
    for start in rim.iter().map(|edge| edge.to) {
        // The path holds each vertex that it has left, with the position of the vertex that it went to.
        let (mut path, mut places) = (Vec::<(u32, DVec3)>::new(), BTreeMap::new());
        let mut at = start;
        while let Some((next, position)) = onward.get_mut(&at).and_then(Vec::pop) {
            places.insert(at, path.len());
            path.push((at, position));
            if let Some(&first) = places.get(&next) {
                let closed = path.split_off(first);
                closed.iter().for_each(|(vertex, _)| _ = places.remove(vertex));
                loops.push(closed.into_iter().map(|(_, position)| position).collect());
            }
            at = next;
        }
    }
    loops
}

fn fan(rim: &[DVec3]) -> Vec<[DVec3; 3]> {
    let middle = rim.iter().sum::<DVec3>() / rim.len() as f64;
    (0..rim.len()).map(|corner| [middle, rim[corner], rim[(corner + 1) % rim.len()]]).collect()
}

fn least_surface(rim: &[DVec3]) -> Vec<[DVec3; 3]> {
    let count = rim.len();
    // For the rim between each two corners, this holds the least area and the third corner over that chord.
    let mut best = vec![(0.0, 0); count * count];
    for length in 2..count {
        for (first, last) in (0..count - length).map(|first| (first, first + length)) {
            let with = |apex: usize| {
                let own = (rim[apex] - rim[first]).cross(rim[last] - rim[first]).length();
                (own + best[first * count + apex].0 + best[apex * count + last].0, apex)
            };
            best[first * count + last] =
                (first + 1..last).map(with).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        }
    }
    let (mut triangles, mut chords) = (Vec::new(), vec![(0, count - 1)]);
    while let Some((first, last)) = chords.pop() {
        if last > first + 1 {
            let apex = best[first * count + last].1;
            triangles.push([rim[first], rim[apex], rim[last]]);
            chords.extend([(first, apex), (apex, last)]);
        }
    }
    triangles
}
