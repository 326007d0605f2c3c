//! Cuts a convex block into convex cells that fill it.

mod lattice;
mod voronoi;

use super::primitives::LayoutFrame;
use crate::data::design::Layout;
use crate::data::geometry::Polytope;
use crate::data::math::DVec3;
use crate::data::random::Random;
use lattice::Lattice;
use voronoi::Voronoi;

/// A cell, in the frame's space.
pub struct Cell {
    pub solid: Polytope,
    /// The next cell continues this one's row.
    pub continues: bool,
}

/// Puts other solids in the place of each cell that `replace` gives any for.
pub fn replaced(cells: Vec<Cell>, mut replace: impl FnMut(&Polytope) -> Option<Vec<Polytope>>) -> Vec<Cell> {
    let mut result: Vec<Cell> = Vec::new();
    for cell in cells {
        let Some(solids) = replace(&cell.solid) else {
            result.push(cell);
            continue;
        };
        result.last_mut().into_iter().for_each(|previous| previous.continues = false);
        result.extend(solids.into_iter().map(|solid| Cell { solid, continues: false }));
    }
    result
}

enum Cutter {
    None,
    Lattice(Lattice),
    Voronoi(Voronoi),
}

impl Cutter {
    fn of(layout: Layout, frame: &LayoutFrame) -> Self {
        match layout {
            Layout::Whole | Layout::Pane { .. } => Self::None,
            Layout::Grid { cell } | Layout::Voxels { cell } => Self::Lattice(Lattice::grid(frame.size, cell.into())),
            Layout::Bricks { length, height } => {
                Self::Lattice(Lattice::bricks(frame.size, length.into(), height.into()))
            }
            Layout::Voronoi { cell, unevenness } => {
                Self::Voronoi(Voronoi { cell: cell.into(), stretch: 1.0, unevenness: unevenness.into() })
            }
            Layout::Splinters { width, stretch } => {
                Self::Voronoi(Voronoi { cell: width.into(), stretch: stretch.into(), unevenness: 0.5 })
            }
        }
    }
}

fn size_of(solid: &Polytope) -> DVec3 {
    let (min, max) = solid.bounds();
    max - min
}

/// Returns about how many cells [`cut`] gives, without making them.
pub fn count(layout: Layout, block: &Polytope, frame: &LayoutFrame) -> f64 {
    let size = || size_of(&frame.in_frame(block.clone()));
    match Cutter::of(layout, frame) {
        Cutter::None => 1.0,
        Cutter::Lattice(lattice) => lattice.count(size()),
        Cutter::Voronoi(voronoi) => voronoi.count(size()),
    }
}

pub fn cut(layout: Layout, block: &Polytope, frame: &LayoutFrame, random: Random) -> Vec<Cell> {
    let block = frame.in_frame(block.clone());
    let cells = match Cutter::of(layout, frame) {
        Cutter::None => vec![block],
        Cutter::Lattice(lattice) => return lattice.cut(block),
        Cutter::Voronoi(voronoi) => voronoi.cut(&block, voronoi.count(size_of(&block)) as usize, random),
    };
    cells.into_iter().map(|solid| Cell { solid, continues: false }).collect()
}

/// Returns the pieces that a cell breaks into: none, or from two up to `most`.
pub fn fragments(layout: Layout, cell: &Polytope, size: f32, most: usize, random: Random) -> Vec<Polytope> {
    let stretch = match layout {
        Layout::Splinters { stretch, .. } => stretch.into(),
        _ => 1.0,
    };
    let voronoi = Voronoi { cell: size.into(), stretch, unevenness: 0.3 };
    let bounds = size_of(cell);
    let in_box = (bounds / DVec3::new(stretch, 1.0, 1.0) / voronoi.cell).max(DVec3::ONE).element_product();
    let count = (in_box * (cell.volume() / bounds.element_product()).sqrt()).round().min(most as f64) as usize;
    if count < 2 { Vec::new() } else { voronoi.split(cell, count, random) }
}
