//! Which clumps a hit carves, and what holds together once it has.

use super::chunks;
use super::chunks::ChunkDamage;
use crate::data::archetype::{Bond, Link};
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, PieceId};
use crate::data::math::Vec3;
use crate::rules::building::Instance;
use crate::rules::commands::{FractureBatch, FractureCommand};

/// Voxels whose centres are within this many sides share a face. Those that share an edge are 1.41 apart.
const FACE_TO_FACE: f32 = 1.2;
/// A voxel this near a point, as a share of its thickness, is at it.
const TOUCHING: f32 = 0.1;

/// The most damage to a clump that keeps some of its voxels. It is little, so that many hits can carve it.
const CARVED_DAMAGE: f32 = 0.1;

/// Lessens the damage to standing clumps, which break only if the hit `takes` all of their voxels, and marks those that
/// lose some. Returns the mass that those lose.
pub fn spare_clumps(instance: &Instance, damaged: &mut [ChunkDamage], takes: impl Fn(ChunkId, &Solid) -> bool) -> f32 {
    let mut mass = 0.0;
    for hit in damaged.iter_mut().filter(|hit| instance.is_clump(hit.chunk)) {
        let (clump, voxels) = (hit.chunk, instance.voxels(hit.chunk));
        if voxels.clone().all(|voxel| takes(clump, voxel)) {
            hit.damage = 1.0;
            continue;
        }
        hit.damage = hit.damage.min(CARVED_DAMAGE);
        let volume: f32 = voxels.filter(|voxel| takes(clump, voxel)).map(|voxel| voxel.volume).sum();
        hit.is_carved = volume > 0.0 && !chunks::breaks(instance, clump, hit.damage);
        mass += if hit.is_carved { volume * instance.material(clump).density } else { 0.0 };
    }
    mass
}

/// A clump moves as one, so it keeps only voxels that hang together.
pub fn largest_lump(instance: &Instance, clump: ChunkId, mut voxels: Vec<PieceId>) -> Vec<PieceId> {
    let baked = instance.archetype.fragments(&instance.archetype.chunks()[clump]);
    let sides = baked
        .iter()
        .flat_map(|voxel| voxel.hull.faces().iter().map(|face| -2.0 * voxel.hull.height_over(face, voxel.centre)));
    let reach = sides.fold(0.0, f32::max) * FACE_TO_FACE;
    let mut largest = Vec::new();
    while let Some(seed) = voxels.pop() {
        let (mut lump, mut next) = (vec![seed], 0);
        while let Some(centre) = lump.get(next).map(|&voxel| instance.solid(voxel).centre) {
            lump.extend(voxels.extract_if(.., |voxel| instance.solid(*voxel).centre.distance(centre) < reach));
            next += 1;
        }
        if lump.len() > largest.len() {
            largest = lump;
        }
    }
    largest
}

/// Breaks the bonds, the hinges and the anchor that a clump has no voxels left for.
pub fn cut_loose(instance: &Instance, clump: ChunkId, batch: &mut FractureBatch) {
    let Instance { archetype, state, .. } = instance;
    let links = archetype.graph.links(clump).iter();
    let joining = links.filter(|link| state.holds(link.bond) || state.yielded.contains(&link.bond));
    batch.commands.extend(joining.filter_map(|link| cut_if_bare(instance, clump, link)));
    let foot = instance.archetype.chunks()[clump].solid.hull.bounds().mins.y;
    let has_foot =
        instance.voxels(clump).any(|voxel| voxel.hull.bounds().mins.y - foot < voxel.hull.thickness() * TOUCHING);
    if instance.state.chunk(clump).anchored && !has_foot {
        batch.push(FractureCommand::Loosen(clump));
    }
}

/// Returns the command that ends a link, if the clump has lost the voxels that it held by.
fn cut_if_bare(instance: &Instance, clump: ChunkId, &Link { bond, other, .. }: &Link) -> Option<FractureCommand> {
    let (holds, command) = match instance.archetype.pivot(bond) {
        Some(pivot) => (keeps_nearest(instance, clump, pivot.hinge.at), FractureCommand::Unhinge(bond)),
        None => (meets(instance, clump, other, &instance.archetype.bonds()[bond]), FractureCommand::break_bond(bond)),
    };
    (!holds).then_some(command)
}

/// Whether a clump still has the voxel that is nearest to a point. A leaf hangs on that one, across any gap.
fn keeps_nearest(instance: &Instance, clump: ChunkId, point: Vec3) -> bool {
    let baked = instance.archetype.fragments(&instance.archetype.chunks()[clump]);
    let nearest = baked.iter().map(|voxel| voxel.distance_to_point(point)).fold(f32::MAX, f32::min);
    instance.voxels(clump).any(|voxel| voxel.distance_to_point(point) <= nearest)
}

fn meets(instance: &Instance, clump: ChunkId, other: ChunkId, bond: &Bond) -> bool {
    instance.voxels(clump).any(|voxel| {
        let near = voxel.hull.thickness() * TOUCHING;
        let facing = voxel.centre - bond.normal * bond.normal.dot(voxel.centre - bond.centre);
        [facing, bond.centre].into_iter().any(|point| {
            let is_at =
                |solid: &Solid| solid.hull.faces().iter().all(|face| solid.hull.height_over(face, point) < near);
            is_at(voxel) && instance.matter(other.into()).any(|piece| is_at(instance.solid(piece)))
        })
    })
}
