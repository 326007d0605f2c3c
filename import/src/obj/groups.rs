//! Puts together the groups that are sides of one solid.

use std::collections::BTreeMap;
use topple_sim::mesh::Object;

/// Joins groups that share an open edge, under the first's name. `sources` has the corners of all their triangles.
pub fn join(groups: Vec<Object>, mut sources: &[[usize; 3]]) -> Vec<Object> {
    if groups.len() < 2 {
        return groups;
    }
    let mut parents: Vec<usize> = (0..groups.len()).collect();
    let mut open_edges = BTreeMap::new();
    for (place, group) in groups.iter().enumerate() {
        let own = sources.split_off(..group.triangles.len()).unwrap_or_default();
        let edges = own.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let mut edges: Vec<_> = edges.map(|(a, b)| (a.min(b), a.max(b))).collect();
        edges.sort_unstable();
        for edge in edges.chunk_by(|a, b| a == b).filter(|uses| uses.len() == 1) {
            let other = *open_edges.entry(edge[0]).or_insert(place);
            let [a, b] = [place, other].map(|group| find_root(&mut parents, group));
            parents[a.max(b)] = a.min(b);
        }
    }

    let mut joined: BTreeMap<usize, Object> = BTreeMap::new();
    for (place, mut group) in groups.into_iter().enumerate() {
        let Some(whole) = joined.get_mut(&find_root(&mut parents, place)) else {
            joined.insert(place, group);
            continue;
        };
        let first = whole.positions.len() as u32;
        group.triangles.iter_mut().flat_map(|triangle| &mut triangle.corners).for_each(|corner| *corner += first);
        whole.positions.append(&mut group.positions);
        whole.shading.append(&mut group.shading);
        whole.triangles.append(&mut group.triangles);
    }
    joined.into_values().collect()
}

fn find_root(parents: &mut [usize], mut group: usize) -> usize {
    while parents[group] != group {
        parents[group] = parents[parents[group]];
        group = parents[group];
    }
    group
}
