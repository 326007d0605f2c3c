//! Anchors chunks to the ground, then applies the strokes in order.

use crate::archetype::Baked;
use crate::design::{Brush, Building, Field, Invalid};
use crate::id::ChunkId;
use crate::math::{Pose, cube_root, grown};
use rapier3d::parry::partitioning::Bvh;

pub fn apply(building: &Building, baked: &mut Baked, tree: &Bvh, warnings: &mut Vec<Invalid>) {
    if building.anchor_ground {
        for chunk in baked.chunks.iter_mut() {
            let bounds = chunk.solid.hull.bounds();
            let gap = building.bond_gap.min(0.05 * cube_root(chunk.solid.volume));
            chunk.anchor = bounds.mins.y <= gap && bounds.maxs.y >= -gap;
        }
    }

    for (index, stroke) in building.paint.iter().enumerate() {
        let tied = stroke.part.as_ref().and_then(|name| baked.parts.entries().find(|(_, part)| part.name == *name));
        let building_from_stroke = tied.map_or(Pose::IDENTITY, |(_, part)| part.building_from_part());
        let bounds = grown(stroke.region.bounds().transform_by(&building_from_stroke), building.bond_gap);
        let mut takes_any = false;
        for id in tree.intersect_aabb(&bounds).map(ChunkId) {
            let chunk = &mut baked.chunks[id];
            let centre = building_from_stroke.inverse_transform_point(chunk.solid.centre);
            if tied.is_none_or(|(part, _)| part == chunk.part) && stroke.region.contains(centre) {
                takes_any = true;
                match stroke.brush {
                    Brush::Anchor => chunk.anchor = true,
                    Brush::EraseAnchor => chunk.anchor = false,
                    Brush::Support { value } => chunk.support = Some(value),
                }
            }
        }
        if !takes_any {
            let field = Field::root().get("paint").item(index);
            warnings.push(field.invalid("this stroke does nothing: no chunk has its centre in the region"));
        }
    }
}
