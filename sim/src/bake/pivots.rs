//! Hangs each hinged leaf on its nearest chunk, in place of all its bonds to other parts.

use super::bridges;
use crate::data::archetype::{Baked, Bond, Pivot, Seam, Stop};
use crate::data::design::{Field, Hinge, Invalid};
use crate::data::geometry::Hull;
use crate::data::id::{ChunkId, Id};
use crate::data::math::{Vec3, around, turn_degrees};
use rapier3d::parry::partitioning::Bvh;
use std::collections::BTreeSet;

/// The search for a chunk to hang on starts within this many metres, and then widens.
const FIRST_REACH: f32 = 0.5;
/// A hinge's bond is this share of its leaf's length wide, so that the stress rule finds it sound.
const BOND_WIDTH: f32 = 0.3;
/// A leaf's swing is tried in steps of this many degrees, at points this many metres apart along its edges.
const STEP_DEGREES: i16 = 2;
const POINT_SPACING: f32 = 0.04;
/// A point that is this many metres inside a chunk is blocked. Less is a leaf that is built flush.
const BLOCKING_DEPTH: f32 = 0.003;

/// Returns the chunks that a leaf meets as it swings, each with how far it can turn before that one. A contact so near
/// the pin would be a lever, which flings the leaf back with more than it came with.
fn stops<'a>(
    hinge: &Hinge,
    hulls: impl Iterator<Item = &'a Hull>,
    chunk_at: impl Fn(Vec3) -> Option<ChunkId>,
) -> Vec<(ChunkId, f32)> {
    let mut arms = Vec::new();
    for hull in hulls {
        let first = arms.len();
        for face in hull.faces() {
            let edges = hull.corners(face).zip(hull.corners(face).cycle().skip(1));
            // Two faces share each edge, and run along it in opposite ways.
            for (from, to) in edges.filter(|(from, to)| from.to_array() < to.to_array()) {
                let steps = ((to - from).cross(hinge.axis).length() / POINT_SPACING).ceil().clamp(1.0, 100.0);
                arms.extend((0..=steps as u8).map(|step| from.lerp(to, f32::from(step) / steps) - hinge.at));
            }
        }
        // The corners at the pin rub on the jamb at any angle, and what is blocked as built can stop nothing.
        let thickness = hull.thickness();
        let is_useless =
            |arm: &mut Vec3| arm.cross(hinge.axis).length() < thickness || chunk_at(hinge.at + *arm).is_some();
        arms.extract_if(first.., is_useless).for_each(drop);
    }
    let mut stops = Vec::new();
    for way in [-1.0, 1.0] {
        let mut met = BTreeSet::new();
        for degrees in (1..=180 / STEP_DEGREES).map(|step| step * STEP_DEGREES) {
            let turn = turn_degrees(hinge.axis, f32::from(degrees) * way);
            for chunk in arms.iter().filter_map(|&arm| chunk_at(hinge.at + turn * arm)) {
                if met.insert(chunk) {
                    stops.push((chunk, f32::from((degrees - 2 * STEP_DEGREES).max(0)) * way));
                }
            }
        }
    }
    stops
}

/// The pivots have their leaves, and get their bonds and their stops here.
pub fn hang(baked: &mut Baked, tree: &Bvh) -> Result<(), Invalid> {
    if baked.pivots.is_empty() {
        return Ok(());
    }
    let leaves: Vec<Option<ChunkId>> = baked.chunks.ids().map(|id| Some(baked.pivot_of(id)?.leaf.first())).collect();
    let are_of_one_body = |a: ChunkId, b: ChunkId| leaves[a.index()] == leaves[b.index()];
    baked.bonds = baked.bonds.iter().filter(|bond| are_of_one_body(bond.chunks[0], bond.chunks[1])).cloned().collect();
    for id in baked.chunks.ids() {
        let hull = &mut baked.chunks[id].solid.hull;
        if hull.faces().iter().flat_map(|face| face.covered_by).any(|other| !are_of_one_body(id, other)) {
            hull.faces_mut()
                .iter_mut()
                .for_each(|face| _ = face.covered_by.take_if(|other| !are_of_one_body(id, *other)));
        }
    }

    let Baked { chunks, bonds, pivots, .. } = baked;
    for Pivot { bond, leaf, hinge } in pivots {
        let part = chunks[leaf.first()].part;
        let with_distance = |id: ChunkId| (chunks[id].solid.distance_to_point(hinge.at), id);
        let nearer = |a: &(f32, ChunkId), b: &(f32, ChunkId)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let host_within = |reach: f32| {
            let bounds = around(hinge.at, reach);
            let others = tree.intersect_aabb(&bounds).map(ChunkId).filter(|&id| chunks[id].part != part);
            others.map(with_distance).min_by(nearer).filter(|&(distance, _)| distance <= reach)
        };
        let host = std::iter::successors(Some(FIRST_REACH), |reach| Some(reach * 4.0)).take(12).find_map(host_within);
        let (Some((_, host)), Some((_, own))) = (host, leaf.iter().map(with_distance).min_by(nearer)) else {
            return Err(Field::root()
                .get("parts")
                .item(part.index())
                .get("hinge")
                .invalid("there is no other part to hang on"));
        };
        let pair = [own.min(host), own.max(host)];
        let reach = leaf.iter().map(|id| chunks[id].solid.hull.bounds().extents().max_element()).fold(0.0, f32::max);
        let normal = (chunks[pair[1]].solid.centre - chunks[pair[0]].solid.centre).reject_from_normalized(hinge.axis);
        let square = bridges::square(pair, hinge.at, normal.normalize_or(hinge.axis), reach * BOND_WIDTH);
        *bond = bonds.push(Bond { seam: Seam::Coarse, ..square });
        let is_fixed = |id: ChunkId| leaves[id.index()].is_none();
        let found = stops(hinge, leaf.iter().map(|id| &chunks[id].solid.hull), |point| {
            let bounds = around(point, 0.0);
            let near = tree.intersect_aabb(&bounds).map(ChunkId);
            near.filter(|&id| is_fixed(id) && chunks[id].solid.hull.height(point) < -BLOCKING_DEPTH).min()
        });
        baked.stops.extend(found.into_iter().map(|(chunk, degrees)| Stop { bond: *bond, chunk, degrees }));
    }
    Ok(())
}
