//! One touch of a brush, and the path of a drag.

use super::{Aim, Reach, Tool};
use crate::editor::state::{Action, Focus, State};
use crate::project::edits::strokes;
use std::collections::BTreeSet;
use std::mem::discriminant;
use topple_sim::archetype::{BakedMaterial, Chunk};
use topple_sim::design::{Brush, Region, Shape, Stroke};
use topple_sim::math::Vec3;
use topple_sim::{BuildingId, ChunkId, Id, PartId, PieceState};

/// A storey's fill reaches this far past the building, so that it takes what is added later.
const FILL_MARGIN_METRES: f32 = 10.0;

/// A path gets a point each time the pointer has moved this share of the radius.
const LEAST_STEP: f32 = 0.4;

/// Strokes are rounded to millimetres, to keep the file readable.
fn rounded(metres: f32) -> f32 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}

pub fn takes(stroke: &Stroke, chunk: &Chunk, focus: &Focus) -> bool {
    stroke.part.as_ref().is_none_or(|name| *name == focus.archetype.parts()[chunk.part].name)
        && stroke.reaches(focus.archetype.building_from_stroke(stroke).inverse_transform_point(chunk.solid.centre()))
        && stroke.takes_color(focus.archetype.unpainted_color(chunk))
}

/// Returns whether a part is a model, or pieces of one. Its colours then come from a texture that may be shaded.
fn is_model(part: PartId, focus: &Focus) -> bool {
    let shape = focus.design.parts.get(part.index()).map(|part| &part.shape);
    matches!(shape, Some(Shape::Model { .. } | Shape::PiecesOf { .. }))
}

/// Returns whether a chunk is already as the brush would leave it.
fn shows(brush: &Brush, chunk: &Chunk, focus: &Focus) -> bool {
    let material = &focus.archetype.materials()[chunk.material];
    match brush {
        Brush::Support { value } => chunk.support == Some(*value),
        Brush::Material { name } => material.name == *name,
        Brush::Strength { factor } => material.strength == *factor,
        Brush::Unbreakable => material.strength == BakedMaterial::UNBREAKABLE,
        Brush::Anchor | Brush::EraseAnchor => chunk.anchor == (*brush == Brush::Anchor),
        _ => false,
    }
}

#[derive(Clone)]
pub struct Dab {
    pub building: BuildingId,
    /// The chunks under the brush, in order.
    pub chunks: Vec<ChunkId>,
    pub centre_in_world: Vec3,
    /// The stroke says what the dab takes, in the design's space. Its brush means nothing.
    stroke: Stroke,
}

