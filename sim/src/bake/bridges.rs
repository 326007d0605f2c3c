//! Bonds the regions of a model that touch, or nearly touch, without sharing a face.
//!
//! Chunks only follow their model. A peg, a rope or a corner that rests on a slope may be in none
//! of them, and what it holds must not fall for that. Nor must a part that has been made of voxels,
//! and so ends up to half a cell short of what it was built on.

use super::bonds;
use super::union_find::UnionFind;
use crate::data::archetype::{Baked, Bond, Chunk, Seam};
use crate::data::geometry::{Fit, Section, Solid};
use crate::data::id::{ChunkId, Id, PartId, Table};
use crate::data::math::{Aabb, Vec3, cube_root, grown};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

/// A gap is bridged if it is no wider than `GAP_METRES`, and no wider than `GAP_PER_SIZE` times the smaller chunk's
/// size.
const GAP_METRES: f32 = 0.03;
const GAP_PER_SIZE: f32 = 0.15;

fn skin_points(solid: &Solid) -> impl Iterator<Item = Vec3> {
    solid.skin.iter().flat_map(|skin| skin.points())
}

/// Returns how far the skin stands off the hull.
fn skin_overhang(solid: &Solid) -> f32 {
    let height = |point: Vec3| solid.hull.faces().iter().map(move |face| solid.hull.height_over(face, point));
    skin_points(solid).flat_map(height).fold(0.0, f32::max)
}

/// `snaps` has how far each part may lie from its design, for having been put on a grid of voxels.
pub fn add(baked: &mut Baked, snaps: &Table<PartId, f32>) {
    let swings: Table<ChunkId, bool> = baked.chunks.ids().map(|chunk| baked.pivot_of(chunk).is_some()).collect();
    let Baked { chunks, bonds, .. } = baked;
    let is_inexact = |chunk: &Chunk| chunk.solid.skin.is_some() || snaps[chunk.part] > 0.0;
    if !chunks.iter().any(is_inexact) {
        return;
    }
    let mut sets = UnionFind::new(chunks.len());
    // A leaf will lose its bonds to other parts, and so joins none of them.
    for [a, b] in bonds.iter().map(|bond| bond.chunks).filter(|&[a, b]| swings[a] == swings[b]) {
        sets.join(a.index(), b.index());
    }
    let islands: Table<ChunkId, ChunkId> =
        (0..chunks.len()).map(|chunk| ChunkId::from_index(sets.root(chunk))).collect();
    let mut is_grounded = Table::filled(chunks.len(), false);
    for (id, chunk) in chunks.entries() {
        is_grounded[islands[id]] |= chunk.solid.hull.bounds().mins.y < GAP_METRES / 10.0;
    }
    let outline = |solid: &Solid| Aabb::from_points(solid.hull.vertices().iter().copied().chain(skin_points(solid)));
    let outlines: Vec<Aabb> =
        chunks.iter().map(|chunk| grown(outline(&chunk.solid), GAP_METRES / 2.0 + snaps[chunk.part])).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &outlines);

    // Each chunk is paired with the nearest chunk of every other island that is close enough.
    let snap_of = |pair: [ChunkId; 2]| pair.iter().map(|&chunk| snaps[chunks[chunk].part]).sum::<f32>();
    let mut pairs = Vec::new();
    for (own, chunk) in chunks.entries().filter(|(_, chunk)| is_inexact(chunk)) {
        let bounds = &outlines[own.index()];
        let others = tree.intersect_aabb(bounds).map(ChunkId).filter(|&other| islands[other] != islands[own]);
        let mut found = Vec::new();
        for other in others.filter(|other| outlines[other.index()].intersects(bounds)) {
            let (a, b) = (&chunk.solid, &chunks[other].solid);
            let allowed = GAP_METRES.min(GAP_PER_SIZE * cube_root(a.volume.min(b.volume)));
            let hangs = !is_grounded[islands[own]] || !is_grounded[islands[other]];
            let apart = gap(a, b);
            if apart <= allowed + if hangs { skin_overhang(a) + skin_overhang(b) + snap_of([own, other]) } else { 0.0 }
            {
                found.push((islands[other], apart.to_bits(), other));
            }
        }
        found.sort_unstable();
        found.dedup_by_key(|&mut (island, ..)| island);
        pairs.extend(found.into_iter().map(|(.., other)| [own.min(other), own.max(other)]));
    }
    pairs.sort_unstable();
    pairs.dedup();
    for pair in pairs {
        let [a, b] = pair.map(|chunk| &chunks[chunk].solid);
        let facing = bonds::between(pair, &a.hull, &b.hull, GAP_METRES + snap_of(pair));
        bonds.push(facing.unwrap_or_else(|| square_bond(pair, a, b)));
    }
}

fn gap(a: &Solid, b: &Solid) -> f32 {
    let ((pose_a, shape_a), (pose_b, shape_b)) = (a.shape(Fit::Exact), b.shape(Fit::Exact));
    let apart = rapier3d::parry::query::distance(pose_a, &**shape_a, pose_b, &**shape_b);
    apart.map_or(f32::MAX, |apart| apart.distance.max(0.0))
}

/// Returns a square bond, half as wide as the thinner chunk, where the two come nearest.
fn square_bond(chunks: [ChunkId; 2], a: &Solid, b: &Solid) -> Bond {
    let nearest = |solid: &Solid, point: Vec3| {
        let (pose, shape) = solid.shape(Fit::Exact);
        shape.project_point(pose, point, true).point
    };
    let on_b = (0..4).fold(b.centre, |on_b, _| nearest(b, nearest(a, on_b)));
    let centre = nearest(a, on_b).midpoint(on_b);
    let normal = (b.centre - a.centre).normalize_or(Vec3::Y);
    square(chunks, centre, normal, a.hull.thickness().min(b.hull.thickness()) / 2.0)
}

pub(super) fn square(chunks: [ChunkId; 2], centre: Vec3, normal: Vec3, side: f32) -> Bond {
    let (across, up) = normal.as_dvec3().normalize().any_orthonormal_pair();
    let corners = [across + up, up - across, -across - up, across - up].map(|corner| corner * f64::from(side / 2.0));
    let section = Section::new(&corners, Default::default(), normal.as_dvec3());
    Bond { chunks, centre, normal, area: side * side, seam: Seam::None, section }
}
