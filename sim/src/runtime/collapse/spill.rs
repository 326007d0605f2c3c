//! Pushes what gives way under a load out from under it.

use crate::data::id::{IslandId, StoreyId};
use crate::data::math::Vec3;
use crate::rules::building::state::Holder;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;

/// It leaves at between these shares of the speed at which it would slide clear of its wall.
const SPEED_SHARES: (f64, f64) = (0.7, 1.4);
/// A wall counts as at least and at most this many metres thick.
const THICKNESS: (f32, f32) = (0.2, 0.8);
/// These weigh a random direction in the choice of a face, and the way outward against that face's normal.
const SCATTER: f32 = 0.6;
const OUTWARD: f32 = 0.15;

/// Sends an island out of a face of its wall, mostly on the side away from a point in the world.
pub fn push_aside(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, from: Vec3) {
    let island = &mut debris.islands[id];
    let (instance, random) = (&world.buildings[island.building], &mut world.random[island.building]);
    let outward = (island.motion.centre - from).with_y(0.0).normalize_or_zero();
    let face = (island.pose.rotation * instance.archetype.wall_normal(instance.chunk_of(island.pieces[0]))).with_y(0.0);
    let face = face * face.dot(outward + random.in_unit_ball() * SCATTER).signum();
    let direction = (face + outward * OUTWARD).normalize_or(outward);
    let chunk = instance.chunk_of(island.pieces[0]);
    let thickness = instance.archetype.wall_thickness(chunk).clamp(THICKNESS.0, THICKNESS.1);
    let clear = (2.0 * instance.material(chunk).friction.min(1.0) * physics.gravity.length() * thickness).sqrt();
    let lacking = clear * random.between(SPEED_SHARES.0, SPEED_SHARES.1) as f32 - island.motion.linear.dot(direction);
    island.push(physics, direction * lacking.max(0.0), Vec3::ZERO, world.settings.budgets.launch_speed);
}

/// Pushes an island aside if it is made of the carriers of one of these failed storeys.
pub fn push_carriers(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, failed: &[StoreyId]) {
    let island = &debris.islands[id];
    let instance = &world.buildings[island.building];
    let (archetype, support) = (&instance.archetype, &instance.state.support);
    let chunk = &archetype.chunks()[instance.chunk_of(island.pieces[0])];
    let units = &archetype.parts()[chunk.part].units;
    let shares_it =
        |storey: &&StoreyId| archetype.storeys()[**storey].unit.as_ref().is_some_and(|unit| units.contains(unit));
    let storey =
        chunk.storey.filter(|storey| failed.contains(storey)).or_else(|| failed.iter().find(shares_it).copied());
    let Some(storey) = storey else { return };
    // Groups that are yet to part from it would make a battering ram of it.
    let mut waiting = support.releases.iter().flat_map(|release| &release.chunks);
    if instance.is_given_up(&island.pieces) && !waiting.any(|&chunk| instance.holder(chunk) == Holder::Island(id)) {
        let middle = island.pose.transform_point(archetype.storeys()[storey].centre);
        push_aside(debris, world, physics, id, middle);
    }
}
