//! The count of bodies in use, against the budgets.

use crate::data::design::{Budgets, WhenFull};
use crate::data::id::BuildingId;
use crate::data::state::Pool;

#[derive(Clone, Copy)]
struct Reserve {
    building: BuildingId,
    bodies: u32,
    /// The bodies that it had at the start of the step.
    used: u32,
}

#[derive(Clone, Default)]
pub struct Pools {
    pub budgets: Budgets,
    pub used: [u32; 3],
    /// Something the size of a building is on its way down, and will want many bodies when it lands.
    pub expects_landing: bool,
    /// The pools that have been asked for a body since the demand was last taken.
    is_wanted: [bool; 3],
    reserves: Vec<Reserve>,
}

impl Pools {
    /// What is free to a building, or to one with no reserve of its own.
    pub fn free_for(&self, building: Option<BuildingId>) -> FreeBodies {
        let budgets = &self.budgets;
        let others = self.reserves.iter().filter(|reserve| Some(reserve.building) != building);
        let held: u64 = others.map(|reserve| u64::from(reserve.bodies.saturating_sub(reserve.used))).sum();
        // A reserve is shared between the two pools for chunks, by their sizes.
        let [small, large, glass] = Pool::EACH.map(|pool| pool.capacity(budgets));
        let less_share =
            |own: u32| own.saturating_sub((held * u64::from(own)).div_ceil(u64::from(small + large)) as u32);
        FreeBodies {
            used: self.used,
            capacities: [less_share(small), less_share(large), glass],
            bodies: budgets.bodies.saturating_sub(held as u32),
            expects_landing: self.expects_landing,
            evicts: budgets.when_full == WhenFull::Evict,
        }
    }

    pub fn take(&mut self, pool: Pool) {
        self.used[pool as usize] += 1;
        self.is_wanted[pool as usize] = true;
    }

    pub fn give_back(&mut self, pool: Pool) {
        self.used[pool as usize] -= 1;
    }

    /// Notes that something went without a body.
    pub fn refuse(&mut self, pool: Pool) {
        self.is_wanted[pool as usize] = true;
    }

    pub fn take_demand(&mut self) -> [bool; 3] {
        std::mem::take(&mut self.is_wanted)
    }

    pub fn reserve(&mut self, building: BuildingId, bodies: u32) {
        self.reserves.retain(|reserve| reserve.building != building);
        self.reserves.extend((bodies > 0).then_some(Reserve { building, bodies, used: 0 }));
    }

    /// The bodies that are reserved by every building but this one.
    pub fn reserved_by_others(&self, building: Option<BuildingId>) -> u32 {
        self.reserves.iter().filter(|reserve| Some(reserve.building) != building).map(|reserve| reserve.bodies).sum()
    }

    /// `users` has a building for each body in use.
    pub fn count_reserved(&mut self, users: impl Iterator<Item = BuildingId> + Clone) {
        for reserve in &mut self.reserves {
            reserve.used = users.clone().filter(|&user| user == reserve.building).count() as u32;
        }
    }

    pub fn is_within_reserve(&self, building: BuildingId) -> bool {
        self.reserves.iter().any(|reserve| reserve.building == building && reserve.used <= reserve.bodies)
    }
}

/// The pools as one building finds them.
#[derive(Clone, Copy)]
pub struct FreeBodies {
    used: [u32; 3],
    capacities: [u32; 3],
    bodies: u32,
    expects_landing: bool,
    evicts: bool,
}

impl FreeBodies {
    pub fn capacity(&self, pool: Pool) -> u32 {
        self.capacities[pool as usize]
    }

    /// What a pool has free, were there no total.
    pub fn free_in_pool(&self, pool: Pool) -> u32 {
        self.capacity(pool).saturating_sub(self.used[pool as usize])
    }

    pub fn available(&self, pool: Pool) -> u32 {
        // Chips and shards leave some bodies for the walls that are still to fall.
        let share = if self.expects_landing { self.bodies / 2 } else { self.bodies / 8 };
        let kept = if pool == Pool::Large { 0 } else { self.free_in_pool(Pool::Large).min(share) };
        self.free_in_pool(pool).min(self.bodies.saturating_sub(self.used.iter().sum::<u32>() + kept))
    }

    /// How many bodies chunks can still get, at best.
    pub fn available_for_chunks(&self) -> u32 {
        self.available(Pool::Small).max(self.available(Pool::Large))
    }

    /// So few bodies are left that things should break into large pieces only.
    pub fn is_short(&self) -> bool {
        !self.evicts && self.available(Pool::Small) <= self.capacity(Pool::Small) / 3
    }

    /// Over half of the bodies and a quarter of the small pool are taken. More chips would only keep the heap astir.
    pub fn is_crowded(&self) -> bool {
        self.used.iter().sum::<u32>() > self.bodies / 2
            && self.available(Pool::Small) <= self.capacity(Pool::Small) * 3 / 4
    }

    /// How many bundles these many islands should be joined into, given the share of the free bodies that they may have.
    pub fn bundles_for(&self, islands: usize, (numerator, denominator): (usize, usize)) -> usize {
        if self.evicts { islands } else { (self.available_for_chunks() as usize * numerator / denominator).max(1) }
    }

    /// The pool that can give a body to something that belongs in `wanted`.
    pub fn find(&self, wanted: Pool) -> Option<Pool> {
        let fallback = (wanted == Pool::Large).then_some(Pool::Small);
        [wanted].into_iter().chain(fallback).find(|&pool| self.available(pool) > 0)
    }
}
