//! Debris that gets no body: it follows a path to a place in a heap, and is rubble there.
//!
//! This is all that small things do at LOD2, and the last resort for what has waited too long for a body.

use super::checks::Timer;
use super::heap::Place;
use super::island::Island;
use super::mass::Mass;
use super::overlap::Solidity;
use super::support_contacts::SupportContacts;
use super::{Debris, heap, island, lifecycle, rest};
use crate::data::id::IslandId;
use crate::data::math::{Aabb, Pose, Vec3, grown, squared};
use crate::data::memory::Allocation;
use crate::data::motion::Motion;
use crate::data::random::Random;
use crate::data::state::{DebrisState, Lod, Trigger};
use crate::data::time::Time;
use crate::runtime::debris::body;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::prelude::RigidBodyType;

const PLANNED_PER_STEP: usize = 24;
/// Under a heap that still moves, nearly every search fails. So one that has failed skips up to this many attempts.
const MOST_SKIPPED: u8 = 7;

#[derive(Clone)]
pub struct Path {
    /// The pose that the body would have had at the start.
    from: Pose,
    began: Time,
    pub to: Place,
}

/// Takes an island out of the physics world, to find it a new place.
pub fn begin(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, trigger: Trigger) {
    island::leave_pool_or_pile(debris, world, physics, id);
    let island = &mut debris.islands[id];
    island.pool = None;
    island.body.take().into_iter().for_each(|body| physics.remove_body(body));
    island.solidity = Solidity::Overlapping;
    island.contacts = SupportContacts::default();
    island.looked_at = world.now;
    island.wants_body_since = None;
    island.timer = Timer::start(&mut world.buildings[island.building], island.body_pose(), world.now);
    debris.piles.add(id, island);
    debris.dropping.push(id);
    // Cosmetic pieces lie on any ledge.
    Allocation::MergingRubble.during(|| world.heaps.disturb(&island.bounds()));
    island.rest_pose.take().into_iter().for_each(|rest_pose| debris.disturbances.vacate(rest_pose.bounds));
    island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Dropping, trigger);
}

pub fn step(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let mut ready = std::mem::take(&mut debris.scratch.phase);
    // A piece waits one step, in which rapier learns what is left standing.
    let is_ready = |&id: &IslandId| debris.islands[id].path.is_none() && debris.islands[id].looked_at < world.now;
    ready.extend(debris.dropping.iter().copied().filter(is_ready));
    let height = |id: &IslandId| debris.islands[*id].motion.centre.y;
    let attempts = |id: &IslandId| debris.islands[*id].drop_attempts;
    ready.sort_unstable_by(|a, b| attempts(a).cmp(&attempts(b)).then(height(a).total_cmp(&height(b))).then(a.cmp(b)));
    ready.truncate(PLANNED_PER_STEP);
    ready.drain(..).for_each(|id| plan(debris, world, physics, id));
    debris.scratch.phase = ready;

    let mut dropping = std::mem::take(&mut debris.dropping);
    dropping.retain(|&id| !follow_path(debris, world, physics, id));
    debris.dropping = dropping;
}

fn plan(debris: &mut Debris, world: &mut World, physics: &Physics, id: IslandId) {
    let mut random = Random::new(world.random[debris.islands[id].building].bits());
    let found = heap::find_place(debris, world, physics, id, &mut random);
    let island = &mut debris.islands[id];
    island.drop_attempts = island.drop_attempts.saturating_add(1);
    let Some(to) = found else {
        let skipped = (island.drop_attempts / 2).min(MOST_SKIPPED);
        island.drop_attempts = island.drop_attempts.saturating_add(skipped);
        island.looked_at = world.now.after(physics.step_secs() * f32::from(skipped));
        return;
    };
    let bearer = to.on.filter(|&collider| !world.colliders.is_ours(collider));
    let feet = Aabb::new(to.bounds.mins, to.bounds.maxs.with_y(to.bounds.center().y));
    island.contacts = SupportContacts::guessed(bearer.is_none().then_some(feet), bearer);
    let reach = grown(Aabb::from_points([island.motion.centre, to.pose.translation]), island.radius);
    island.path = Some(Path { from: island.body_pose(), began: world.now, to });
    debris.piles.reach(island.building, &reach);
    debris.disturbances.watch(bearer, physics);
}

/// Its place will not do any more, so it finds another, and so does what was to land on it.
pub fn drop_farther(debris: &mut Debris, now: Time, id: IslandId) {
    let island = &mut debris.islands[id];
    island.contacts = SupportContacts::default();
    island.looked_at = now;
    if let Some(path) = island.path.take() {
        debris.disturbances.vacate(path.to.bounds);
    }
}

/// Moves an island along its path, and returns whether it has become rubble.
fn follow_path(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) -> bool {
    let island = &mut debris.islands[id];
    let Some(Path { from, began, to: ref place }) = island.path else { return false };
    let to = place.pose;
    if island.motion.centre != to.translation || world.now < place.reached {
        let share = (world.now.since(began) / place.reached.since(began)).min(1.0);
        let height = from.translation.y + (to.translation.y - from.translation.y) * squared(share);
        let pose = Pose::from_parts(
            from.translation.lerp(to.translation, share).with_y(height),
            from.rotation.lerp(to.rotation, share),
        );
        let (pose, linear) = match share < 1.0 {
            true => (pose, (pose.translation - island.motion.centre) / physics.step_secs()),
            false => (to, Vec3::ZERO),
        };
        island.motion = Motion { centre: pose.translation, linear, angular: Vec3::ZERO };
        island.pose = pose.prepend_translation(-island.origin);
        island.report(&world.buildings[island.building], &mut world.report);
        return false;
    }
    if to.translation.y < world.kill_height() {
        lifecycle::end(debris, world, physics, id);
        return true;
    }
    // rapier learns of a new body only in its step, so until then no query finds it.
    let bounds = place.bounds;
    let is_new_here = |other: &Island| {
        other.timer.has_started_within(physics.step_secs() * 1.5, world.now) && other.may_reach(&bounds)
    };
    if debris.live().any(|(_, other)| is_new_here(other)) || !debris.spend_transition() {
        return false;
    }
    let island = &debris.islands[id];
    // A collider that appeared inside a body would throw it.
    if island.path.as_ref().is_some_and(|path| path.to.is_taken(world, physics, island)) {
        drop_farther(debris, world.now, id);
        return false;
    }
    land(debris, world, physics, id);
    true
}

fn land(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) {
    let island = &mut debris.islands[id];
    let instance = &world.buildings[island.building];
    let (mass, trigger) = (Mass::of(instance, &island.pieces), island.trigger);
    island.path = None;
    island.released = None;
    island.drop_attempts = 0;
    island.solidity = Solidity::Always;
    // Much of a building has come straight down, and can topple on once there is a body for it.
    if instance.lod != Lod::Far && instance.is_bulk(island.volume, &world.settings.budgets) {
        island.wants_body_since = Some(Time::NEVER);
        debris.disturbances.thawing.push(id);
    }
    // What it was to lie on may have gone since.
    if island.contacts.are_guessed() {
        debris.disturbances.ask_for_proof(id);
    }
    rest::settle(debris, world, physics, id, trigger);
    body::create(debris, world, physics, id, &mass, RigidBodyType::Fixed);
    debris.pending.push(id);
    island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Frozen, trigger);
}
