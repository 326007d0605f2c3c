//! Finds the storeys: the bands of walls and columns between slabs.

mod bands;
mod plumb;

use crate::archetype::{Baked, Block, PlumbLine, Storey};
use crate::geometry::{Hull, Plane, polygon};
use crate::id::{ChunkId, Id, StoreyId};
use crate::math::{Aabb, DVec3, Vec3};
use bands::Band;
use rapier3d::parry::partitioning::Bvh;

/// What is over the last slab is a storey if it has this share of the carrying area of the one below.
const LEAST_TOP_STOREY: f32 = 0.4;

pub fn find(baked: &mut Baked, tree: &Bvh) {
    let hull_of =
        |block: &'_ Block| block.solid.as_ref().unwrap_or(&baked.chunks[block.chunks.first()].solid).hull.clone();
    let hulls: Vec<Hull> = baked.blocks.iter().map(hull_of).collect();
    for band in bands::find(&hulls) {
        let below = baked.storeys.last();
        let least_height = below.map_or(0.0, |below| (below.ceiling - below.floor) * 0.8);
        let lines = plumb::lines(baked, tree, band, if band.has_ceiling { 0.0 } else { least_height });
        let area = |lines: &[PlumbLine]| lines.iter().map(|line| line.area).sum::<f32>();
        let is_roof =
            !band.has_ceiling && below.is_some_and(|below| area(&lines) < area(&below.lines) * LEAST_TOP_STOREY);
        if is_roof || lines.is_empty() {
            continue;
        }

        let id = StoreyId::from_index(baked.storeys.len());
        let carriers = carriers(baked, tree, band);
        let (mut volume, mut moment) = (0.0, Vec3::ZERO);
        for &carrier in &carriers {
            let chunk = &mut baked.chunks[carrier];
            chunk.storey = Some(id);
            volume += chunk.solid.volume;
            moment += chunk.solid.centre * chunk.solid.volume;
        }
        let centre = moment / volume.max(f32::MIN_POSITIVE);
        baked.storeys.push(Storey { floor: band.floor, ceiling: band.ceiling, centre, carriers, lines });
    }
}

fn chunks_between(tree: &Bvh, low: f32, high: f32) -> Vec<ChunkId> {
    let bounds = Aabb::new(Vec3::MIN.with_y(low), Vec3::MAX.with_y(high));
    let mut chunks: Vec<ChunkId> = tree.intersect_aabb(&bounds).map(ChunkId).collect();
    chunks.sort_unstable();
    chunks
}

/// The chunks in the band, and any that cross its waist, so that nothing is left to bridge it.
fn carriers(baked: &Baked, tree: &Bvh, band: Band) -> Vec<ChunkId> {
    let mut chunks = chunks_between(tree, band.floor, band.ceiling);
    chunks.retain(|&chunk| {
        let solid = &baked.chunks[chunk].solid;
        let bounds = solid.hull.bounds();
        (band.floor..band.ceiling).contains(&solid.centre.y) || (bounds.mins.y..bounds.maxs.y).contains(&band.waist())
    });
    chunks
}

/// The level cut through a hull at `height`, which has no corners if it misses.
fn section(hull: &Hull, height: f32) -> Vec<DVec3> {
    let level = Plane { normal: DVec3::Y, offset: height.into() };
    let mut corners = Vec::new();
    for face in hull.faces() {
        let ring = hull.corners(face).map(|corner| corner.as_dvec3());
        for (from, to) in ring.clone().zip(ring.cycle().skip(1)) {
            let (here, there) = (level.distance(from), level.distance(to));
            if here <= 0.0 && there > 0.0 {
                corners.push(from.lerp(to, here / (here - there)));
            }
        }
    }
    polygon::wind(&mut corners, DVec3::Y, |&corner| corner);
    corners
}
