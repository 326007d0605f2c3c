//! Grids of voxels as parts of a building.
//!
//! A grid is filled with boxes of one material each. Those are cut into clumps, which are the
//! chunks, and a clump's fragments are its voxels.
//!
//! ```
//! use std::sync::Arc;
//! use topple_sim::design::{Building, FilePath, MaterialLibrary, Part, Shape};
//! use topple_sim::math::IVec3;
//! use topple_sim::voxels::{Cells, Grid, Swatch};
//!
//! let wall = Cells::new(IVec3::ZERO, IVec3::new(12, 9, 1));
//! let mut grid = Grid::new(wall, vec![Swatch::colored("red", [170, 60, 50])])?;
//! grid.fill(wall, Some(0));
//! let mut building = Building::default();
//! building.parts.push(Part::new("wall", Shape::voxels(FilePath::new("wall".as_ref())), "brick"));
//! let bake = topple_sim::bake(&building, &MaterialLibrary::default(), &mut Arc::new(grid))?;
//! assert_eq!(bake.archetype.chunks().len(), 12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boxes;
mod cells;
mod clumps;
mod colors;
mod faces;
mod grid;
mod hollow;
mod part;
mod raster;
mod source;

pub use cells::Cells;
pub use grid::{Grid, Swatch};
pub(super) use part::VoxelPart;
pub(super) use source::VoxelSource;
