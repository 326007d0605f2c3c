//! Puts the parts' cuts together, taking from the oven those that have not changed.

use super::budget::Layouts;
use super::cache::{Cache, Key};
use super::chunks::{CutInput, MOST_FRAGMENTS};
use super::finer::FinerStrokes;
use super::layout::Cell;
use super::neighbourhood::Cut;
use super::paint::StrokeFilter;
use super::plan::PlannedPart;
use super::primitives::LayoutFrame;
use super::progress::ProgressRange;
use super::recut::Recuts;
use super::voxels::VoxelPart;
use crate::data::archetype::{Baked, Block, Breakup, Chunk, Pivot, StandIn};
use crate::data::design::{Building, Field, Hinge, Invalid, Layout, Stroke};
use crate::data::geometry::{Polytope, Solid};
use crate::data::id::{BlockId, BondId, ChunkId, FinishId, Id, PartId, Span};
use crate::data::limits::{FRAGMENT_BUDGET_PER_BUILDING, MAX_CHUNKS};
use crate::data::math::{Aabb, Vec3};
use crate::data::random::Random;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) fn cut_all(
    building: &Building,
    parts: &[PlannedPart],
    layouts: &Layouts,
    cache: &mut Cache<Baked>,
    baked: &mut Baked,
    progress: &ProgressRange,
) -> Result<Vec<Cut>, Invalid> {
    let (mut cuts, chunk_count) = (Vec::new(), layouts.chunk_count);
    let layouts = &layouts.of_parts;
    let finer = FinerStrokes::of(building, baked);
    let recuts = Recuts::of(building, baked);
    let strokes: Vec<&Stroke> = building.paint.iter().filter(|stroke| stroke.brush.cuts()).collect();
    for (index, (part, layouts)) in parts.iter().zip(layouts).enumerate() {
        let id = PartId::from_index(index);
        if let Some(voxels) = &part.voxels {
            let progress = progress.step(index, parts.len());
            let key = Key::of(&(voxels, &part.primitives));
            let cut = cache.get_or_make(key, || checked(voxels.cut(&part.primitives, &progress)?))?;
            let finishes = voxels.add_finishes(&mut baked.appearance);
            cuts.extend(append(baked, (key, &cut), (id, part), &finishes, part.hinges.first()));
            VoxelPart::renumber_covers(baked, &cut);
            continue;
        }
        let is_own = |stroke: &&&Stroke| stroke.part.as_ref().is_none_or(|name| *name == part.part.name);
        let own: Vec<_> = strokes.iter().filter(is_own).collect();
        let goes_by_color = part.model.is_some() && own.iter().any(|stroke| stroke.color.is_some());
        let first_of_name =
            if own.is_empty() { None } else { baked.parts.iter().position(|known| known.name == part.part.name) };
        // The cut depends on the strokes, on whether those with the part's name are tied to it, on its origin and on
        // its colour.
        let painting =
            first_of_name.map(|first| (own, first == index, baked.parts[id].origin, part.materials[0].material.look));
        let finishes = part.model.as_ref().map(|model| model.add_finishes(&mut baked.appearance)).unwrap_or_default();

        let own_color = baked.materials[baked.parts[id].material].look.color;
        let cut_inputs = cut_inputs(part, layouts, chunk_count);
        for (number, input) in cut_inputs.iter().enumerate() {
            let progress = progress.step(index, parts.len()).step(number, cut_inputs.len());
            let colors = if goes_by_color { source_colors(input, cache, &progress)? } else { BTreeMap::new() };
            let mut count = baked.chunks.len();
            let color = |centre| color_at(&colors, centre).unwrap_or(own_color);
            let takes = |filter: &StrokeFilter, centre| filter.takes(id, centre, || color(centre));
            let mut refine = |cells: Vec<Cell>, layout, (block, frame): (&Polytope, &LayoutFrame), random: Random| {
                let cells = finer.split(cells, layout, frame, &random, baked.chunks.len(), takes)?;
                let cells = recuts.apply(cells, layout, (block, frame), &random, id, &color)?;
                count += cells.len();
                within_limit(count, painting.is_some()).map(|()| cells)
            };

            let key = painting.as_ref().map_or_else(|| Key::of(input), |painting| Key::of(&(input, painting)));
            let cut = cache.get_or_make(key, || checked(input.cut(&mut refine, &progress)?))?;
            within_limit(baked.chunks.len() + cut.chunks.len(), painting.is_some())?;
            cuts.extend(append(baked, (key, &cut), (id, part), &finishes, part.hinges.get(number)));
        }
    }
    if baked.chunks.is_empty() {
        return Err(Field::root().get("parts").invalid("these parts leave nothing solid"));
    }
    Ok(cuts)
}

/// Refuses a cut that has a solid with no collision shape.
fn checked(cut: Baked) -> Result<Baked, Invalid> {
    let advice = "change that part's `seed` or `layout`, or move it nearer to the building's origin";
    cut.failed_hull().map_or(Ok(cut), |cause| Err(Field::root().get("parts").invalid(format!("{cause}; {advice}"))))
}

