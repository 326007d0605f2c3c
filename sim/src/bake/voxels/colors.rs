//! Gives the voxels of a model the colours of its surface.

use super::{Grid, Swatch, VoxelSource};
use crate::bake::error::ModelError;
use crate::data::Name;
use crate::data::limits::MAX_SWATCHES;
use crate::data::math::{IVec3, Vec3};
use std::collections::{BTreeMap, VecDeque};

fn neighbours(cell: IVec3) -> impl Iterator<Item = IVec3> {
    IVec3::AXES.into_iter().flat_map(move |axis| [cell + axis, cell - axis])
}

impl VoxelSource {
    /// Colours each voxel as the nearest of some points, which come with their finish's name. It keeps its material.
    pub fn color<'a>(&mut self, points: impl Iterator<Item = (Vec3, &'a Name, [u8; 3])>) -> Result<(), ModelError> {
        let (mut palette, mut known, mut seeds) = (self.grid.palette().to_vec(), BTreeMap::new(), Vec::new());
        for (point, name, color) in points {
            let own = (point / self.cell).floor().as_ivec3();
            let mut near = [own].into_iter().chain(neighbours(own));
            let Some((cell, plain)) = near.find_map(|cell| Some((cell, self.grid.get(cell)?))) else { continue };
            let swatch = *known.entry((plain, name, color)).or_insert_with(|| {
                (palette.len() < MAX_SWATCHES).then(|| {
                    palette.push(Swatch::colored(name.clone(), color));
                    self.swatches.push(self.swatches[usize::from(plain)]);
                    palette.len() as u8 - 1
                })
            });
            seeds.extend(swatch.map(|swatch| (cell, swatch)));
        }

        let mut grid = Grid::new(self.grid.bounds(), palette)?;
        self.grid.bounds().iter().for_each(|cell| grid.set(cell, self.grid.get(cell)));
        // A voxel takes the colour that most of its points have.
        seeds.sort_unstable_by_key(|&(cell, swatch)| (cell.to_array(), swatch));
        let mut open = VecDeque::new();
        for of_cell in seeds.chunk_by(|a, b| a.0 == b.0) {
            open.extend(of_cell.chunk_by(|a, b| a.1 == b.1).max_by_key(|alike| alike.len()).map(|alike| alike[0]));
        }
        open.iter().for_each(|&(cell, swatch)| grid.set(cell, Some(swatch)));
        while let Some((cell, swatch)) = open.pop_front() {
            for next in neighbours(cell) {
                if grid.get(next) == self.grid.get(cell) {
                    grid.set(next, Some(swatch));
                    open.push_back((next, swatch));
                }
            }
        }
        self.grid = grid.into();
        Ok(())
    }
}
