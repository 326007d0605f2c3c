//! What a capture holds of one step.

use crate::api::destruction::input::Input;
use crate::data::Name;
use crate::data::archetype::Archetype;
use crate::data::event::Event;
use crate::data::id::{BuildingId, PieceId, stored_id};
use crate::data::report::{Counters, Timings};
use crate::data::state::{DebrisState, Lod, Pool, Trigger};
use crate::runtime::cost::Cost;
use crate::runtime::hash::StateHash;
use crate::runtime::playback::recorded::{PieceChange, RecordedPose};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// One step of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// What happened.
    pub events: Vec<Event>,
    pub(super) changes: Vec<Change>,
    /// The pose and radius of each projectile.
    pub(super) projectiles: Vec<(RecordedPose, f32)>,
    /// The file has these as records of their own.
    #[serde(skip)]
    pub(super) inputs: Vec<Input>,
    #[serde(skip)]
    pub(super) arrivals: Vec<(Arrival, Arc<Archetype>)>,
}

/// What drawing a frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Arrival {
    #[serde(with = "stored_id")]
    pub building: BuildingId,
    pub name: Name,
    pub place: RecordedPose,
    pub scale: f32,
    pub collapse_energy: f32,
    pub lod: Lod,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Change {
    #[serde(with = "stored_id")]
    pub building: BuildingId,
    pub kind: ChangeKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum ChangeKind {
    Despawned,
    Piece(PieceChange),
    /// The island with this piece.
    Moved {
        piece: PieceId,
        place: RecordedPose,
        state: DebrisState,
        trigger: Trigger,
        pool: Option<Pool>,
    },
    /// Its energy sum, in joules, when that has changed.
    Energy(f32),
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
