//! What a policy does with an island that has settled, and how one comes back to life.

use super::checks::{SETTLING_SPEED, Settled, Timer};
use super::ground::Ground;
use super::island::Island;
use super::mass::Mass;
use super::overlap::{Solidity, Suspects};
use super::support_contacts::SupportContacts;
use super::{Debris, Leaving, checks, dropping, ground, island, jam, overlap, proxy, remove_first};
use crate::data::design::{Policy, ProxyShape};
use crate::data::id::IslandId;
use crate::data::math::{Aabb, Pose, Vec3};
use crate::data::state::{DebrisState, Lod, Pool, Trigger};
use crate::data::time::Time;
use crate::rules::building::Buildings;
use crate::runtime::debris::body;
use crate::runtime::physics::{Physics, Touch};
use crate::runtime::settings::Settings;
use crate::runtime::world::World;
use rapier3d::prelude::{RigidBodyActivation, RigidBodyType};

/// rapier sleeps a whole pile or none of it. Twitches under this speed, in m/s, do not keep a settled one awake.
const SETTLED_SLEEP_SPEED: f32 = 0.5;
/// A settled body that still twitches after this many seconds would keep its pile awake for ever, so it is frozen.
const SLEEP_SECS: f32 = 2.0;
/// So is one that something else, such as a ball that rocks against it, keeps awake for this many seconds more.
const KEPT_AWAKE_SECS: f32 = 6.0;
/// How soon, in seconds, a frozen piece that still carries a body asks again whether it can be disabled.
const RETRY_SECS: f32 = 0.25;

/// Where an island settled. Others may lie on that place.
#[derive(Clone, Copy)]
pub struct RestPose {
    pub pose: Pose,
    pub bounds: Aabb,
}

pub fn policy(debris: &Debris, buildings: &Buildings, settings: &Settings, id: IslandId) -> Policy {
    let island = &debris.islands[id];
    let instance = &buildings[island.building];
    let is_island =
        island.pieces.len() > 1 && island::pool_for(instance, &island.pieces, &settings.budgets) == Pool::Large;
    if is_island { instance.lifecycle.island_policy } else { instance.lifecycle.policy }
}

/// Whether an island is most of a prop, which must stay a body so that it can be pushed about.
pub fn is_whole_prop(debris: &Debris, buildings: &Buildings, id: IslandId) -> bool {
    let island = &debris.islands[id];
    let instance = &buildings[island.building];
    instance.is_prop
        && instance.as_chunk(island.pieces[0]).is_some()
        && island.pieces.len() * 2 > instance.archetype.chunks().len()
}

/// The times from which a settled island is to be disabled, and merged.
fn deadlines(debris: &Debris, buildings: &Buildings, settings: &Settings, id: IslandId) -> [Option<Time>; 2] {
    let island = &debris.islands[id];
    let lifecycle = &buildings[island.building].lifecycle;
    let Some(Settled { since, trigger }) = island.timer.settled else { return [None; 2] };
    if is_whole_prop(debris, buildings, id) {
        return [None; 2];
    }
    let seconds = match (trigger, policy(debris, buildings, settings, id)) {
        // A door that has come to rest must stay in the way.
        _ if island.hinged.swings => [None, Some(lifecycle.merge_seconds)],
        // It may be part of a wall still, which must stay solid, and may yet fall.
        (Trigger::BarelyMoved, _) => [None, Some(lifecycle.recheck_seconds * lifecycle.most_rechecks as f32)],
        (_, Policy::Disable) => [Some(0.0), Some(lifecycle.merge_seconds)],
        (_, Policy::SleepThenDisable) => [Some(lifecycle.sleep_seconds), Some(lifecycle.merge_seconds)],
        (_, Policy::Sleep | Policy::EngineSleep) => [None, Some(lifecycle.merge_seconds)],
    };
    [seconds[0], if lifecycle.merge { seconds[1] } else { None }].map(|seconds| Some(since.after(seconds?)))
}

/// Gives a settled body that is awake some time to fall asleep.
pub fn expect_sleep(island: &mut Island, now: Time) {
    if island.timer.settled.is_some() {
        island.timer.sleep_by = now.after(SLEEP_SECS);
        island.timer.due = island.timer.due.min(island.timer.sleep_by);
    }
}

/// Whether a settled body has had its time to fall asleep. One that only leans on something may be held there by the game.
fn will_not_sleep(debris: &Debris, world: &World, physics: &Physics, id: IslandId) -> bool {
    let island = &debris.islands[id];
    let activation = physics.body(island.body).map(|body| body.activation());
    let twitches = activation.is_some_and(|own| own.time_since_can_sleep < own.time_until_sleep);
    world.now >= island.timer.sleep_by.after(if twitches { 0.0 } else { KEPT_AWAKE_SECS })
        && (ground::ground_below(debris, &world.colliders, physics, id) != Ground::Nothing
            || ground::is_clamped(debris, &world.colliders, physics, id))
}

