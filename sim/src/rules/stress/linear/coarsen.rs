//! Joins bodies into rigid aggregates, which make a smaller network of the same kind.

use super::graph::{GROUND, Graph, Link};
use crate::data::math::DVec3;
use crate::rules::stress::spatial::{self, Mat6};

/// A link is strong if it has this share of the strongest at either of its ends.
const STRONG: f64 = 0.15;
/// Rigid aggregates are too stiff, so the links between them take on the give of this many inner links.
const INNER_LINKS: f64 = 1.0;

#[derive(Clone, Default)]
pub struct Network {
    pub graph: Graph,
    pub stiffness: Vec<Mat6>,
}

pub struct Coarsening {
    /// Each body's aggregate. One that is linked only to the ground needs none, and has [`GROUND`].
    pub parents: Vec<u32>,
    pub coarse: Network,
    /// The coarse link that each link is part of, and how much of its stiffness counts there.
    shares: Vec<Option<(u32, f32)>>,
}

impl Coarsening {
    /// Chooses the aggregates. The coarse network has no stiffness until each link has been [added](Self::add).
    pub fn new(graph: &Graph) -> Self {
        let mut strongest = vec![0.0; graph.centres.len()];
        for link in graph.links.iter().filter(|link| link.ends[1] != GROUND) {
            link.ends.iter().for_each(|&end| strongest[end as usize] = link.weight.max(strongest[end as usize]));
        }
        let (parents, count) = aggregate(graph, &strongest);
        let mut sums = vec![(DVec3::ZERO, 0.0); count];
        for (&parent, &centre) in parents.iter().zip(&graph.centres).filter(|&(&parent, _)| parent != GROUND) {
            let (sum, members) = &mut sums[parent as usize];
            *sum += centre;
            *members += 1.0;
        }
        let centres = sums.iter().map(|&(sum, members)| sum / members).collect();

        let mut crossing: Vec<(u32, u32, u32)> = Vec::new();
        for (link, index) in graph.links.iter().zip(0..) {
            let [first, second] = link.ends.map(|end| parents.get(end as usize).copied().unwrap_or(GROUND));
            if first != second {
                crossing.push((first.min(second), first.max(second), index));
            }
        }
        crossing.sort_unstable();
        let (mut links, mut shares) = (Vec::new(), vec![None; graph.links.len()]);
        for group in crossing.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let mut weight = 0.0;
            for &(_, _, index) in group {
                let link = &graph.links[index as usize];
                let give =
                    link.ends.map(|end| strongest.get(end as usize).map_or(0.0, |&w| (link.weight / w).min(2.0)));
                let share = 1.0 / (1.0 + INNER_LINKS * (give[0] + give[1]) / 2.0);
                shares[index as usize] = Some((links.len() as u32, share as f32));
                weight += link.weight * share;
            }
            links.push(Link { ends: [group[0].0, group[0].1], weight });
        }
        let stiffness = vec![spatial::ZERO_MATRIX; links.len()];
        Self { parents, coarse: Network { graph: Graph { centres, links }, stiffness }, shares }
    }

    #[inline(always)]
    pub fn add(&mut self, graph: &Graph, link: usize, stiffness: &Mat6) {
        let Some((target, share)) = self.shares[link] else { return };
        let Network { graph: coarse, stiffness: sums } = &mut self.coarse;
        let origin = coarse.centres[coarse.links[target as usize].ends[0] as usize];
        let arm = graph.centres[graph.links[link].ends[0] as usize] - origin;
        spatial::add_matrix(&mut sums[target as usize], &spatial::stiffness_from(stiffness, arm), share.into());
    }
}

/// Returns each body's aggregate, and their number. Every aggregate has two bodies or more, so each level is at most
/// half the last.
fn aggregate(graph: &Graph, strongest: &[f64]) -> (Vec<u32>, usize) {
    let adjacency = graph.adjacency();
    let mut parents = vec![GROUND; graph.centres.len()];
    let mut count = 0;
    for body in 0..parents.len() {
        if parents[body] != GROUND {
            continue;
        }
        let is_strong = |&(link, other): &(usize, usize)| {
            graph.links[link].weight >= STRONG * strongest[body].max(strongest[other])
        };
        let strong = adjacency.edges(body).filter(is_strong);
        if strong.clone().next().is_some() && strong.clone().all(|(_, other)| parents[other] == GROUND) {
            strong.for_each(|(_, other)| parents[other] = count);
            parents[body] = count;
            count += 1;
        }
    }
    let seeded = parents.clone();
    for body in 0..parents.len() {
        if parents[body] != GROUND {
            continue;
        }
        let pull = |&(link, other): &(usize, usize)| {
            graph.links[link].weight * if seeded[other] == GROUND { STRONG } else { 1.0 }
        };
        let Some((_, other)) = adjacency.edges(body).max_by(|a, b| pull(a).total_cmp(&pull(b))) else { continue };
        if parents[other] == GROUND {
            parents[other] = count;
            count += 1;
        }
        parents[body] = parents[other];
    }
    (parents, count as usize)
}