fn bits(point: Vec3) -> [u32; 3] {
    point.to_array().map(f32::to_bits)
}

type Colors = BTreeMap<[u32; 3], Option<[u8; 3]>>;

/// A cell that has been cut again takes the colour of the nearest one that it could have come from.
fn color_at(colors: &Colors, centre: Vec3) -> Option<[u8; 3]> {
    let distance = |other: &[u32; 3]| Vec3::from(other.map(f32::from_bits)).distance_squared(centre);
    let nearest = || colors.iter().min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))).map(|(_, color)| color);
    *colors.get(&bits(centre)).or_else(nearest)?
}

/// Returns the colour of each cell, by its centre. A cell has no colour until it has its skin, so the part is first cut
/// without its paint.
fn source_colors(input: &CutInput, cache: &mut Cache<Baked>, progress: &ProgressRange) -> Result<Colors, Invalid> {
    let plain = cache.get_or_make(Key::of(input), || checked(input.cut(&mut |cells, _, _, _| Ok(cells), progress)?))?;
    let color = |chunk: &Chunk| (bits(chunk.solid.centre), chunk.solid.skin.as_ref().and_then(|skin| skin.color));
    Ok(plain.chunks.iter().map(color).collect())
}

/// Checks the chunk count of a painted part. The layouts have been held to the limit already, but its strokes have
/// not.
fn within_limit(chunks: usize, is_painted: bool) -> Result<(), Invalid> {
    let cause = || format!("its strokes take the building past its limit of {MAX_CHUNKS} chunks");
    if is_painted && chunks > MAX_CHUNKS { Err(Field::root().get("paint").invalid(cause())) } else { Ok(()) }
}

/// Returns one input for a part, or one for each copy of a model or of what swings.
fn cut_inputs<'a>(part: &'a PlannedPart, layouts: &'a [Layout], chunk_count: usize) -> Vec<CutInput<'a>> {
    let whole = part.primitives.len() / part.hinges.len().max(1);
    let length = part.model.as_ref().map_or(whole, |model| model.solid_count()).max(1);
    let input = |(copy, (primitives, layouts)): (usize, (&'a [_], _))| CutInput {
        materials: (0..primitives.len()).map(|primitive| part.material_index(primitive)).collect(),
        primitives,
        layouts,
        fracture_settings: part.materials.iter().map(|own| (own.material.layout, own.material.fragment_size)).collect(),
        random: if copy == 0 { part.random.clone() } else { part.random.named("copy").keyed(copy as u64) },
        model: part.model.as_ref().map(|model| (model, part.origins[copy])),
        siblings: part.primitives.len() / length,
        most_fragments: (FRAGMENT_BUDGET_PER_BUILDING / chunk_count.max(1)).clamp(2, MOST_FRAGMENTS),
    };
    part.primitives.chunks(length).zip(layouts.chunks(length)).enumerate().map(input).collect()
}

/// Adds a cut to the building, and returns where it lies, unless it has no chunks.
fn append(
    baked: &mut Baked,
    (key, cut): (Key, &Baked),
    (part, planned): (PartId, &PlannedPart),
    finishes: &[FinishId],
    hinge: Option<&Hinge>,
) -> Option<Cut> {
    let (blocks, chunks, fragments) = (baked.blocks.len(), baked.chunks.len(), baked.fragments.len() as u32);
    let are_in_order = finishes.iter().enumerate().all(|(index, finish)| finish.index() == index);
    let renumbered = |solid: &Solid| {
        let mut solid = solid.clone();
        if !are_in_order && let Some(skin) = &mut solid.skin {
            Arc::make_mut(skin).renumber(finishes);
        }
        solid
    };
    for block in cut.blocks.iter() {
        let own = block.chunks.range();
        let chunks = Span::new(chunks + own.start, chunks + own.end);
        let piece = block.piece.map(|first| BlockId::from_index(blocks + first.index()));
        baked.blocks.push(Block { solid: block.solid.as_ref().map(renumbered), chunks, texture: block.texture, piece });
    }
    for chunk in cut.chunks.iter() {
        baked.chunks.push(Chunk {
            solid: renumbered(&chunk.solid),
            part,
            material: planned.materials[chunk.material.index()].id,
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
    baked.appearance.damaged.extend(cut.appearance.damaged.iter().map(variant));
    for mut stand_in in cut.appearance.stand_ins.iter().cloned() {
        stand_in.skin.renumber(finishes);
        baked.appearance.stand_ins.push(StandIn { part, ..stand_in });
    }
    let bounds = || Aabb::from_points_ref(cut.chunks.iter().flat_map(|chunk| chunk.solid.hull.vertices()));
    let chunks = Some(Span::new(chunks, baked.chunks.len())).filter(|chunks| chunks.len() > 0)?;
    baked.pivots.extend(hinge.map(|&hinge| Pivot { bond: BondId(0), leaf: chunks, hinge }));
    Some(Cut { key, chunks, bounds: bounds() })
}
