//! The ground of a project.

use crate::data::math::{Aabb, Pose, Vec3, grown};
use crate::data::obstacle::Obstacle;
use crate::data::scene::Scene;
use rapier3d::prelude::SharedShape;

/// How far the ground reaches past where the tallest building could topple, and how thick it is, in metres.
const GROUND_MARGIN: f32 = 150.0;
const GROUND_DEPTH: f32 = 20.0;

/// A box, because rapier's casts through a world miss a half-space.
fn ground_slab(scene: &Scene) -> Option<Aabb> {
    let height = scene.project.ground?;
    let boxes = scene.project.placed.iter().filter_map(|placement| {
        let bounds = scene.buildings.get(&placement.building)?.archetype.bounds().scaled(Vec3::splat(placement.scale));
        Some(bounds.transform_by(&placement.pose()))
    });
    let corners = boxes.flat_map(|bounds| bounds.vertices());
    let site = Aabb::from_points(corners.chain(scene.project.placed.is_empty().then_some(Vec3::ZERO)));
    let site = grown(site, GROUND_MARGIN + 2.0 * (site.maxs.y - height).max(0.0));
    Some(Aabb::new(site.mins.with_y(height - GROUND_DEPTH), site.maxs.with_y(height)))
}

impl Scene {
    /// Returns the ground that the editor's runs have, if the project has one. It is a wide box.
    pub fn ground(&self) -> Option<Obstacle> {
        let slab = ground_slab(self)?;
        let half = slab.half_extents();
        Some(Obstacle {
            pose: Pose::from_translation(slab.center()),
            shape: SharedShape::cuboid(half.x, half.y, half.z),
        })
    }
}
