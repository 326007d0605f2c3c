//! Loose pieces: one rigid body for each island, from fixed pools, until it settles and becomes rubble.

pub mod body;
pub mod checks;
pub mod disturbance;
pub mod dropping;
pub mod eviction;
pub mod ground;
pub mod heap;
pub mod island;
pub mod jam;
pub mod kinematic;
pub mod lifecycle;
pub mod mass;
pub mod overlap;
pub mod pile;
pub mod pool;
pub mod proxy;
pub mod rest;
pub mod sinking;
pub mod support_contacts;
pub mod survey;
pub mod terrain;
pub mod trample;
pub mod warm_start;
mod world_shapes;

use crate::data::id::{BuildingId, ChunkId, IslandId};
use crate::data::math::{Aabb, Pose, Vec3};
use crate::data::motion::Motion;
use crate::data::report::Counters;
use crate::data::state::{DebrisState, Lod};
use crate::data::time::Time;
use crate::rules::building::state::Holder;
use crate::rules::building::{Buildings, Group};
use disturbance::Disturbances;
use island::Island;
use pile::Piles;
use pool::{FreeBodies, Pools};
use proxy::{Proxies, Proxy};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};
use slotmap::SlotMap;
use std::collections::VecDeque;
use support_contacts::GroundSearch;
use survey::Survey;

/// What leaves the world once rapier has taken in its replacement, so that queries never miss both.
#[derive(Clone, Copy)]
enum Leaving {
    Disable(RigidBodyHandle),
    Body(RigidBodyHandle),
    Collider(ColliderHandle),
}

/// Buffers that are reused from step to step. Each is empty between uses.
#[derive(Clone, Default)]
pub struct Scratch {
    /// The islands that a phase of the step is working through.
    pub phase: Vec<IslandId>,
    jam: Vec<IslandId>,
    overlapping: Vec<IslandId>,
    sleepers: Vec<RigidBodyHandle>,
    search: GroundSearch,
}

/// Every island is either live or in its building's pile, so none escapes tracking.
#[derive(Clone, Default)]
pub struct Debris {
    pub islands: SlotMap<IslandId, Island>,
    pub pools: Pools,
    /// The islands with a body from a pool, oldest first.
    live: Vec<IslandId>,
    piles: Piles,
    /// The islands in piles that their policy is not done with.
    pending: Vec<IslandId>,
    dropping: Vec<IslandId>,
    proxies: Proxies,
    pub disturbances: Disturbances,
    survey: Survey,
    leaving: Vec<Leaving>,
    /// The number of islands in each [`DebrisState`].
    counts: [u32; DebrisState::ALL.len()],
    /// The transitions that may still be made in this step.
    pub transitions_left: u32,
    /// The fragments and shards that this step has made.
    pub fragments_made: u32,
    /// The chunks that wait to shatter, each with its point in the intact building's space.
    pub shattering: VecDeque<(BuildingId, ChunkId, Vec3)>,
    /// Some island has dropped or been disabled, so rubble may overlap.
    has_had_overlaps: bool,
    evictions: u64,
    settled_early: u64,
    pub scratch: Scratch,
}

impl Debris {
    /// The islands that have a body from a pool.
    pub fn live(&self) -> impl Iterator<Item = (IslandId, &Island)> {
        self.live.iter().map(|&id| (id, &self.islands[id]))
    }

    pub fn dropping(&self) -> impl Iterator<Item = (IslandId, &Island)> {
        self.dropping.iter().map(|&id| (id, &self.islands[id]))
    }

    pub fn of(&self, building: BuildingId) -> impl Iterator<Item = (IslandId, &Island)> {
        let resting = self.piles.members(building).iter().map(|&id| (id, &self.islands[id]));
        self.live().filter(move |(_, island)| island.building == building).chain(resting)
    }

    /// The islands that may reach into `bounds`.
    pub fn near<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = (IslandId, &'a Island)> {
        self.live().filter(|(_, island)| island.may_reach(bounds)).chain(self.rubble_near(bounds))
    }

    /// Those of them that have no body from a pool.
    pub fn rubble_near<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = (IslandId, &'a Island)> {
        self.piles.near(bounds).map(|id| (id, &self.islands[id])).filter(|(_, island)| island.may_reach(bounds))
    }

    /// Notes that something which others may rest on has gone from these bounds.
    pub fn disturb(&mut self, bounds: Aabb) {
        self.disturbances.add(bounds);
    }

