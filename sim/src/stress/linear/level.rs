//! One level of the hierarchy: block Gauss-Seidel sweeps in single precision.

use super::coarsen::{Coarsening, Network};
use super::graph::{GROUND, Graph, claim, rewind, starts_of};
use crate::math::Vec3;
use crate::stress::six::{self, Matrix, Six};
use std::array::from_fn;

/// Six numbers, padded to fill vector registers.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Lanes([f32; 8]);

impl Lanes {
    #[inline]
    pub fn narrow(six: &Six) -> Self {
        Self(from_fn(|i| six.get(i).map_or(0.0, |&value| value as f32)))
    }

    #[inline]
    pub fn widen(&self) -> Six {
        from_fn(|i| f64::from(self.0[i]))
    }

    #[inline]
    fn split(&self) -> (Vec3, Vec3) {
        (Vec3::from_slice(&self.0[..3]), Vec3::from_slice(&self.0[3..6]))
    }

    #[inline]
    fn add(&mut self, linear: Vec3, angular: Vec3) {
        let other = [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z, 0.0, 0.0];
        self.0 = from_fn(|i| self.0[i] + other[i]);
    }
}

#[derive(Clone, Copy, Default)]
struct Block([Lanes; 6]);

impl Block {
    #[inline]
    fn narrow(matrix: &Matrix) -> Self {
        Self(from_fn(|column| Lanes::narrow(&matrix[column])))
    }

    #[inline(always)]
    fn add_times(&self, vector: &Lanes, sum: &mut Lanes) {
        let ([a, b, c, d, e, f], v) = (&self.0, &vector.0);
        for i in 0..8 {
            sum.0[i] +=
                (a.0[i] * v[0] + b.0[i] * v[1] + c.0[i] * v[2]) + (d.0[i] * v[3] + e.0[i] * v[4] + f.0[i] * v[5]);
        }
    }
}

/// The pull on each body from the motion of its earlier neighbours, or of its later ones.
struct Triangle {
    starts: Vec<u32>,
    columns: Vec<u32>,
    blocks: Vec<Block>,
}

impl Triangle {
    fn new(graph: &Graph, end: usize) -> Self {
        let rows = graph.links.iter().filter(|link| link.ends[1] != GROUND).map(|link| link.ends[end]);
        let starts = starts_of(graph.centres.len(), rows);
        let count = starts[graph.centres.len()] as usize;
        Self { starts, columns: vec![0; count], blocks: vec![Block::default(); count] }
    }

    fn insert(&mut self, row: usize, column: usize, block: &Matrix) {
        let place = claim(&mut self.starts, row);
        (self.columns[place], self.blocks[place]) = (column as u32, Block::narrow(block));
    }

    #[inline(always)]
    fn add_pull(&self, row: usize, motions: &[Lanes], sum: &mut Lanes) {
        let range = self.starts[row] as usize..self.starts[row + 1] as usize;
        for (block, &column) in self.blocks[range.clone()].iter().zip(&self.columns[range]) {
            block.add_times(&motions[column as usize], sum);
        }
    }
}

pub struct Level {
    earlier: Triangle,
    later: Triangle,
    /// The inverse of each body's own stiffness.
    compliances: Vec<Block>,
    /// Each body's aggregate, and the arm from its centre.
    parents: Vec<(u32, Vec3)>,
}

/// The loads on a level's bodies, and the motions found for them.
#[derive(Clone, Default)]
pub struct Vectors {
    pub loads: Vec<Lanes>,
    pub motions: Vec<Lanes>,
}

impl Vectors {
    pub fn new(bodies: usize) -> Self {
        Self { loads: vec![Lanes::default(); bodies], motions: vec![Lanes::default(); bodies] }
    }
}

impl Level {
    /// Also gives the network of the next level.
    pub fn new(graph: &Graph, stiffness: impl Fn(usize) -> Matrix) -> (Self, Network) {
        let mut coarsening = Coarsening::new(graph);
        let (mut earlier, mut later) = (Triangle::new(graph, 1), Triangle::new(graph, 0));
        let mut own = vec![six::ZERO_MATRIX; graph.centres.len()];
        for (index, link) in graph.links.iter().enumerate() {
            let (first, stiffness) = (link.ends[0] as usize, stiffness(index));
            coarsening.add(graph, index, &stiffness);
            six::add_matrix(&mut own[first], &stiffness, 1.0);
            if let Some((second, arm)) = graph.far_end(link) {
                let on_first = six::driven_from(&stiffness, arm);
                let on_second = six::transposed(&on_first);
                six::add_matrix(&mut own[second], &six::driven_from(&on_second, arm), 1.0);
                later.insert(first, second, &on_first);
                earlier.insert(second, first, &on_second);
            }
        }
        rewind(&mut earlier.starts);
        rewind(&mut later.starts);
        let invert = |matrix: &Matrix| {
            let (root, mut inverse) = (six::inverse_root(matrix), six::ZERO_MATRIX);
            six::add_product(&mut inverse, &root, &root, 1.0);
            Block::narrow(&inverse)
        };
        let Coarsening { parents, coarse, .. } = coarsening;
        let placed = |(&parent, &centre)| {
            let origin = *coarse.graph.centres.get(parent as usize).unwrap_or(&centre);
            (parent, (centre - origin).as_vec3())
        };
        let parents = parents.iter().zip(&graph.centres).map(placed).collect();
        (Self { earlier, later, compliances: own.iter().map(invert).collect(), parents }, coarse)
    }

    /// The work of going down through it and back up.
    pub fn cycle_work(&self) -> u64 {
        (self.later.blocks.len() + self.parents.len()) as u64
    }

    /// Sweeps forwards from rest, and hands the loads that are left to the next level.
    pub fn descend(&self, Vectors { loads, motions }: &mut Vectors, coarse_loads: &mut [Lanes]) {
        for (body, &load) in loads.iter().enumerate() {
            let mut sum = load;
            self.earlier.add_pull(body, motions, &mut sum);
            self.relax(body, &sum, motions);
        }
        coarse_loads.fill(Lanes::default());
        for (body, &(parent, arm)) in self.parents.iter().enumerate() {
            let Some(coarse) = coarse_loads.get_mut(parent as usize) else { continue };
            // Only later bodies have moved since this one was in balance.
            let mut left = Lanes::default();
            self.later.add_pull(body, motions, &mut left);
            let (force, torque) = std::hint::black_box(&left).split();
            coarse.add(force, torque + arm.cross(force));
        }
    }

    /// Moves each body with its aggregate, and sweeps backwards.
    pub fn ascend(&self, Vectors { loads, motions }: &mut Vectors, coarse_motions: &[Lanes]) {
        for (motion, &(parent, arm)) in motions.iter_mut().zip(&self.parents) {
            let Some((shift, turn)) = coarse_motions.get(parent as usize).map(Lanes::split) else { continue };
            motion.add(shift + turn.cross(arm), turn);
        }
        for (body, &load) in loads.iter().enumerate().rev() {
            let mut sum = load;
            self.earlier.add_pull(body, motions, &mut sum);
            self.later.add_pull(body, motions, &mut sum);
            self.relax(body, &sum, motions);
        }
    }

    #[inline(always)]
    fn relax(&self, body: usize, load: &Lanes, motions: &mut [Lanes]) {
        let mut motion = Lanes::default();
        self.compliances[body].add_times(load, &mut motion);
        motions[body] = motion;
    }
}
