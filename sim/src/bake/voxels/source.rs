//! Gets a part's grid, from its file or from its blocks.

use super::{Cells, Grid, Swatch, hollow, raster};
use crate::bake::materials::PartMaterial;
use crate::bake::primitives;
use crate::data::Name;
use crate::data::archetype::Origin;
use crate::data::design::{Field, Invalid, Part, Shape};
use crate::data::geometry::Polytope;
use crate::data::math::{DVec3, Quat, Vec3};
use std::sync::Arc;

/// A part's grid, and where it lies.
pub struct VoxelSource {
    pub grid: Arc<Grid>,
    /// The side of a voxel, in metres.
    pub cell: f32,
    /// How far the voxels may lie from the shape that they were made of, in metres.
    pub snap: f32,
    /// The index of each swatch's material among the part's.
    pub swatches: Vec<usize>,
    /// The grid's origin in each copy of the part.
    pub origins: Vec<Origin>,
    /// The field of the design that the grid comes from, for errors.
    pub field: Field,
}

impl VoxelSource {
    /// Hollows the grid that a `Voxels` shape names, and takes the part's openings out of it.
    pub fn of_file(
        part: &Part,
        mut grid: Arc<Grid>,
        origins: &[Origin],
        materials: &[PartMaterial],
        part_field: &Field,
        warnings: &mut Vec<Invalid>,
    ) -> Result<Self, Invalid> {
        let field = part_field.get("shape");
        let &Shape::Voxels { cell, at, mirrored, materials: ref mapping, hollow, .. } = &part.shape else {
            return Err(field.invalid("this shape has no voxels"));
        };
        let Cells { min, max } = grid.bounds();
        [min, max].into_iter().try_for_each(|corner| field.get("cell").point(corner.as_vec3() * cell + at))?;
        let names = || grid.palette().iter().map(|swatch| &swatch.name);
        // The first word of a swatch's name is its colour, which names it as well.
        let color_of = |name: &Name| {
            Name::from(name.as_str().split(' ').next().filter(|word| word.starts_with('#')).unwrap_or(name.as_str()))
        };
        for source in mapping.keys().filter(|&source| names().all(|name| name != source && color_of(name) != *source)) {
            let path = field.get("materials").entry(source.as_str()).path;
            warnings.push(Invalid::unknown(path, "source material", source, names()));
        }
        let index_of = |name: &Name| {
            let is_only_one = || names().all(|other| *other != color_of(name));
            let material = mapping.get(name).or_else(|| mapping.get(&color_of(name)).filter(|_| is_only_one()))?;
            materials.iter().position(|known| known.name == *material)
        };
        let swatches = names().map(|name| index_of(name).unwrap_or(0)).collect();

        if mirrored {
            let bounds = Cells::new(min.with_x(-max.x), max.with_x(-min.x));
            let mut mirror =
                Grid::new(bounds, grid.palette().into()).map_err(|error| field.invalid(error.to_string()))?;
            bounds.iter().for_each(|cell| mirror.set(cell, grid.get(cell.with_x(-1 - cell.x))));
            grid = mirror.into();
        }
        if let Some(settings) = hollow {
            hollow::hollow(Arc::make_mut(&mut grid), settings, cell);
        }
        for opening in primitives::holes(part, DVec3::ZERO) {
            let corners = <[DVec3; 2]>::from(opening.bounds());
            let [min, max] = corners.map(|corner| ((corner.as_vec3() - at) / cell).round().as_ivec3());
            Arc::make_mut(&mut grid).fill(Cells::new(min, max), None);
        }
        Ok(Self { grid, cell, snap: 0.0, swatches, origins: origins.to_vec(), field })
    }

    /// Voxelises the blocks of a part with the `Voxels` layout. Each block comes with the index of its material.
    pub fn of_blocks(
        blocks: &[(&Polytope, u8)],
        cell: f32,
        materials: &[PartMaterial],
        part_field: &Field,
    ) -> Result<Self, Invalid> {
        let field = part_field.get("layout");
        let palette = materials.iter().map(|material| Swatch::plain(material.name.clone())).collect();
        let grid = raster::rasterise(blocks, palette, cell.into());
        let grid = grid.map_err(|error| field.invalid(format!("{error}; use larger cells")))?;
        let origins = vec![Origin { at: Vec3::ZERO, turn: Quat::IDENTITY }];
        Ok(Self {
            grid: Arc::new(grid),
            cell,
            snap: cell / 2.0,
            swatches: (0..materials.len()).collect(),
            origins,
            field,
        })
    }
}
