//! Cuts every block into chunks, and every chunk into fragments.

use super::stock::Frame;
use super::{Work, layout};
use crate::archetype::{Baked, Block, Breakup, Chunk, Texture};
use crate::design::{Field, Invalid, Layout};
use crate::geometry::{Polytope, Solid};
use crate::id::{BlockId, Id, PartId, Span};
use crate::limits::FRAGMENT_BUDGET_PER_PART;
use crate::math::Vec2;
use crate::random::Random;

const MOST_FRAGMENTS: usize = 12;
const FEWEST_SHARDS: f32 = 12.0;
const MOST_SHARDS: f32 = 400.0;

pub(super) fn cut(
    work: &[Work],
    layouts: &[Layout],
    finer: &super::finer::Finer,
    baked: &mut Baked,
) -> Result<(), Invalid> {
    for (index, (part, &layout)) in work.iter().zip(layouts).enumerate() {
        let blocks = part.stocks.iter().flat_map(|stock| stock.blocks.iter().map(|block| (&stock.frame, block)));
        let cut: Vec<_> = blocks
            .enumerate()
            .map(|(number, (frame, block))| {
                (frame, block, layout::cut(layout, block, frame, part.random.keyed(number as u64)))
            })
            .collect();
        let chunk_count: usize = cut.iter().map(|(.., cells)| cells.len()).sum();
        let mut cutter = PartCutter {
            id: PartId::from_index(index),
            part,
            layout,
            most_fragments: (FRAGMENT_BUDGET_PER_PART / chunk_count.max(1)).min(MOST_FRAGMENTS),
            random: part.random.named("fragments"),
        };
        for (frame, block, cells) in cut {
            let cells = finer.split(cells, (cutter.id, layout, frame), &part.random, baked)?;
            cutter.add_block(frame, block, cells, baked);
        }
    }
    if baked.chunks.is_empty() {
        return Err(Field::root().get("parts").invalid("these parts leave nothing solid"));
    }
    Ok(())
}

struct PartCutter<'a> {
    id: PartId,
    part: &'a Work<'a>,
    layout: Layout,
    most_fragments: usize,
    random: Random,
}

impl PartCutter<'_> {
    fn add_block(&mut self, frame: &Frame, block: &Polytope, cells: Vec<layout::Cell>, baked: &mut Baked) {
        let first = baked.chunks.len();
        let mut row_is_open = false;
        for cell in cells {
            let Some(solid) = Solid::new(&frame.leave(cell.solid.clone())) else {
                row_is_open = false;
                continue;
            };
            let is_box = solid.box_axes().is_some();
            if let (true, Some(previous)) = (row_is_open && is_box, baked.chunks.last_mut()) {
                previous.joins_next = true;
            }
            row_is_open = cell.continues && is_box;
            let breakup = self.breakup(frame, &cell.solid, &solid, &mut baked.fragments);
            baked.chunks.push(Chunk {
                solid,
                part: self.id,
                material: baked.parts[self.id].material,
                anchor: false,
                storey: None,
                support: None,
                block: BlockId::from_index(baked.blocks.len()),
                joins_next: false,
                breakup,
            });
        }

        let chunks = Span::new(first, baked.chunks.len());
        let brick = match self.layout {
            Layout::Bricks { length, height } => Some(Vec2::new(length, height)),
            _ => None,
        };
        if chunks.len() > 0 {
            let solid = (chunks.len() > 1).then(|| Solid::new(block)).flatten();
            baked.blocks.push(Block { solid, chunks, texture: Texture { brick, origin: frame.origin() } });
        }
    }

    fn breakup(&mut self, frame: &Frame, cell: &Polytope, solid: &Solid, fragments: &mut Vec<Solid>) -> Breakup {
        if let Layout::Pane { shards_per_m2 } = self.layout {
            let area = solid.volume / solid.hull.thickness();
            return Breakup::Shards { count: (area * shards_per_m2).clamp(FEWEST_SHARDS, MOST_SHARDS).round() as u32 };
        }
        // Wood splits along its grain however the part was cut.
        let grain =
            if matches!(self.layout, Layout::Splinters { .. }) { self.layout } else { self.part.material.layout };
        let random = Random::new(self.random.bits());
        let pieces = layout::fragments(grain, cell, self.part.material.fragment_size, self.most_fragments, random);
        let solids: Option<Vec<Solid>> = pieces.into_iter().map(|piece| Solid::new(&frame.leave(piece))).collect();
        let first = fragments.len() as u32;
        fragments.extend(solids.filter(|solids| solids.len() > 1).into_iter().flatten());
        Breakup::Fragments { first, count: fragments.len() as u32 - first }
    }
}
