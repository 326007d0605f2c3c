//! Finds where a set piece meets ground that was not there when it was recorded.

use crate::data::math::{Pose, Vec3};
use crate::runtime::debris::island::Island;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::prelude::{QueryFilter, Ray};

/// A piece is tried this many metres inside its lowest corner, since recorded contacts overlap a little too.
const INSET: f32 = 0.2;
/// The ground is looked for up to this many metres above that point.
const HEADROOM: f32 = 0.6;

/// Returns how far an island at `next` must rise to clear the game's ground, if that has buried it.
pub fn burial(world: &World, physics: &Physics, island: &Island, next: &Pose) -> Option<f32> {
    let centre = next.transform_point(island.origin);
    // A fast piece dips into any ground for a step or two.
    let dip = 2.0 * centre.distance(island.motion.centre).max(island.motion.linear.length() * physics.step_secs());
    let down = next.inverse_transform_vector(Vec3::NEG_Y);
    let lowest =
        island.corners(&world.buildings[island.building]).max_by(|a, b| a.dot(down).total_cmp(&b.dot(down)))?;
    let lowest = next.transform_point(lowest);
    let point = lowest + (centre - lowest).clamp_length_max(INSET + dip) + Vec3::Y * (dip + 0.05);
    let is_foreign = |collider, _: &_| !world.colliders.is_ours(collider);
    let groups = world.colliders.debris_groups(island.building);
    let ground = QueryFilter::only_fixed().exclude_sensors().groups(groups).predicate(&is_foreign);
    let reach = HEADROOM + dip;
    let (_, depth) = physics.queries(ground).cast_ray(&Ray::new(point + Vec3::Y * reach, Vec3::NEG_Y), reach, true)?;
    Some(point.y + reach - depth - lowest.y)
}
