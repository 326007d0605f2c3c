//! What a policy does with an island that has settled, and how one comes back to life.

use super::checks::{SETTLING_SPEED, Settled, Timer, drift};
use super::footing::{self, Footing};
use super::ground::{Ground, ground_under, is_near, island_of};
use super::island::{self, Island, IslandId};
use super::mass::Mass;
use super::overlap::{self, Solidity};
use super::{DebrisState, Leaving, Pool, Trigger, dropping, jam, proxy};
use crate::data::design::{Policy, ProxyShape};
use crate::data::math::{Aabb, Pose, Vec3};
use crate::runtime::lod::Lod;
use crate::runtime::physics::{Physics, Touch};
use crate::runtime::site::Site;
use rapier3d::prelude::{RigidBodyActivation, RigidBodyType};

/// rapier sleeps a whole pile or none of it. Twitches under this speed, in m/s, do not keep a settled one awake.
const LULLED_SPEED: f32 = 0.5;
/// How soon, in seconds, a frozen piece that still carries a body asks again whether it can be disabled.
const RETRY_SECS: f32 = 0.25;

/// Where an island settled. Others may lie on that place.
#[derive(Clone, Copy)]
pub(super) struct Bed {
    pub pose: Pose,
    pub bounds: Aabb,
}

pub(super) fn policy(site: &Site, id: IslandId) -> Policy {
    let island = &site.debris.islands[id];
    let instance = &site.buildings[island.building];
    let is_island =
        island.pieces.len() > 1 && island::pool_for(instance, &island.pieces, &site.settings.budgets) == Pool::Large;
    if is_island { instance.lifecycle.island_policy } else { instance.lifecycle.policy }
}

/// It must stay a body, to be pushed about.
pub(super) fn is_whole_prop(site: &Site, id: IslandId) -> bool {
    let island = &site.debris.islands[id];
    let instance = &site.buildings[island.building];
    instance.is_prop
        && instance.as_chunk(island.pieces[0]).is_some()
        && island.pieces.len() * 2 > instance.archetype.chunks().len()
}

/// The steps from which a settled island is to be disabled, and merged.
fn deadlines(site: &Site, physics: &Physics, id: IslandId) -> [Option<u64>; 2] {
    let island = &site.debris.islands[id];
    let lifecycle = &site.buildings[island.building].lifecycle;
    let Some(Settled { since, trigger }) = island.timer.settled.filter(|_| !is_whole_prop(site, id)) else {
        return [None; 2];
    };
    let seconds = match (trigger, policy(site, id)) {
        // It may be part of a wall still, which must stay solid, and may yet fall.
        (Trigger::BarelyMoved, _) => [None, Some(lifecycle.recheck_seconds * lifecycle.most_rechecks as f32)],
        (_, Policy::Disable) => [Some(0.0), Some(lifecycle.merge_seconds)],
        (_, Policy::SleepThenDisable) => [Some(lifecycle.sleep_seconds), Some(lifecycle.merge_seconds)],
        (_, Policy::Sleep | Policy::EngineSleep) => [None, Some(lifecycle.merge_seconds)],
    };
    [seconds[0], seconds[1].filter(|_| lifecycle.merge)].map(|seconds| Some(since + physics.steps_in(seconds?)))
}

/// Whether its lifecycle ever takes its body away.
pub(super) fn will_freeze(site: &Site, physics: &Physics, id: IslandId) -> bool {
    deadlines(site, physics, id) != [None; 2]
}

/// Marks a supported island as settled. Its policy takes over from the next step.
pub(super) fn settle(site: &mut Site, physics: &mut Physics, id: IslandId, trigger: Trigger) {
    let island = &mut site.debris.islands[id];
    let instance = &site.buildings[island.building];
    let (pose, stood) = (island.body_pose(), instance.pose.prepend_translation(island.origin));
    let barely_moved = drift(&stood, &pose, island.radius) < instance.lifecycle.least_move;
    let trigger = if barely_moved { Trigger::BarelyMoved } else { trigger };
    (island.timer.settled, island.timer.due) = (Some(Settled { since: site.step, trigger }), site.step);
    let bounds = Aabb::from_points(island.corners(instance).map(|corner| island.pose.transform_point(corner)));
    island.bed = Some(Bed { pose, bounds });
    match island.state {
        DebrisState::Asleep if trigger != island.trigger => island::enter(site, id, DebrisState::Asleep, trigger),
        DebrisState::Moving => island.set_velocity(physics, Vec3::ZERO, Vec3::ZERO, 0.0),
        _ => {}
    }
    // Forcing one body to sleep would only flag it: rapier goes on moving it while its neighbours are awake.
    physics.change_body(site.debris.islands[id].body, |body| {
        body.activation_mut().normalized_linear_threshold = LULLED_SPEED
    });
}

