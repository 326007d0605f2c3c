//! Cuts every block of a part into chunks, and every chunk into fragments.

use super::layout::{self, Cell};
use super::mesh::ModelPart;
use super::primitives::{LayoutFrame, Primitive};
use super::progress::ProgressRange;
use crate::data::archetype::{Baked, Block, Breakup, Chunk, Origin, Texture};
use crate::data::design::{Invalid, Layout};
use crate::data::geometry::{Polytope, Solid};
use crate::data::id::{BlockId, Id, MaterialId, PartId, Span};
use crate::data::limits::FRAGMENT_BUDGET_PER_PART;
use crate::data::math::Vec2;
use crate::data::random::Random;

pub(super) const MOST_FRAGMENTS: usize = 12;
const FEWEST_SHARDS: f32 = 12.0;
const MOST_SHARDS: f32 = 400.0;
/// A model's block has slanting sides, which leave crumbs of the cells that they graze. A crumb is thinner than both
/// `CRUMB_METRES` and `CRUMB_SHARE` of the thickest cell.
const CRUMB_METRES: f64 = 0.04;
const CRUMB_SHARE: f64 = 0.2;

/// Everything that the cut of one part, or of one copy of a model, depends on.
#[derive(Debug)]
pub(super) struct CutInput<'a> {
    pub primitives: &'a [Primitive],
    /// These two lists hold each primitive's layout, and the index of its material among the part's.
    pub layouts: &'a [Layout],
    pub materials: Vec<usize>,
    /// The layout and the fragment size of each of the part's materials.
    pub fracture_settings: Vec<(Layout, f32)>,
    pub random: Random,
    pub model: Option<(&'a ModelPart, Origin)>,
    /// The number of inputs that share the part's fragment budget.
    pub siblings: usize,
    /// The most fragments that the building's budget allows a chunk.
    pub most_fragments: usize,
}

/// Cuts a block's cells again, given their layout, the block with its frame, and a stream for it.
pub(super) type Refine<'a> =
    &'a mut dyn FnMut(Vec<Cell>, Layout, (&Polytope, &LayoutFrame), Random) -> Result<Vec<Cell>, Invalid>;

impl CutInput<'_> {
    /// Cuts the part. Ids in the result start from zero, and its materials are indices among the part's.
    pub fn cut(&self, refine: Refine, progress: &ProgressRange) -> Result<Baked, Invalid> {
        let blocks = self
            .primitives
            .iter()
            .enumerate()
            .flat_map(|(index, primitive)| primitive.blocks.iter().map(move |block| (index, block)));
        let mut cut = Vec::new();
        for (number, (primitive, block)) in blocks.enumerate() {
            progress.report(0.0)?;
            let random = self.random.keyed(number as u64);
            let mut cells =
                layout::cut(self.layouts[primitive], block, &self.primitives[primitive].frame, random.clone());
            if self.model.is_some() {
                drop_crumbs(&mut cells);
            }
            cut.push((primitive, block, cells, random));
        }
        let chunk_count: usize = cut.iter().map(|(_, _, cells, _)| cells.len()).sum();
        let mut cutter = Cutter {
            input: self,
            most_fragments: (FRAGMENT_BUDGET_PER_PART / (chunk_count * self.siblings).max(1)).min(self.most_fragments),
            random: self.random.named("fragments"),
            baked: Baked::default(),
        };
        let mut sources = Vec::new();
        for (primitive, block, cells, random) in cut {
            progress.report(0.2 * cutter.baked.chunks.len().min(chunk_count) as f64 / chunk_count.max(1) as f64)?;
            cutter.add_block(
                primitive,
                block,
                refine(cells, self.layouts[primitive], (block, &self.primitives[primitive].frame), random)?,
            );
            sources.resize(cutter.baked.blocks.len(), primitive);
        }
        if let Some((model, origin)) = self.model {
            model.add_skins(origin, &sources, &mut cutter.baked, &progress.range(0.2, 1.0))?;
            let mut first = 0;
            for (block, &solid) in sources.iter().enumerate() {
                first = if model.body(solid) == model.body(sources[first]) { first } else { block };
                let stays_whole = model.is_piece(solid) && self.layouts[solid] == Layout::Whole;
                cutter.baked.blocks[BlockId::from_index(block)].piece = stays_whole.then(|| BlockId::from_index(first));
            }
        }
        Ok(cutter.baked)
    }

    fn fragments(&self, primitive: usize, cell: &Polytope, most: usize, random: Random) -> Vec<Solid> {
        let (own_layout, size) = self.fracture_settings[self.materials[primitive]];
        // Wood splits along its grain however the part was cut.
        let fragment_layout = match self.layouts[primitive] {
            Layout::Pane { .. } => return Vec::new(),
            layout @ Layout::Splinters { .. } => layout,
            _ => own_layout,
        };
        let pieces = layout::fragments(fragment_layout, cell, size, most, random).into_iter();
        let solids: Option<Vec<Solid>> =
            pieces.map(|piece| Solid::new(&self.primitives[primitive].frame.in_building(piece))).collect();
        solids.filter(|solids| solids.len() > 1).unwrap_or_default()
    }
}

