//! The order in which a step looks after debris.

use super::island::Island;
use super::{Debris, Leaving, checks, disturbance, dropping, eviction, island, pile, proxy, rest, survey};
use crate::data::design::Region;
use crate::data::id::{BuildingId, IslandId};
use crate::data::math::Pose;
use crate::data::memory::Allocation;
use crate::data::motion::Motion;
use crate::data::state::{DebrisState, Trigger};
use crate::data::time::Time;
use crate::runtime::cosmetic;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;

/// Bodies are kept back for the landing of an island with this many chunks.
const BULK_CHUNKS: usize = 300;
/// rapier sweeps a body against what is fixed. One that goes this many metres in a step is swept against all else too.
const SWEPT_METRES: f32 = 0.45;
/// A body that is slower than this, in m/s, is only shifting in its heap.
const FALLING_SPEED: f32 = 0.7;

/// Takes in what the game has done to our bodies since the last step: pushed them, or removed them.
pub fn read_game_changes(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    debris.transitions_left = world.settings.budgets.transitions;
    debris.fragments_made = 0;
    let is_bulk = |island: &Island| island.state == DebrisState::Moving && island.pieces.len() >= BULK_CHUNKS;
    debris.pools.expects_landing = debris.live.iter().any(|&id| is_bulk(&debris.islands[id]));
    debris.pools.count_reserved(debris.live.iter().map(|&id| debris.islands[id].building));
    let mut removed = std::mem::take(&mut debris.scratch.phase);
    pile::audit(debris, physics, &mut removed);
    for &id in &debris.live {
        let island = &mut debris.islands[id];
        match physics.body(island.body) {
            Some(body) => {
                island.motion.linear = body.linvel();
                island.motion.angular = body.angvel();
                if let Some(spread) = island.spread.take_if(|spread| world.now >= spread.at) {
                    island.push(physics, spread.linear, spread.angular, world.settings.budgets.launch_speed);
                }
                island.velocity_before_step = island.motion.linear;
            }
            None => removed.push(id),
        }
    }
    end_all(debris, world, physics, removed);
    eviction::evict(debris, world, physics);
}

/// Wakes, drops, disables and merges rubble. It comes last before rapier's step, which takes in the new colliders.
pub fn update_rubble(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    survey::step(debris, world, physics);
    disturbance::wake(debris, world, physics);
    dropping::step(debris, world, physics);
    proxy::expire(debris, world, physics);
    rest::follow_policies(debris, world, physics);
    pile::merge(debris, world, physics);
    wake_what_lies_on_leavers(debris, physics);
}

/// rapier does not solve a contact that began while its body slept, so a sleeper would sink into the collider that
/// takes the place of its support.
fn wake_what_lies_on_leavers(debris: &mut Debris, physics: &mut Physics) {
    let sleepers = &mut debris.scratch.sleepers;
    for leaving in &debris.leaving {
        let (Leaving::Disable(body) | Leaving::Body(body)) = *leaving else { continue };
        let others = physics.touches(Some(body)).filter_map(|touch| physics.colliders.get(touch.other)?.parent());
        Allocation::Rapier.during(|| sleepers.extend(others));
    }
    physics.wake_sleepers(sleepers);
}

/// Reads the bodies after a step, and drops the islands that have left the world.
pub fn read_bodies(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    for leaving in debris.leaving.drain(..) {
        match leaving {
            Leaving::Disable(body) => physics.change_body(Some(body), |body| body.set_enabled(false)),
            Leaving::Body(body) => physics.remove_body(body),
            Leaving::Collider(collider) => physics.remove_collider(collider),
        }
    }
    let kill_height = world.kill_height();
    let mut ended = std::mem::take(&mut debris.scratch.phase);
    for place in 0..debris.live.len() {
        let id = debris.live[place];
        if !read_body(debris, world, physics, id) || debris.islands[id].motion.centre.y < kill_height {
            ended.push(id);
        }
    }
    end_all(debris, world, physics, ended);
}