pub(super) fn stop_lulling(physics: &mut Physics, island: &Island) {
    let usual = RigidBodyActivation::default_normalized_linear_threshold();
    physics.change_body(island.body, |body| body.activation_mut().normalized_linear_threshold = usual);
}

/// For a settled island that still has its body.
pub(super) fn follow_policy(site: &mut Site, physics: &mut Physics, id: IslandId) {
    let deadline = deadlines(site, physics, id).into_iter().flatten().min().unwrap_or(u64::MAX);
    let island = &mut site.debris.islands[id];
    island.timer.due = deadline;
    let trigger = island.timer.settled.map_or(Trigger::Timer, |settled| settled.trigger);
    let is_resting = island.timer.is_resting(site.step, physics) || island.motion.linear.length() < SETTLING_SPEED;
    if deadline > site.step || !is_resting {
        return;
    }
    if ground_under(site, physics, id) == Ground::Firm {
        site.debris.spend_transition();
        freeze(site, physics, id, trigger);
    } else {
        site.debris.islands[id].timer.due = site.step + physics.steps_in(RETRY_SECS);
    }
}

/// Fixes a settled island where it lies, which gives its body back to the pool. So it does those that it is jammed
/// into: rapier could free a body from between fixed ones only by throwing it out.
pub(super) fn freeze(site: &mut Site, physics: &mut Physics, id: IslandId, trigger: Trigger) {
    let jam = jam::around(site, physics, id);
    for &other in &jam {
        if site.debris.islands[other].timer.settled.is_none() {
            settle(site, physics, other, trigger);
        }
    }
    jam.into_iter().for_each(|member| freeze_alone(site, physics, member, trigger));
}

fn freeze_alone(site: &mut Site, physics: &mut Physics, id: IslandId, trigger: Trigger) {
    let footing = Footing::of(site, physics, id);
    let hooked = footing::hooked_with(site, physics, id);
    site.debris.disturbances.thawing.extend(hooked);
    if jam::is_wedged(physics, &site.debris.islands[id]) {
        (site.debris.islands[id].solidity, site.debris.has_had_overlaps) = (Solidity::Never, true);
    }
    let debris = &mut site.debris;
    let island = &mut debris.islands[id];
    island.set_velocity(physics, Vec3::ZERO, Vec3::ZERO, 0.0);
    physics.change_body(island.body, |body| body.set_body_type(RigidBodyType::Fixed, false));
    island.pool.take().into_iter().for_each(|pool| debris.pools.give_back(pool));
    (island.footing, island.timer.due) = (footing, site.step);
    debris.live.remove_item(&id);
    debris.piles.add(id, island);
    debris.pending.push(id);
    debris.disturbances.watch(island.footing.bearer, physics);
    island::enter(site, id, DebrisState::Frozen, trigger);
}

/// Disables and merges the islands in piles, when their time comes.
pub(super) fn follow_policies(site: &mut Site, physics: &mut Physics) {
    let mut hulls_left = site.settings.budgets.hulls;
    let mut pending = std::mem::take(&mut site.debris.pending);
    pending.retain(|&id| match site.debris.islands.get(id) {
        Some(island) if island.pool.is_some() || island.state == DebrisState::Merged => false,
        Some(island) => island.timer.due > site.step || advance(site, physics, id, &mut hulls_left),
        None => false,
    });
    pending.append(&mut site.debris.pending);
    site.debris.pending = pending;
}

/// Whether there is more to come.
fn advance(site: &mut Site, physics: &mut Physics, id: IslandId, hulls_left: &mut u32) -> bool {
    let [disables, merges] = deadlines(site, physics, id);
    let island = &site.debris.islands[id];
    if merges.is_some_and(|step| step <= site.step) {
        return !join(site, physics, id);
    }
    let mut disables = disables.filter(|_| island.state == DebrisState::Frozen);
    if let Some(since) = disables.filter(|&step| step <= site.step) {
        let lifecycle = site.buildings[island.building].lifecycle;
        // What lies on it would sink through, so that has a while to settle first.
        let patience = physics.steps_in(lifecycle.recheck_seconds * lifecycle.most_rechecks as f32);
        let is_burden =
            |touch: Touch| is_near(&touch) && island_of(site, touch.other).is_some_and(|other| other.pool.is_some());
        let needs_hull = lifecycle.proxy == ProxyShape::Hull;
        if site.step < since + patience && physics.touches(island.body).any(is_burden) {
            disables = Some(site.step + physics.steps_in(RETRY_SECS));
        } else if (!needs_hull || *hulls_left > 0) && site.debris.spend_transition() {
            *hulls_left -= u32::from(needs_hull);
            disables = (!disable(site, physics, id)).then(|| site.step + physics.steps_in(lifecycle.recheck_seconds));
        }
    }
    let due = disables.into_iter().chain(merges).min();
    site.debris.islands[id].timer.due = due.unwrap_or(u64::MAX);
    due.is_some()
}