/// Marks a supported island as settled. Its policy takes over from the next step.
pub fn settle(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, trigger: Trigger) {
    let island = &mut debris.islands[id];
    let instance = &world.buildings[island.building];
    let (pose, stood) = (island.body_pose(), instance.pose.prepend_translation(island.origin));
    let barely_moved = checks::drift(&stood, &pose, island.radius) < instance.lifecycle.least_move;
    let trigger = if barely_moved { Trigger::BarelyMoved } else { trigger };
    island.timer.settled = Some(Settled { since: world.now, trigger });
    island.timer.due = world.now;
    island.first_waited = None;
    expect_sleep(island, world.now);
    let bounds = Aabb::from_points(island.corners(instance).map(|corner| island.pose.transform_point(corner)));
    island.rest_pose = Some(RestPose { pose, bounds });
    match island.state {
        DebrisState::Asleep if trigger != island.trigger => {
            island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Asleep, trigger)
        }
        DebrisState::Moving => island.set_velocity(physics, Vec3::ZERO, Vec3::ZERO, 0.0),
        _ => {}
    }
    // Forcing one body to sleep would only flag it: rapier goes on moving it while its neighbours are awake.
    physics.change_body(debris.islands[id].body, |body| {
        body.activation_mut().normalized_linear_threshold = SETTLED_SLEEP_SPEED
    });
}

pub fn restore_sleep_threshold(physics: &mut Physics, island: &Island) {
    let usual = RigidBodyActivation::default_normalized_linear_threshold();
    physics.change_body(island.body, |body| body.activation_mut().normalized_linear_threshold = usual);
}

/// Freezes a settled island that still has its body, when its policy says so or it will not sleep.
pub fn follow_policy(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) {
    let deadline =
        deadlines(debris, &world.buildings, &world.settings, id).into_iter().flatten().min().unwrap_or(Time::NEVER);
    let must_sleep = debris.islands[id].state == DebrisState::Moving && !is_whole_prop(debris, &world.buildings, id);
    let is_due = deadline <= world.now
        || debris.islands[id].timer.must_freeze
        || (must_sleep && will_not_sleep(debris, world, physics, id));
    let island = &mut debris.islands[id];
    let next_look = if must_sleep { island.timer.sleep_by.max(world.now.after(RETRY_SECS)) } else { Time::NEVER };
    island.timer.due = deadline.min(next_look);
    let trigger = island.timer.settled.map_or(Trigger::Timer, |settled| settled.trigger);
    let is_resting = island.timer.is_resting(world.now) || island.motion.linear.length() < SETTLING_SPEED;
    if !is_due || !is_resting {
        return;
    }
    // What it is hinged to would only wake it again.
    if !island.hinged.to_restless && ground::ground_under(debris, world, physics, id) == Ground::Firm {
        debris.spend_transition();
        freeze(debris, world, physics, id, trigger);
    } else {
        debris.islands[id].timer.due = world.now.after(RETRY_SECS);
    }
}

/// Fixes a settled island where it lies, which gives its body back to the pool. The islands that it is jammed into
/// are fixed too: rapier could free a body from between fixed ones only by throwing it out.
pub fn freeze(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, trigger: Trigger) {
    let mut jam = std::mem::take(&mut debris.scratch.jam);
    jam::gather(debris, &world.buildings, &world.colliders, physics, id, &mut jam);
    for &other in &jam {
        if debris.islands[other].timer.settled.is_none() {
            settle(debris, world, physics, other, trigger);
        }
    }
    jam.drain(..).for_each(|member| freeze_alone(debris, world, physics, member, trigger));
    debris.scratch.jam = jam;
}

/// Has a sleeper that rapier is about to wake freeze now, if it would in the end.
pub fn freeze_sleeper_early(debris: &mut Debris, world: &World, id: IslandId) {
    let Island { state, trigger, .. } = debris.islands[id];
    let has_slept = state == DebrisState::Asleep || trigger == Trigger::Touched;
    if has_slept && deadlines(debris, &world.buildings, &world.settings, id) != [None; 2] {
        debris.islands[id].timer.order_to_freeze(world.now);
    }
}

