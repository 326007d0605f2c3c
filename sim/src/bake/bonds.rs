//! Finds the faces that chunks share.

use super::cache::Cache;
use super::neighbourhood::{Cut, LocalChunk, Neighbourhood};
use crate::data::archetype::{Bond, Chunk, Seam};
use crate::data::geometry::{Face, Hull, Section, polygon};
use crate::data::id::{BondId, ChunkId, Table};
use crate::data::math::{Aabb, DVec3, cube_root, grown};
use crate::data::threads;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

/// Faces within about two degrees of each other count as parallel.
const PARALLEL: f32 = 0.9994;
/// The gap is no more than this share of the smaller chunk's size.
const GAP_PER_SIZE: f32 = 0.05;
/// A contact narrower than this share of the thinner chunk is a sliver.
const SLIVER_WIDTH: f64 = 0.03;
/// A contact is also a sliver if its area is under this share of the square of the thinner chunk's thickness.
const SLIVER_AREA: f64 = 0.005;

/// The polygon in which two faces touch.
struct Contact {
    faces: [usize; 2],
    area: f64,
    centre: DVec3,
    corners: Vec<DVec3>,
}

impl Contact {
    fn is_sliver(&self, thinnest: f32) -> bool {
        let (thinnest, width) = (f64::from(thinnest), 2.0 * self.area / polygon::perimeter(&self.corners));
        width < thinnest * SLIVER_WIDTH || self.area < thinnest * thinnest * SLIVER_AREA
    }

    fn bond(&self, chunks: [ChunkId; 2], first: &Hull) -> Bond {
        let normal = first.faces()[self.faces[0]].normal;
        Bond {
            chunks,
            centre: self.centre.as_vec3(),
            normal,
            section: Section::new(&self.corners, self.centre, normal.as_dvec3()),
            area: self.area as f32,
            seam: Seam::None,
        }
    }
}

/// Returns the bond between two chunks, if they face each other across no more than `gap`.
pub fn between(chunks: [ChunkId; 2], a: &Hull, b: &Hull, gap: f32) -> Option<Bond> {
    let contact = largest_contact(a, b, gap).filter(|found| !found.is_sliver(a.thickness().min(b.thickness())))?;
    Some(contact.bond(chunks, a))
}

/// A bond, with the face of each of its chunks that it lies on and the share of that face which it takes.
pub struct Found {
    bond: Bond,
    chunks: [LocalChunk; 2],
    faces: [(usize, f32); 2],
}

/// Finds every bond, and marks each face that a single neighbour hides.
///
/// A cut's bonds to itself and to later cuts are kept for as long as it and those neighbours stay the same.
pub fn find(
    chunks: &mut Table<ChunkId, Chunk>,
    (cuts, cache): (&[Cut], &mut Cache<Vec<Found>>),
    tree: &Bvh,
    gap: f32,
) -> Table<BondId, Bond> {
    let cut_tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &cuts.iter().map(|cut| cut.bounds).collect::<Vec<_>>());
    let job = |(own, cut): (usize, &Cut)| {
        let bounds = grown(cut.bounds, gap);
        let mut near: Vec<usize> = cut_tree.intersect_aabb(&bounds).map(|other| other as usize).collect();
        near.retain(|&other| other >= own);
        near.sort_unstable();
        let near = Neighbourhood(near.into_iter().map(|other| cuts[other]).collect());
        (near.key(&[gap]), near)
    };
    let jobs: Vec<_> = cuts.iter().enumerate().map(job).collect();
    let found = cache.get_or_make_all(&jobs, |near| {
        let of_chunks =
            threads::map(near.0[0].chunks.iter().collect(), 64, |own| bonds_of(chunks, own, near, tree, gap));
        of_chunks.into_iter().flatten().collect()
    });
    let mut bonds = Table::default();
    for ((_, near), found) in jobs.iter().zip(found) {
        for Found { bond, chunks: local, faces } in found.iter() {
            let [first, second] = local.map(|chunk| near.global(chunk));
            cover(chunks, first, faces[0], second);
            cover(chunks, second, faces[1], first);
            bonds.push(Bond { chunks: [first, second], ..bond.clone() });
        }
    }
    bonds
}

