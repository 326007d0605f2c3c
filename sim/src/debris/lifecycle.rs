//! Follows each island from moving to asleep to rubble, and back when it is disturbed.

use super::Pool;
use super::island::{self, IslandId, Rest, launch_speed};
use crate::building::Holder;
use crate::math::{Pose, Vec3};
use crate::physics::{Motion, Physics};
use crate::site::Site;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{QueryFilter, RigidBodyType};

/// A body that stays within this many metres of one place is calm.
const CALM_METRES: f32 = 0.04;
/// A body that is calm this long becomes rubble, even if a twitching neighbour keeps it awake.
const CALM_SECS: f32 = 1.5;
/// So does one that rattles or spins within this many metres of one place for this many seconds.
const STUCK_METRES: f32 = 0.25;
const STUCK_SECS: f32 = 3.0;
/// When a pool is down to this share of its bodies, the slowest supported ones settle where they lie.
const LOW_POOL: u32 = 4;
/// Nothing faster settles, in m/s.
const SETTLING_SPEED: f32 = 0.3;
const SETTLED_PER_STEP: usize = 16;
/// Bodies are kept back for the landing of an island with this many chunks.
const BULK_CHUNKS: usize = 300;

/// Reads the bodies after a step, and drops the islands that have left the world.
pub(crate) fn follow(site: &mut Site, physics: &mut Physics) {
    let (limit, kill_height) = (site.settings.budgets.launch_speed, site.kill_height());
    let (mut ended, mut vacated) = (Vec::new(), Vec::new());
    for (id, island) in &mut site.debris.islands {
        let Some(body) = physics.bodies.get(island.body) else {
            ended.push(id);
            continue;
        };
        if island.rest == Rest::Rubble || (island.rest == Rest::Asleep && body.is_sleeping()) {
            continue;
        }
        let body_pose = *body.position();
        island.rest = if body.is_sleeping() { Rest::Asleep } else { Rest::Awake };
        island.pose = body_pose.prepend_translation(-island.origin);
        island.motion = Motion { centre: body_pose.translation, linear: body.linvel(), angular: body.angvel() };
        // A piece that is struck in flight has already spent some of its launch on getting there.
        let risen = body_pose.translation.y - site.buildings[island.building].pose.transform_point(island.origin).y;
        let fastest_rise = (limit * limit + 2.0 * physics.gravity.y * risen).max(0.0).sqrt().max(island.carried.y);
        let Motion { linear, angular, .. } = island.motion;
        if launch_speed(linear) > limit || linear.y > fastest_rise {
            island.set_velocity(physics, linear.with_y(linear.y.min(fastest_rise)), angular, limit);
        }
        island.report(&mut site.report);

        if drift(&island.calm_since.0, &body_pose, island.radius) > CALM_METRES {
            island.calm_since = (body_pose, site.step);
            vacated.extend(island.lay_in.take());
        }
        if island.stuck_since.0.distance(body_pose.translation) > STUCK_METRES {
            island.stuck_since = (body_pose.translation, site.step);
        }
        if body_pose.translation.y < kill_height {
            ended.push(id);
        }
    }
    vacated.into_iter().for_each(|bounds| site.debris.disturb(bounds));
    ended.into_iter().for_each(|id| end(site, physics, id));
}

/// Takes in what the game has done to our bodies since the last step: pushed them, or removed them.
pub(crate) fn begin(site: &mut Site, physics: &mut Physics) {
    let is_bulk = |island: &super::Island| island.rest == Rest::Awake && island.pieces.len() >= BULK_CHUNKS;
    site.debris.pools.expects_landing = site.debris.islands.values().any(is_bulk);
    let mut removed = Vec::new();
    for (id, island) in &mut site.debris.islands {
        match physics.bodies.get(island.body) {
            Some(body) => {
                (island.motion.linear, island.motion.angular) = (body.linvel(), body.angvel());
                island.carried = island.motion.linear;
            }
            None => removed.push(id),
        }
    }
    removed.into_iter().for_each(|id| end(site, physics, id));
}

/// Turns a whole island to dust.
pub(crate) fn end(site: &mut Site, physics: &mut Physics, id: IslandId) {
    if let Some(island) = island::remove(site, physics, id) {
        island.pieces.iter().for_each(|&piece| site.turn_to_dust(island.building, piece, island.pose));
    }
}

/// No point within `radius` of the origin has moved farther.
fn drift(from: &Pose, to: &Pose, radius: f32) -> f32 {
    from.translation.distance(to.translation) + 2.0 * radius * (to.rotation * from.rotation.inverse()).xyz().length()
}