/// Whether it now waits to merge. One that is not solid must first have no body inside it.
fn join(site: &mut Site, physics: &mut Physics, id: IslandId) -> bool {
    if site.debris.islands[id].state != DebrisState::Frozen {
        if !overlap::overlapping(site, id, |other| other.pool.is_some()).is_empty() {
            site.debris.islands[id].timer.due = site.step + physics.steps_in(RETRY_SECS);
            return false;
        }
        physics.change_body(site.debris.islands[id].body, |body| body.set_enabled(true));
        proxy::hand_over(&mut site.debris, id);
        island::enter(site, id, DebrisState::Frozen, Trigger::Timer);
    }
    let building = site.debris.islands[id].building;
    site.debris.piles.of(building).joining.push(id);
    true
}

/// Whether it was done. A proxy that collides cannot be put where a body is.
fn disable(site: &mut Site, physics: &mut Physics, id: IslandId) -> bool {
    let Ok(has_proxy) = proxy::leave(site, physics, id) else { return false };
    site.debris.has_had_overlaps = true;
    let solidity = &mut site.debris.islands[id].solidity;
    *solidity = if *solidity == Solidity::Always { Solidity::Lapsed } else { *solidity };
    let island = &site.debris.islands[id];
    let trigger = if policy(site, id) == Policy::SleepThenDisable { Trigger::Timer } else { island.trigger };
    site.debris.leaving.extend(island.body.map(Leaving::Disable));
    island::enter(site, id, if has_proxy { DebrisState::Proxy } else { DebrisState::Disabled }, trigger);
    true
}

/// Takes an island out of its pile, its merged collider and its proxy.
pub(super) fn leave_pile(site: &mut Site, physics: &mut Physics, id: IslandId) {
    site.debris.islands[id].proxy.into_iter().for_each(|proxy| proxy::withdraw(site, physics, proxy, Some(id)));
    let debris = &mut site.debris;
    debris.piles.remove(id, &debris.islands[id]);
    debris.pending.remove_item(&id);
    debris.dropping.remove_item(&id);
}

/// Lets an island move, if it has a body, there is one for it, or it must drop without one.
pub(crate) fn thaw(site: &mut Site, physics: &mut Physics, id: IslandId, trigger: Trigger) -> bool {
    let Some(island) = site.debris.islands.get(id) else { return false };
    let instance = &site.buildings[island.building];
    if island.pool.is_some() {
        return true;
    }
    if matches!(island.state, DebrisState::Dropping | DebrisState::Scripted)
        || (instance.lod == Lod::Far && trigger == Trigger::Struck)
    {
        return false;
    }
    if !overlap::is_free(site, id) {
        dropping::begin(site, physics, id, trigger);
        return true;
    }
    let wanted = island::pool_for(instance, &island.pieces, &site.settings.budgets);
    let Some(pool) = site.room(island.building).find(wanted) else {
        site.debris.pools.refuse(wanted);
        return false;
    };
    leave_pile(site, physics, id);
    let debris = &mut site.debris;
    debris.pools.take(pool);
    debris.live.push(id);
    let island = &mut debris.islands[id];
    let instance = &site.buildings[island.building];
    (island.pool, island.carried, island.footing) = (Some(pool), Vec3::ZERO, Footing::default());
    island.timer = Timer::start(&mut debris.timers, &instance.lifecycle, island.body_pose(), site.step, physics);
    if trigger == Trigger::SupportLost {
        island.timer.put_on_trial(site.step, physics);
        // It may now hang on what lies on it, and never move.
        island.bed.into_iter().for_each(|bed| debris.disturbances.add(bed.bounds));
    }
    if physics.body(island.body).is_some() {
        stop_lulling(physics, island);
        physics.change_body(island.body, |body| {
            body.set_enabled(true);
            body.set_body_type(RigidBodyType::Dynamic, true);
        });
    } else {
        let mass = Mass::of(instance, &island.pieces);
        island::embody(site, physics, id, &mass, RigidBodyType::Dynamic);
    }
    island::enter(site, id, DebrisState::Moving, trigger);
    site.debris.islands[id].solidity = Solidity::Always;
    overlap::make_way_for(site, physics, id);
    true
}
