//! One level of the hierarchy, which is smoothed by Gauss-Seidel sweeps in single precision.

use super::coarsen::{Coarsening, Network};
use super::graph::{GROUND, Graph, claim, rewind, starts_of};
use super::packed::{PackedMat6, PackedVec6};
use crate::data::math::Vec3;
use crate::rules::stress::spatial::{self, Mat6};

/// A link between two bodies. It is kept once, with its later body, because a sweep is bound by how fast memory is
/// read.
#[derive(Clone, Copy, Default)]
struct Coupling {
    earlier: u32,
    /// The arm from the earlier body's centre to the later's.
    arm: Vec3,
}

pub struct Level {
    /// The index at which each body's couplings start.
    starts: Vec<u32>,
    couplings: Vec<Coupling>,
    /// The stiffness of each coupling, about the later body's centre.
    stiffnesses: Vec<PackedMat6>,
    /// The inverse of each body's own stiffness.
    compliances: Vec<PackedMat6>,
    /// Each body's aggregate, and the arm from its centre.
    parents: Vec<(u32, Vec3)>,
}

/// The loads on a level's bodies, and the motions found for them.
#[derive(Clone, Default)]
pub struct Vectors {
    pub loads: Vec<PackedVec6>,
    pub motions: Vec<PackedVec6>,
    /// The force on each body from the later ones that a sweep has moved.
    pulls: Vec<PackedVec6>,
}

impl Vectors {
    pub fn new(bodies: usize) -> Self {
        let zeros = || vec![PackedVec6::default(); bodies];
        Self { loads: zeros(), motions: zeros(), pulls: zeros() }
    }
}

impl Level {
    /// Builds a level, and also returns the network of the next one.
    #[inline(always)]
    pub fn new(graph: &Graph, stiffness: impl Fn(usize) -> Mat6) -> (Self, Network) {
        let mut coarsening = Coarsening::new(graph);
        let laters = graph.links.iter().map(|link| link.ends[1]).filter(|&later| later != GROUND);
        let mut starts = starts_of(graph.centres.len(), laters);
        let count = starts[graph.centres.len()] as usize;
        let (mut couplings, mut stiffnesses) = (vec![Coupling::default(); count], vec![PackedMat6::default(); count]);
        let mut own = vec![spatial::ZERO_MATRIX; graph.centres.len()];
        for (index, link) in graph.links.iter().enumerate() {
            let (first, stiffness) = (link.ends[0] as usize, stiffness(index));
            coarsening.add(graph, index, &stiffness);
            spatial::add_matrix(&mut own[first], &stiffness, 1.0);
            if let Some((second, arm)) = graph.far_end(link) {
                let (at_second, place) = (spatial::stiffness_from(&stiffness, arm), claim(&mut starts, second));
                spatial::add_matrix(&mut own[second], &at_second, 1.0);
                couplings[place] = Coupling { earlier: first as u32, arm: -arm.as_vec3() };
                stiffnesses[place] = PackedMat6::narrow(&at_second);
            }
        }
        rewind(&mut starts);
        let invert = |matrix: &Mat6| {
            let (root, mut inverse) = (spatial::inverse_root(matrix), spatial::ZERO_MATRIX);
            spatial::add_product(&mut inverse, &root, &root, 1.0);
            PackedMat6::narrow(&inverse)
        };
        let Coarsening { parents, coarse, .. } = coarsening;
        let placed = |(&parent, &centre)| {
            let origin = *coarse.graph.centres.get(parent as usize).unwrap_or(&centre);
            (parent, (centre - origin).as_vec3())
        };
        let parents = parents.iter().zip(&graph.centres).map(placed).collect();
        (Self { starts, couplings, stiffnesses, compliances: own.iter().map(invert).collect(), parents }, coarse)
    }

    /// Returns the work of going down through the level and back up.
    pub fn cycle_work(&self) -> u64 {
        (self.couplings.len() + self.parents.len()) as u64
    }

    /// Sweeps forwards from rest, and hands the loads that are left to the next level.
    #[inline(always)]
    pub fn descend(&self, vectors: &mut Vectors, coarse_loads: &mut [PackedVec6]) {
        vectors.pulls.fill(PackedVec6::default());
        for body in 0..self.parents.len() {
            self.relax(body, vectors);
        }
        coarse_loads.fill(PackedVec6::default());
        // Only later bodies have moved since each was in balance.
        for (left, &(parent, arm)) in vectors.pulls.iter().zip(&self.parents) {
            let Some(coarse) = coarse_loads.get_mut(parent as usize) else { continue };
            coarse.add(&left.force_from(arm));
        }
    }

    /// Moves each body with its aggregate, and sweeps backwards.
    #[inline(always)]
    pub fn ascend(&self, vectors: &mut Vectors, coarse_motions: &[PackedVec6]) {
        for (motion, &(parent, arm)) in vectors.motions.iter_mut().zip(&self.parents) {
            let Some(coarse) = coarse_motions.get(parent as usize) else { continue };
            motion.add(&coarse.motion_at(arm));
        }
        vectors.pulls.fill(PackedVec6::default());
        for body in (0..self.parents.len()).rev() {
            self.relax(body, vectors);
        }
    }

    /// Puts a body in balance, and passes its pull on to its earlier neighbours.
    #[inline(always)]
    fn relax(&self, body: usize, Vectors { loads, motions, pulls }: &mut Vectors) {
        let range = self.starts[body] as usize..self.starts[body + 1] as usize;
        let (couplings, stiffnesses) = (&self.couplings[range.clone()], &self.stiffnesses[range]);
        let mut load = loads[body];
        load.add(&pulls[body]);
        for (coupling, stiffness) in couplings.iter().zip(stiffnesses) {
            load.add(&stiffness.times(&motions[coupling.earlier as usize].motion_at(coupling.arm)));
        }
        let motion = self.compliances[body].times(&load);
        motions[body] = motion;
        for (coupling, stiffness) in couplings.iter().zip(stiffnesses) {
            pulls[coupling.earlier as usize].add(&stiffness.times(&motion).force_from(coupling.arm));
        }
    }
}
