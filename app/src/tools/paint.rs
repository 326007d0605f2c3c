//! One touch of a brush.

use super::{Aim, Tool, ToolSettings};
use crate::editor::Action;
use crate::run::Run;
use std::collections::BTreeSet;
use topple_sim::archetype::Chunk;
use topple_sim::design::{Brush, Region, Stroke};
use topple_sim::math::Vec3;
use topple_sim::{BuildingId, ChunkId, PartId, PieceState};

/// Strokes are rounded to millimetres, to keep the file readable.
fn rounded(metres: f32) -> f32 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}

impl ToolSettings {
    pub fn brush(&self, tool: Tool) -> Brush {
        match tool {
            Tool::PaintSupport => Brush::Support { value: self.support },
            Tool::EraseAnchors => Brush::EraseAnchor,
            _ => Brush::Anchor,
        }
    }
}

/// Whether a chunk is already as the brush would leave it.
pub fn shows(brush: Brush, chunk: &Chunk) -> bool {
    match brush {
        Brush::Support { value } => chunk.support == Some(value),
        _ => chunk.anchor == (brush == Brush::Anchor),
    }
}

pub struct Dab {
    pub building: BuildingId,
    /// The chunks under the brush, in order.
    pub chunks: Vec<ChunkId>,
    pub centre_in_world: Vec3,
    /// In the space of the building as placed.
    centre: Vec3,
    radius: f32,
}

impl Dab {
    pub fn at(aim: &Aim, radius: f32, run: &Run) -> Option<Self> {
        let hit = aim.hit?;
        let building = run.destruction().building(hit.building)?;
        let piece = building.piece(hit.piece).filter(|piece| piece.state == PieceState::Standing)?;
        // A stroke takes chunks by their centres, so the brush moves in as far as a large chunk needs.
        let surface = building.pose().inverse_transform_point(aim.at);
        let centre = piece.solid.centre() + (surface - piece.solid.centre()).clamp_length_max(radius * 0.9);

        let (archetype, region) = (building.archetype(), Region::Sphere { at: centre, radius });
        let bounds = region.bounds();
        let mut chunks: Vec<ChunkId> = archetype
            .chunks_near(&bounds)
            .filter(|&chunk| region.contains(archetype.chunks()[chunk].solid.centre()))
            .collect();
        chunks.sort_unstable();
        Some(Self {
            building: hit.building,
            chunks,
            centre_in_world: building.pose().transform_point(centre),
            centre,
            radius,
        })
    }

    /// The edit that paints it, with a stroke for each part in which `is_news` holds for some chunk.
    pub fn edit(&self, brush: Brush, run: &Run, is_news: impl Fn(ChunkId) -> bool) -> Option<Action> {
        let name = run.name_of(self.building)?.clone();
        let archetype = run.destruction().building(self.building)?.archetype();
        let scale = archetype.bounds().extents().max_element()
            / run.scene.buildings[&name].archetype.bounds().extents().max_element();
        let parts: BTreeSet<PartId> =
            self.chunks.iter().filter(|&&chunk| is_news(chunk)).map(|&chunk| archetype.chunks()[chunk].part).collect();

        let stroke = |part: PartId| {
            let part = &archetype.parts()[part];
            let is_unique = archetype.parts().iter().filter(|other| other.name == part.name).count() == 1;
            let at =
                if is_unique { part.building_from_part().inverse_transform_point(self.centre) } else { self.centre };
            let mut stroke = Stroke::new(
                brush.clone(),
                Region::Sphere { at: (at / scale).map(rounded), radius: rounded(self.radius / scale).max(0.001) },
            );
            stroke.part = is_unique.then(|| part.name.clone());
            stroke
        };
        let mut strokes: Vec<Stroke> = parts.into_iter().map(stroke).collect();
        strokes.dedup();
        let verb = match brush {
            Brush::Anchor => "painting anchors",
            Brush::EraseAnchor => "erasing anchors",
            _ => "painting support",
        };
        (!strokes.is_empty()).then(|| {
            Action::edit(verb, move |document| {
                document.buildings.get_mut(&name).into_iter().for_each(|file| file.edit().paint.append(&mut strokes))
            })
        })
    }
}