pub(super) fn shards_of(pane: &Solid, shards_per_m2: f32) -> Breakup {
    let area = pane.volume / pane.hull.thickness();
    Breakup::Shards { count: (area * shards_per_m2).clamp(FEWEST_SHARDS, MOST_SHARDS).round() as u32 }
}

fn drop_crumbs(cells: &mut Vec<Cell>) {
    let thickest = cells.iter().map(|cell| cell.solid.thickness()).fold(0.0, f64::max);
    for cell in std::mem::take(cells) {
        if cell.solid.thickness() >= CRUMB_METRES.min(thickest * CRUMB_SHARE) {
            cells.push(cell);
        } else if let Some(previous) = cells.last_mut() {
            previous.continues = false;
        }
    }
}

struct Cutter<'a> {
    input: &'a CutInput<'a>,
    most_fragments: usize,
    random: Random,
    baked: Baked,
}

impl Cutter<'_> {
    fn add_block(&mut self, primitive: usize, block: &Polytope, cells: Vec<Cell>) {
        let (frame, first) = (&self.input.primitives[primitive].frame, self.baked.chunks.len());
        let input = self.input;
        let seeded = cells.into_iter().map(|cell| (cell, Random::new(self.random.bits()))).collect();
        let made = crate::data::threads::map(seeded, 2, |(cell, random)| {
            let solid = Solid::new(&frame.in_building(cell.solid.clone()))?;
            Some((solid, input.fragments(primitive, &cell.solid, self.most_fragments, random), cell))
        });
        let mut row_is_open = false;
        for made in made {
            let Some((solid, fragments, cell)) = made else {
                row_is_open = false;
                continue;
            };
            let is_box = solid.box_axes().is_some();
            if row_is_open
                && is_box
                && let Some(previous) = self.baked.chunks.last_mut()
            {
                previous.joins_next = true;
            }
            row_is_open = cell.continues && is_box;
            let breakup = match input.layouts[primitive] {
                Layout::Pane { shards_per_m2 } => shards_of(&solid, shards_per_m2),
                _ => Breakup::Fragments { first: self.baked.fragments.len() as u32, count: fragments.len() as u32 },
            };
            self.baked.fragments.extend(fragments);
            self.baked.chunks.push(Chunk {
                solid,
                part: PartId(0),
                material: MaterialId::from_index(self.input.materials[primitive]),
                anchor: false,
                storey: None,
                support: None,
                block: BlockId::from_index(self.baked.blocks.len()),
                joins_next: false,
                breakup,
            });
        }

        let chunks = Span::new(first, self.baked.chunks.len());
        let brick = match self.input.layouts[primitive] {
            Layout::Bricks { length, height } => Some(Vec2::new(length, height)),
            _ => None,
        };
        if chunks.len() > 0 {
            let solid = (chunks.len() > 1).then(|| Solid::new(block)).flatten();
            self.baked.blocks.push(Block {
                solid,
                chunks,
                texture: Texture { brick, origin: frame.origin() },
                piece: None,
            });
        }
    }
}
