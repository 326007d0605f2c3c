//! A part that is made of voxels, on its way through the bake.

use super::{Cells, Grid, Swatch, VoxelSource, boxes};
use crate::bake::materials::PartMaterial;
use crate::bake::stock::{Frame, Stock, wall_axes};
use crate::data::Name;
use crate::data::archetype::{Baked, Finish, Looks, Origin};
use crate::data::design::{Field, Invalid, Layout};
use crate::data::geometry::{Cover, Polytope};
use crate::data::id::{ChunkId, FinishId, Id};
use crate::data::limits::{CHUNK_BUDGET_PER_PART, MAX_CHUNKS, MAX_VOXELS, VOXEL_BUDGET_PER_PART};
use crate::data::math::{DMat3, DVec3};
use std::sync::Arc;

/// The fewest and the most fragments along a clump's side.
const CLUMP_SIDES: [i32; 2] = [3, 4];

#[derive(Debug)]
pub struct VoxelPart {
    pub(super) grid: Arc<Grid>,
    /// The side of a voxel, in metres.
    pub(super) cell: f64,
    /// Where the grid is, for each copy.
    pub(super) origins: Vec<Origin>,
    /// For each swatch, its place among the part's materials.
    pub(super) swatches: Vec<usize>,
    /// The same for each stock of one copy.
    pub(super) stocks: Vec<usize>,
    /// For each of those materials that makes panes, its shards for each square metre.
    pub(super) panes: Vec<Option<f32>>,
    /// The most voxels along the side of a clump, and of a fragment.
    pub(super) clump: i32,
    pub(super) grain: i32,
}

pub(super) fn placing(origin: Origin) -> (DMat3, DVec3) {
    (DMat3::from_quat(origin.turn.as_dquat().normalize()), origin.at.as_dvec3())
}

/// The sides of a clump and of a fragment: the smallest that keep the part near its budgets.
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
        substances: &[PartMaterial],
        part_field: &Field,
        warnings: &mut Vec<Invalid>,
    ) -> Result<(Self, Vec<Stock>), Invalid> {
        let VoxelSource { grid, cell, swatches, origins, field } = source;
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

        let stock = |origin: Origin, cells: Cells| {
            let (solid, (turn, shift)) = (cells.cuboid(cell.into()), placing(origin));
            let Frame { axes, corner, size } = Frame::around(&solid, wall_axes(cells.size().as_dvec3(), Layout::Whole));
            Stock {
                frame: Frame { axes: turn * axes, corner: turn * corner + shift, size },
                blocks: vec![solid.moved(turn, shift)],
            }
        };
        let placed =
            origins.iter().flat_map(|&origin| boxes.iter().map(move |&(cells, _)| stock(origin, cells))).collect();
        let shards = |layout| if let Layout::Pane { shards_per_m2 } = layout { Some(shards_per_m2) } else { None };
        let panes = substances.iter().map(|substance| shards(substance.material.layout)).collect();
        let stocks = boxes.iter().map(|&(_, substance)| substance).collect();
        Ok((Self { grid, cell: cell.into(), origins, swatches, stocks, panes, clump, grain }, placed))
    }

    /// A stock's place among the part's materials.
    pub fn substance(&self, stock: usize) -> usize {
        self.stocks[stock % self.stocks.len()]
    }

    /// A layout that gives a stock about as many chunks as it will have.
    pub fn layout(&self, stock: usize) -> Layout {
        let clumps = Layout::Grid { cell: self.cell as f32 * self.clump as f32 };
        if self.panes[self.substance(stock)].is_some() { Layout::Whole } else { clumps }
    }

    /// Adds a finish for each swatch. Returns their ids.
    pub fn add_finishes(&self, looks: &mut Looks) -> Vec<FinishId> {
        let linear = |gamma: u8| match f32::from(gamma) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => libm::powf((light + 0.055) / 1.055, 2.4).min(1.0),
        };
        let add = |swatch: &Swatch| {
            let [red, green, blue] = swatch.color.unwrap_or([255; 3]).map(linear);
            let finish = Finish { color: [red, green, blue, 1.0], ..Finish::new(swatch.name.clone()) };
            let known = looks.finishes.iter().position(|known| *known == finish).map(FinishId::from_index);
            known.unwrap_or_else(|| looks.finishes.push(finish))
        };
        let is_colored = self.grid.palette().iter().any(|swatch| swatch.color.is_some());
        self.grid.palette().iter().filter(|_| is_colored).map(add).collect()
    }

    /// A cut numbers its chunks from zero. This mends the covers of one that now ends `baked`.
    pub fn renumber_covers(baked: &mut Baked, cut: &Baked) {
        let first = baked.chunks.len() - cut.chunks.len();
        for skin in baked.chunks.iter_mut().skip(first).filter(|_| first > 0).flat_map(|chunk| &mut chunk.solid.skin) {
            for cover in Arc::make_mut(skin).covers_mut() {
                if let Cover::Chunk(chunk) = cover {
                    *chunk = ChunkId::from_index(first + chunk.index());
                }
            }
        }
    }

    /// A solid of the building, in the space of one copy's grid.
    pub(super) fn enter(solid: &Polytope, origin: Origin) -> Polytope {
        let (turn, shift) = placing(origin);
        solid.clone().moved(turn.transpose(), -(turn.transpose() * shift))
    }
}