/// Ties a stroke to a part, if that part's name tells it from the others.
pub fn tied(mut stroke: Stroke, id: PartId, focus: &Focus) -> Stroke {
    let part = &focus.archetype.parts()[id];
    if focus.archetype.parts().iter().filter(|other| other.name == part.name).count() == 1 {
        stroke.part = Some(part.name.clone());
        if stroke.sphere().is_some() {
            strokes::remap(&mut stroke, 1.0, |point| part.building_from_part().inverse_transform_point(point));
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
        let (focus, touched) = state.chunk_at(hit)?;
        let piece = focus.instance.piece(hit.piece).filter(|piece| piece.state == PieceState::Standing)?;
        let (archetype, radius) = (focus.archetype, state.view.tools.brush_radius / focus.space.scale);
        // A stroke takes chunks by their centres, so the brush moves in as far as a large chunk needs.
        let at = focus.space.point_within(aim.at);
        let centre = touched.solid.centre() + (at - touched.solid.centre()).clamp_length_max(radius * 0.9);
        // Those that work on cuts go by the pointer, since they take whatever they touch.
        let centre = if matches!(state.view.tool, Tool::Denser | Tool::Rough | Tool::Seam) { at } else { centre };

        let mut stroke = Stroke::fill(Brush::Anchor);
        match reach {
            Reach::Radius => stroke.region = Some(Region::Sphere { at: centre, radius }),
            Reach::Storey => stroke.region = Some(storey_at(touched.solid.centre().y, &focus)),
            Reach::Color => {
                stroke.color = Some(archetype.unpainted_color(touched));
                stroke.shades = is_model(touched.part, &focus);
            }
            Reach::Part => stroke = tied(stroke, touched.part, &focus),
        }
        if reach == Reach::Part && stroke.part.is_none() {
            // A part with a namesake cannot be named, so the box around it stands in.
            let own =
                archetype.chunks().iter().filter(|chunk| chunk.part == touched.part).map(|chunk| chunk.solid.centre());
            let (min, max) = own.fold((Vec3::MAX, Vec3::MIN), |(min, max), centre| (min.min(centre), max.max(centre)));
            stroke.region = Some(Region::Box { min: (min - 0.002).map(rounded), max: (max + 0.002).map(rounded) });
        }
        let mut dab =
            Self { building: hit.building, chunks: Vec::new(), centre_in_world: focus.space.to_world(centre), stroke };
        dab.chunks = dab.taken(&focus);
        if let Err(place) = dab.chunks.binary_search(&piece.chunk) {
            dab.chunks.insert(place, piece.chunk);
        }
        Some(dab)
    }

    fn taken(&self, focus: &Focus) -> Vec<ChunkId> {
        let bounds = self.stroke.bounds().unwrap_or(focus.archetype.bounds());
        let near = focus.archetype.chunks_near(&bounds);
        let mut chunks: Vec<ChunkId> =
            near.filter(|&id| takes(&self.stroke, &focus.archetype.chunks()[id], focus)).collect();
        chunks.sort_unstable();
        chunks
    }
}

/// The dabs of one drag over one building, which make one stroke on each part that they change.
pub struct Path {
    /// Its stroke runs through all of them.
    pub whole: Dab,
    parts: BTreeSet<PartId>,
    /// What the path has put in the building so far, and replaces as it grows.
    written: Vec<Stroke>,
}

impl Path {
    pub fn new(dab: &Dab) -> Self {
        Self { whole: dab.clone(), parts: BTreeSet::new(), written: Vec::new() }
    }

    /// Returns whether the dab can be its next point.
    pub fn leads_to(&self, dab: &Dab) -> bool {
        let (own, next) = (&self.whole.stroke, &dab.stroke);
        dab.building == self.whole.building && (own == next || (own.sphere().is_some() && next.sphere().is_some()))
    }

    /// Goes on to a dab, and returns the edit that paints the whole path, if that changes anything.
    pub fn extend(&mut self, dab: &Dab, brush: Brush, state: &State) -> Option<Action> {
        let (focus, stroke) = (state.placed_as(dab.building)?, &mut self.whole.stroke);
        if let (Some((at, radius)), Some([_, last])) = (dab.stroke.sphere(), stroke.segments().last())
            && at.distance(last) > radius * LEAST_STEP
        {
            stroke.through.push(at);
        }
        stroke.brush = brush;
        self.whole.chunks = [self.whole.taken(&focus), dab.chunks.clone()].concat();
        let (chunks, stroke) =
            (self.whole.chunks.iter().filter_map(|&id| focus.archetype.chunks().get(id)), &self.whole.stroke);
        let chunks =
            chunks.filter(|chunk| stroke.brush.works_on_voxels() || !focus.archetype.parts()[chunk.part].is_voxels);
        self.parts.extend(chunks.filter(|chunk| !shows(&stroke.brush, chunk, &focus)).map(|chunk| chunk.part));

        // A group or a seam that crosses parts must stay one.
        let is_one = stroke.sphere().is_none()
            || (self.parts.len() > 1 && matches!(stroke.brush, Brush::Together | Brush::Seam));
        let mut new: Vec<Stroke> = self
            .parts
            .iter()
            .map(|&part| if is_one { stroke.clone() } else { tied(stroke.clone(), part, &focus) })
            .collect();
        new.iter_mut().for_each(|stroke| strokes::remap(stroke, 1.0, |point| point.map(rounded)));
        new.dedup();
        let old = std::mem::replace(&mut self.written, new.clone());
        (old != new).then(|| {
            state.edit_building(focus.name, &format!("painting {}", strokes::kind(&stroke.brush)), |building| {
                building.paint.truncate(building.paint.strip_suffix(&old[..]).map_or(usize::MAX, <[Stroke]>::len));
                let reach = |stroke: &Stroke| {
                    (
                        discriminant(&stroke.brush),
                        stroke.part.clone(),
                        stroke.color,
                        stroke.region,
                        stroke.through.clone(),
                    )
                };
                // Density adds up, and any other paint covers what was in the same place.
                building.paint.retain(|old| {
                    matches!(old.brush, Brush::Denser { .. }) || new.iter().all(|new| reach(new) != reach(old))
                });
                building.paint.append(&mut new);
            })
        })
    }
}
