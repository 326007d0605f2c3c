//! Solves a small or slender network exactly, by sparse Cholesky factorisation in 6 x 6 submatrices.

use super::graph::Graph;
use crate::rules::stress::spatial::{self, Mat6, Vec6};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// The work of one product of submatrices.
const PRODUCT_WORK: u64 = 2;

/// An order of elimination, and the submatrices that it fills.
pub struct Pattern {
    order: Vec<u32>,
    /// Each body's range of `rows`.
    columns: Vec<Range<usize>>,
    /// The neighbours that a body has when its turn comes, in order of turn.
    rows: Vec<u32>,
    turns: Vec<u32>,
}

impl Pattern {
    /// Orders by minimum degree, and gives up if factoring would cost more than `limit`.
    pub fn within(graph: &Graph, limit: u64, work: &mut u64) -> Option<Self> {
        let (count, adjacency) = (graph.centres.len(), graph.adjacency());
        let distinct = |body| {
            let mut others: Vec<u32> = adjacency.edges(body).map(|(_, other)| other as u32).collect();
            others.sort_unstable();
            others.dedup();
            others
        };
        let mut neighbours: Vec<Vec<u32>> = (0..count).map(distinct).collect();
        let mut queue: BinaryHeap<_> =
            neighbours.iter().zip(0u32..).map(|(n, body)| Reverse((n.len(), body))).collect();
        let mut pattern =
            Self { order: Vec::new(), columns: vec![0..0; count], rows: Vec::new(), turns: vec![u32::MAX; count] };
        let (mut cost, mut seen_at, mut stamp) = (0, vec![0u64; count], 0);
        *work += 4 * count as u64;
        while let Some(Reverse((degree, body))) = queue.pop() {
            if pattern.turns[body as usize] != u32::MAX || degree != neighbours[body as usize].len() {
                continue;
            }
            cost += column_work(degree);
            // The bodies that are left will hardly be cheaper than this one, but for the last few.
            let rest = (count - pattern.order.len()).saturating_sub(degree + 1) as u64;
            if cost + rest * column_work(degree) > limit {
                return None;
            }
            *work += (4 * degree + degree * degree / 8) as u64;
            let clique = std::mem::take(&mut neighbours[body as usize]);
            for &member in &clique {
                let others = &mut neighbours[member as usize];
                stamp += 1;
                others.retain(|&other| other != body);
                others.iter().for_each(|&other| seen_at[other as usize] = stamp);
                others.extend(clique.iter().filter(|&&other| other != member && seen_at[other as usize] != stamp));
                queue.push(Reverse((others.len(), member)));
            }
            pattern.turns[body as usize] = pattern.order.len() as u32;
            pattern.order.push(body);
            pattern.columns[body as usize] = pattern.rows.len()..pattern.rows.len() + degree;
            pattern.rows.extend(clique);
        }
        for column in &pattern.columns {
            pattern.rows[column.clone()].sort_unstable_by_key(|&row| pattern.turns[row as usize]);
        }
        Some(pattern)
    }

    /// Returns the index of a row's submatrix, searching a column from `from`.
    fn place(&self, row: u32, from: usize) -> usize {
        from + self.rows[from..].iter().take_while(|&&other| other != row).count()
    }
}

fn column_work(rows: usize) -> u64 {
    ((rows + 1) * (rows + 2) / 2 + 3) as u64 * PRODUCT_WORK
}

pub struct Cholesky {
    pattern: Pattern,
    submatrices: Vec<Mat6>,
    inverse_roots: Vec<Mat6>,
}

impl Cholesky {
    #[inline(always)]
    pub fn new(pattern: Pattern, graph: &Graph, stiffness: impl Fn(usize) -> Mat6, work: &mut u64) -> Self {
        let mut own = vec![spatial::ZERO_MATRIX; graph.centres.len()];
        let mut submatrices = vec![spatial::ZERO_MATRIX; pattern.rows.len()];
        for (index, link) in graph.links.iter().enumerate() {
            let (first, stiffness) = (link.ends[0] as usize, stiffness(index));
            spatial::add_matrix(&mut own[first], &stiffness, 1.0);
            let Some((second, arm)) = graph.far_end(link) else { continue };
            let on_first = spatial::driven_from(&stiffness, arm);
            let on_second = spatial::transposed(&on_first);
            spatial::add_matrix(&mut own[second], &spatial::driven_from(&on_second, arm), 1.0);
            let is_first_earlier = pattern.turns[first] < pattern.turns[second];
            let (row, column, submatrix) =
                if is_first_earlier { (second, first, &on_second) } else { (first, second, &on_first) };
            spatial::add_matrix(
                &mut submatrices[pattern.place(row as u32, pattern.columns[column].start)],
                submatrix,
                -1.0,
            );
        }
        *work += 4 * graph.links.len() as u64;
        for &body in &pattern.order {
            let column = pattern.columns[body as usize].clone();
            *work += column_work(column.len());
            let root = spatial::inverse_root(&own[body as usize]);
            own[body as usize] = root;
            let (done, later) = submatrices.split_at_mut(column.end);
            for submatrix in &mut done[column.clone()] {
                *submatrix = std::array::from_fn(|i| spatial::times(submatrix, &root[i]));
            }
            for near in column.clone() {
                let target = pattern.rows[near] as usize;
                spatial::add_product(&mut own[target], &done[near], &done[near], -1.0);
                let mut place = pattern.columns[target].start;
                for far in near + 1..column.end {
                    place = pattern.place(pattern.rows[far], place);
                    spatial::add_product(&mut later[place - column.end], &done[far], &done[near], -1.0);
                }
            }
        }
        Self { pattern, submatrices, inverse_roots: own }
    }

    pub fn solve_work(&self) -> u64 {
        (self.submatrices.len() * 2 / 3 + self.inverse_roots.len()) as u64
    }

    /// Turns loads into motions.
    #[inline(always)]
    pub fn solve(&self, values: &mut [Vec6]) {
        let column = |body: u32| {
            let range = self.pattern.columns[body as usize].clone();
            self.submatrices[range.clone()].iter().zip(&self.pattern.rows[range])
        };
        for &body in &self.pattern.order {
            let value = spatial::transposed_times(&self.inverse_roots[body as usize], &values[body as usize]);
            values[body as usize] = value;
            for (submatrix, &row) in column(body) {
                spatial::add_scaled(&mut values[row as usize], &spatial::times(submatrix, &value), -1.0);
            }
        }
        for &body in self.pattern.order.iter().rev() {
            let mut value = values[body as usize];
            for (submatrix, &row) in column(body) {
                spatial::add_scaled(&mut value, &spatial::transposed_times(submatrix, &values[row as usize]), -1.0);
            }
            values[body as usize] = spatial::times(&self.inverse_roots[body as usize], &value);
        }
    }
}
