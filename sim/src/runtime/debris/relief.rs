//! Frees bodies when a pool is full, in the way that the designer chose.

use super::checks::SETTLING_SPEED;
use super::ground::{Ground, ground_under};
use super::rest;
use super::{IslandId, Pool, Trigger, lifecycle};
use crate::data::design::WhenFull;
use crate::data::memory::List;
use crate::data::report::Event;
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;

/// A pool counts as full with one in this many of its bodies left, for settling and for eviction.
const SETTLES_AT: u32 = 4;
const EVICTS_AT: u32 = 8;
/// A body that has only just come loose is slow too, so it must have been still for this many seconds.
const STILL_SECS: f32 = 0.3;

pub(super) fn settle_slowest(site: &mut Site, physics: &mut Physics) {
    let room = site.debris.pools.room(None, &site.settings.budgets);
    let is_low = Pool::EACH.map(|pool| room.of(pool) <= room.capacity(pool) / SETTLES_AT);
    if site.settings.budgets.when_full != WhenFull::Settle || !is_low.contains(&true) {
        return;
    }
    let still_steps = physics.steps_in(STILL_SECS);
    let can_spare = site.debris.live().filter(|(_, island)| {
        island.pool.is_some_and(|pool| is_low[pool as usize])
            && site.step - island.timer.still_since.1 >= still_steps
            && !island.is_overdue
    });
    let speeds = can_spare.map(|(id, island)| (island.motion.top_speed(island.radius), id));
    let mut slow: List<(f32, IslandId)> = speeds.filter(|&(speed, _)| speed < SETTLING_SPEED).collect();
    slow.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    for (_, id) in slow {
        let is_frozen = site.debris.islands[id].pool.is_none();
        if is_frozen || rest::is_whole_prop(site, id) || ground_under(site, physics, id) != Ground::Firm {
            continue;
        }
        if !site.debris.spend_transition() {
            return;
        }
        if site.debris.islands[id].timer.settled.is_none() {
            site.debris.settled_early += 1;
            rest::settle(site, physics, id, Trigger::PoolFull);
        }
        rest::freeze(site, physics, id, Trigger::PoolFull);
    }
}

/// Ends the oldest bodies of each pool that was asked for one in the last step and is full.
pub(super) fn evict(site: &mut Site, physics: &mut Physics) {
    let is_wanted = site.debris.pools.take_demand();
    if site.settings.budgets.when_full != WhenFull::Evict {
        return;
    }
    for pool in Pool::EACH.into_iter().filter(|&pool| is_wanted[pool as usize]) {
        while let Some(id) = oldest_to_evict(site, pool).filter(|_| site.debris.spend_transition()) {
            let island = &site.debris.islands[id];
            site.report.events.push(Event::Evicted { building: island.building, piece: island.pieces[0], pool });
            site.debris.evictions += 1;
            lifecycle::end(site, physics, id);
        }
    }
}

fn oldest_to_evict(site: &Site, pool: Pool) -> Option<IslandId> {
    let room = site.debris.pools.room(None, &site.settings.budgets);
    if room.of(pool) > room.capacity(pool) / EVICTS_AT {
        return None;
    }
    // Where it is the total that is full, any pool's body helps.
    let any_helps = room.own(pool) > room.of(pool);
    let mut candidates = site.debris.live().filter(|&(id, island)| {
        let instance = &site.buildings[island.building];
        (any_helps || island.pool == Some(pool))
            && !instance.is_bulk(instance.volume_of(&island.pieces), &site.settings.budgets)
            && !site.debris.pools.is_within_reserve(island.building)
            && !rest::is_whole_prop(site, id)
    });
    candidates.next().map(|(id, _)| id)
}
