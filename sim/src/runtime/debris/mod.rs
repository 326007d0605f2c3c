//! Loose pieces: one rigid body for each island, from fixed pools, until it settles and becomes rubble.

pub(crate) mod blocks;
pub(crate) mod burst;
mod carve;
mod checks;
mod disturbance;
mod dropping;
mod footing;
mod ground;
mod island;
mod jam;
pub(crate) mod lifecycle;
mod mass;
mod overlap;
mod pile;
mod pool;
mod proxy;
pub(crate) mod puppet;
mod relief;
mod rest;
mod shatter;
mod split;
mod state;
pub(crate) mod trample;

pub(crate) use carve::{Bite, carve};
pub(crate) use checks::drift;
pub(crate) use island::{Island, IslandId, launch_speed};
pub use pool::Pool;
pub(crate) use pool::{Pools, Room};
pub use proxy::Proxy;
pub(crate) use rest::thaw;
pub(crate) use split::{Doom, Wreckage, crumble, split};
pub use state::{DebrisState, Trigger};

use crate::data::math::{Aabb, Vec3, distance_to_bounds};
use crate::data::memory::List;
use crate::data::report::Counters;
use crate::rules::building::BuildingId;
use disturbance::Disturbances;
use pile::Piles;
use proxy::Proxies;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};
use slotmap::SlotMap;

/// What leaves the world once rapier has taken in its replacement, so that queries never miss both.
#[derive(Clone, Copy)]
enum Leaving {
    Disable(RigidBodyHandle),
    Body(RigidBodyHandle),
    Collider(ColliderHandle),
}

/// Every island is either live or in its building's pile, so none escapes tracking.
#[derive(Clone, Default)]
pub(crate) struct Debris {
    pub islands: SlotMap<IslandId, Island>,
    pub pools: Pools,
    /// Those with a body from a pool, oldest first.
    live: List<IslandId>,
    piles: Piles,
    /// Those in piles that their policy is not done with.
    pending: List<IslandId>,
    dropping: List<IslandId>,
    proxies: Proxies,
    disturbances: Disturbances,
    leaving: List<Leaving>,
    /// By [`DebrisState`].
    counts: [u32; DebrisState::ALL.len()],
    /// How many timers have been started, which spreads their first checks.
    timers: u32,
    /// The transitions that may still be made in this step.
    transitions_left: u32,
    /// Some island has dropped or been disabled, so rubble may overlap.
    has_had_overlaps: bool,
    evictions: u64,
    settled_early: u64,
}

impl Debris {
    /// The islands that have a body from a pool.
    pub fn live(&self) -> impl Iterator<Item = (IslandId, &Island)> {
        self.live.iter().map(|&id| (id, &self.islands[id]))
    }

    pub fn of(&self, building: BuildingId) -> impl Iterator<Item = (IslandId, &Island)> {
        let resting = self.piles.members(building).iter().map(|&id| (id, &self.islands[id]));
        self.live().filter(move |(_, island)| island.building == building).chain(resting)
    }

    /// The islands that may reach into `bounds`.
    pub fn near<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = (IslandId, &'a Island)> {
        let resting = self.piles.near(bounds).map(|id| (id, &self.islands[id]));
        self.live()
            .chain(resting)
            .filter(|(_, island)| distance_to_bounds(bounds, island.motion.centre) <= island.radius)
    }

    /// Something that others may rest on has gone from here.
    pub fn disturb(&mut self, bounds: Aabb) {
        self.disturbances.add(bounds);
    }

    pub fn proxies(&self) -> impl Iterator<Item = Proxy> {
        self.proxies.iter()
    }

    pub fn rubble_collider(&self, building: BuildingId) -> Option<ColliderHandle> {
        self.piles.collider(building)
    }

    /// Takes the memory that the fall of a building of this many chunks will need.
    pub fn make_room_for(&mut self, building: BuildingId, chunks: usize) {
        self.islands.reserve(chunks * 2);
        self.piles.of(building).members.reserve(chunks);
        // A first collapse may need none of these: bearers, throws, and what is frozen to make way.
        List::<footing::Bearer>::stock(0);
        List::<(IslandId, Vec3)>::stock(0);
        List::<(IslandId, Trigger)>::stock(0);
    }

    pub fn count(&self, counters: &mut Counters) {
        let of = |state: DebrisState| self.counts[state as usize];
        counters.pools = self.pools.used;
        counters.moving = of(DebrisState::Moving);
        counters.asleep = of(DebrisState::Asleep);
        counters.dropping = of(DebrisState::Dropping);
        counters.scripted = of(DebrisState::Scripted);
        counters.frozen = of(DebrisState::Frozen);
        counters.disabled = of(DebrisState::Disabled) + of(DebrisState::Proxy);
        counters.merged = of(DebrisState::Merged);
        counters.proxies = self.proxies.len() as u32;
        counters.piles = self.piles.colliders;
        (counters.evictions, counters.settled_early) = (self.evictions, self.settled_early);
    }

    /// Whether this step has room for one more transition, which is then counted.
    fn spend_transition(&mut self) -> bool {
        self.transitions_left.checked_sub(1).map(|left| self.transitions_left = left).is_some()
    }
}
