//! The voxels of a file, or of a game's own making.

use super::Cells;
use crate::bake::error::ModelError;
use crate::data::Name;
use crate::data::limits::{MAX_GRID_CELLS, MAX_GRID_COORDINATE, MAX_SWATCHES};
use crate::data::math::IVec3;

/// One kind of voxel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swatch {
    /// The swatch's key in the shape's `materials`.
    pub name: Name,
    /// The colour, in sRGB. With none, a voxel looks like the material that it is made of.
    pub color: Option<[u8; 3]>,
}

impl Swatch {
    /// Makes a swatch that looks like the material that it is made of.
    pub fn plain(name: impl Into<Name>) -> Self {
        Self { name: name.into(), color: None }
    }

    /// Makes a swatch that has this colour, in sRGB, unless it is made of glass.
    pub fn colored(name: impl Into<Name>, color: [u8; 3]) -> Self {
        Self { name: name.into(), color: Some(color) }
    }
}

/// A box of cells, each empty or of one [`Swatch`].
#[derive(Clone, PartialEq)]
pub struct Grid {
    bounds: Cells,
    palette: Vec<Swatch>,
    /// Each cell is zero if it is empty, and otherwise one more than an index in the palette.
    cells: Vec<u8>,
}

/// The cache key of a cut hashes this text, so it stands for the whole grid.
impl std::fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let cells = xxhash_rust::xxh3::xxh3_128(&self.cells);
        write!(formatter, "Grid({:?}, {:?}, {cells:x})", self.bounds, self.palette)
    }
}

impl Grid {
    /// Makes an empty grid, or fails if it is past the [limits](crate::limits).
    pub fn new(bounds: Cells, palette: Vec<Swatch>) -> Result<Self, ModelError> {
        if bounds.count() > MAX_GRID_CELLS as f64 {
            return Err(ModelError::GridTooLarge(bounds.size()));
        }
        let (least, most) = (bounds.min.min(bounds.max).min_element(), bounds.min.max(bounds.max).max_element());
        if least < -MAX_GRID_COORDINATE || most > MAX_GRID_COORDINATE {
            return Err(ModelError::GridTooFar);
        }
        if palette.len() > MAX_SWATCHES {
            return Err(ModelError::TooManySwatches(palette.len()));
        }
        Ok(Self { bounds, palette, cells: vec![0; bounds.count() as usize] })
    }

    /// Returns the cells that the grid has room for.
    pub fn bounds(&self) -> Cells {
        self.bounds
    }

    /// Returns the palette, which the voxels index.
    pub fn palette(&self) -> &[Swatch] {
        &self.palette
    }

    /// Returns a cell's index in the palette, unless the cell is empty or outside the grid.
    pub fn get(&self, cell: IVec3) -> Option<u8> {
        self.bounds.contains(cell).then(|| self.cells[self.bounds.place(cell)])?.checked_sub(1)
    }

    /// Fills or empties a cell. Nothing happens outside the grid, or for a swatch that the palette lacks.
    pub fn set(&mut self, cell: IVec3, swatch: Option<u8>) {
        if self.bounds.contains(cell) && swatch.is_none_or(|swatch| usize::from(swatch) < self.palette.len()) {
            self.cells[self.bounds.place(cell)] = swatch.map_or(0, |swatch| swatch + 1);
        }
    }

    /// Fills or empties a box of cells, as [`set`](Self::set) does one.
    pub fn fill(&mut self, cells: Cells, swatch: Option<u8>) {
        cells.shared(self.bounds).iter().for_each(|cell| self.set(cell, swatch));
    }

    /// Returns how many voxels there are of each swatch.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.palette.len() + 1];
        self.cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
        counts.split_off(1)
    }
}
