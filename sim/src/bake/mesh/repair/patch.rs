//! Welded triangles, and how they hang together.

use super::super::shell::{Bounds, Face, Kind};
use crate::bake::union_find::UnionFind;
use std::collections::{BTreeMap, BTreeSet};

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
    fn key(&self) -> (u32, u32) {
        (self.from.min(self.to), self.from.max(self.to))
    }
}

impl Patch {
    /// Returns the connected parts, with the faces that repeat others marked.
    pub fn split(self) -> Vec<Self> {
        let mut sets = UnionFind::new(self.vertices.iter().flatten().max().map_or(0, |&last| last as usize + 1));
        for &[a, b, c] in &self.vertices {
            sets.join(a as usize, b as usize);
            sets.join(a as usize, c as usize);
        }
        let (mut parts, mut seen) = (BTreeMap::<usize, Self>::new(), BTreeSet::new());
        for (mut face, vertices) in self.faces.into_iter().zip(self.vertices) {
            let mut key = vertices;
            key.sort_unstable();
            if !seen.insert(key) {
                face.kind = Kind::Duplicate;
            }
            let part = parts.entry(sets.root(vertices[0] as usize)).or_default();
            part.faces.push(face);
            part.vertices.push(vertices);
        }
        parts.into_values().filter(|part| part.faces.iter().any(|face| face.area() > 0.0)).collect()
    }

    /// Returns the edges, sorted so that those which join the same two vertices follow each other.
    fn edges(&self) -> Vec<Edge> {
        let of_face = |face: usize| {
            let ring = self.vertices[face];
            [0, 1, 2].map(|corner| Edge { from: ring[corner], to: ring[(corner + 1) % 3], face, corner })
        };
        let mut edges: Vec<Edge> =
            (0..self.faces.len()).filter(|&face| self.faces[face].encloses()).flat_map(of_face).collect();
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

    /// Marks the back of a two-sided sheet as duplicates, so that the sheet has a rim and only its front encloses
    /// anything.
    pub fn peel(&mut self) {
        let mut neighbours = vec![Vec::new(); self.faces.len()];
        for shared in self.edges().chunk_by(|a, b| a.key() == b.key()).filter(|shared| shared.len() <= 4) {
            let is_folded = |a: &Edge, b: &Edge| self.faces[a.face].normal().dot(self.faces[b.face].normal()) < -0.99;
            for own in shared {
                let onward = shared.iter().filter(|other| other.from == own.to && !is_folded(own, other));
                neighbours[own.face].extend(onward.map(|other| other.face));
            }
        }
        let (mut is_front, mut open) = (vec![false; self.faces.len()], vec![0]);
        while let Some(face) = open.pop() {
            if !is_front[face] {
                is_front[face] = true;
                open.append(&mut neighbours[face]);
            }
        }
        self.faces
            .iter_mut()
            .zip(is_front)
            .filter(|(_, is_front)| !is_front)
            .for_each(|(face, _)| face.kind = Kind::Duplicate);
    }

    /// Turns faces to agree with most of their neighbours. Returns the box around those that it turned.
    pub fn orient(&mut self) -> Option<Bounds> {
        let mut neighbours = vec![Vec::new(); self.faces.len()];
        for shared in self.edges().chunk_by(|a, b| a.key() == b.key()) {
            if let [a, b] = shared {
                neighbours[a.face].push((b.face, a.from == b.from));
                neighbours[b.face].push((a.face, a.from == b.from));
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
                    open.extend(neighbours[face].iter().map(|&(next, differs)| (next, side != differs)));
                }
            }
            let area = |side: &[usize]| side.iter().map(|&face| self.faces[face].area()).sum::<f64>();
            turned.extend_from_slice(&sides[usize::from(area(&sides[1]) <= area(&sides[0]))]);
        }
        for &face in &turned {
            self.faces[face].flip();
            self.vertices[face].swap(1, 2);
        }
        (!turned.is_empty()).then(|| Bounds::of(turned.iter().flat_map(|&face| self.faces[face].corners)))
    }
}
