//! Crushes debris that a kinematic body presses into the ground. Neither can give way, so rapier would push it through.

use super::{Debris, lifecycle};
use crate::runtime::physics::Physics;
use crate::runtime::physics::motion::Motions;
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;

/// A piece is crushed at this depth, in metres, or at this share of its radius if that is more.
const LEAST_DEPTH: f32 = 0.05;
const DEPTH_SHARE: f32 = 0.4;
/// How far from the body its weight is felt through other debris, in metres.
const REACH: f32 = 3.0;

pub fn crush(debris: &mut Debris, world: &mut World, physics: &mut Physics, motions: &Motions) {
    let kinematic =
        motions.awake().iter().filter_map(|&body| physics.bodies.get(body)).filter(|body| body.is_kinematic());
    let colliders = kinematic.flat_map(|body| body.colliders()).filter_map(|&collider| physics.colliders.get(collider));
    let Some(reach) = colliders.map(|collider| collider.compute_aabb()).reduce(|a, b| a.merged(&b)) else { return };
    let reach = reach.loosened(REACH);
    let mut ended = std::mem::take(&mut debris.scratch.phase);
    let crushed = debris.live().filter(|(_, island)| {
        let depth = LEAST_DEPTH.max(island.radius * DEPTH_SHARE);
        // A piece that lands fast dips as deep, and comes out by itself.
        let dip = island.velocity_before_step.length() * physics.step_secs();
        island.bounds().intersects(&reach)
            && physics.touches(island.body).any(|touch| touch.gap < -depth - dip && physics.is_fixed(touch.other))
    });
    ended.extend(crushed.map(|(id, _)| id));
    ended.drain(..).for_each(|id| lifecycle::crumble(debris, world, physics, id));
    debris.scratch.phase = ended;
}
