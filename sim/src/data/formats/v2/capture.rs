//! The records of a capture, which follow its title and the version that recorded it.

use super::{DebrisState, Event, Lod, PieceChange, Pool, Pose, Trigger};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Designs and inputs are stored as RON, so that they can gain fields without a new version of this format.
#[derive(Serialize, Deserialize)]
pub(crate) enum Record {
    /// The content of a `.topple` file. Later records name it by its place among these.
    Archetype(Vec<u8>),
    /// Each building is a name, an archetype and a tuning.
    Setup {
        project: String,
        buildings: Vec<(String, usize, String)>,
        scenario: String,
        seed: u64,
    },
    Arrival(Arrival, usize),
    Input(String),
    Step(Box<Step>),
    // Version 1 ends here.
    /// The content of a `.scenery` file, which follows the setup.
    Scenery(Vec<u8>),
    /// The poses of the next step's driven actors, by their places in the scenario.
    Vehicles(Vec<(u32, Pose)>),
    /// Counters of the step whose record comes next.
    Collision {
        moving_colliders: u32,
        contact_pairs: u32,
    },
    /// More of them.
    Cosmetic {
        pieces: u32,
        moving: u32,
        gpu_pieces: u32,
        gpu_overflows: u32,
        gpu_time: Option<Duration>,
    },
    /// What a client would have been sent in the second up to that step's end.
    Bandwidth {
        kbit_per_sec: f32,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Arrival {
    pub building: u64,
    pub name: String,
    pub place: Pose,
    pub scale: f32,
    pub collapse_energy: f32,
    pub lod: Lod,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Step {
    pub number: u64,
    pub seconds: f64,
    pub hash: u64,
    pub counters: Counters,
    /// The phases are damage, islands, stress, collapse, debris and physics.
    pub timings: [Duration; 6],
    pub frame: Option<FrameTimes>,
    pub costs: Vec<Cost>,
    pub peak_energy: f32,
    pub events: Vec<Event>,
    pub changes: Vec<Change>,
    pub projectiles: Vec<(Pose, f32)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Counters {
    pub pools: [u32; 3],
    pub moving: u32,
    pub asleep: u32,
    pub dropping: u32,
    pub scripted: u32,
    pub frozen: u32,
    pub disabled: u32,
    pub proxies: u32,
    pub merged: u32,
    pub piles: u32,
    pub evictions: u64,
    pub settled_early: u64,
    pub projectiles: u32,
    pub other_bodies: u32,
    pub waiting: u32,
    pub lods: [u32; 3],
    pub bonds_broken: u64,
    pub dust_volume: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FrameTimes {
    pub particles: Duration,
    pub rendering: Duration,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Cost {
    pub building: u64,
    pub lod: Lod,
    pub material: Option<u32>,
    pub time: Duration,
    pub bodies: u32,
    pub evictions: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Change {
    pub building: u64,
    pub kind: ChangeKind,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ChangeKind {
    Despawned,
    Piece(PieceChange),
    Moved { piece: u32, place: Pose, state: DebrisState, trigger: Trigger, pool: Option<Pool> },
    Energy(f32),
    Cracked(u32, f32),
}
