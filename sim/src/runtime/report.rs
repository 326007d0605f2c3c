//! Collects a step's events and moved pieces, and times its phases.

use crate::data::clock::Instant;
use crate::data::event::Event;
use crate::data::id::{BuildingId, ChunkId};
use crate::data::report::{Counters, Launch, Moved, Phase, Timings};
use crate::data::stamp::Stamp;
use std::time::Duration;

#[derive(Clone, Default)]
pub struct Report {
    pub events: Vec<Event>,
    pub moved: Vec<Moved>,
    pub launches: Vec<Launch>,
    /// The chunks whose damage the step has changed.
    pub cracked: Vec<(BuildingId, ChunkId)>,
    /// Stamps that are later than this were given in the step.
    pub began: Stamp,
    pub counters: Counters,
    pub timings: Timings,
    /// The time that work on single buildings has taken.
    pub charged: Vec<(BuildingId, Duration)>,
    /// How many events, moves and launches the last step ended with. Those that a load has added since belong to the next.
    reported_events: usize,
    reported_moves: usize,
    reported_launches: usize,
    /// How many of the moves the buildings have been told of.
    noted_moves: usize,
    running: Option<(Phase, Instant)>,
    payer: Option<(BuildingId, Instant)>,
}

impl Report {
    /// Takes the memory for a step in which this many pieces of this many buildings move.
    pub fn reserve(&mut self, pieces: usize, buildings: usize) {
        self.events.reserve(pieces);
        self.moved.reserve(pieces * 2);
        self.charged.reserve(buildings);
    }

    pub fn take_unnoted_moves(&mut self) -> &[Moved] {
        &self.moved[std::mem::replace(&mut self.noted_moves, self.moved.len())..]
    }

    pub fn end_step(&mut self) {
        self.reported_events = self.events.len();
        self.reported_moves = self.moved.len();
        self.reported_launches = self.launches.len();
    }

    pub fn clear(&mut self) {
        self.events.drain(..std::mem::take(&mut self.reported_events));
        self.noted_moves = self.noted_moves.saturating_sub(self.reported_moves);
        self.moved.drain(..std::mem::take(&mut self.reported_moves));
        self.launches.drain(..std::mem::take(&mut self.reported_launches));
        self.cracked.clear();
        self.began = Stamp::next();
        self.timings = Timings::default();
        self.charged.clear();
        self.running = None;
        self.payer = None;
    }

    /// Charges the time from now on to a building, and returns the one that was paying.
    pub fn switch_timed_building(&mut self, building: Option<BuildingId>) -> Option<BuildingId> {
        if building == self.payer.map(|(payer, _)| payer) {
            return building;
        }
        let now = Instant::now();
        let (payer, since) = std::mem::replace(&mut self.payer, building.map(|building| (building, now)))?;
        self.add_charge(payer, now - since);
        Some(payer)
    }

    pub fn add_charge(&mut self, payer: BuildingId, time: Duration) {
        match self.charged.iter_mut().find(|(known, _)| *known == payer) {
            Some((_, sum)) => *sum += time,
            None => self.charged.push((payer, time)),
        }
    }

    /// Charges the time from now on to `phase`, and returns the phase that was running.
    pub fn switch_phase(&mut self, phase: Option<Phase>) -> Option<Phase> {
        let now = Instant::now();
        let (ended, since) = std::mem::replace(&mut self.running, phase.map(|phase| (phase, now)))?;
        self.timings.0[ended as usize] += now - since;
        Some(ended)
    }
}
