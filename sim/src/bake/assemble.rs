//! Puts the parts' cuts together, taking from the oven those that have not changed.

use super::cache::{Key, Shelf};
use super::chunks::Order;
use super::finer::Finer;
use super::layout::Cell;
use super::plan::Work;
use super::progress::Stage;
use super::stock::Frame;
use super::voxels::VoxelPart;
use crate::data::archetype::{Baked, Block, Breakup, Chunk, StandIn};
use crate::data::design::{Brush, Building, Field, Invalid, Layout, Stroke};
use crate::data::geometry::Solid;
use crate::data::id::{BlockId, ChunkId, FinishId, Id, PartId, Span};
use crate::data::limits::MAX_CHUNKS;
use crate::data::math::Vec3;
use crate::data::random::Random;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) fn cut_all(
    building: &Building,
    work: &[Work],
    layouts: &[Vec<Layout>],
    shelf: &mut Shelf<Baked>,
    baked: &mut Baked,
    stage: &Stage,
) -> Result<(), Invalid> {
    let finer = Finer::of(building, baked);
    let strokes: Vec<&Stroke> =
        building.paint.iter().filter(|stroke| matches!(stroke.brush, Brush::Finer { .. })).collect();
    for (index, (part, layouts)) in work.iter().zip(layouts).enumerate() {
        let id = PartId::from_index(index);
        if let Some(voxels) = &part.voxels {
            let stage = stage.step(index, work.len());
            let cut = shelf.get_or_make(Key::of(&(voxels, &part.stocks)), || voxels.cut(&part.stocks, &stage))?;
            let finishes = voxels.add_finishes(&mut baked.looks);
            append(baked, &cut, id, part, &finishes);
            VoxelPart::renumber_covers(baked, &cut);
            continue;
        }
        let is_own = |stroke: &&&Stroke| stroke.part.as_ref().is_none_or(|name| *name == part.part.name);
        let own: Vec<_> = strokes.iter().filter(is_own).collect();
        let goes_by_color = part.model.is_some() && own.iter().any(|stroke| stroke.color.is_some());
        let namesake = baked
            .parts
            .iter()
            .take(if own.is_empty() { 0 } else { index + 1 })
            .position(|known| known.name == part.part.name);
        // What the strokes go by: whether those with its name are tied to it, where it is, and its colour.
        let painting =
            namesake.map(|first| (own, first == index, baked.parts[id].origin, part.substances[0].material.look));
        let finishes = part.model.as_ref().map(|model| model.add_finishes(&mut baked.looks)).unwrap_or_default();

        let orders = orders(part, layouts);
        for (number, order) in orders.iter().enumerate() {
            let stage = stage.step(index, work.len()).step(number, orders.len());
            let colors = if goes_by_color { source_colors(order, shelf, &stage)? } else { BTreeMap::new() };
            let mut count = baked.chunks.len();
            let mut refine = |cells: Vec<Cell>, layout, frame: &Frame, random: Random| {
                let cells = finer.split(
                    cells,
                    (id, layout, frame),
                    &random,
                    |centre| colors.get(&bits(centre)).copied(),
                    baked,
                )?;
                count += cells.len();
                within_limit(count, painting.is_some()).map(|()| cells)
            };

            let cut = shelf.get_or_make(
                painting.as_ref().map_or_else(|| Key::of(order), |painting| Key::of(&(order, painting))),
                || order.cut(&mut refine, &stage),
            )?;
            within_limit(baked.chunks.len() + cut.chunks.len(), painting.is_some())?;
            append(baked, &cut, id, part, &finishes);
        }
    }
    if baked.chunks.is_empty() {
        return Err(Field::root().get("parts").invalid("these parts leave nothing solid"));
    }
    if let Some(cause) = baked.failed_hull() {
        let advice = "change that part's `seed` or `layout`, or move it nearer to the building's origin";
        return Err(Field::root().get("parts").invalid(format!("{cause}; {advice}")));
    }
    Ok(())
}

