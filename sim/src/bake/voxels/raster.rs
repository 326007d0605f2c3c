//! Makes voxels of convex solids.

use super::cells::ON_LATTICE;
use super::{Cells, Grid, Swatch};
use crate::bake::error::ModelError;
use crate::data::geometry::{Plane, Polytope, Side};
use crate::data::math::{DVec3, IVec3};

/// Fills a grid with solids, each of which comes with its swatch. The grid lies along the building's axes, so that
/// parts share it.
pub fn rasterise(solids: &[(&Polytope, u8)], palette: Vec<Swatch>, cell: f64) -> Result<Grid, ModelError> {
    let around = solids.iter().map(|(solid, _)| Cells::around(solid.bounds(), cell));
    let mut grid = Grid::new(around.reduce(Cells::union).unwrap_or(Cells::one(IVec3::ZERO)), palette)?;
    // The sample is off the middle, so that a face through the middle of a cell gives the cell to one side only.
    let sample = DVec3::new(1.0, 1.7, 2.3) * ON_LATTICE + 0.5;
    for &(solid, swatch) in solids {
        let planes: Vec<Plane> = solid.sides.iter().map(|side| thickened(solid, side, cell)).collect();
        for at in Cells::around(solid.bounds(), cell).iter() {
            if planes.iter().all(|plane| plane.distance((at.as_dvec3() + sample) * cell) <= 0.0) {
                grid.set(at, Some(swatch));
            }
        }
    }
    Ok(grid)
}

/// Moves a side out until the solid is so thick behind it that its voxels meet face to face.
fn thickened(solid: &Polytope, &Side { plane, .. }: &Side, cell: f64) -> Plane {
    let depth = solid.vertices.iter().map(|&vertex| -plane.distance(vertex)).fold(0.0, f64::max);
    let lack = (cell * plane.normal.abs().element_sum() - depth).max(0.0);
    Plane { offset: plane.offset + lack / 2.0, ..plane }
}
