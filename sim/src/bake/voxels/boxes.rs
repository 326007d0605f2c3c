//! Covers cells with a few large boxes, each of one kind.

use super::Cells;
use crate::data::math::IVec3;

/// The orders in which a box may grow along the axes.
const ORDERS: [[usize; 3]; 6] = [[0, 2, 1], [0, 1, 2], [2, 0, 1], [2, 1, 0], [1, 0, 2], [1, 2, 0]];

/// Grows the largest box from each cell that is in no box yet, and stops after `most` boxes.
pub fn cover<K: PartialEq>(bounds: Cells, kind_of: impl Fn(IVec3) -> Option<K>, most: usize) -> Vec<(Cells, K)> {
    let mut is_taken = vec![false; bounds.count() as usize];
    let mut boxes = Vec::new();
    for (place, first) in bounds.iter().enumerate() {
        let Some(kind) = (!is_taken[place]).then(|| kind_of(first)).flatten() else { continue };
        let joins = |cell| !is_taken[bounds.place(cell)] && kind_of(cell).as_ref() == Some(&kind);
        let grow = |mut cells: Cells, axis: usize| {
            while cells.max[axis] < bounds.max[axis] && cells.beyond(axis, true).iter().all(joins) {
                cells.max[axis] += 1;
            }
            cells
        };
        let grown = ORDERS.iter().map(|order| order.iter().copied().fold(Cells::one(first), grow));
        let largest = grown.fold(Cells::one(first), |best, next| if next.count() > best.count() { next } else { best });
        largest.iter().for_each(|cell| is_taken[bounds.place(cell)] = true);
        boxes.push((largest, kind));
        if boxes.len() == most {
            break;
        }
    }
    boxes
}
