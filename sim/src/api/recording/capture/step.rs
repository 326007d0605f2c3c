//! What a capture holds of one step.

use crate::api::destruction::input::Input;
use crate::data::Name;
use crate::data::archetype::Archetype;
use crate::data::event::Event;
use crate::data::formats::stored::stored;
use crate::data::formats::v2;
use crate::data::id::{BuildingId, ChunkId, PieceId};
use crate::data::report::{Counters, Timings};
use crate::data::state::{DebrisState, Lod, Pool, Trigger};
use crate::runtime::cost::Cost;
use crate::runtime::hash::StateHash;
use crate::runtime::playback::recorded::{PieceChange, RecordedPose};
use std::sync::Arc;
use std::time::Duration;

/// One step of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The number of steps that had ended, with this one.
    pub number: u64,
    /// The time at its end, in seconds.
    pub seconds: f64,
    /// The state after it.
    pub hash: StateHash,
    /// How much there was of everything.
    pub counters: Counters,
    /// How long it took.
    pub timings: Timings,
    /// How long the frame that showed it took, where that is known.
    pub frame: Option<FrameTimes>,
    /// Which buildings its time, bodies and evictions were due to.
    pub costs: Vec<Cost>,
    /// The largest energy sum of any building, in joules.
    pub peak_energy: f32,
    /// What a client would have been sent in the second up to its end, in kbit, as a [`Meter`](crate::net::Meter) has it.
    pub kbit_per_sec: f32,
    /// What happened.
    pub events: Vec<Event>,
    pub(super) changes: Vec<Change>,
    /// The pose and radius of each projectile.
    pub(super) projectiles: Vec<(RecordedPose, f32)>,
    /// The file has the vehicles, the inputs and the arrivals as records of their own.
    pub(super) vehicles: Vec<(u32, RecordedPose)>,
    pub(super) inputs: Vec<Input>,
    pub(super) arrivals: Vec<(Arrival, Arc<Archetype>)>,
}

/// What drawing a frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameTimes {
    /// Emitting and moving particles.
    pub particles: Duration,
    /// All the rest.
    pub rendering: Duration,
}

impl FrameTimes {
    /// Both given.
    pub fn new(particles: Duration, rendering: Duration) -> Self {
        Self { particles, rendering }
    }
}

/// A building that is new to the capture, or has been reset.
#[derive(Clone, Debug)]
pub(super) struct Arrival {
    pub building: BuildingId,
    pub name: Name,
    pub place: RecordedPose,
    pub scale: f32,
    pub collapse_energy: f32,
    pub lod: Lod,
}

#[derive(Clone, Debug)]
pub(super) struct Change {
    pub building: BuildingId,
    pub kind: ChangeKind,
}

#[derive(Clone, Debug)]
pub(super) enum ChangeKind {
    Despawned,
    Piece(PieceChange),
    /// The island with this piece has moved, or changed its state.
    Moved {
        piece: PieceId,
        place: RecordedPose,
        state: DebrisState,
        trigger: Trigger,
        pool: Option<Pool>,
    },
    /// The building's energy sum has changed to this many joules.
    Energy(f32),
    /// A chunk has this share of its health left.
    Cracked(ChunkId, f32),
}

impl Step {
    /// The buildings that first appear in it, with their names and archetypes.
    pub fn arrivals(&self) -> impl Iterator<Item = (BuildingId, &Name, &Arc<Archetype>)> {
        self.arrivals.iter().map(|(arrival, archetype)| (arrival.building, &arrival.name, archetype))
    }

    /// Whether anything moved in it, or came or went.
    pub fn is_still(&self) -> bool {
        self.changes.is_empty() && self.events.is_empty()
    }
}

stored!(struct Step => v2::Step {
    number, seconds, hash, counters, timings, frame, costs, peak_energy, events, changes, projectiles
} unstored { kbit_per_sec, vehicles, inputs, arrivals });
stored!(struct FrameTimes => v2::FrameTimes { particles, rendering });
stored!(struct Arrival => v2::Arrival { building, name, place, scale, collapse_energy, lod });
stored!(struct Change => v2::Change { building, kind });
stored!(enum ChangeKind => v2::ChangeKind {
    Despawned, Piece(change), Moved { piece, place, state, trigger, pool }, Energy(joules), Cracked(chunk, health),
});
