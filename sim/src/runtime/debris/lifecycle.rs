//! The order in which a step looks after debris.

use super::island::{self, IslandId, launch_speed};
use super::{DebrisState, Island, Leaving, Trigger, checks, disturbance, dropping, pile, proxy, relief, rest};
use crate::data::design::Region;
use crate::data::memory::List;
use crate::rules::building::BuildingId;
use crate::runtime::physics::{Motion, Physics};
use crate::runtime::site::Site;

/// Bodies are kept back for the landing of an island with this many chunks.
const BULK_CHUNKS: usize = 300;
/// rapier sweeps a body against what is fixed. One that goes this many metres in a step is swept against all else too.
const SWEPT_METRES: f32 = 0.45;

/// Takes in what the game has done to our bodies since the last step: pushed them, or removed them.
pub(crate) fn begin(site: &mut Site, physics: &mut Physics) {
    let debris = &mut site.debris;
    debris.transitions_left = site.settings.budgets.transitions;
    let is_bulk = |island: &Island| island.state == DebrisState::Moving && island.pieces.len() >= BULK_CHUNKS;
    debris.pools.expects_landing = debris.live.iter().any(|&id| is_bulk(&debris.islands[id]));
    debris.pools.count_reserved(debris.live.iter().map(|&id| debris.islands[id].building));
    let mut removed = pile::audit(debris, physics);
    for &id in &debris.live {
        let island = &mut debris.islands[id];
        match physics.body(island.body) {
            Some(body) => {
                (island.motion.linear, island.motion.angular) = (body.linvel(), body.angvel());
                island.carried = island.motion.linear;
            }
            None => removed.push(id),
        }
    }
    removed.into_iter().for_each(|id| end(site, physics, id));
    relief::evict(site, physics);
}

/// The last thing before rapier's step, which then takes in the new colliders.
pub(crate) fn prepare(site: &mut Site, physics: &mut Physics) {
    disturbance::wake(site, physics);
    dropping::step(site, physics);
    proxy::expire(site, physics);
    rest::follow_policies(site, physics);
    pile::merge(site, physics);
}

/// Reads the bodies after a step, and drops the islands that have left the world.
pub(crate) fn follow(site: &mut Site, physics: &mut Physics) {
    for leaving in std::mem::take(&mut site.debris.leaving) {
        match leaving {
            Leaving::Disable(body) => physics.change_body(Some(body), |body| body.set_enabled(false)),
            Leaving::Body(body) => physics.remove_body(body),
            Leaving::Collider(collider) => physics.remove_collider(collider),
        }
    }
    let kill_height = site.kill_height();
    let mut ended = List::new();
    for place in 0..site.debris.live.len() {
        let id = site.debris.live[place];
        if !read_body(site, physics, id) || site.debris.islands[id].motion.centre.y < kill_height {
            ended.push(id);
        }
    }
    ended.into_iter().for_each(|id| end(site, physics, id));
}

/// Whether the body is still there.
fn read_body(site: &mut Site, physics: &mut Physics, id: IslandId) -> bool {
    let island = &mut site.debris.islands[id];
    let Some(body) = physics.body(island.body) else { return false };
    let (body_pose, is_asleep) = (*body.position(), body.is_sleeping());
    if is_asleep && island.state == DebrisState::Asleep {
        return true;
    }
    island.pose = body_pose.prepend_translation(-island.origin);
    island.motion = Motion { centre: body_pose.translation, linear: body.linvel(), angular: body.angvel() };
    let Motion { linear, angular, .. } = island.motion;
    let is_swept = linear.length() * physics.step_secs() > SWEPT_METRES;
    if is_swept != body.is_ccd_enabled() {
        physics.change_body(island.body, |body| body.enable_ccd(is_swept));
    }
    // A piece that is struck in flight has already spent some of its launch on getting there.
    let limit = site.settings.budgets.launch_speed;
    let risen = body_pose.translation.y - site.buildings[island.building].pose.transform_point(island.origin).y;
    let fastest_rise = (limit * limit + 2.0 * physics.gravity.y * risen).max(0.0).sqrt().max(island.carried.y);
    if launch_speed(linear) > limit || linear.y > fastest_rise {
        island.set_velocity(physics, linear.with_y(linear.y.min(fastest_rise)), angular, limit);
    }
    match (island.state, is_asleep) {
        (DebrisState::Moving, true) => {
            let trigger = island.timer.settled.map_or(Trigger::EngineSleep, |settled| settled.trigger);
            island.timer.note_sleep(site.step);
            island::enter(site, id, DebrisState::Asleep, trigger);
        }
        (DebrisState::Asleep, false) => island::enter(site, id, DebrisState::Moving, Trigger::Touched),
        _ => island.report(&site.buildings[island.building], &mut site.report),
    }
    checks::note_movement(site, physics, id);
    true
}

/// Settles what is due, and the slowest bodies when a pool runs low.
pub(crate) fn settle(site: &mut Site, physics: &mut Physics) {
    relief::settle_slowest(site, physics);
    checks::run_due(site, physics);
}

/// Turns a whole island to dust.
pub(crate) fn end(site: &mut Site, physics: &mut Physics, id: IslandId) {
    if let Some(island) = island::remove(site, physics, id) {
        let frame = (island.pose, island.motion);
        island.pieces.iter().for_each(|&piece| site.turn_to_dust(island.building, piece, frame));
    }
}

/// Ends every island whose centre lies in the region.
pub(crate) fn end_within(site: &mut Site, physics: &mut Physics, region: &Region) {
    let bounds = region.bounds();
    let within = site
        .debris
        .near(&bounds)
        .filter(|(_, island)| island.state != DebrisState::Scripted && region.contains(island.motion.centre));
    within.map(|(id, _)| id).collect::<List<_>>().into_iter().for_each(|id| end(site, physics, id));
}

/// Has everything that rests settle at its next chance.
pub(crate) fn settle_resting(site: &mut Site) {
    site.debris.live.iter().for_each(|&id| site.debris.islands[id].timer.order_to_settle());
}

/// Looks at a building's debris again, as after a change of its lifecycle.
pub(crate) fn review(site: &mut Site, building: BuildingId) {
    for id in site.debris.of(building).map(|(id, _)| id).collect::<List<_>>() {
        let island = &mut site.debris.islands[id];
        island.timer.due = site.step;
        if matches!(island.state, DebrisState::Frozen | DebrisState::Disabled | DebrisState::Proxy) {
            site.debris.pending.push(id);
        }
    }
    site.debris.pending.sort_and_dedup();
    site.debris.piles.call_off_merge(building);
}

/// Takes all of a building's debris out of the world, with no dust.
pub(crate) fn clear(site: &mut Site, physics: &mut Physics, building: BuildingId) {
    for id in site.debris.of(building).map(|(id, _)| id).collect::<List<_>>() {
        island::remove(site, physics, id);
    }
    site.debris.piles.forget(building, physics);
}