fn freeze_alone(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, trigger: Trigger) {
    // rapier wakes what sleeps against it. Those would creep and settle again, so a pile would freeze a layer at a time.
    for touch in physics.touches(debris.islands[id].body).filter(ground::is_near) {
        let Some(other) = ground::island_id_of(debris, &world.colliders, touch.other) else { continue };
        if debris.islands[other].timer.settled.is_some_and(|own| own.trigger != Trigger::BarelyMoved) {
            freeze_sleeper_early(debris, world, other);
        }
    }
    let contacts = SupportContacts::of(debris, world, physics, id);
    let mut search = std::mem::take(&mut debris.scratch.search);
    let hooked = search.hooked_with(debris, world, physics, id);
    debris.disturbances.thawing.extend(hooked);
    debris.scratch.search = search;
    // A large island may also lean on something that has not settled, and whose going would disturb nothing.
    let is_restless = |touch: Touch| {
        ground::carries(&touch) && ground::ground_of(debris, &world.colliders, physics, touch.other) == Ground::Restless
    };
    let island = &debris.islands[id];
    if island.volume >= world.settings.budgets.large_volume && physics.touches(island.body).any(is_restless) {
        debris.disturbances.doubtful.push(id);
    }
    if jam::is_wedged(physics, &debris.islands[id]) {
        debris.islands[id].solidity = Solidity::Overlapping;
        debris.has_had_overlaps = true;
    }
    let island = &mut debris.islands[id];
    island.set_velocity(physics, Vec3::ZERO, Vec3::ZERO, 0.0);
    physics.change_body(island.body, |body| body.set_body_type(RigidBodyType::Fixed, false));
    island.pool.take().into_iter().for_each(|pool| debris.pools.give_back(pool));
    island.contacts = contacts;
    island.timer.due = world.now;
    remove_first(&mut debris.live, id);
    debris.piles.add(id, island);
    debris.pending.push(id);
    debris.disturbances.watch(island.contacts.bearer, physics);
    island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Frozen, trigger);
}

/// Disables and merges the islands in piles, when their time comes.
pub fn follow_policies(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let mut hulls_left = world.settings.budgets.hulls;
    let mut pending = std::mem::take(&mut debris.pending);
    pending.retain(|&id| match debris.islands.get(id) {
        Some(island) if island.pool.is_some() || island.state == DebrisState::Merged => false,
        Some(island) => island.timer.due > world.now || advance(debris, world, physics, id, &mut hulls_left),
        None => false,
    });
    pending.append(&mut debris.pending);
    debris.pending = pending;
}

/// Disables or merges an island if that is due, and returns whether there is more to come.
fn advance(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, hulls_left: &mut u32) -> bool {
    let [disables, merges] = deadlines(debris, &world.buildings, &world.settings, id);
    let island = &debris.islands[id];
    if merges.is_some_and(|time| time <= world.now) {
        return !join(debris, world, physics, id);
    }
    let mut disables = if island.state == DebrisState::Frozen { disables } else { None };
    if let Some(since) = disables.filter(|&time| time <= world.now) {
        let lifecycle = world.buildings[island.building].lifecycle;
        let is_patient = world.now < since.after(lifecycle.recheck_seconds * lifecycle.most_rechecks as f32);
        let needs_hull = lifecycle.proxy == ProxyShape::Hull;
        // A body that lies on it would sink through. One that its own lifecycle never freezes is frozen in the end.
        if let Some(burden) = body_on(debris, world, physics, id, is_patient) {
            if !is_patient {
                debris.islands[burden].timer.order_to_freeze(world.now);
            }
            disables = Some(world.now.after(RETRY_SECS));
        } else if carries_a_game_body(world, physics, island) {
            // The body would sink, as no proxy has the piece's own shape, and wake it again.
            disables = Some(world.now.after(RETRY_SECS));
        } else if (!needs_hull || *hulls_left > 0) && debris.spend_transition() {
            *hulls_left -= u32::from(needs_hull);
            disables = (!disable(debris, world, physics, id)).then(|| world.now.after(lifecycle.recheck_seconds));
        }
    }
    let due = disables.into_iter().chain(merges).min();
    debris.islands[id].timer.due = due.unwrap_or(Time::NEVER);
    due.is_some()
}

/// Returns an island with a body that touches this one. A whole prop is never frozen, so it is waited for only so long.
fn body_on(debris: &Debris, world: &World, physics: &Physics, id: IslandId, counts_props: bool) -> Option<IslandId> {
    let touches = physics.touches(debris.islands[id].body).filter(ground::is_near);
    touches.filter_map(|touch| ground::island_id_of(debris, &world.colliders, touch.other)).find(|&other| {
        debris.islands[other].pool.is_some() && (counts_props || !is_whole_prop(debris, &world.buildings, other))
    })
}

fn carries_a_game_body(world: &World, physics: &Physics, island: &Island) -> bool {
    physics.touches(island.body).any(|touch| {
        let is_on_top = ground::is_near(&touch) && touch.normal.y < 0.0;
        is_on_top && !world.colliders.is_ours(touch.other) && !physics.is_fixed(touch.other)
    })
}

