//! Makes a storey of a model's roof, so that it is crushed as it lands.
//!
//! A modelled roof is a thick shell with its gables and beams in one piece. In no storey, it would land whole.

use super::{Band, Unit};
use crate::data::archetype::PlumbLine;
use crate::data::id::{ChunkId, Id};

/// A roof is at least this share of the height of the storey under it. Anything flatter is a slab.
const LEAST_HEIGHT: f32 = 0.4;

/// Returns the band of the modelled roof on the last storey, if there is one.
pub(super) fn over(unit: &Unit, last: Band) -> Option<Band> {
    let floor = last.ceiling;
    let chunks = unit.chunks_between(floor, f32::MAX).into_iter().map(|chunk| &unit.baked.chunks[chunk]);
    let (mut ceiling, mut modelled, mut volume) = (floor, 0.0, 0.0);
    for chunk in chunks.filter(|chunk| chunk.solid.centre.y > floor) {
        ceiling = ceiling.max(chunk.solid.hull.bounds().maxs.y);
        volume += chunk.solid.volume;
        if unit.parts[chunk.part.index()].shape.placing().is_some() {
            modelled += chunk.solid.volume;
        }
    }
    let is_roof = modelled * 2.0 > volume && ceiling - floor >= (last.ceiling - last.floor) * LEAST_HEIGHT;
    is_roof.then_some(Band { floor, ceiling, has_ceiling: false, is_roof: true })
}

/// Measures a roof by its volume. Only its chimney is upright, and the roof does not stand on that.
pub(super) fn lines(unit: &Unit, band: Band, carriers: &[ChunkId]) -> Vec<PlumbLine> {
    let area = |chunk: ChunkId| unit.baked.chunks[chunk].solid.volume / (band.ceiling - band.floor);
    carriers.iter().map(|&chunk| PlumbLine { area: area(chunk), chunks: vec![chunk] }).collect()
}
