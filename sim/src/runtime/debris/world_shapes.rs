//! An island's shapes as they lie in the world, for tests between islands that rapier has no contacts for.

use super::island::{self, Island};
use crate::data::archetype::Detail;
use crate::data::geometry::PlacedShape;
use crate::data::math::{Aabb, Pose};
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::Shape;

#[derive(Clone)]
pub struct WorldShapes {
    shapes: Vec<(Aabb, PlacedShape)>,
    bounds: Aabb,
}

impl WorldShapes {
    /// Each shape's bounds reach `margin` metres past it.
    pub fn of(world: &World, island: &Island, detail: Detail, margin: f32) -> Self {
        let mut shapes = Vec::new();
        island::cover(&world.buildings[island.building], &island.pieces, detail, |_, _, (own, shape)| {
            let pose = island.pose * own;
            shapes.push((shape.compute_aabb(&pose).loosened(margin), (pose, shape)));
        });
        let bounds = shapes.iter().fold(Aabb::new_invalid(), |all, (own, _)| all.merged(own));
        Self { shapes, bounds }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Aabb, (&Pose, &dyn Shape))> {
        self.shapes.iter().map(|(bounds, (pose, shape))| (bounds, (pose, &**shape)))
    }

    /// Whether `test` holds for one of these shapes and one of the others. It is asked only if their bounds meet.
    pub fn any_pair(&self, others: &Self, test: impl Fn((&Pose, &dyn Shape), (&Pose, &dyn Shape)) -> bool) -> bool {
        let mut near = others.iter().filter(|(bounds, _)| bounds.intersects(&self.bounds));
        self.bounds.intersects(&others.bounds)
            && near.any(|(reach, other)| self.iter().any(|(bounds, own)| bounds.intersects(reach) && test(own, other)))
    }
}
