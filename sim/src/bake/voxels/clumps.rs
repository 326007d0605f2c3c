//! Cuts boxes of voxels into clumps, and clumps into voxels.

use super::cells::ON_LATTICE;
use super::part::placing;
use super::{Cells, VoxelPart};
use crate::bake::chunks::shards_of;
use crate::bake::progress::{Cancelled, Stage};
use crate::bake::stock::Stock;
use crate::data::archetype::{Baked, Block, Breakup, Chunk, Origin, Texture};
use crate::data::geometry::{Polytope, Skin, Solid};
use crate::data::id::{BlockId, FinishId, Id, MaterialId, PartId, Span};
use crate::data::math::Vec2;
use std::sync::Arc;

/// Some cells, or what a later part has left of them.
#[derive(Clone)]
pub(super) struct Lump {
    pub cells: Cells,
    /// In the grid's space. Nothing if it fills its cells.
    pub trimmed: Option<Polytope>,
}

impl Lump {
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
    let (turn, shift) = placing(origin);
    Solid::new(&solid.moved(turn, shift))
}

impl VoxelPart {
    /// Ids start from zero, materials are places among the part's, and finishes are places in the palette.
    pub(in crate::bake) fn cut(&self, stocks: &[Stock], stage: &Stage) -> Result<Baked, Cancelled> {
        let dye = |swatch| Arc::new(Skin::dyed(FinishId::from_index(swatch), (0..6).collect()));
        let dyes: Vec<Arc<Skin>> = (0..self.swatches.len()).map(dye).collect();
        let mut baked = Baked::default();
        for (copy, (stocks, &origin)) in stocks.chunks(self.stocks.len()).zip(&self.origins).enumerate() {
            let mut clumps = Vec::new();
            for (index, stock) in stocks.iter().enumerate() {
                stage.step(copy, self.origins.len()).reach(index as f64 / stocks.len() as f64)?;
                for block in stock.blocks.iter().filter_map(|block| Lump::of(Self::enter(block, origin), self.cell)) {
                    let first = baked.chunks.len();
                    self.add_clumps(&block, (self.stocks[index], origin), &dyes, &mut clumps, &mut baked);
                    let chunks = Span::new(first, baked.chunks.len());
                    let solid = (chunks.len() > 1).then(|| self.block(&block, origin)).flatten();
                    let brick = Some(Vec2::new(2.0, 1.0) * self.cell as f32);
                    if chunks.len() > 0 {
                        baked.blocks.push(Block {
                            solid,
                            chunks,
                            texture: Texture { brick, origin: stock.frame.origin() },
                        });
                    }
                }
            }
            self.dress(&clumps, origin, &mut baked);
        }
        Ok(baked)
    }

    fn add_clumps(
        &self,
        block: &Lump,
        (substance, origin): (usize, Origin),
        dyes: &[Arc<Skin>],
        clumps: &mut Vec<Lump>,
        baked: &mut Baked,
    ) {
        let (first, shards) = (baked.chunks.len(), self.panes[substance]);
        let side = if shards.is_some() { block.cells.size().max_element() } else { self.clump };
        for clump in block.divided(side, self.cell) {
            let Some(solid) = placed(clump.polytope(self.cell), origin) else { continue };
            let continues = |last: &Lump| last.cells.max.x == clump.cells.min.x && block.trimmed.is_none();
            if let (true, Some(previous)) =
                (baked.chunks.len() > first && clumps.last().is_some_and(continues), baked.chunks.last_mut())
            {
                previous.joins_next = true;
            }
            let breakup = match shards {
                Some(shards_per_m2) => shards_of(&solid, shards_per_m2),
                None => {
                    let voxels = clump.divided(self.grain, self.cell);
                    let voxels: Vec<Solid> = voxels.filter_map(|voxel| self.fragment(&voxel, origin, dyes)).collect();
                    let first = baked.fragments.len() as u32;
                    baked.fragments.extend((voxels.len() > 1).then_some(voxels).into_iter().flatten());
                    Breakup::Fragments { first, count: baked.fragments.len() as u32 - first }
                }
            };
            baked.chunks.push(Chunk {
                solid,
                part: PartId(0),
                material: MaterialId::from_index(substance),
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

    /// It is drawn from afar, so it needs its voxels' colours too.
    fn block(&self, block: &Lump, origin: Origin) -> Option<Solid> {
        let mut solid = placed(block.polytope(self.cell), origin)?;
        solid.skin =
            self.dye(block.cells.min).map(|_| Arc::new(self.skin(block, &solid.hull, origin, &|_| Vec::new())));
        Some(solid)
    }

    /// A voxel has its colour all over, or else shows its material's interior where it had a neighbour.
    fn fragment(&self, voxel: &Lump, origin: Origin, dyes: &[Arc<Skin>]) -> Option<Solid> {
        let mut polytope = voxel.polytope(self.cell);
        for side in &mut polytope.sides {
            let axis = side.plane.normal.abs().max_position();
            let mut beyond = voxel.cells.beyond(axis, side.plane.normal[axis] > 0.0).iter();
            side.cut = beyond.all(|cell| self.is_opaque(cell));
        }
        let mut solid = placed(polytope, origin)?;
        solid.skin = self.dye(voxel.cells.min).map(|dye| match solid.hull.faces().len() {
            6 => dyes[dye.index()].clone(),
            faces => Arc::new(Skin::dyed(dye, (0..faces as u16).collect())),
        });
        Some(solid)
    }
}
