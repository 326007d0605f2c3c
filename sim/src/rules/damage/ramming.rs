//! What it takes for a body to break through all that it is about to touch.

use super::chunks::ChunkDamage;
use crate::data::id::ChunkId;
use crate::data::math::Vec3;
use crate::rules::building::Instance;
use crate::rules::commands::FractureCommand;

/// A material's break energy is that of a hole of this many m², which the reference cannonball makes.
const REFERENCE_AREA: f32 = 0.125;
/// In a wall thinner than this many metres, a wider hole costs less.
const REFERENCE_THICKNESS: f32 = 0.3;

/// What some chunks put in a body's way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resistance {
    /// The energy that breaks them.
    pub joules: f32,
    /// That energy against what a cannonball would need.
    pub holes: f32,
    /// The mass of the plug that the body drives out, in kg.
    pub plug: f32,
}

/// Returns how many metres of a chunk lie along a direction.
pub fn thickness(instance: &Instance, chunk: ChunkId, way: Vec3) -> f32 {
    let solid = &instance.archetype.chunks()[chunk].solid;
    solid.hull.chord(solid.centre, way).map_or(0.0, |(entry, exit, _)| exit - entry).max(1e-3)
}

/// Returns the resistance of chunks to a body with a cross-section of `section` m², which goes `depth` metres along `way`.
pub fn resistance(instance: &Instance, chunks: &[ChunkId], way: Vec3, section: f32, depth: f32) -> Resistance {
    let face = |chunk: ChunkId| instance.volume_of(&[chunk.into()]) / thickness(instance, chunk, way);
    let faces: f32 = chunks.iter().map(|&chunk| face(chunk)).sum();
    let (mut hardest, mut mean, mut area, mut plug) = (0.0_f32, 0.0, 0.0, 0.0);
    for &chunk in chunks {
        let (material, share) = (instance.material(chunk), face(chunk) / faces);
        let health = instance.state.pieces.get(chunk.into()).map_or(1.0, |slot| slot.health);
        let joules = material.damage_energy() + (material.break_energy() - material.damage_energy()) * health;
        let (own_area, thickness) = (share * faces.min(section), thickness(instance, chunk, way).min(depth));
        hardest = hardest.max(if material.is_unbreakable() { f32::INFINITY } else { joules });
        mean += joules * share;
        area += own_area * (thickness / REFERENCE_THICKNESS).min(1.0);
        plug += own_area * thickness * material.density;
    }
    // A wide hole is partly punched around its rim and partly crushed over its face.
    let rim = (area / REFERENCE_AREA).max(1.0).sqrt();
    let holes = rim * rim.sqrt();
    Resistance { joules: hardest.max(mean * holes), holes, plug }
}

/// Adds to `damaged`, which is in order, that each of these chunks is knocked out, and shattered if `at` is given.
pub fn knock_out(damaged: &mut Vec<ChunkDamage>, chunks: &[ChunkId], at: Option<Vec3>) {
    for &chunk in chunks {
        let place = damaged.binary_search_by_key(&chunk, |hit| hit.chunk).unwrap_or_else(|place| {
            damaged.insert(
                place,
                ChunkDamage {
                    chunk,
                    damage: 1.0,
                    is_struck: true,
                    crumbles: true,
                    is_carved: false,
                    destruction: None,
                },
            );
            place
        });
        let destruction = at.map(|at| FractureCommand::Shatter { chunk, at }).or(damaged[place].destruction);
        damaged[place] =
            ChunkDamage { chunk, damage: 1.0, is_struck: true, crumbles: true, is_carved: false, destruction };
    }
}
