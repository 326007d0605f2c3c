//! The ground and the scenery of a project.

use crate::data::design::Scenery;
use crate::data::math::{Aabb, Vec3, grown};
use crate::data::scene::Scene;
use crate::runtime::physics::Physics;
use rapier3d::prelude::ColliderBuilder;

const GROUND_FRICTION: f32 = 0.8;
/// How far the ground reaches past where the tallest building could topple, and how thick it is, in metres.
const GROUND_MARGIN: f32 = 150.0;
const GROUND_DEPTH: f32 = 20.0;

/// A box, because long splinters sink into rapier's half-space and never rest.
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

pub fn add(physics: &mut Physics, scene: &Scene) {
    for solid in ground_slab(scene).into_iter().chain(scene.project.scenery.iter().map(Scenery::bounds)) {
        let half = solid.half_extents();
        let collider = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(solid.center());
        physics.colliders.insert(collider.friction(GROUND_FRICTION));
    }
}
