//! Hangs each hinged leaf on its nearest chunk, in place of all its bonds to other parts.

use super::bridges;
use crate::data::archetype::{Baked, Bond, Pivot, Seam};
use crate::data::design::{Field, Invalid};
use crate::data::id::{ChunkId, Id};
use crate::data::math::around;
use rapier3d::parry::partitioning::Bvh;

/// The search for a chunk to hang on starts within this many metres, and then widens.
const FIRST_REACH: f32 = 0.5;
/// A hinge's bond is this share of its leaf's length wide, so that the stress rule finds it sound.
const BOND_WIDTH: f32 = 0.3;

/// The pivots have their leaves, and get their bonds here.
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
    }
    Ok(())
}
