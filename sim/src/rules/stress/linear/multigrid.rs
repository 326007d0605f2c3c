//! The preconditioner: a hierarchy that is built one level at a time, and its V-cycle.

use super::cholesky::{Cholesky, Pattern};
use super::coarsen::Network;
use super::graph::Graph;
use super::level::{Level, Vectors};
use super::packed::PackedVec6;
use crate::rules::stress::spatial::{self, Mat6, Vec6};
use std::sync::Arc;

/// A level is solved exactly if factoring it costs no more than this for each link of the finest.
const FACTOR_WORK_PER_LINK: u64 = 12;
const LEAST_FACTOR_WORK: u64 = 20_000;
/// A hopeful guess at the cost of each loop in a network, to save ordering one that cannot be factored.
const FACTOR_WORK_PER_LOOP: u64 = 150;

/// The multigrid hierarchy. What has been built is shared, so that a snapshot copies only vectors.
#[derive(Clone, Default)]
pub struct Multigrid {
    levels: Vec<Arc<Level>>,
    bottom: Option<Arc<Cholesky>>,
    /// The network that the next stage of building takes up.
    pending: Network,
    factor_limit: u64,
    /// The vectors of each level, and then those of the bottom.
    vectors: Vec<Vectors>,
    exact: Vec<Vec6>,
}

impl Multigrid {
    /// Builds the finest level. Call [`Self::deepen`] until it is complete.
    #[inline(always)]
    pub fn new(graph: &Graph, stiffness: impl Fn(usize) -> Mat6, work: &mut u64) -> Self {
        let factor_limit = LEAST_FACTOR_WORK + FACTOR_WORK_PER_LINK * graph.links.len() as u64;
        let mut multigrid = Self { factor_limit, ..Self::default() };
        multigrid.add_level(graph, stiffness, work);
        multigrid
    }

    pub fn is_complete(&self) -> bool {
        self.bottom.is_some()
    }

    #[inline(always)]
    pub fn deepen(&mut self, work: &mut u64) {
        let Network { graph, stiffness } = std::mem::take(&mut self.pending);
        self.add_level(&graph, |link| stiffness[link], work);
    }

    #[inline(always)]
    fn add_level(&mut self, graph: &Graph, stiffness: impl Fn(usize) -> Mat6, work: &mut u64) {
        let (bodies, links) = (graph.centres.len() as u64, graph.links.len() as u64);
        self.vectors.push(Vectors::new(graph.centres.len()));
        let is_worth_trying = FACTOR_WORK_PER_LOOP * links.saturating_sub(bodies) <= self.factor_limit;
        if is_worth_trying && let Some(pattern) = Pattern::within(graph, self.factor_limit, work) {
            self.bottom = Some(Arc::new(Cholesky::new(pattern, graph, stiffness, work)));
            self.exact = vec![spatial::ZERO; graph.centres.len()];
        } else {
            let (level, coarse) = Level::new(graph, stiffness);
            self.levels.push(Arc::new(level));
            self.pending = coarse;
            *work += 12 * links + 10 * bodies;
        }
    }

    /// Estimates the motions that `loads` cause. `nodes` says where each body is in both slices.
    #[inline(always)]
    pub fn apply(&mut self, nodes: &[u32], loads: &[Vec6], motions: &mut [Vec6], work: &mut u64) {
        let Some(bottom) = &self.bottom else { return };
        *work += bottom.solve_work() + self.levels.iter().map(|level| level.cycle_work()).sum::<u64>();
        if self.levels.is_empty() {
            self.exact.iter_mut().zip(nodes).for_each(|(value, &node)| *value = loads[node as usize]);
            bottom.solve(&mut self.exact);
            self.exact.iter().zip(nodes).for_each(|(value, &node)| motions[node as usize] = *value);
            return;
        }
        for (load, &node) in self.vectors[0].loads.iter_mut().zip(nodes) {
            *load = PackedVec6::narrow(&loads[node as usize]);
        }
        for (depth, level) in self.levels.iter().enumerate() {
            let (finer, coarser) = self.vectors.split_at_mut(depth + 1);
            level.descend(&mut finer[depth], &mut coarser[0].loads);
        }
        let coarsest = &mut self.vectors[self.levels.len()];
        self.exact.iter_mut().zip(&coarsest.loads).for_each(|(value, load)| *value = load.widen());
        bottom.solve(&mut self.exact);
        self.exact.iter().zip(&mut coarsest.motions).for_each(|(value, motion)| *motion = PackedVec6::narrow(value));
        for (depth, level) in self.levels.iter().enumerate().rev() {
            let (finer, coarser) = self.vectors.split_at_mut(depth + 1);
            level.ascend(&mut finer[depth], &coarser[0].motions);
        }
        for (motion, &node) in self.vectors[0].motions.iter().zip(nodes) {
            motions[node as usize] = motion.widen();
        }
    }
}
