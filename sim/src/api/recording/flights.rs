//! Records cosmetic debris by dead reckoning: a piece is written down only when it strays from its last recorded flight.

use crate::data::id::{Id, PieceId};
use crate::data::math::cube_root;
use crate::data::time::Time;
use crate::rules::building::Instance;
use crate::rules::building::cosmetic::{Cosmetic, Driver};
use crate::runtime::playback::recorded::PieceChange;

/// A moving piece's rim may be this many metres from where its record has it, if a solver has it. A path has few
/// changes of course, so all of them are recorded.
const SOLVED_TOLERANCE: f32 = 0.03;
const PATH_TOLERANCE: f32 = 0.000_05;

/// The last record of each of one building's cosmetic pieces.
#[derive(Clone, Default)]
pub(crate) struct FlightLog(Vec<Option<Cosmetic>>);

impl FlightLog {
    pub fn get(&self, piece: PieceId) -> Option<Cosmetic> {
        *self.0.get(piece.index())?
    }

    /// Returns the change to record, if the last record no longer tells where the piece is.
    pub fn note(&mut self, instance: &Instance, own: &Cosmetic, now: Time) -> Option<PieceChange> {
        let (piece, flight, is_solved) = (own.piece, own.flight_at(now), own.is_solved());
        if let Some(last) = self.get(piece).filter(|last| last.is_solved() == is_solved) {
            let foreseen = last.flight_at(now);
            // This is twice the sine of half the angle between them, which is near the angle.
            let turn = 2.0 * (foreseen.rotation * flight.rotation.inverse()).xyz().length();
            let error = foreseen.centre.distance(flight.centre) + turn * cube_root(instance.solid(piece).volume) / 2.0;
            let tolerance = if is_solved { SOLVED_TOLERANCE } else { PATH_TOLERANCE };
            if foreseen == flight || (error <= tolerance && !foreseen.is_at_rest() && !flight.is_at_rest()) {
                return None;
            }
        }
        self.0.resize(self.0.len().max(piece.index() + 1), None);
        self.0[piece.index()] = Some(Cosmetic::new(piece, Driver::Recording { was_solved: is_solved }, flight, now));
        Some(PieceChange::Cosmetic { piece, flight: flight.carried_by(&instance.pose.inverse()), is_solved })
    }
}