/// Reads an island's body, and returns whether the body is still there.
fn read_body(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) -> bool {
    let island = &mut debris.islands[id];
    let Some(body) = physics.body(island.body) else { return false };
    let (body_pose, is_asleep) = (*body.position(), body.is_sleeping());
    if is_asleep && island.state == DebrisState::Asleep {
        return true;
    }
    let start = Pose::from_parts(island.motion.centre, island.pose.rotation);
    island.pose = body_pose.prepend_translation(-island.origin);
    island.motion = Motion { centre: body_pose.translation, linear: body.linvel(), angular: body.angvel() };
    let Motion { linear, angular, .. } = island.motion;
    if linear.length() > FALLING_SPEED {
        island.last_fell = world.now;
    }
    let is_swept = linear.length() * physics.step_secs() > SWEPT_METRES;
    if is_swept != body.is_ccd_enabled() {
        physics.change_body(island.body, |body| body.enable_ccd(is_swept));
    }
    island.body.into_iter().for_each(|body| physics.renew_contacts_if_stopped_short(body, start.translation));
    // A piece that is struck in flight has already spent some of its launch on getting there.
    let limit = world.settings.budgets.launch_speed;
    let risen = body_pose.translation.y - world.buildings[island.building].pose.transform_point(island.origin).y;
    let fastest_rise =
        (limit * limit + 2.0 * physics.gravity.y * risen).max(0.0).sqrt().max(island.velocity_before_step.y);
    if island::launch_speed(linear) > limit || linear.y > fastest_rise {
        island.set_velocity(physics, linear.with_y(linear.y.min(fastest_rise)), angular, limit);
    }
    match (island.state, is_asleep) {
        (DebrisState::Moving, true) => {
            let trigger = island.timer.settled.map_or(Trigger::EngineSleep, |settled| settled.trigger);
            island.timer.note_sleep(world.now);
            debris.disturbances.doubtful.push(id);
            island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Asleep, trigger);
        }
        (DebrisState::Asleep, false) => {
            rest::expect_sleep(island, world.now);
            island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Moving, Trigger::Touched)
        }
        _ => island.report(&world.buildings[island.building], &mut world.report),
    }
    checks::note_movement(debris, &mut world.buildings, world.now, physics, (id, &start));
    true
}

/// Turns a whole island to dust.
pub fn end(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) {
    if let Some(island) = island::remove(debris, world, physics, id) {
        let frame = (island.pose, island.motion);
        island.pieces.iter().for_each(|&piece| world.turn_to_dust(island.building, piece, frame));
    }
}

/// Makes cosmetic debris of a whole island.
pub fn crumble(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) {
    if let Some(island) = island::remove(debris, world, physics, id) {
        let (_allocating, frame) = (Allocation::Fracturing.begin(), (island.pose, island.motion));
        island.pieces.iter().for_each(|&piece| cosmetic::hand_over(world, island.building, piece, frame));
    }
}

/// Turns islands to dust, and gives their list back as the phases' buffer.
fn end_all(debris: &mut Debris, world: &mut World, physics: &mut Physics, mut islands: Vec<IslandId>) {
    islands.drain(..).for_each(|id| end(debris, world, physics, id));
    debris.scratch.phase = islands;
}

/// Ends every island whose centre lies in the region.
pub fn end_within(debris: &mut Debris, world: &mut World, physics: &mut Physics, region: &Region) {
    let bounds = region.bounds();
    let within = debris
        .near(&bounds)
        .filter(|(_, island)| island.state != DebrisState::Scripted && region.contains(island.motion.centre));
    for id in within.map(|(id, _)| id).collect::<Vec<_>>() {
        end(debris, world, physics, id);
    }
}

/// Has everything that rests settle at its next chance.
pub fn settle_resting(debris: &mut Debris) {
    debris.live.iter().for_each(|&id| debris.islands[id].timer.order_to_settle());
}

/// Looks at a building's debris again, as after a change of its lifecycle.
pub fn review(debris: &mut Debris, now: Time, building: BuildingId) {
    for id in debris.of(building).map(|(id, _)| id).collect::<Vec<_>>() {
        let island = &mut debris.islands[id];
        island.timer.due = now;
        if matches!(island.state, DebrisState::Frozen | DebrisState::Disabled | DebrisState::Proxy) {
            debris.pending.push(id);
        }
    }
    debris.pending.sort_unstable();
    debris.pending.dedup();
    debris.piles.call_off_merge(building);
}

/// Takes all of a building's debris out of the world, with no dust.
pub fn clear(debris: &mut Debris, world: &mut World, physics: &mut Physics, building: BuildingId) {
    for id in debris.of(building).map(|(id, _)| id).collect::<Vec<_>>() {
        island::remove(debris, world, physics, id);
    }
    debris.shattering.retain(|&(own, ..)| own != building);
    debris.piles.forget(building, physics);
}
