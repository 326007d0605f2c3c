//! Keeps the cuts that pay for the blocks they make, and joins the blocks that make a convex whole.

use super::tree::Cell;
use super::{Decomposition, ErrorMetric};
use crate::data::geometry::{Plane, Polytope, polygon};

const MOST_BLOCKS: usize = 400;
/// The share of the volume that may be left out of the blocks, to ride on them.
const MOST_TRIM: f64 = 0.03;
/// A thin block costs as much as up to this many thick ones.
const THIN_BLOCKS: f64 = 4.0;

#[derive(Clone, Copy)]
enum Choice {
    Empty,
    Solid,
    Split(usize),
}

pub fn blocks(cells: &[Cell], metric: &ErrorMetric) -> Decomposition {
    let (mut price, mut loss) = (1.0, 1.0);
    let mut decomposition = at_price(cells, metric, price, loss);
    for _ in 0..40 {
        if decomposition.blocks.len() > MOST_BLOCKS {
            price *= 1.5;
        } else if decomposition.trim > (decomposition.trim + decomposition.kept) * MOST_TRIM && loss < 100.0 {
            loss *= 1.5;
        } else {
            break;
        }
        decomposition = at_price(cells, metric, price, loss);
    }
    join(&mut decomposition.blocks, metric.margin / 100.0);
    decomposition
}

/// Prunes the tree. `price` scales the cost of a block, and `loss` that of matter which is left out.
fn at_price(cells: &[Cell], metric: &ErrorMetric, price: f64, loss: f64) -> Decomposition {
    let mut best = vec![(0.0, Choice::Empty); cells.len()];
    for (index, cell) in cells.iter().enumerate().rev() {
        let block = metric.block * price * (metric.thin / cell.thickness).clamp(1.0, THIN_BLOCKS);
        let solid =
            (cell.thickness > metric.margin * 3.0).then(|| (block + metric.error_if_solid(cell), Choice::Solid));
        let split =
            |first: usize| (metric.least_error() * price + best[first].0 + best[first + 1].0, Choice::Split(first));
        let empty = (metric.error_if_empty(cell) * loss, Choice::Empty);
        best[index] = solid.into_iter().chain(cell.halves.map(split)).fold(empty, |a, b| if b.0 < a.0 { b } else { a });
    }
    let (mut decomposition, mut open) = (Decomposition::default(), vec![0]);
    while let Some(index) = open.pop() {
        let Cell { solid, sampled, .. } = &cells[index];
        match best[index].1 {
            Choice::Empty => decomposition.trim += sampled.solid(),
            Choice::Solid => {
                decomposition.kept += sampled.solid();
                decomposition.blocks.push((solid.clone(), sampled.main_material()));
            }
            Choice::Split(first) => open.extend([first + 1, first]),
        }
    }
    decomposition
}

fn join(blocks: &mut Vec<(Polytope, usize)>, margin: f64) {
    let mut index = 0;
    while index < blocks.len() {
        let (block, material) = &blocks[index];
        let mut others = (0..blocks.len()).filter(|&other| other != index && blocks[other].1 == *material);
        match others.find_map(|other| Some((other, union(block, &blocks[other].0, margin)?))) {
            Some((other, whole)) => {
                blocks[index].0 = whole;
                blocks.remove(other);
                index -= usize::from(other < index);
            }
            None => index += 1,
        }
    }
}

/// Returns the union of two solids if it is convex, which it is when each has only one side that the other crosses, and
/// that side is shared.
fn union(a: &Polytope, b: &Polytope, margin: f64) -> Option<Polytope> {
    let is_crossed = |plane: Plane, other: &Polytope| polygon::heights(&other.vertices, plane).1 > margin;
    let joint = |own: &Polytope, other: &Polytope| {
        let mut crossed = own.sides.iter().map(|side| side.plane).filter(|&plane| is_crossed(plane, other));
        let first = crossed.next();
        if crossed.next().is_none() { first } else { None }
    };
    let (first, second) = (joint(a, b)?, joint(b, a)?);
    if first.normal.dot(second.normal) > -1.0 + 1e-9 || (first.offset + second.offset).abs() > margin {
        return None;
    }
    let mut planes: Vec<Plane> = Vec::new();
    for (own, other) in [(a, b), (b, a)] {
        for plane in own.sides.iter().map(|side| side.plane).filter(|&plane| !is_crossed(plane, other)) {
            if planes.iter().all(|known| known.normal.dot(plane.normal) < 1.0 - 1e-9) {
                planes.push(plane);
            }
        }
    }
    let ((min_a, max_a), (min_b, max_b)) = (a.bounds(), b.bounds());
    Polytope::cuboid(min_a.min(min_b) - 1.0, max_a.max(max_b) + 1.0).clipped_by_all(planes, false)
}
