//! The bars that show at breaks and hinges, as chains of short rods.

use super::mesh;
use topple_render::{ModelData, Piece, Srgb, Tint};
use topple_sim::BuildingView;
use topple_sim::math::{Quat, Vec3};

/// One model has this many rods.
pub const RODS: usize = 256;
const RUST: Srgb = Srgb([84, 52, 38]);
/// A piece scales alike in all directions, so a rod is kept between these lengths, in metres, to keep its thickness.
const ROD_METRES: (f32, f32) = (0.14, 0.3);
const THICKNESS_PER_LENGTH: f32 = 0.11;

/// Makes a model of rods that are each a metre long, along y.
pub fn model() -> ModelData {
    let mut data = mesh::cuboid(RUST, Vec3::splat(THICKNESS_PER_LENGTH).with_y(1.0));
    let (vertices, indices) = (data.vertices.clone(), data.indices.clone());
    for rod in 1..RODS as u32 {
        data.indices.extend(indices.iter().map(|index| index + rod * vertices.len() as u32));
        data.vertices.extend(vertices.iter().map(|vertex| vertex.with_piece(rod)));
    }
    data.with_pieces(RODS as u32)
}

/// Returns the rods of a building, and then hidden ones until they fill a whole number of models.
pub fn rods(building: &BuildingView) -> Vec<Piece> {
    let (archetype, mut rods) = (building.archetype(), Vec::new());
    for bar in building.bars() {
        let [from, to] = bar.ends;
        let (way, length) = (to - from).normalize_and_length();
        let count = (length / ROD_METRES.1).ceil();
        let color = Srgb(archetype.materials()[archetype.chunks()[bar.chunk].material].look.color);
        let rod = Piece::default()
            .with_rotation(Quat::from_rotation_arc(Vec3::Y, way))
            .with_scale((length / count).max(ROD_METRES.0))
            .with_tint(if bar.is_reinforcement { Tint::default() } else { Tint { color, strength: 0.8 } });
        rods.extend((0..count as u32).map(|index| rod.with_translation(from.lerp(to, (index as f32 + 0.5) / count))));
    }
    rods.resize(rods.len().next_multiple_of(RODS), Piece::default().with_visible(false));
    rods
}