    pub fn proxies(&self) -> impl Iterator<Item = Proxy> {
        self.proxies.iter()
    }

    pub fn rubble_collider(&self, building: BuildingId) -> Option<ColliderHandle> {
        self.piles.collider(building)
    }

    /// What takes a group's solids to the world, and how the group moves, unless it is gone.
    pub fn frame_of(&self, buildings: &Buildings, group: Group) -> Option<(Pose, Motion)> {
        match group.holder {
            Holder::Island(island) => self.islands.get(island).map(|island| (island.pose, island.motion)),
            _ => buildings.get(group.building).map(|instance| (instance.pose, Motion::default())),
        }
    }

    /// The groups that may have pieces in `bounds`: what stands first, then islands.
    pub fn groups_near<'a>(&'a self, buildings: &'a Buildings, bounds: &'a Aabb) -> impl Iterator<Item = Group> {
        let standing = buildings.iter().filter(|(_, instance)| instance.bounds.intersects(bounds));
        let loose =
            self.near(bounds).map(|(id, island)| Group { building: island.building, holder: Holder::Island(id) });
        standing.map(|(id, _)| Group::standing(id)).chain(loose)
    }

    /// Whether a set piece moves a group. Debris that was loose before the set piece began goes its own way.
    pub fn is_scripted(&self, buildings: &Buildings, group: Group) -> bool {
        match group.holder {
            Holder::Island(id) => self.islands.get(id).is_some_and(|island| island.state == DebrisState::Scripted),
            _ => buildings[group.building].state.hooks.is_performing,
        }
    }

    /// The bodies that a building can still get.
    pub fn free_bodies(&self, building: BuildingId) -> FreeBodies {
        self.pools.free_for(Some(building))
    }

    /// Whether what falls from a building should break along its coarse seams, and no finer.
    pub fn breaks_coarsely(&self, buildings: &Buildings, building: BuildingId) -> bool {
        buildings[building].lod != Lod::Full || self.free_bodies(building).is_short()
    }

    /// Takes the memory for this many islands of a building.
    pub fn reserve(&mut self, building: BuildingId, islands: usize) {
        let pile = self.piles.of(building);
        pile.members.reserve(islands);
        pile.joining.reserve(islands);
        self.islands.reserve(islands);
        self.leaving.reserve(islands);
        self.disturbances.reserve(islands);
        let Scratch { phase, jam, overlapping, sleepers, search } = &mut self.scratch;
        for list in [&mut self.live, &mut self.pending, &mut self.dropping, phase, jam, overlapping] {
            list.reserve(islands);
        }
        sleepers.reserve(islands);
        search.reserve(islands);
    }

    pub fn count(&self, counters: &mut Counters) {
        let of = |state: DebrisState| self.counts[state as usize];
        counters.pools = self.pools.used;
        counters.moving = of(DebrisState::Moving);
        let moving = self.live().filter(|(_, island)| island.state == DebrisState::Moving);
        counters.moving_colliders = moving.map(|(_, island)| island.colliders).sum();
        counters.asleep = of(DebrisState::Asleep);
        counters.dropping = of(DebrisState::Dropping);
        counters.scripted = of(DebrisState::Scripted);
        counters.frozen = of(DebrisState::Frozen);
        counters.disabled = of(DebrisState::Disabled) + of(DebrisState::Proxy);
        counters.merged = of(DebrisState::Merged);
        counters.proxies = self.proxies.len() as u32;
        counters.piles = self.piles.colliders;
        counters.evictions = self.evictions;
        counters.settled_early = self.settled_early;
    }

    /// Starts the clock of each island that has begun to wait for bodies to split with.
    pub fn note_waits(&mut self, now: Time) {
        for &id in &self.live {
            let island = &mut self.islands[id];
            island.first_waited = island.first_waited.or(island.awaits_split.then_some(now));
        }
    }

    /// Counts a transition, and returns whether this step had room for it.
    pub fn spend_transition(&mut self) -> bool {
        let has_room = self.transitions_left > 0;
        self.transitions_left -= u32::from(has_room);
        has_room
    }
}

/// Takes an island out of a list, and keeps the order of the rest.
fn remove_first(list: &mut Vec<IslandId>, id: IslandId) {
    if let Some(place) = list.iter().position(|&known| known == id) {
        list.remove(place);
    }
}
