//! Grids, and bricks in running bond.

use super::Cell;
use crate::data::geometry::{Plane, Polytope};
use crate::data::math::DVec3;

/// A line this near a block's edge, in cells, is left out rather than cut a sliver.
const SLIVER: f64 = 0.24;

/// A lattice has its lines at whole steps from the frame's corner, so that all the blocks of a part share them.
pub struct Lattice {
    step: DVec3,
    is_running_bond: bool,
}

impl Lattice {
    pub fn grid(size: DVec3, cell: f64) -> Self {
        // Sizes come from single precision, where 0.25 / 0.1 falls just short of the half it means.
        let counts = (size / cell * (1.0 + 1e-6)).round().max(DVec3::ONE);
        Self { step: size / counts, is_running_bond: false }
    }

    pub fn bricks(size: DVec3, length: f64, height: f64) -> Self {
        let leaves = (size.z / length).round().max(1.0);
        Self { step: DVec3::new(length, height, size.z / leaves), is_running_bond: true }
    }

    pub fn count(&self, size: DVec3) -> f64 {
        (size / self.step).round().max(DVec3::ONE).element_product()
    }

    pub fn cut(&self, block: Polytope) -> Vec<Cell> {
        let mut cells = Vec::new();
        for (course, band) in self.slices(block, 1, 0.0) {
            for (leaf, row) in self.slices(band, 2, 0.0) {
                let shift = if self.is_running_bond && (course + leaf) % 2 != 0 { 0.5 } else { 0.0 };
                cells.extend(self.slices(row, 0, shift).into_iter().map(|(_, solid)| Cell { solid, continues: true }));
                if let Some(last) = cells.last_mut() {
                    last.continues = false;
                }
            }
        }
        cells
    }

    /// Returns the slices along one axis, each with its number.
    fn slices(&self, solid: Polytope, axis: usize, shift: f64) -> Vec<(i64, Polytope)> {
        let (min, max) = solid.bounds();
        let step = self.step[axis];
        let first = (min[axis] / step - shift + SLIVER).ceil() as i64;
        let last = (max[axis] / step - shift - SLIVER).floor() as i64;
        let mut slices = Vec::new();
        let mut rest = solid;
        for line in first..=last {
            let plane = Plane { normal: DVec3::AXES[axis], offset: (line as f64 + shift) * step };
            slices.extend(rest.clone().clipped(plane, true).map(|slice| (line - 1, slice)));
            match rest.clipped(plane.flipped(), true) {
                Some(beyond) => rest = beyond,
                None => return slices,
            }
        }
        slices.push((last.max(first - 1), rest));
        slices
    }
}
