//! One touch of a brush.

use super::{Aim, Reach};
use crate::editor::state::{Action, Focus, State};
use std::collections::BTreeSet;
use std::mem::discriminant;
use topple_sim::archetype::{BakedMaterial, Chunk};
use topple_sim::design::{Brush, Region, Stroke};
use topple_sim::math::Vec3;
use topple_sim::{BuildingId, ChunkId, PartId, PieceState};

/// A storey's fill reaches this far past the building, so that it takes what is added later.
const FILL_MARGIN_METRES: f32 = 10.0;

/// Strokes are rounded to millimetres, to keep the file readable.
fn rounded(metres: f32) -> f32 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}

fn takes(stroke: &Stroke, chunk: &Chunk, focus: &Focus) -> bool {
    let (part, centre) = (&focus.archetype.parts()[chunk.part], chunk.solid.centre());
    let centre = if stroke.part.is_some() { part.building_from_part().inverse_transform_point(centre) } else { centre };
    stroke.part.as_ref().is_none_or(|name| *name == part.name)
        && stroke.region.is_none_or(|region| region.contains(centre))
        && stroke.color.is_none_or(|color| color == focus.archetype.unpainted_color(chunk))
}

/// Returns whether a chunk is already as the brush would leave it.
fn shows(brush: &Brush, chunk: &Chunk, focus: &Focus) -> bool {
    let material = &focus.archetype.materials()[chunk.material];
    match brush {
        Brush::Support { value } => chunk.support == Some(*value),
        Brush::Material { name } => material.name == *name,
        Brush::Strength { factor } => material.strength == *factor,
        Brush::Unbreakable => material.strength == BakedMaterial::UNBREAKABLE,
        Brush::Finer { .. } => {
            let is_on_it =
                |stroke: &&Stroke| discriminant(&stroke.brush) == discriminant(brush) && takes(stroke, chunk, focus);
            focus.design.paint.iter().rfind(is_on_it).map_or(&Brush::Finer { pieces: 1 }, |stroke| &stroke.brush)
                == brush
        }
        _ => chunk.anchor == (*brush == Brush::Anchor),
    }
}

pub struct Dab {
    pub building: BuildingId,
    /// The chunks under the brush, in order.
    pub chunks: Vec<ChunkId>,
    pub centre_in_world: Vec3,
    /// The stroke says what the dab takes, in the design's space. Its brush means nothing.
    stroke: Stroke,
}

/// Ties a stroke to a part, if that part's name tells it from the others.
fn tied(mut stroke: Stroke, id: PartId, focus: &Focus) -> Stroke {
    let part = &focus.archetype.parts()[id];
    if focus.archetype.parts().iter().filter(|other| other.name == part.name).count() == 1 {
        stroke.part = Some(part.name.clone());
        if let Some(Region::Sphere { at, .. }) = &mut stroke.region {
            *at = part.building_from_part().inverse_transform_point(*at);
        }
    }
    stroke
}

/// Returns the region from the floor under this height up to the next floor.
fn storey_at(height: f32, focus: &Focus) -> Region {
    let (bounds, floors) =
        (focus.archetype.bounds(), focus.levels().into_iter().skip(1).map(|[floor, _]| rounded(floor)));
    let (min, max) = ((bounds.mins - FILL_MARGIN_METRES).floor(), (bounds.maxs + FILL_MARGIN_METRES).ceil());
    let low = floors.clone().filter(|&floor| floor <= height).fold(min.y, f32::max);
    let high = floors.filter(|&floor| floor > height).fold(max.y, f32::min);
    Region::Box { min: min.with_y(low), max: max.with_y(high) }
}

impl Dab {
    pub fn at(aim: &Aim, reach: Reach, state: &State) -> Option<Self> {
        let hit = aim.hit?;
        let focus = state.placed_as(hit.building)?;
        let piece = focus.instance.piece(hit.piece).filter(|piece| piece.state == PieceState::Standing)?;
        let (archetype, radius) = (focus.archetype, state.view.tools.brush_radius / focus.space.scale);
        let touched = archetype.chunks().get(piece.chunk)?;
        // A stroke takes chunks by their centres, so the brush moves in as far as a large chunk needs.
        let centre = touched.solid.centre()
            + (focus.space.point_within(aim.at) - touched.solid.centre()).clamp_length_max(radius * 0.9);

        let mut stroke = Stroke::fill(Brush::Anchor);
        match reach {
            Reach::Radius => stroke.region = Some(Region::Sphere { at: centre, radius }),
            Reach::Storey => stroke.region = Some(storey_at(touched.solid.centre().y, &focus)),
            Reach::Color => stroke.color = Some(archetype.unpainted_color(touched)),
            Reach::Part => stroke = tied(stroke, touched.part, &focus),
        }
        if reach == Reach::Part && stroke.part.is_none() {
            // A part with a namesake cannot be named, so the box around it stands in.
            let own =
                archetype.chunks().iter().filter(|chunk| chunk.part == touched.part).map(|chunk| chunk.solid.centre());
            let (min, max) = own.fold((Vec3::MAX, Vec3::MIN), |(min, max), centre| (min.min(centre), max.max(centre)));
            stroke.region = Some(Region::Box { min: (min - 0.002).map(rounded), max: (max + 0.002).map(rounded) });
        }
        let bounds = stroke.region.map_or(archetype.bounds(), |region| region.bounds());
        let mut chunks: Vec<ChunkId> =
            archetype.chunks_near(&bounds).filter(|&id| takes(&stroke, &archetype.chunks()[id], &focus)).collect();
        chunks.sort_unstable();
        Some(Self { building: hit.building, chunks, centre_in_world: focus.space.to_world(centre), stroke })
    }

    /// The edit that paints it, unless every chunk shows the paint or `is_done` already.
    pub fn edit(&self, brush: Brush, state: &State, is_done: impl Fn(ChunkId) -> bool) -> Option<Action> {
        let focus = state.placed_as(self.building)?;
        let news = self.chunks.iter().filter(|&&id| !is_done(id)).map(|&id| &focus.archetype.chunks()[id]);
        let parts: BTreeSet<PartId> =
            news.filter(|chunk| !shows(&brush, chunk, &focus)).map(|chunk| chunk.part).collect();
        let mut untied = self.stroke.clone();
        untied.brush = brush;
        let stroke = |part: PartId| {
            let is_round = matches!(untied.region, Some(Region::Sphere { .. }));
            let mut stroke = if is_round { tied(untied.clone(), part, &focus) } else { untied.clone() };
            if let Some(Region::Sphere { at, radius }) = &mut stroke.region {
                *at = at.map(rounded);
                *radius = rounded(*radius).max(0.001);
            }
            stroke
        };
        let mut strokes: Vec<Stroke> = parts.into_iter().map(stroke).collect();
        strokes.dedup();
        let what = state.view.tool.label().replace("Paint", "painting").replace("Erase", "erasing");
        (!strokes.is_empty()).then(|| {
            state.edit_building(focus.name, &what, |building| {
                let reach =
                    |stroke: &Stroke| (discriminant(&stroke.brush), stroke.part.clone(), stroke.color, stroke.region);
                building.paint.retain(|old| strokes.iter().all(|new| reach(new) != reach(old)));
                building.paint.append(&mut strokes);
            })
        })
    }
}
