//! The force that a piece can bear between two others, and what becomes of it under more.

use crate::data::id::{ChunkId, PieceId};
use crate::data::math::{Pose, Vec3, cube_root, squared};
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::rules::commands::{Clearance, FractureBatch, FractureCommand};

/// Rock that is loaded at a point splits at about its tensile strength, or at this share of its compressive strength.
const POINT_LOAD_SHARE: f32 = 1.0 / 24.0;
/// What a rule has given up bears this many newtons for each of its kilograms, for as long as it is upright.
const GIVEN_UP_NEWTONS_PER_KG: f32 = 30.0;
/// Fragments within this share of the chunk's size from the contact get no body.
const GROUND_SHARE: f32 = 0.4;

/// A chunk of this many m³ that has no fragments is too large to be cosmetic debris.
const BOULDER_VOLUME: f32 = 0.25;

/// Whether crushing can only break a chunk off its neighbours.
fn is_boulder(instance: &Instance, chunk: ChunkId) -> bool {
    let baked = &instance.archetype.chunks()[chunk];
    baked.solid.volume >= BOULDER_VOLUME
        && !baked.is_pane()
        && instance.archetype.fragments(baked).is_empty()
        && !instance.is_given_up(&[chunk])
}

/// Returns the force, in newtons, that crushes a piece at this pose.
pub fn force(instance: &Instance, piece: PieceId, pose: &Pose) -> f32 {
    let (chunk, material) = (instance.chunk_of(piece), instance.material(piece));
    let (solid, volume) = (instance.solid(piece), instance.volume_of(&[piece]));
    let is_free = || instance.archetype.bonds_of(chunk).all(|bond| instance.state.bonds.get(bond) == Some(&0.0));
    if material.is_unbreakable()
        || (is_boulder(instance, chunk) && instance.holder(piece) != Holder::Standing && is_free())
    {
        return f32::INFINITY;
    }
    let splitting = material.tension.max(material.compression * POINT_LOAD_SHARE);
    let own = if instance.archetype.chunks()[chunk].is_pane() {
        // A sheet bends and snaps long before it is crushed.
        2.0 * material.tension * squared(solid.hull.thickness())
    } else if instance.holder(piece) == Holder::Standing {
        // A stump is bonded on all sides, where a loose piece bears at a few points.
        material.compression * squared(cube_root(volume))
    } else {
        splitting * squared(cube_root(volume))
    };
    let is_given_up = instance.is_given_up(&[piece]) && instance.is_upright(pose);
    if is_given_up { own.min(volume * material.density * GIVEN_UP_NEWTONS_PER_KG) } else { own }
}

/// Adds the commands that crush a chunk about a point, in the intact building's space.
pub fn crush(instance: &Instance, chunk: ChunkId, at: Vec3, batch: &mut FractureBatch) {
    batch.push(FractureCommand::Shatter { chunk, at });
    let baked = &instance.archetype.chunks()[chunk];
    let ground = if baked.is_pane() || is_boulder(instance, chunk) {
        return;
    } else if instance.archetype.fragments(baked).is_empty() {
        (baked.solid.centre, f32::EPSILON)
    } else {
        (at, cube_root(baked.solid.volume) * GROUND_SHARE)
    };
    match &mut batch.clearance {
        Clearance::Spheres(spheres) => spheres.push(ground),
        clearance => *clearance = Clearance::Spheres(vec![ground]),
    }
}
