//! Decomposes a volume into a few convex blocks.
//!
//! The blocks are the leaves of a tree of cuts, so none overlap and neighbours share their planes.
//! Cuts follow the model's own faces, so a plain shape comes out exactly. They are judged by the
//! volume that they put right, so bevels and relief cost no slivers, and the mesh may be any mess.

mod planes;
mod probes;
mod prune;
mod tree;

use super::shell::Bounds;
use super::volume::Volume;
use crate::bake::progress::{Cancelled, ProgressRange};
use crate::data::geometry::Polytope;
use planes::Planes;
use tree::{Cell, Content, TreeBuilder};

/// A volume is sampled with a number of lines within `LINES`, which are about `LINE_SPACING` metres apart.
const LINES: [f64; 2] = [20_000.0, 200_000.0];
const LINE_SPACING: f64 = 0.1;
/// A pane is kept where this many times its volume of another material would be.
const PANE_WEIGHT: f64 = 15.0;

#[derive(Default)]
pub struct Decomposition {
    /// The blocks, each with its material.
    pub blocks: Vec<(Polytope, usize)>,
    /// `kept` is the volume of the model that is in the blocks, and `trim` the volume that is not.
    pub kept: f64,
    pub trim: f64,
    /// The shells that reach into a larger one.
    pub overlapping: Vec<usize>,
    pub misfit: super::misfit::Misfit,
}

/// Measures how badly a cell fits the model. Errors are areas, such as that of a hole which is stopped up or of a wall
/// which is lost.
struct ErrorMetric {
    /// The unit of length, which is a metre for a building and less for a small thing.
    unit: f64,
    /// The error that is worth one more block.
    block: f64,
    /// A block that is thinner than this is better avoided.
    thin: f64,
    /// Lengths under this are rounding.
    margin: f64,
    /// The weight of each material's volume.
    weights: Vec<f64>,
}

impl ErrorMetric {
    /// Returns the error that is worth one more side.
    fn least_error(&self) -> f64 {
        self.block / 6.0
    }

    fn weighted_volumes(&self, cell: &Cell) -> impl Iterator<Item = f64> {
        cell.sampled.materials().iter().zip(&self.weights).map(|(volume, weight)| volume * weight)
    }

    fn error_if_empty(&self, cell: &Cell) -> f64 {
        self.weighted_volumes(cell).sum::<f64>() / (0.4 * self.unit)
    }

    /// Returns the error of making a cell a block. Air counts for more in a thin block, where it is a hole, than in a
    /// thick one, where it is a dent.
    fn error_if_solid(&self, cell: &Cell) -> f64 {
        let main = cell.sampled.main_material();
        let mislabelled: f64 =
            self.weighted_volumes(cell).enumerate().filter(|&(other, _)| other != main).map(|(_, v)| v).sum();
        cell.sampled.empty() / cell.thickness.clamp(self.margin, self.unit) + mislabelled / (6.0 * self.unit)
    }
}

pub struct Input<'a> {
    pub volume: &'a Volume,
    pub bounds: Bounds,
    pub unit: f64,
    pub margin: f64,
    /// The material of each shell. Where shells overlap, the first keeps the volume.
    pub materials: &'a [usize],
    /// Whether each material makes panes.
    pub is_pane: &'a [bool],
    /// The fraction of the model that this volume is, and so of the work that it may take.
    pub share: f64,
}

pub fn decompose(input: &Input, progress: &ProgressRange) -> Result<Decomposition, Cancelled> {
    let Input { volume, bounds, unit, margin, materials, .. } = *input;
    let size = bounds.size();
    if size.min_element() <= margin {
        return Ok(Decomposition::default());
    }
    let weights = input.is_pane.iter().map(|&is_pane| if is_pane { PANE_WEIGHT } else { 1.0 }).collect();
    let metric = ErrorMetric { unit, block: 0.06 * unit * unit, thin: 0.14 * unit, margin, weights };

    let area = size.x * size.y + size.y * size.z + size.z * size.x;
    let lines = (area / LINE_SPACING / LINE_SPACING).clamp(LINES[0], LINES[1]) * input.share.max(0.1);
    let mut overlaps = vec![false; materials.len()];
    let cast = |fewer: u32| {
        probes::cast(volume, bounds, lines / f64::from(1_u32 << fewer), |shells, length| {
            if length > margin {
                shells.iter().skip(1).for_each(|&shell| overlaps[shell] = true);
            }
            shells.first().map(|&shell| materials[shell])
        })
    };
    let Some(probes) = [0, 2, 4, 6, 8].into_iter().find_map(cast) else { return Ok(Decomposition::default()) };
    progress.report(0.2)?;

    let filling = |point| volume.shells_at(point).first().map(|&shell| materials[shell]);
    let (planes, pieces) = Planes::of(volume, margin, metric.block * 2.0, |a, b| filling(a) != filling(b));
    let builder = TreeBuilder { metric: &metric, planes, floor: bounds.min.y };
    let cells = builder.build(
        Polytope::cuboid(bounds.min, bounds.max),
        Content { probes, pieces },
        &progress.range(0.3, 1.0),
    )?;
    let overlapping = (0..materials.len()).filter(|&shell| overlaps[shell]).collect();
    Ok(Decomposition { overlapping, ..prune::blocks(&cells, &metric) })
}
