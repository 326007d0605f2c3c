//! One level of the hierarchy: block Gauss-Seidel sweeps in single precision.

use super::coarsen::{Coarsening, Network};
use super::graph::{GROUND, Graph, claim, rewind, starts_of};
use super::lanes::{Block, Lanes};
use crate::data::math::Vec3;
use crate::rules::stress::six::{self, Matrix};

/// A link, kept once, with its later body. A sweep is bound by how fast memory is read.
#[derive(Clone, Copy, Default)]
struct Tie {
    earlier: u32,
    /// From the earlier body's centre to the later's.
    arm: Vec3,
}

pub struct Level {
    /// Where each body's ties start.
    starts: Vec<u32>,
    ties: Vec<Tie>,
    /// Of each tie, about the later body's centre.
    stiffnesses: Vec<Block>,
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
    /// On each body, from the later ones that a sweep has moved.
    pulls: Vec<Lanes>,
}

impl Vectors {
    pub fn new(bodies: usize) -> Self {
        let zeros = || vec![Lanes::default(); bodies];
        Self { loads: zeros(), motions: zeros(), pulls: zeros() }
    }
}

impl Level {
    /// Also gives the network of the next level.
    pub fn new(graph: &Graph, stiffness: impl Fn(usize) -> Matrix) -> (Self, Network) {
        let mut coarsening = Coarsening::new(graph);
        let laters = graph.links.iter().map(|link| link.ends[1]).filter(|&later| later != GROUND);
        let mut starts = starts_of(graph.centres.len(), laters);
        let count = starts[graph.centres.len()] as usize;
        let (mut ties, mut stiffnesses) = (vec![Tie::default(); count], vec![Block::default(); count]);
        let mut own = vec![six::ZERO_MATRIX; graph.centres.len()];
        for (index, link) in graph.links.iter().enumerate() {
            let (first, stiffness) = (link.ends[0] as usize, stiffness(index));
            coarsening.add(graph, index, &stiffness);
            six::add_matrix(&mut own[first], &stiffness, 1.0);
            if let Some((second, arm)) = graph.far_end(link) {
                let (at_second, place) = (six::stiffness_from(&stiffness, arm), claim(&mut starts, second));
                six::add_matrix(&mut own[second], &at_second, 1.0);
                ties[place] = Tie { earlier: first as u32, arm: -arm.as_vec3() };
                stiffnesses[place] = Block::narrow(&at_second);
            }
        }
        rewind(&mut starts);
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
        (Self { starts, ties, stiffnesses, compliances: own.iter().map(invert).collect(), parents }, coarse)
    }

    /// The work of going down through it and back up.
    pub fn cycle_work(&self) -> u64 {
        (self.ties.len() + self.parents.len()) as u64
    }

    /// Sweeps forwards from rest, and hands the loads that are left to the next level.
    #[inline(always)]
    pub fn descend(&self, vectors: &mut Vectors, coarse_loads: &mut [Lanes]) {
        vectors.pulls.fill(Lanes::default());
        for body in 0..self.parents.len() {
            self.relax(body, vectors);
        }
        coarse_loads.fill(Lanes::default());
        // Only later bodies have moved since each was in balance.
        for (left, &(parent, arm)) in vectors.pulls.iter().zip(&self.parents) {
            let Some(coarse) = coarse_loads.get_mut(parent as usize) else { continue };
            coarse.add(&left.force_from(arm));
        }
    }

    /// Moves each body with its aggregate, and sweeps backwards.
    #[inline(always)]
    pub fn ascend(&self, vectors: &mut Vectors, coarse_motions: &[Lanes]) {
        for (motion, &(parent, arm)) in vectors.motions.iter_mut().zip(&self.parents) {
            let Some(coarse) = coarse_motions.get(parent as usize) else { continue };
            motion.add(&coarse.motion_at(arm));
        }
        vectors.pulls.fill(Lanes::default());
        for body in (0..self.parents.len()).rev() {
            self.relax(body, vectors);
        }
    }

    /// Puts a body in balance, and passes its pull on to its earlier neighbours.
    #[inline(always)]
    fn relax(&self, body: usize, Vectors { loads, motions, pulls }: &mut Vectors) {
        let range = self.starts[body] as usize..self.starts[body + 1] as usize;
        let (ties, stiffnesses) = (&self.ties[range.clone()], &self.stiffnesses[range]);
        let mut load = loads[body];
        load.add(&pulls[body]);
        for (tie, stiffness) in ties.iter().zip(stiffnesses) {
            load.add(&stiffness.times(&motions[tie.earlier as usize].motion_at(tie.arm)));
        }
        let motion = self.compliances[body].times(&load);
        motions[body] = motion;
        for (tie, stiffness) in ties.iter().zip(stiffnesses) {
            pulls[tie.earlier as usize].add(&stiffness.times(&motion).force_from(tie.arm));
        }
    }
}