/// Queues an island to merge, and returns whether it could. It must first have no body inside it.
fn join(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) -> bool {
    let is_solid = debris.islands[id].state == DebrisState::Frozen;
    let holds_a_body = if is_solid {
        overlap::live_shard_in(debris, &world.buildings, id).is_some()
    } else {
        overlap::overlaps_any(debris, &world.buildings, id, |other| other.pool.is_some())
    };
    if holds_a_body {
        debris.islands[id].timer.due = world.now.after(RETRY_SECS);
        return false;
    }
    if !is_solid {
        physics.change_body(debris.islands[id].body, |body| body.set_enabled(true));
        proxy::hand_over(debris, id);
        island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Frozen, Trigger::Timer);
    }
    let building = debris.islands[id].building;
    debris.piles.of(building).joining.push(id);
    true
}

/// Disables an island, and returns whether it could. A proxy that collides cannot be put where a body is.
fn disable(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) -> bool {
    let Ok(has_proxy) = proxy::leave(debris, world, physics, id) else { return false };
    debris.has_had_overlaps = true;
    let solidity = &mut debris.islands[id].solidity;
    *solidity = if *solidity == Solidity::Always { Solidity::Lapsed } else { *solidity };
    let island = &debris.islands[id];
    let trigger = if policy(debris, &world.buildings, &world.settings, id) == Policy::SleepThenDisable {
        Trigger::Timer
    } else {
        island.trigger
    };
    debris.leaving.extend(island.body.map(Leaving::Disable));
    island::enter(
        debris,
        &world.buildings,
        &mut world.report,
        id,
        if has_proxy { DebrisState::Proxy } else { DebrisState::Disabled },
        trigger,
    );
    true
}

/// Takes an island out of its pile, its merged collider and its proxy.
pub fn leave_pile(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) {
    if let Some(proxy) = debris.islands[id].proxy {
        proxy::withdraw(debris, world, physics, proxy, Some(id));
    }
    debris.piles.remove(id, &debris.islands[id]);
    remove_first(&mut debris.pending, id);
    remove_first(&mut debris.dropping, id);
}

/// Lets an island move, and returns whether it can: it has a body, there is one for it, or it must drop without one.
pub fn thaw(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, trigger: Trigger) -> bool {
    let Some(island) = debris.islands.get(id) else { return false };
    let instance = &world.buildings[island.building];
    if island.pool.is_some() {
        return true;
    }
    if matches!(island.state, DebrisState::Dropping | DebrisState::Scripted)
        || (instance.lod == Lod::Far && trigger == Trigger::Struck)
    {
        return false;
    }
    if !overlap::is_free(debris, world, id) {
        dropping::begin(debris, world, physics, id, trigger);
        return true;
    }
    let suspects = Suspects::of(world, island);
    let wanted = island::pool_for(instance, &island.pieces, &world.settings.budgets);
    let Some(pool) = debris.free_bodies(island.building).find(wanted) else {
        debris.pools.refuse(wanted);
        return false;
    };
    leave_pile(debris, world, physics, id);
    debris.pools.take(pool);
    debris.live.push(id);
    let island = &mut debris.islands[id];
    let instance = &mut world.buildings[island.building];
    island.pool = Some(pool);
    island.velocity_before_step = Vec3::ZERO;
    island.contacts = SupportContacts::default();
    island.wants_body_since = None;
    if matches!(trigger, Trigger::Struck | Trigger::Recorded) {
        island.timer = Timer::start(instance, island.body_pose(), world.now);
    } else {
        island.timer = island.timer.restarted(instance, (island.body_pose(), island.radius), world.now);
        island.timer.put_on_trial(world.now);
    }
    if trigger == Trigger::SupportLost {
        // It may now hang on what lies on it, and never move.
        island.rest_pose.into_iter().for_each(|rest_pose| debris.disturbances.add(rest_pose.bounds));
    }
    // Its contacts still hold what it bore while it was fixed.
    island.is_strained = true;
    if physics.body(island.body).is_some() {
        restore_sleep_threshold(physics, island);
        body::update_damping(physics, island);
        physics.change_body(island.body, |body| {
            body.set_enabled(true);
            body.set_body_type(RigidBodyType::Dynamic, true);
        });
    } else {
        let mass = Mass::of(instance, &island.pieces);
        body::create(debris, world, physics, id, &mass, RigidBodyType::Dynamic);
    }
    island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Moving, trigger);
    debris.islands[id].solidity = Solidity::Always;
    overlap::make_way_for(debris, world, physics, id, suspects);
    true
}
