//! Frees bodies when a pool is full, in the way that the designer chose.

use super::checks::SETTLING_SPEED;
use super::ground::Ground;
use super::island::Island;
use super::{Debris, dropping, ground, lifecycle, rest};
use crate::data::design::WhenFull;
use crate::data::event::Event;
use crate::data::id::{BuildingId, IslandId};
use crate::data::math::upper_half;
use crate::data::state::{Pool, Trigger};
use crate::data::time::Time;
use crate::rules::building::Buildings;
use crate::runtime::physics::Physics;
use crate::runtime::settings::Settings;
use crate::runtime::world::World;

/// A pool counts as full with one in this many of its bodies left, for settling and for eviction.
const SETTLES_AT: u32 = 2;
const EVICTS_AT: u32 = 8;
/// A body that has only just come loose is slow too, so it must have been still for this many seconds.
const STILL_SECS: f32 = 0.3;
/// What has no support and finds no body for this many seconds drops without one.
pub const LONGEST_WAIT_SECS: f32 = 0.5;
/// A large island takes the body of one that is this many times smaller.
const TAKES_FROM: f32 = 4.0;

pub fn settle_slowest(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let room = debris.pools.free_for(None);
    let is_low = Pool::EACH.map(|pool| room.available(pool) <= room.capacity(pool) / SETTLES_AT);
    if world.settings.budgets.when_full != WhenFull::Settle || !is_low.contains(&true) {
        return;
    }
    let speed = |island: &Island| island.motion.top_speed(island.radius);
    let can_spare = |island: &Island| {
        island.pool.is_some_and(|pool| is_low[pool as usize])
            && island.timer.is_still_for(STILL_SECS, world.now)
            && !island.awaits_split
            && !island.hinged.to_restless
            && speed(island) < SETTLING_SPEED
    };
    let mut slow = std::mem::take(&mut debris.scratch.phase);
    slow.extend(debris.live().filter(|(_, island)| can_spare(island)).map(|(id, _)| id));
    let islands = &debris.islands;
    slow.sort_unstable_by(|&a, &b| speed(&islands[a]).total_cmp(&speed(&islands[b])).then(a.cmp(&b)));
    for id in slow.drain(..) {
        let is_frozen = debris.islands[id].pool.is_none();
        if is_frozen
            || rest::is_whole_prop(debris, &world.buildings, id)
            || ground::ground_under(debris, world, physics, id) != Ground::Firm
        {
            continue;
        }
        if !debris.spend_transition() {
            break;
        }
        if debris.islands[id].timer.settled.is_none() {
            debris.settled_early += 1;
            rest::settle(debris, world, physics, id, Trigger::PoolFull);
        }
        rest::freeze(debris, world, physics, id, Trigger::PoolFull);
    }
    debris.scratch.phase = slow;
}

/// Ends the oldest bodies of each pool that was asked for one in the last step and is full.
pub fn evict(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let is_wanted = debris.pools.take_demand();
    if world.settings.budgets.when_full != WhenFull::Evict {
        return;
    }
    for pool in Pool::EACH.into_iter().filter(|&pool| is_wanted[pool as usize]) {
        while let Some(id) = oldest_to_evict(debris, &world.buildings, &world.settings, pool)
            && debris.spend_transition()
        {
            let island = &debris.islands[id];
            world.report.events.push(Event::Evicted { building: island.building, piece: island.pieces[0], pool });
            debris.evictions += 1;
            lifecycle::end(debris, world, physics, id);
        }
    }
}

fn oldest_to_evict(debris: &Debris, buildings: &Buildings, settings: &Settings, pool: Pool) -> Option<IslandId> {
    let room = debris.pools.free_for(None);
    if room.available(pool) > room.capacity(pool) / EVICTS_AT {
        return None;
    }
    // Where it is the total that is full, any pool's body helps.
    let any_helps = room.free_in_pool(pool) > room.available(pool);
    let mut candidates = debris.live().filter(|&(id, island)| {
        let instance = &buildings[island.building];
        (any_helps || island.pool == Some(pool))
            && !instance.is_bulk(instance.volume_of(&island.pieces), &settings.budgets)
            && !debris.pools.is_within_reserve(island.building)
            && !rest::is_whole_prop(debris, buildings, id)
    });
    candidates.next().map(|(id, _)| id)
}

/// If an island of this volume is large and would find no body, has the smallest one give up its own and drop.
pub fn make_room(debris: &mut Debris, world: &mut World, physics: &mut Physics, building: BuildingId, volume: f32) {
    let (room, budgets) = (debris.free_bodies(building), &world.settings.budgets);
    if budgets.when_full != WhenFull::Settle || volume < budgets.large_volume || room.find(Pool::Large).is_some() {
        return;
    }
    let any_helps = room.free_in_pool(Pool::Large) > 0;
    let can_spare = |&(id, island): &(IslandId, &Island)| {
        island.volume * TAKES_FROM < volume
            && (any_helps || island.pool != Some(Pool::Glass))
            && (island.building == building || !debris.pools.is_within_reserve(island.building))
            && !rest::is_whole_prop(debris, &world.buildings, id)
    };
    if let Some((id, _)) = debris.live().filter(can_spare).min_by(|a, b| a.1.volume.total_cmp(&b.1.volume)) {
        dropping::begin(debris, world, physics, id, Trigger::PoolFull);
    }
}

/// Lets rubble that has lost its support fall, with a body or in the end without. Returns whether it does.
pub fn let_fall(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) -> bool {
    let Island { building, volume, pool, hinged, .. } = debris.islands[id];
    let is_held = hinged.is_held();
    if pool.is_none() && !is_held {
        make_room(debris, world, physics, building, volume);
    }
    if rest::thaw(debris, world, physics, id, Trigger::SupportLost) {
        return true;
    }
    let since = *debris.islands[id].wants_body_since.get_or_insert(world.now);
    let drops = !is_held && world.now >= since.after(LONGEST_WAIT_SECS);
    if drops {
        pass_on_wait(debris, world, id, since);
        dropping::begin(debris, world, physics, id, Trigger::SupportLost);
    }
    drops
}

/// What lies on an island has hung for as long as it has. A stack would else fall a layer at a time, each after its own wait.
fn pass_on_wait(debris: &mut Debris, world: &World, id: IslandId, since: Time) {
    let Some(top) = debris.islands[id].rest_pose.map(|rest_pose| upper_half(&rest_pose.bounds)) else { return };
    for other in debris.piles.near(&top) {
        let island = &mut debris.islands[other];
        if island.contacts.is_in(&top, world.step) {
            island.wants_body_since.get_or_insert(since);
        }
    }
}
