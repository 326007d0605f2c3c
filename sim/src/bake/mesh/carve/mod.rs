//! Fills a volume with a few convex blocks.
//!
//! The blocks are the leaves of a tree of cuts, so none overlap and neighbours share their planes.
//! Cuts follow the model's own faces, so a plain shape comes out exactly. They are judged by the
//! volume that they put right, so bevels and relief cost no slivers, and the mesh may be any mess.

mod grow;
mod planes;
mod probes;
mod prune;

use super::shell::Span;
use super::volume::Volume;
use crate::bake::progress::{Cancelled, Stage};
use crate::data::geometry::Polytope;
use grow::{Cell, Content, Grower};
use planes::Planes;

/// The least and the most lines that a volume is sampled with, and how far apart they are meant to be.
const LINES: [f64; 2] = [20_000.0, 200_000.0];
const LINE_SPACING: f64 = 0.1;
/// A pane is kept where this many times its volume of another material would be.
const PANE_WORTH: f64 = 15.0;

#[derive(Default)]
pub struct Carved {
    /// Each with its material.
    pub blocks: Vec<(Polytope, usize)>,
    /// The volume of the model that is in the blocks, and that which is not.
    pub kept: f64,
    pub trim: f64,
    /// The shells that reach into a larger one.
    pub overlapping: Vec<usize>,
}

/// What counts as an error. Errors are areas: that of a hole which is stopped up, or of a wall which is lost.
struct Standards {
    /// A metre for a building, and less for a small thing.
    unit: f64,
    /// The error that is worth one more block.
    block: f64,
    /// A block that is thinner than this is better avoided.
    thin: f64,
    /// Lengths under this are rounding.
    margin: f64,
    /// How much each material's volume counts.
    worth: Vec<f64>,
}

impl Standards {
    /// The error that is worth one more side.
    fn least_error(&self) -> f64 {
        self.block / 6.0
    }

    fn worth_of(&self, cell: &Cell) -> impl Iterator<Item = f64> {
        cell.tally.materials().iter().zip(&self.worth).map(|(volume, worth)| volume * worth)
    }

    fn error_if_empty(&self, cell: &Cell) -> f64 {
        self.worth_of(cell).sum::<f64>() / (0.4 * self.unit)
    }

    /// Air counts for more in a thin block, where it is a hole, than in a thick one, where it is a dent.
    fn error_if_solid(&self, cell: &Cell) -> f64 {
        let main = cell.tally.main_material();
        let mislabelled: f64 =
            self.worth_of(cell).enumerate().filter(|&(other, _)| other != main).map(|(_, v)| v).sum();
        cell.tally.empty() / cell.thickness.clamp(self.margin, self.unit) + mislabelled / (6.0 * self.unit)
    }
}

pub struct Job<'a> {
    pub volume: &'a Volume,
    pub span: Span,
    pub unit: f64,
    pub margin: f64,
    /// The material of each shell. Where shells overlap, the first keeps the volume.
    pub materials: &'a [usize],
    /// For each material.
    pub is_pane: &'a [bool],
    /// The share of the model that this is, and so of the work that it may take.
    pub share: f64,
}

pub fn carve(job: &Job, stage: &Stage) -> Result<Carved, Cancelled> {
    let Job { volume, span, unit, margin, materials, .. } = *job;
    let size = span.size();
    if size.min_element() <= margin {
        return Ok(Carved::default());
    }
    let worth = job.is_pane.iter().map(|&is_pane| if is_pane { PANE_WORTH } else { 1.0 }).collect();
    let standards = Standards { unit, block: 0.06 * unit * unit, thin: 0.14 * unit, margin, worth };

    let area = size.x * size.y + size.y * size.z + size.z * size.x;
    let lines = (area / LINE_SPACING / LINE_SPACING).clamp(LINES[0], LINES[1]) * job.share.max(0.1);
    let mut overlaps = vec![false; materials.len()];
    let cast = |fewer: u32| {
        probes::cast(volume, span, lines / f64::from(1_u32 << fewer), |shells, length| {
            shells.iter().skip(1).filter(|_| length > margin).for_each(|&shell| overlaps[shell] = true);
            shells.first().map(|&shell| materials[shell])
        })
    };
    let Some(probes) = [0, 2, 4, 6, 8].into_iter().find_map(cast) else { return Ok(Carved::default()) };
    stage.reach(0.2)?;

    let filling = |point| volume.shells_at(point).first().map(|&shell| materials[shell]);
    let (planes, flakes) = Planes::of(volume, margin, standards.block * 2.0, |a, b| filling(a) != filling(b));
    let grower = Grower { standards: &standards, planes, floor: span.min.y };
    let cells = grower.grow(Polytope::cuboid(span.min, span.max), Content { probes, flakes }, &stage.part(0.3, 1.0))?;
    let overlapping = (0..materials.len()).filter(|&shell| overlaps[shell]).collect();
    Ok(Carved { overlapping, ..prune::blocks(&cells, &standards) })
}