/// Makes rubble of what has been calm for long, and of the slowest bodies when a pool runs low.
pub(crate) fn settle(site: &mut Site, physics: &mut Physics) {
    let budgets = &site.settings.budgets;
    let is_low = Pool::ALL.map(|pool| site.debris.pools.room(pool, budgets) <= pool.capacity(budgets) / LOW_POOL);
    let (calm_steps, stuck_steps) = (physics.steps_in(CALM_SECS), physics.steps_in(STUCK_SECS));
    let mut slow: Vec<(f32, IslandId)> = Vec::new();
    for (id, island) in &site.debris.islands {
        let Some(pool) = island.pool else { continue };
        let (speed, calm_for) = (island.motion.top_speed(island.radius), site.step - island.calm_since.1);
        // A body that has only just come loose is slow too, and has not yet had time to fall.
        let can_spare =
            is_low[pool as usize] && speed < SETTLING_SPEED && calm_for >= calm_steps / 5 && !island.is_overdue;
        // Something large may only be starting to topple.
        let is_stuck = site.step - island.stuck_since.1 >= stuck_steps * if pool == Pool::Large { 2 } else { 1 };
        if calm_for >= calm_steps || is_stuck || can_spare {
            slow.push((speed, id));
        }
    }
    slow.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

    let lies_on_something_fixed = |&(_, id): &(f32, IslandId)| {
        let mut touches = physics.touches(site.debris.islands[id].body);
        touches.any(|touch| touch.gap < 0.01 && touch.normal.y > 0.2 && physics.is_fixed(touch.other))
    };
    let settled: Vec<_> = slow.into_iter().filter(lies_on_something_fixed).take(SETTLED_PER_STEP).collect();
    settled.into_iter().for_each(|(_, id)| freeze(site, physics, id));
}

pub(super) fn freeze(site: &mut Site, physics: &mut Physics, id: IslandId) {
    let island = &mut site.debris.islands[id];
    let supports = || physics.touches(island.body).filter(|touch| touch.gap < 0.02 && touch.normal.y > 0.2);
    island.leans = supports().next().is_none() || supports().any(|touch| site.owners.get(touch.other).is_some());
    island.set_velocity(physics, Vec3::ZERO, Vec3::ZERO, 0.0);
    if let Some(body) = physics.bodies.get_mut(island.body) {
        body.set_body_type(RigidBodyType::Fixed, false);
    }
    if let Some(pool) = island.pool.take() {
        site.debris.pools.give_back(pool);
    }
    island.rest = Rest::Rubble;
    island.report(&mut site.report);
}

/// Lets an island move, if it is not rubble or there is a body for it.
pub(crate) fn thaw(site: &mut Site, physics: &mut Physics, id: IslandId) -> bool {
    let Some(island) = site.debris.islands.get_mut(id) else { return false };
    if island.rest != Rest::Rubble {
        return true;
    }
    let budgets = &site.settings.budgets;
    let wanted = island::pool_for(&site.buildings[island.building], &island.pieces, budgets);
    let (Some(pool), Some(body)) = (site.debris.pools.find(wanted, budgets), physics.bodies.get_mut(island.body))
    else {
        return false;
    };
    body.set_body_type(RigidBodyType::Dynamic, true);
    site.debris.pools.take(pool);
    (island.pool, island.rest, island.carried) = (Some(pool), Rest::Awake, Vec3::ZERO);
    (island.calm_since, island.stuck_since) = ((*body.position(), site.step), (body.translation(), site.step));
    island.lay_in = body
        .colliders()
        .iter()
        .filter_map(|&collider| physics.colliders.get(collider))
        .map(|collider| collider.compute_aabb())
        .reduce(|a, b| a.merged(&b));
    true
}

/// Wakes whatever rested on something that has gone. Removing a fixed collider does not always.
pub(crate) fn wake_disturbed(site: &mut Site, physics: &mut Physics) {
    let mut sleepers = Vec::new();
    for bounds in site.debris.disturbed.drain(..) {
        for (handle, collider) in physics.queries(QueryFilter::default()).intersect_aabb_conservative(bounds) {
            let Some((parent, body)) = collider.parent().and_then(|parent| Some((parent, physics.bodies.get(parent)?)))
            else {
                continue;
            };
            match site.owners.get(handle).map(|owner| owner.group.holder) {
                // Rubble that lies lower cannot have rested on it.
                Some(Holder::Island(id)) if body.is_fixed() && body.translation().y > bounds.mins.y => {
                    site.debris.thawing.extend(site.debris.islands.get(id).filter(|island| island.leans).map(|_| id));
                }
                _ if body.is_dynamic() && body.is_sleeping() => sleepers.push(parent),
                _ => {}
            }
        }
    }
    sleepers.into_iter().for_each(|body| physics.islands.wake_up(physics.bodies, body, true));

    let mut thawing = std::mem::take(&mut site.debris.thawing);
    thawing.sort_unstable();
    thawing.dedup();
    thawing.retain(|&id| site.debris.islands.contains_key(id) && !thaw(site, physics, id));
    site.debris.thawing = thawing;
}
