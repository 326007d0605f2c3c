//! What a step tells the game beside its events: moved pieces, counters and timings.

use crate::data::id::{BuildingId, PieceId};
use crate::data::math::{Pose, Vec3};
use crate::data::state::{PieceState, Pool};
use std::time::Duration;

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

/// A piece of cosmetic debris that the last step handed over, or set moving.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Launch {
    /// The building that it was part of.
    pub building: BuildingId,
    /// Which piece.
    pub piece: PieceId,
    /// For a piece that a solver has, what to add to its linear and its angular velocity.
    pub push: Option<[Vec3; 2]>,
}

/// How much there is of everything, after a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counters {
    pub(crate) pools: [u32; 3],
    /// Debris bodies that are awake.
    pub moving: u32,
    /// The colliders of those bodies.
    pub moving_colliders: u32,
    /// Pairs of colliders in the whole world that are near enough for rapier to test. Those that are awake cost most
    /// of a collapse's time.
    pub contact_pairs: u32,
    /// Debris bodies that are asleep. They keep their place in a pool.
    pub asleep: u32,
    /// Islands that are on their way down with no body.
    pub dropping: u32,
    /// Kinematic bodies that set pieces move. They use no pool.
    pub scripted: u32,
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
    /// Pieces of cosmetic debris, which have no body.
    pub cosmetic: u32,
    /// Those of them that move.
    pub cosmetic_moving: u32,
    /// Those of them that a solver on the graphics card has.
    pub gpu_pieces: u32,
    /// Contacts and obstacles that the solver had no room for, at its last report.
    pub gpu_overflows: u32,
    /// What a step took on the graphics card, at the solver's last report, if the card can tell.
    pub gpu_time: Option<Duration>,
    /// Projectiles in the world.
    pub projectiles: u32,
    /// Bodies in the world that are neither debris nor projectiles.
    pub other_bodies: u32,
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
    /// Bodies in use in one pool.
    pub fn in_pool(&self, pool: Pool) -> u32 {
        self.pools[pool as usize]
    }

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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timings(pub(crate) [Duration; Phase::ALL.len()]);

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
