//! The grit that streams from the broken faces of what is falling.

use topple_render::{Burst, Grain, Srgb};
use topple_sim::design::Pattern;
use topple_sim::math::Vec3;
use topple_sim::{Destruction, Lod, Moved, PieceState};

/// Of the pieces that moved in a step, this many are looked at, and no more than this many shed.
const PIECES_TRIED: usize = 24;
const MOST_SHEDDING: usize = 3;
/// Slower pieces, in m/s, shed nothing.
const LEAST_SPEED: f32 = 1.5;
/// Grit keeps this share of the piece's speed, so that it trails behind.
const KEPT_SPEED: f32 = 0.35;
const GRAINS: u32 = 14;

/// Returns the grit of the last step. Each tick tries other pieces.
pub fn shed(destruction: &Destruction, tick: u32) -> impl Iterator<Item = Burst> {
    let moved = destruction.moved();
    let stride = moved.len().div_ceil(PIECES_TRIED).max(1);
    let tried = (0..moved.len() / stride).map(move |turn| &moved[(turn * stride + tick as usize * 7919) % moved.len()]);
    tried.filter_map(move |moved| from_piece(destruction, moved, tick)).take(MOST_SHEDDING)
}

fn from_piece(destruction: &Destruction, moved: &Moved, tick: u32) -> Option<Burst> {
    let building = destruction.building(moved.building).filter(|building| building.lod() == Lod::Full)?;
    let piece = building.piece(moved.piece).filter(|piece| piece.id == piece.chunk.into())?;
    let archetype = building.archetype();
    let look = archetype.materials()[piece.material].look;
    let crumbles = matches!(look.pattern, Pattern::Concrete | Pattern::Stone | Pattern::Brick | Pattern::Plaster);
    if !crumbles || piece.state != PieceState::Moving || piece.velocity.length() < LEAST_SPEED {
        return None;
    }
    let broken = archetype.bonds_of(piece.chunk).find(|&bond| building.bond_health(bond) <= 0.0)?;
    let face = &archetype.bonds()[broken];
    let burst = Burst::default()
        .with_tick(tick)
        .with_at(piece.pose.transform_point(face.centre))
        .with_radius(face.area.sqrt() / 2.0)
        .with_velocity(piece.velocity * KEPT_SPEED + Vec3::Y * 0.2)
        .with_scatter(0.6)
        .with_count(GRAINS)
        .with_size(0.09)
        .with_grain(Grain::Chip)
        .with_color(Srgb(look.color));
    Some(burst)
}