fn bits(point: Vec3) -> [u32; 3] {
    point.to_array().map(f32::to_bits)
}

/// A cell has no colour until it has its skin, so the part is first cut without its paint. By each cell's centre.
fn source_colors(
    order: &Order,
    shelf: &mut Shelf<Baked>,
    stage: &Stage,
) -> Result<BTreeMap<[u32; 3], [u8; 3]>, Invalid> {
    let plain = shelf.get_or_make(Key::of(order), || order.cut(&mut |cells, _, _, _| Ok(cells), stage))?;
    let color = |chunk: &Chunk| Some((bits(chunk.solid.centre), chunk.solid.skin.as_ref()?.color?));
    Ok(plain.chunks.iter().filter_map(color).collect())
}

/// The layouts have been held to the limit already, but not what paint makes of them.
fn within_limit(chunks: usize, is_painted: bool) -> Result<(), Invalid> {
    let cause = || format!("its `Finer` strokes take the building past its limit of {MAX_CHUNKS} chunks");
    if is_painted && chunks > MAX_CHUNKS { Err(Field::root().get("paint").invalid(cause())) } else { Ok(()) }
}

/// One for a part, or one for each copy of a model.
fn orders<'a>(part: &'a Work, layouts: &'a [Layout]) -> Vec<Order<'a>> {
    let length = part.model.as_ref().map_or(part.stocks.len(), |model| model.solid_count()).max(1);
    let order = |(copy, (stocks, layouts)): (usize, (&'a [_], _))| Order {
        substances: (0..stocks.len()).map(|stock| part.substance(stock)).collect(),
        stocks,
        layouts,
        grains: part.substances.iter().map(|own| (own.material.layout, own.material.fragment_size)).collect(),
        random: if copy == 0 { part.random.clone() } else { part.random.named("copy").keyed(copy as u64) },
        model: part.model.as_ref().map(|model| (model, part.origins[copy])),
        siblings: part.stocks.len() / length,
    };
    part.stocks.chunks(length).zip(layouts.chunks(length)).enumerate().map(order).collect()
}

fn append(baked: &mut Baked, cut: &Baked, part: PartId, work: &Work, finishes: &[FinishId]) {
    let (blocks, chunks, fragments) = (baked.blocks.len(), baked.chunks.len(), baked.fragments.len() as u32);
    let are_in_order = finishes.iter().enumerate().all(|(index, finish)| finish.index() == index);
    let renumbered = |solid: &Solid| {
        let mut solid = solid.clone();
        solid.skin.iter_mut().filter(|_| !are_in_order).for_each(|skin| Arc::make_mut(skin).renumber(finishes));
        solid
    };
    for block in cut.blocks.iter() {
        let own = block.chunks.range();
        let chunks = Span::new(chunks + own.start, chunks + own.end);
        baked.blocks.push(Block { solid: block.solid.as_ref().map(renumbered), chunks, texture: block.texture });
    }
    for chunk in cut.chunks.iter() {
        baked.chunks.push(Chunk {
            solid: renumbered(&chunk.solid),
            part,
            material: work.substances[chunk.material.index()].id,
            block: BlockId::from_index(blocks + chunk.block.index()),
            breakup: match chunk.breakup {
                Breakup::Fragments { first, count } => Breakup::Fragments { first: fragments + first, count },
                other => other,
            },
            ..*chunk
        });
    }
    baked.fragments.extend(cut.fragments.iter().map(renumbered));
    let variant = |(chunk, solid): &(ChunkId, Solid)| (ChunkId::from_index(chunks + chunk.index()), renumbered(solid));
    baked.looks.damaged.extend(cut.looks.damaged.iter().map(variant));
    for mut stand_in in cut.looks.stand_ins.iter().cloned() {
        stand_in.skin.renumber(finishes);
        baked.looks.stand_ins.push(StandIn { part, ..stand_in });
    }
}
