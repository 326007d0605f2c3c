//! What a step tells the game: events, moved pieces, counters and timings.

use crate::building::{BuildingId, PieceState};
use crate::debris::{DebrisState, Pool, Trigger};
use crate::id::{BondId, MaterialId, PieceId, StoreyId};
use crate::lod::Lod;
use crate::math::{Pose, Vec3};
use crate::memory::List;
use crate::stress::Overload;
use rapier3d::prelude::RigidBodyHandle;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// Something that happened in the last step. Points are in the world's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
#[non_exhaustive]
pub enum Event {
    /// A hit did harm, whether or not it `broke` anything.
    Hit { building: BuildingId, material: MaterialId, at: Vec3, joules: f32, broke: bool },
    /// A chunk of this `volume`, in m³, broke into this many `fragments`, which have the piece ids from `first` on.
    Shattered {
        building: BuildingId,
        chunk: PieceId,
        material: MaterialId,
        at: Vec3,
        volume: f32,
        first: PieceId,
        fragments: u32,
    },
    /// A piece of this `volume`, in m³, turned to dust. Past LOD0 this is all that small debris does.
    Dust { building: BuildingId, material: MaterialId, at: Vec3, volume: f32, velocity: Vec3 },
    /// Debris of this `mass`, in kg, ran into something.
    Impact { building: BuildingId, material: MaterialId, at: Vec3, mass: f32, joules: f32 },
    /// The island whose first piece is `piece` entered a new `state`.
    Debris { building: BuildingId, piece: PieceId, state: DebrisState, trigger: Trigger },
    /// The island whose first piece is `piece` turns to dust, to free a body of a full `pool`.
    Evicted { building: BuildingId, piece: PieceId, pool: Pool },
    /// Pieces that stood came loose together, as a body of this `mass`, in kg.
    Loosened { building: BuildingId, material: MaterialId, at: Vec3, mass: f32, pieces: u32 },
    /// A storey rule has given a storey up. It goes in `seconds`, and `sags` until then if steel carries it.
    StoreyGroans { building: BuildingId, storey: StoreyId, at: Vec3, seconds: f32, sags: bool },
    /// A bond of a standing building failed under this `stress`, in Pa.
    Overloaded { building: BuildingId, bond: BondId, at: Vec3, kind: Overload, stress: f32 },
    /// A storey's carriers begin to let go.
    StoreyFailed { building: BuildingId, storey: StoreyId },
    /// A building at LOD2 took more than its collapse energy.
    Felled { building: BuildingId },
    /// A building changed its level of detail.
    LodChanged { building: BuildingId, lod: Lod },
    /// A kinematic `body` broke something. A dynamic one would have been given this `impulse`, in N·s.
    Resisted { body: RigidBodyHandle, at: Vec3, impulse: Vec3 },
}

/// A piece whose pose or state changed in the last step. If one is listed twice, the later entry holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// The building that it is or was part of.
    pub building: BuildingId,
    /// Which piece.
    pub piece: PieceId,
    /// Its state now.
    pub state: PieceState,
    /// Takes its solid from the intact building's space to the world.
    pub pose: Pose,
}

/// How much there is of everything, after a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counters {
    /// Bodies in use in each pool, in the order of [`Pool::ALL`](crate::Pool::ALL).
    pub pools: [u32; 3],
    /// Debris bodies that are awake.
    pub moving: u32,
    /// Debris bodies that are asleep. They keep their place in a pool.
    pub asleep: u32,
    /// Islands that are on their way down with no body.
    pub dropping: u32,
    /// Debris bodies that are fixed where they lay.
    pub frozen: u32,
    /// Debris bodies that are disabled, with or without a proxy.
    pub disabled: u32,
    /// Proxy colliders.
    pub proxies: u32,
    /// Islands that are part of a merged collider, and have no body.
    pub merged: u32,
    /// Merged colliders: one for each building that has any merged rubble.
    pub piles: u32,
    /// Islands that were turned to dust to free a body, since the start.
    pub evictions: u64,
    /// Islands that settled before their time to free a body, since the start.
    pub settled_early: u64,
    /// Projectiles in the world.
    pub projectiles: u32,
    /// Islands that have lost their support and wait for a body.
    pub waiting: u32,
    /// Buildings at each level of detail.
    pub lods: [u32; 3],
    /// Since the start.
    pub bonds_broken: u64,
    /// Since the start, in m³.
    pub dust_volume: f64,
}

impl Counters {
    /// Bodies in use, over all pools.
    pub fn bodies(&self) -> u32 {
        self.pools.iter().sum()
    }

    /// Islands that have come to rest and use no pool.
    pub fn rubble(&self) -> u32 {
        self.frozen + self.disabled + self.merged
    }
}

/// A stretch of a step that is timed on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Shots, blasts and contacts.
    Damage,
    /// Finding what has come loose, and making bodies of it.
    Islands,
    /// The stress solver.
    Stress,
    /// The other support rules, and the releases that they schedule.
    Collapse,
    /// Pools, rubble and LOD.
    Debris,
    /// Everything between `before_step` and `after_step`.
    Physics,
}

impl Phase {
    /// Every phase.
    pub const ALL: &[Self] = &[Self::Damage, Self::Islands, Self::Stress, Self::Collapse, Self::Debris, Self::Physics];
}

/// How long each phase of a step took. Index it by [`Phase`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timings([Duration; Phase::ALL.len()]);

impl Timings {
    /// All phases together.
    pub fn total(&self) -> Duration {
        self.0.iter().sum()
    }
}

impl std::ops::Index<Phase> for Timings {
    type Output = Duration;

    fn index(&self, phase: Phase) -> &Duration {
        &self.0[phase as usize]
    }
}

#[derive(Clone, Default)]
pub(crate) struct Report {
    pub events: List<Event>,
    pub moved: List<Moved>,
    pub counters: Counters,
    pub timings: Timings,
    running: Option<(Phase, Instant)>,
}

impl Report {
    pub fn clear(&mut self) {
        self.events.clear();
        self.moved.clear();
        self.timings = Timings::default();
        self.running = None;
    }

    /// Charges the time from now on to `phase`, and returns the phase that was running.
    pub fn time(&mut self, phase: Option<Phase>) -> Option<Phase> {
        let now = Instant::now();
        let (ended, since) = std::mem::replace(&mut self.running, phase.map(|phase| (phase, now)))?;
        self.timings.0[ended as usize] += now - since;
        Some(ended)
    }
}
