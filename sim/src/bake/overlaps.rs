//! Makes every point in space belong to one block only.

use super::plan::PlannedPart;
use super::shapes::subtract;
use crate::data::design::Invalid;
use crate::data::geometry::Polytope;
use crate::data::math::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

/// No more pairs of solids than this may have boxes that meet. The largest sensible building has a fraction of them.
const MOST_PAIRS: usize = 10_000_000;

fn bounds_of(solid: &Polytope) -> Aabb {
    let (min, max) = solid.bounds();
    Aabb::new(min.as_vec3(), max.as_vec3())
}

/// Removes every overlap. The later solid keeps the volume.
pub(super) fn resolve(parts: &mut [PlannedPart], warnings: &mut Vec<Invalid>) -> Result<(), Invalid> {
    let primitives = parts.iter().flat_map(|part| &part.primitives);
    let originals: Vec<(usize, Polytope)> = primitives
        .enumerate()
        .flat_map(|(rank, primitive)| primitive.blocks.iter().map(move |block| (rank, block.clone())))
        .collect();
    let leaves: Vec<Aabb> = originals.iter().map(|(_, block)| bounds_of(block)).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);

    let mut pairs = leaves.iter().flat_map(|bounds| tree.intersect_aabb(bounds));
    if pairs.nth(MOST_PAIRS).is_some() {
        let cause =
            format!("they lie inside each other, in more than {MOST_PAIRS} pairs; look at the `step` of each repeat");
        return Err(crate::data::design::Field::root().get("parts").invalid(cause));
    }
    for (rank, primitive) in parts.iter_mut().flat_map(|part| &mut part.primitives).enumerate() {
        let bounds: Vec<Aabb> = primitive.blocks.iter().map(bounds_of).collect();
        let mut near: Vec<u32> = bounds.iter().flat_map(|bounds| tree.intersect_aabb(bounds)).collect();
        near.sort_unstable();
        near.dedup();
        for (_, hole) in near.iter().map(|&index| &originals[index as usize]).filter(|(other, _)| *other > rank) {
            subtract(&mut primitive.blocks, hole);
        }
    }

    for part in parts.iter().filter(|part| part.primitives.iter().all(|primitive| primitive.blocks.is_empty())) {
        let name = &part.part.name;
        warnings.push(
            part.field.invalid(format!("nothing is left of `{name}`: its openings or later parts take all of it")),
        );
    }
    Ok(())
}