/// Returns a chunk's bonds to later ones, in their order.
fn bonds_of(chunks: &Table<ChunkId, Chunk>, first: ChunkId, near: &Neighbourhood, tree: &Bvh, gap: f32) -> Vec<Found> {
    let a = &chunks[first].solid;
    let (bounds, thickness) = (a.hull.bounds(), a.hull.thickness());
    let mut later: Vec<ChunkId> = tree.intersect_aabb(&grown(bounds, gap)).map(ChunkId).collect();
    later.retain(|&second| second > first && !meet_at_an_edge(&bounds, &chunks[second].solid.hull.bounds()));
    later.sort_unstable();
    let bond = |second: ChunkId| {
        let b = &chunks[second].solid;
        let gap = gap.min(GAP_PER_SIZE * cube_root(a.volume.min(b.volume)));
        let contact = largest_contact(&a.hull, &b.hull, gap)?;
        let bond =
            (!contact.is_sliver(thickness.min(b.hull.thickness()))).then(|| contact.bond([first, second], &a.hull))?;
        let share = |hull: &Hull, face: usize| (face, bond.area / hull.area(&hull.faces()[face]));
        let faces = [share(&a.hull, contact.faces[0]), share(&b.hull, contact.faces[1])];
        Some(Found { chunks: bond.chunks.map(|chunk| near.local(chunk)), bond, faces })
    };
    later.into_iter().filter_map(bond).collect()
}

/// Returns whether two boxes meet only along an edge, as most neighbours in a grid do. Such chunks share no face.
fn meet_at_an_edge(a: &Aabb, b: &Aabb) -> bool {
    let shared = a.maxs.min(b.maxs) - a.mins.max(b.mins);
    shared.cmple(a.extents().min(b.extents()) * 1e-4).bitmask().count_ones() >= 2
}

fn cover(chunks: &mut Table<ChunkId, Chunk>, chunk: ChunkId, (face, share): (usize, f32), by: ChunkId) {
    let is_same_part = chunks[chunk].part == chunks[by].part;
    // Glass hides only glass, and a renderer cannot tell that from the face alone.
    let hides = share > 0.9999 && chunks[chunk].material == chunks[by].material;
    let face = &mut chunks[chunk].solid.hull.faces_mut()[face];
    face.covered_by = hides.then_some(by).or(face.covered_by);
    // Imported pieces and the blocks round an opening do not say which of their faces are inner.
    face.cut |= is_same_part && share > 0.9;
}

fn largest_contact(a: &Hull, b: &Hull, gap: f32) -> Option<Contact> {
    let corners = |hull: &Hull, face: &Face| hull.corners(face).map(|corner| corner.as_dvec3()).collect::<Vec<_>>();
    let mut largest: Option<Contact> = None;
    for (first, face) in a.faces().iter().enumerate() {
        for (second, other) in b.faces().iter().enumerate() {
            if face.normal.dot(other.normal) > -PARALLEL {
                continue;
            }
            let heights = b.corners(other).map(|corner| a.height_over(face, corner));
            let (lowest, highest) = heights.fold((f32::MAX, f32::MIN), |(low, high), h| (low.min(h), high.max(h)));
            if lowest > gap || highest < -gap {
                continue;
            }
            let shared = polygon::overlap(&corners(a, face), &corners(b, other), other.normal.as_dvec3());
            let (area, centre) = polygon::measure(&shared);
            let apart = b.height_over(other, centre.as_vec3());
            if apart.abs() <= gap * 1.01 && area > largest.as_ref().map_or(0.0, |largest| largest.area) {
                largest = Some(Contact {
                    faces: [first, second],
                    area,
                    centre: centre + (face.normal * apart / 2.0).as_dvec3(),
                    corners: shared,
                });
            }
        }
    }
    largest
}
