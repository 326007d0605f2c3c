//! The ground and the scenery of a project.

use crate::data::math::{Aabb, Vec3, grown};
use crate::data::obstacle::{FRICTION, Obstacle};
use crate::data::scene::Scene;
use crate::runtime::physics::Physics;
use rapier3d::prelude::ColliderBuilder;

/// How far the ground reaches past where the tallest building could topple, and how thick it is, in metres.
const GROUND_MARGIN: f32 = 150.0;
const GROUND_DEPTH: f32 = 20.0;

/// A box, because rapier's casts through a world miss a half-space.
fn ground_slab(scene: &Scene) -> Option<Aabb> {
    let height = scene.project.ground?;
    let corners = scene.project.placed.iter().flat_map(|placement| {
        let bounds = scene.buildings[&placement.building].archetype.bounds().scaled(Vec3::splat(placement.scale));
        bounds.transform_by(&placement.pose()).vertices()
    });
    let site = Aabb::from_points(corners.chain(scene.project.placed.is_empty().then_some(Vec3::ZERO)));
    let site = grown(site, GROUND_MARGIN + 2.0 * (site.maxs.y - height).max(0.0));
    Some(Aabb::new(site.mins.with_y(height - GROUND_DEPTH), site.maxs.with_y(height)))
}

pub fn add(physics: &mut Physics, scene: &Scene, obstacles: &[Obstacle]) {
    if let Some(slab) = ground_slab(scene) {
        let half = slab.half_extents();
        physics
            .colliders
            .insert(ColliderBuilder::cuboid(half.x, half.y, half.z).translation(slab.center()).friction(FRICTION));
    }
    obstacles.iter().for_each(|obstacle| _ = physics.colliders.insert(obstacle.collider()));
}
