//! Welded triangles, and how they hang together.

use super::super::shell::{Bounds, Face};
use crate::bake::union_find::UnionFind;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Patch {
    pub faces: Vec<Face>,
    /// Each face's welded vertices.
    pub vertices: Vec<[u32; 3]>,
}

/// The edge of a face that starts at one of its corners.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub face: usize,
    pub corner: usize,
}

impl Edge {
    pub fn key(&self) -> (u32, u32) {
        (self.from.min(self.to), self.from.max(self.to))
    }
}

impl Patch {
    pub fn push(&mut self, face: Face, vertices: [u32; 3]) {
        self.faces.push(face);
        self.vertices.push(vertices);
    }

    /// Returns the faces in groups of one key each, in the order of the keys.
    pub fn grouped<Key: Ord>(self, mut key: impl FnMut(&Face, [u32; 3]) -> Key) -> impl Iterator<Item = Self> {
        let mut groups = BTreeMap::<Key, Self>::new();
        for (face, vertices) in self.faces.into_iter().zip(self.vertices) {
            groups.entry(key(&face, vertices)).or_default().push(face, vertices);
        }
        groups.into_values().filter(|group| group.faces.iter().any(|face| face.area() > 0.0))
    }

    /// Returns the connected parts.
    pub fn split(self) -> Vec<Self> {
        let mut numbers: Vec<u32> = self.vertices.as_flattened().to_vec();
        numbers.sort_unstable();
        numbers.dedup();
        let mut sets = UnionFind::new(numbers.len());
        let place = |vertex: u32| numbers.partition_point(|&number| number < vertex);
        for [a, b, c] in self.vertices.iter().map(|ring| ring.map(place)) {
            sets.join(a, b);
            sets.join(a, c);
        }
        self.grouped(|_, [first, ..]| sets.root(place(first))).collect()
    }

    pub fn flip(&mut self, face: usize) {
        self.faces[face].flip();
        self.vertices[face].swap(1, 2);
    }

    /// Returns the edges, sorted so that those which join the same two vertices follow each other.
    pub fn edges(&self) -> Vec<Edge> {
        let of_face = |face: usize| {
            let ring = self.vertices[face];
            [0, 1, 2].map(|corner| Edge { from: ring[corner], to: ring[(corner + 1) % 3], face, corner })
        };
        let mut edges: Vec<Edge> = (0..self.faces.len()).flat_map(of_face).collect();
        edges.sort_by_key(Edge::key);
        edges
    }

    /// Returns the edges that no other edge runs back along. Every vertex has as many of them arriving as leaving.
    pub fn rim(&self) -> Vec<Edge> {
        let mut rim = Vec::new();
        for shared in self.edges().chunk_by(|a, b| a.key() == b.key()) {
            let rising = shared.iter().filter(|edge| edge.from < edge.to).count();
            let falling = shared.len() - rising;
            let unmatched = shared.iter().filter(|edge| (edge.from < edge.to) == (rising > falling));
            rim.extend(unmatched.take(rising.abs_diff(falling)));
        }
        rim
    }

    /// Turns faces to agree with most of their neighbours. Returns the box around those that it turned.
    pub fn orient(&mut self) -> Option<Bounds> {
        let mut neighbours = vec![[None; 3]; self.faces.len()];
        for shared in self.edges().chunk_by(|a, b| a.key() == b.key()) {
            if let [a, b] = shared {
                neighbours[a.face][a.corner] = Some((b.face, a.from == b.from));
                neighbours[b.face][b.corner] = Some((a.face, a.from == b.from));
            }
        }
        let mut disagrees: Vec<Option<bool>> = vec![None; self.faces.len()];
        let mut turned = Vec::new();
        for seed in 0..self.faces.len() {
            let (mut sides, mut open) = ([Vec::new(), Vec::new()], vec![(seed, false)]);
            while let Some((face, side)) = open.pop() {
                if disagrees[face].is_none() {
                    disagrees[face] = Some(side);
                    sides[usize::from(side)].push(face);
                    open.extend(neighbours[face].iter().flatten().map(|&(next, differs)| (next, side != differs)));
                }
            }
            let area = |side: &[usize]| side.iter().map(|&face| self.faces[face].area()).sum::<f64>();
            turned.extend_from_slice(&sides[usize::from(area(&sides[1]) <= area(&sides[0]))]);
        }
        turned.iter().for_each(|&face| self.flip(face));
        (!turned.is_empty()).then(|| Bounds::of(turned.iter().flat_map(|&face| self.faces[face].corners)))
    }
}
