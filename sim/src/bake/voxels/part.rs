//! A part that is made of voxels, on its way through the bake.

use super::{Cells, Grid, Swatch, VoxelSource, boxes};
use crate::bake::materials::PartMaterial;
use crate::bake::primitives::{LayoutFrame, Primitive, wall_axes};
use crate::data::Name;
use crate::data::archetype::{Appearance, Baked, Finish, Origin};
use crate::data::design::{Field, Invalid, Layout};
use crate::data::geometry::{Cover, Polytope};
use crate::data::id::{ChunkId, FinishId, Id};
use crate::data::limits::{CHUNK_BUDGET_PER_PART, MAX_CHUNKS, MAX_VOXELS, VOXEL_BUDGET_PER_PART};
use crate::data::math::{DMat3, DVec3, linear_from_srgb};
use std::sync::Arc;

/// A clump's side has one of these two numbers of fragments.
const CLUMP_SIDES: [i32; 2] = [3, 4];

#[derive(Debug)]
pub struct VoxelPart {
    pub(super) grid: Arc<Grid>,
    /// The side of a voxel, in metres.
    pub(super) cell: f64,
    /// How far the voxels may lie from the shape that they were made of, in metres.
    pub snap: f32,
    /// The grid's origin in each copy of the part.
    pub(super) origins: Vec<Origin>,
    /// The index of each swatch's material among the part's.
    pub(super) swatches: Vec<usize>,
    /// The index of the material of each primitive of one copy.
    pub(super) primitives: Vec<usize>,
    /// The shards per square metre of each of the part's materials that makes panes.
    pub(super) panes: Vec<Option<f32>>,
    /// `clump` is the most voxels along the side of a clump, and `grain` the most along the side of a fragment.
    pub(super) clump: i32,
    pub(super) grain: i32,
}

pub(super) fn grid_transform(origin: Origin) -> (DMat3, DVec3) {
    (DMat3::from_quat(origin.turn.as_dquat().normalize()), origin.at.as_dvec3())
}

/// Returns the sides of a clump and of a fragment: the smallest that keep the part near its budgets.
fn sizes(boxes: &[(Cells, usize)], copies: usize) -> (i32, i32) {
    let count = |side| boxes.iter().map(|(cells, _)| cells.divisions(side).element_product() as usize).sum::<usize>();
    // No grain makes fewer fragments than there are boxes.
    let budget = (VOXEL_BUDGET_PER_PART / copies).max(boxes.len() * 4);
    let grain = (1..).find(|&grain| count(grain) <= budget).unwrap_or(1);
    let [small, large] = CLUMP_SIDES.map(|side| side * grain);
    (if count(small) <= CHUNK_BUDGET_PER_PART { small } else { large }, grain)
}

impl VoxelPart {
    /// Covers the grid with boxes of one material each, and returns those as the part's primitives.
    pub fn new(
        source: VoxelSource,
        name: &Name,
        materials: &[PartMaterial],
        part_field: &Field,
        warnings: &mut Vec<Invalid>,
    ) -> Result<(Self, Vec<Primitive>), Invalid> {
        let VoxelSource { grid, cell, snap, swatches, origins, field } = source;
        let count = grid.counts().iter().sum::<usize>() * origins.len();
        if count == 0 {
            return Err(field.invalid("there is no solid in it: it has no voxels"));
        } else if count > MAX_VOXELS {
            return Err(field.invalid(format!("it has {count} voxels, and the limit is {MAX_VOXELS}")));
        }
        let most = MAX_CHUNKS / origins.len();
        let boxes = boxes::cover(grid.bounds(), |cell| Some(swatches[usize::from(grid.get(cell)?)]), most + 1);
        if boxes.len() > most {
            return Err(field.invalid(format!("its voxels are so scattered that they make over {MAX_CHUNKS} chunks")));
        }
        let (clump, grain) = sizes(&boxes, origins.len());
        if grain > 1 {
            let cause = format!("`{name}` has {count} voxels, so it breaks no finer than {grain} of them a side");
            warnings.push(part_field.invalid(cause));
        }

        let primitive = |origin: Origin, cells: Cells| {
            let (solid, (turn, shift)) = (cells.cuboid(cell.into()), grid_transform(origin));
            let LayoutFrame { axes, corner, size } =
                LayoutFrame::around(&solid, wall_axes(cells.size().as_dvec3(), Layout::Whole));
            Primitive {
                frame: LayoutFrame { axes: turn * axes, corner: turn * corner + shift, size },
                blocks: vec![solid.moved(turn, shift)],
            }
        };
        let placed =
            origins.iter().flat_map(|&origin| boxes.iter().map(move |&(cells, _)| primitive(origin, cells))).collect();
        let shards = |layout| if let Layout::Pane { shards_per_m2 } = layout { Some(shards_per_m2) } else { None };
        let panes = materials.iter().map(|material_index| shards(material_index.material.layout)).collect();
        let primitives = boxes.iter().map(|&(_, material_index)| material_index).collect();
        Ok((Self { grid, cell: cell.into(), snap, origins, swatches, primitives, panes, clump, grain }, placed))
    }

    /// Returns the index of a primitive's material among the part's.
    pub fn material_index(&self, primitive: usize) -> usize {
        self.primitives[primitive % self.primitives.len()]
    }

    /// Returns a layout that gives a primitive about as many chunks as it will have.
    pub fn layout(&self, primitive: usize) -> Layout {
        let clumps = Layout::Grid { cell: self.cell as f32 * self.clump as f32 };
        if self.panes[self.material_index(primitive)].is_some() { Layout::Whole } else { clumps }
    }

    /// Adds a finish for each swatch, and returns their ids.
    pub fn add_finishes(&self, appearance: &mut Appearance) -> Vec<FinishId> {
        let add = |swatch: &Swatch| {
            let [red, green, blue] = swatch.color.unwrap_or([255; 3]).map(linear_from_srgb);
            let finish = Finish { color: [red, green, blue, 1.0], ..Finish::new(swatch.name.clone()) };
            let known = appearance.finishes.iter().position(|known| *known == finish).map(FinishId::from_index);
            known.unwrap_or_else(|| appearance.finishes.push(finish))
        };
        let is_colored = self.grid.palette().iter().any(|swatch| swatch.color.is_some());
        if is_colored { self.grid.palette().iter().map(add).collect() } else { Vec::new() }
    }

    /// Renumbers the covers of the cut that now ends `baked`, because a cut numbers its chunks from zero.
    pub fn renumber_covers(baked: &mut Baked, cut: &Baked) {
        let first = baked.chunks.len() - cut.chunks.len();
        if first == 0 {
            return;
        }
        for skin in baked.chunks.iter_mut().skip(first).flat_map(|chunk| &mut chunk.solid.skin) {
            for cover in Arc::make_mut(skin).covers_mut() {
                if let Cover::Chunk(chunk) = cover {
                    *chunk = ChunkId::from_index(first + chunk.index());
                }
            }
        }
    }

    /// Moves a solid of the building into the space of one copy's grid.
    pub(super) fn in_grid(solid: &Polytope, origin: Origin) -> Polytope {
        let (turn, shift) = grid_transform(origin);
        solid.clone().moved(turn.transpose(), -(turn.transpose() * shift))
    }
}
