//! A building's cosmetic debris: small pieces that are seen, and that the physics world knows nothing of.
//!
//! Only their hand-over is part of the run. Nothing that is hashed may depend on where they go afterwards.

use super::Instance;
use super::state::Holder;
use crate::data::flight::Flight;
use crate::data::id::PieceId;
use crate::data::math::{Aabb, Quat, Vec3};
use crate::data::state::{DebrisState, PieceState};
use crate::data::time::Time;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A piece's place among its building's cosmetic pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CosmeticId(u32);

/// What decides a cosmetic piece's course.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// Topple's own paths do.
    Path,
    /// A solver has it in this slot.
    Solver(u32),
    /// A recording does, of a solver's result or of a path.
    Recording { was_solved: bool },
    /// It has turned to dust.
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub struct Cosmetic {
    pub piece: PieceId,
    pub driver: Driver,
    /// The flight is that of the moment `since`, and holds `until` a later one.
    pub flight: Flight,
    pub since: Time,
    pub until: Time,
    /// The place in a heap that a path leads to.
    pub bed: Option<(Vec3, Quat)>,
}

impl Cosmetic {
    pub fn new(piece: PieceId, driver: Driver, flight: Flight, since: Time) -> Self {
        let until = if matches!(driver, Driver::Recording { .. }) { Time::NEVER } else { since };
        Self { piece, driver, flight, since, until, bed: None }
    }

    pub fn flight_at(&self, time: Time) -> Flight {
        self.flight.after(time.min(self.until).since(self.since))
    }

    pub fn piece_state(&self) -> PieceState {
        if self.flight.is_at_rest() { PieceState::Resting } else { PieceState::Moving }
    }

    pub fn is_solved(&self) -> bool {
        matches!(self.driver, Driver::Solver(_) | Driver::Recording { was_solved: true })
    }

    pub fn debris_state(&self) -> DebrisState {
        if self.is_solved() { DebrisState::Gpu } else { DebrisState::Cosmetic }
    }

    /// Whether Topple has to move it in each step.
    fn needs_steps(&self) -> bool {
        matches!(self.driver, Driver::Path | Driver::Recording { .. }) && !self.flight.is_at_rest()
    }

    fn tally(&self) -> [u32; 3] {
        let is_there = self.driver != Driver::Nothing;
        [is_there, is_there && !self.flight.is_at_rest(), self.is_solved()].map(u32::from)
    }
}

#[derive(Clone, Default)]
pub struct Cosmetics {
    /// Each piece, and whether it is in `stepped`.
    pieces: Vec<(Cosmetic, bool)>,
    stepped: Vec<CosmeticId>,
    /// How many there are, how many move, and how many a solver has.
    pub counts: [u32; 3],
    /// The box around every place at which one's course has changed.
    pub bounds: Option<Aabb>,
    /// The hash of every hand-over so far.
    pub digest: u64,
}

impl Cosmetics {
    pub fn get(&self, id: CosmeticId) -> &Cosmetic {
        &self.pieces[id.0 as usize].0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Cosmetic> {
        self.pieces.iter().map(|(own, _)| own).filter(|own| own.driver != Driver::Nothing)
    }

    /// Folds a hand-over into the digest, and returns that as a seed.
    pub fn note_hand_over(&mut self, piece: PieceId, step: u64, flight: &Flight) -> u64 {
        let Flight { centre, rotation, linear, angular, .. } = *flight;
        let vectors = [centre.extend(0.0), rotation.into(), linear.extend(0.0), angular.extend(0.0)];
        // Adding zero makes -0.0 and 0.0 the same.
        let bytes = vectors.map(|vector| vector.to_array().map(|float| (float + 0.0).to_le_bytes()));
        let seed = self.digest ^ step << 32 ^ u64::from(piece.0);
        self.digest = xxh3_64_with_seed(bytes.as_flattened().as_flattened(), seed);
        self.digest
    }

    pub fn add(&mut self, new: Cosmetic) -> CosmeticId {
        let id = CosmeticId(self.pieces.len() as u32);
        self.pieces.push((Cosmetic { driver: Driver::Nothing, ..new }, false));
        self.stepped.reserve(self.pieces.len() - self.stepped.len());
        self.set(id, new);
        id
    }

    pub fn set(&mut self, id: CosmeticId, new: Cosmetic) {
        let (own, is_listed) = &mut self.pieces[id.0 as usize];
        let (old_tally, new_tally) = (own.tally(), new.tally());
        self.counts = std::array::from_fn(|index| self.counts[index] + new_tally[index] - old_tally[index]);
        *own = new;
        if new.needs_steps() && !std::mem::replace(is_listed, true) {
            self.stepped.push(id);
        }
        let centre = new.flight.centre;
        self.bounds.get_or_insert(Aabb::new(centre, centre)).take_point(centre);
    }

    /// Brings the list of the pieces that Topple has to move up to date, and returns its length.
    pub fn count_stepped(&mut self) -> usize {
        self.stepped.retain(|id| {
            let (own, is_listed) = &mut self.pieces[id.0 as usize];
            *is_listed = own.needs_steps();
            *is_listed
        });
        self.stepped.len()
    }

    pub fn stepped(&self, place: usize) -> Cosmetic {
        *self.get(self.stepped[place])
    }
}

impl Instance {
    pub fn cosmetic(&self, piece: PieceId) -> Option<&Cosmetic> {
        if let Holder::Cosmetic(id) = self.holder(piece) { Some(self.state.cosmetics.get(id)) } else { None }
    }

    /// Gives a piece a new course, and makes it cosmetic if it was not.
    pub fn set_cosmetic(&mut self, new: Cosmetic) {
        let slot = &mut self.state.pieces[new.piece];
        if let Holder::Cosmetic(id) = slot.holder {
            return self.state.cosmetics.set(id, new);
        }
        slot.holder = Holder::Cosmetic(self.state.cosmetics.add(new));
        slot.anchored = false;
    }

    /// Stops counting a piece as cosmetic, if it is. Its new holder is the caller's to set.
    pub fn end_cosmetic(&mut self, piece: PieceId) {
        if let Some(&own) = self.cosmetic(piece) {
            self.set_cosmetic(Cosmetic { driver: Driver::Nothing, ..own });
        }
    }
}
