//! Cuts boxes of voxels into clumps, and clumps into voxels.

use super::cells::ON_LATTICE;
use super::part::grid_transform;
use super::{Cells, VoxelPart};
use crate::bake::chunks::shards_of;
use crate::bake::primitives::Primitive;
use crate::bake::progress::{Cancelled, ProgressRange};
use crate::data::archetype::{Baked, Block, Breakup, Chunk, Origin, Texture};
use crate::data::geometry::{Polytope, Skin, Solid};
use crate::data::id::{BlockId, FinishId, Id, MaterialId, PartId, Span};
use crate::data::math::Vec2;
use std::sync::Arc;

/// A box of cells, or what a later part has left of one.
#[derive(Clone)]
pub(super) struct VoxelBox {
    pub cells: Cells,
    /// What is left of the box, in the grid's space, or `None` if the box is whole.
    pub trimmed: Option<Polytope>,
}

impl VoxelBox {
    fn of(solid: Polytope, cell: f64) -> Option<Self> {
        let cells = Cells::around(solid.bounds(), cell);
        let lacking = cells.count() - solid.volume() / (cell * cell * cell);
        let is_whole = lacking < cells.count() * 1e-5 + ON_LATTICE / 10.0;
        (solid.thickness() > cell * ON_LATTICE).then(|| Self { cells, trimmed: (!is_whole).then_some(solid) })
    }

    fn divided(&self, most: i32, cell: f64) -> impl Iterator<Item = Self> {
        self.cells.divided(most).filter_map(move |cells| match &self.trimmed {
            None => Some(Self { cells, trimmed: None }),
            Some(solid) => Self::of(cells.cuboid(cell).intersection(solid)?, cell),
        })
    }

    fn polytope(&self, cell: f64) -> Polytope {
        self.trimmed.clone().unwrap_or_else(|| self.cells.cuboid(cell))
    }
}

fn placed(solid: Polytope, origin: Origin) -> Option<Solid> {
    let (turn, shift) = grid_transform(origin);
    Solid::new(&solid.moved(turn, shift))
}

impl VoxelPart {
    /// Cuts the part. Ids in the result start from zero, its materials are indices among the part's, and its finishes
    /// are indices in the palette.
    pub(in crate::bake) fn cut(&self, primitives: &[Primitive], progress: &ProgressRange) -> Result<Baked, Cancelled> {
        let plain_skin = |swatch| Arc::new(Skin::with_hull_finish(FinishId::from_index(swatch), (0..6).collect()));
        let plain_skins: Vec<Arc<Skin>> = (0..self.swatches.len()).map(plain_skin).collect();
        let mut baked = Baked::default();
        for (copy, (primitives, &origin)) in primitives.chunks(self.primitives.len()).zip(&self.origins).enumerate() {
            let mut clumps = Vec::new();
            for (index, primitive) in primitives.iter().enumerate() {
                progress.step(copy, self.origins.len()).report(index as f64 / primitives.len() as f64)?;
                for block in
                    primitive.blocks.iter().filter_map(|block| VoxelBox::of(Self::in_grid(block, origin), self.cell))
                {
                    let first = baked.chunks.len();
                    self.add_clumps(&block, self.primitives[index], origin, &plain_skins, &mut clumps, &mut baked);
                    let chunks = Span::new(first, baked.chunks.len());
                    let solid = (chunks.len() > 1).then(|| self.block(&block, origin)).flatten();
                    let brick = Some(Vec2::new(2.0, 1.0) * self.cell as f32);
                    if chunks.len() > 0 {
                        baked.blocks.push(Block {
                            solid,
                            chunks,
                            piece: None,
                            texture: Texture { brick, origin: primitive.frame.origin() },
                        });
                    }
                }
            }
            self.add_skins(&clumps, origin, &mut baked);
        }
        Ok(baked)
    }

    fn add_clumps(
        &self,
        block: &VoxelBox,
        material_index: usize,
        origin: Origin,
        plain_skins: &[Arc<Skin>],
        clumps: &mut Vec<VoxelBox>,
        baked: &mut Baked,
    ) {
        let (first, shards) = (baked.chunks.len(), self.panes[material_index]);
        let side = if shards.is_some() { block.cells.size().max_element() } else { self.clump };
        for clump in block.divided(side, self.cell) {
            let Some(solid) = placed(clump.polytope(self.cell), origin) else { continue };
            let continues = |last: &VoxelBox| last.cells.max.x == clump.cells.min.x && block.trimmed.is_none();
            if baked.chunks.len() > first
                && clumps.last().is_some_and(continues)
                && let Some(previous) = baked.chunks.last_mut()
            {
                previous.joins_next = true;
            }
            let breakup = match shards {
                Some(shards_per_m2) => shards_of(&solid, shards_per_m2),
                None => {
                    let voxels = clump.divided(self.grain, self.cell);
                    let voxels: Vec<Solid> =
                        voxels.filter_map(|voxel| self.fragment(&voxel, origin, plain_skins)).collect();
                    let first = baked.fragments.len() as u32;
                    if voxels.len() > 1 {
                        baked.fragments.extend(voxels);
                    }
                    Breakup::Fragments { first, count: baked.fragments.len() as u32 - first }
                }
            };
            baked.chunks.push(Chunk {
                solid,
                part: PartId(0),
                material: MaterialId::from_index(material_index),
                anchor: false,
                storey: None,
                support: None,
                block: BlockId::from_index(baked.blocks.len()),
                joins_next: false,
                breakup,
            });
            clumps.push(clump);
        }
    }

    /// Returns the solid of a whole block. It is drawn from afar, so it needs its voxels' colours too.
    fn block(&self, block: &VoxelBox, origin: Origin) -> Option<Solid> {
        let mut solid = placed(block.polytope(self.cell), origin)?;
        solid.skin =
            self.finish(block.cells.min).map(|_| Arc::new(self.skin(block, &solid.hull, origin, &|_| Vec::new())));
        Some(solid)
    }

    /// Returns the solid of a voxel. It has its colour all over, or else shows its material's interior where it had a
    /// neighbour.
    fn fragment(&self, voxel: &VoxelBox, origin: Origin, plain_skins: &[Arc<Skin>]) -> Option<Solid> {
        let mut polytope = voxel.polytope(self.cell);
        for side in &mut polytope.sides {
            let axis = side.plane.normal.abs().max_position();
            let mut beyond = voxel.cells.beyond(axis, side.plane.normal[axis] > 0.0).iter();
            side.cut = beyond.all(|cell| self.is_opaque(cell));
        }
        let mut solid = placed(polytope, origin)?;
        solid.skin = self.finish(voxel.cells.min).map(|finish| match solid.hull.faces().len() {
            6 => plain_skins[finish.index()].clone(),
            faces => Arc::new(Skin::with_hull_finish(finish, (0..faces as u16).collect())),
        });
        Some(solid)
    }
}
