//! Keeps the cuts that pay for the blocks they make, and joins the blocks that make a convex whole.

use super::grow::Cell;
use super::{Carved, Standards};
use crate::data::geometry::{Plane, Polytope, polygon};

const MOST_BLOCKS: usize = 400;
/// The share of the volume that may be left out of the blocks, to ride on them.
const MOST_TRIM: f64 = 0.03;
/// A block that is thin costs up to this many.
const THIN_BLOCKS: f64 = 4.0;

#[derive(Clone, Copy)]
enum Fate {
    Empty,
    Solid,
    Split(usize),
}

pub fn blocks(cells: &[Cell], standards: &Standards) -> Carved {
    let (mut price, mut loss) = (1.0, 1.0);
    let mut carved = at_price(cells, standards, price, loss);
    for _ in 0..40 {
        if carved.blocks.len() > MOST_BLOCKS {
            price *= 1.5;
        } else if carved.trim > (carved.trim + carved.kept) * MOST_TRIM && loss < 100.0 {
            loss *= 1.5;
        } else {
            break;
        }
        carved = at_price(cells, standards, price, loss);
    }
    join(&mut carved.blocks, standards.margin / 100.0);
    carved
}

/// `price` scales the cost of a block, and `loss` that of matter which is left out.
fn at_price(cells: &[Cell], standards: &Standards, price: f64, loss: f64) -> Carved {
    let mut best = vec![(0.0, Fate::Empty); cells.len()];
    for (index, cell) in cells.iter().enumerate().rev() {
        let block = standards.block * price * (standards.thin / cell.thickness).clamp(1.0, THIN_BLOCKS);
        let solid =
            (cell.thickness > standards.margin * 3.0).then(|| (block + standards.error_if_solid(cell), Fate::Solid));
        let split =
            |first: usize| (standards.least_error() * price + best[first].0 + best[first + 1].0, Fate::Split(first));
        let empty = (standards.error_if_empty(cell) * loss, Fate::Empty);
        best[index] = solid.into_iter().chain(cell.halves.map(split)).fold(empty, |a, b| if b.0 < a.0 { b } else { a });
    }
    let (mut carved, mut open) = (Carved::default(), vec![0]);
    while let Some(index) = open.pop() {
        let Cell { solid, tally, .. } = &cells[index];
        match best[index].1 {
            Fate::Empty => carved.trim += tally.solid(),
            Fate::Solid => {
                carved.kept += tally.solid();
                carved.blocks.push((solid.clone(), tally.main_material()));
            }
            Fate::Split(first) => open.extend([first + 1, first]),
        }
    }
    carved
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

/// Two solids make a convex one if each has only one side that the other pokes through, and it is the same.
fn union(a: &Polytope, b: &Polytope, margin: f64) -> Option<Polytope> {
    let is_poked = |plane: Plane, other: &Polytope| polygon::heights(&other.vertices, plane).1 > margin;
    let joint = |own: &Polytope, other: &Polytope| {
        let mut poked = own.sides.iter().map(|side| side.plane).filter(|&plane| is_poked(plane, other));
        poked.next().filter(|_| poked.next().is_none())
    };
    let (first, second) = (joint(a, b)?, joint(b, a)?);
    if first.normal.dot(second.normal) > -1.0 + 1e-9 || (first.offset + second.offset).abs() > margin {
        return None;
    }
    let mut planes: Vec<Plane> = Vec::new();
    for (own, other) in [(a, b), (b, a)] {
        for plane in own.sides.iter().map(|side| side.plane).filter(|&plane| !is_poked(plane, other)) {
            if planes.iter().all(|known| known.normal.dot(plane.normal) < 1.0 - 1e-9) {
                planes.push(plane);
            }
        }
    }
    let ((min_a, max_a), (min_b, max_b)) = (a.bounds(), b.bounds());
    Polytope::cuboid(min_a.min(min_b) - 1.0, max_a.max(max_b) + 1.0).clipped_by_all(planes, false)
}
