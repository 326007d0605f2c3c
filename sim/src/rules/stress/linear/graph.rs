//! Which bodies are linked, and how strongly.

use crate::data::math::DVec3;

/// The far end of a link to something that does not move.
pub const GROUND: u32 = u32::MAX;

/// A spring. Its stiffness is kept apart, as a matrix about the centre of its first body.
#[derive(Clone, Copy)]
pub struct Link {
    /// The two bodies, with the lower first.
    pub ends: [u32; 2],
    /// A single number for the link's stiffness, by which links are compared.
    pub weight: f64,
}

#[derive(Clone, Default)]
pub struct Graph {
    pub centres: Vec<DVec3>,
    pub links: Vec<Link>,
}

impl Graph {
    pub fn adjacency(&self) -> Adjacency {
        Adjacency::new(self.centres.len(), self.links.iter().map(|link| link.ends))
    }

    /// Returns the second body of a link, with the arm from its centre to the first's.
    pub fn far_end(&self, link: &Link) -> Option<(usize, DVec3)> {
        let [first, second] = link.ends.map(|end| end as usize);
        self.centres.get(second).map(|&centre| (second, self.centres[first] - centre))
    }
}

/// The edges at each node. Those with an end out of range are left out.
#[derive(Clone, Default)]
pub struct Adjacency {
    starts: Vec<u32>,
    entries: Vec<(u32, u32)>,
}

impl Adjacency {
    pub fn new(nodes: usize, edges: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        let edges = edges.zip(0..).filter(|(ends, _)| ends.iter().all(|&end| (end as usize) < nodes));
        let mut starts = starts_of(nodes, edges.clone().flat_map(|(ends, _)| ends));
        let mut entries = vec![(0, 0); starts[nodes] as usize];
        for ([first, second], edge) in edges {
            entries[claim(&mut starts, first as usize)] = (edge, second);
            entries[claim(&mut starts, second as usize)] = (edge, first);
        }
        rewind(&mut starts);
        Self { starts, entries }
    }

    /// Returns each edge of a node, with the node at its other end.
    pub fn edges(&self, node: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        let entries = &self.entries[self.starts[node] as usize..self.starts[node + 1] as usize];
        entries.iter().map(|&(edge, other)| (edge as usize, other as usize))
    }
}

/// Returns where each row starts in a flat list, given the row of every entry, and then where the last ends.
pub fn starts_of(rows: usize, entries: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut starts = vec![0; rows + 1];
    entries.for_each(|row| starts[row as usize + 1] += 1);
    (0..rows).for_each(|row| starts[row + 1] += starts[row]);
    starts
}

/// Returns the next free index of a row. It moves the row's start, until [`rewind`].
pub fn claim(starts: &mut [u32], row: usize) -> usize {
    starts[row] += 1;
    starts[row] as usize - 1
}

/// Puts the starts back once every place has been claimed.
pub fn rewind(starts: &mut [u32]) {
    starts.rotate_right(1);
    starts[0] = 0;
}
