//! Plain rapier dropping hulls into a pile. Times are given against its p99, so that they carry between machines.

use super::sample::{Failure, Sample, Step, timed};
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

const HULLS: u32 = 600;
const ROW: u32 = 7;
const SPACING_METRES: f32 = 1.15;
const CORNERS: u32 = 14;
const STEPS: u32 = 360;

/// Returns a point from -0.5 to 0.5 on each axis. The points are evenly spread, and the same on every machine.
pub fn scatter(index: u32) -> Vec3 {
    let along = |step: f64| ((f64::from(index) * step).fract() - 0.5) as f32;
    Vec3::new(along(0.819_172_513_396), along(0.671_043_606_704), along(0.549_700_477_902))
}

pub fn run() -> Result<Sample, Failure> {
    let mut world = PhysicsWorld::new();
    world.colliders.insert(ColliderBuilder::cuboid(100.0, 1.0, 100.0).translation(Vec3::NEG_Y).friction(0.8));
    for hull in 0..HULLS {
        let corner = |corner| scatter(1 + hull * CORNERS + corner).normalize() * 0.55;
        let corners: Vec<Vec3> = (0..CORNERS).map(corner).collect();
        let place = Vec3::new((hull % ROW) as f32, (hull / (ROW * ROW) + 1) as f32, (hull / ROW % ROW) as f32);
        let body = RigidBodyBuilder::dynamic().translation(place * SPACING_METRES + scatter(hull) * 0.04);
        let collider = ColliderBuilder::convex_hull(&corners).ok_or("a hull of the yardstick is flat")?;
        world.colliders.insert_with_parent(collider.friction(0.8), world.bodies.insert(body), &mut world.bodies);
    }
    Ok(Sample::of_steps((0..STEPS).map(|_| Step::of(timed(|| world.step()).1))))
}
