//! Shows a run at a later step that has been recorded, at once and with no physics.

use super::playback::{apply, show_cosmetic, show_totals};
use super::step::{Change, ChangeKind, Step};
use crate::api::runner::Runner;
use crate::data::id::{BuildingId, Id, PieceId};
use crate::data::time::Time;
use crate::rules::building::cosmetic::{Cosmetic, Driver};
use crate::runtime::debris::kinematic;
use crate::runtime::playback::recorded::PieceChange;
use crate::runtime::simulation::Simulation;
use slotmap::SecondaryMap;
use std::sync::Arc;

/// No state that a run really had is taken for a preview's, whose revisions start here.
const PREVIEW_REVISIONS: u64 = 1 << 63;

/// A set of pieces.
#[derive(Default)]
struct Seen(SecondaryMap<BuildingId, Vec<bool>>);

impl Seen {
    /// Adds pieces, and returns whether any of them is new.
    fn add(&mut self, building: BuildingId, pieces: &[PieceId]) -> bool {
        let Some(own) = self.0.entry(building).map(|entry| entry.or_default()) else { return false };
        own.resize(own.len().max(pieces.last().map_or(0, |last| last.index() + 1)), false);
        let has_new = pieces.iter().any(|piece| !own[piece.index()]);
        pieces.iter().for_each(|piece| own[piece.index()] = true);
        has_new
    }
}

/// Returns the changes that no later one has undone, in order, each with the time of its step.
fn lasting(steps: &[Arc<Step>]) -> Vec<(Time, &Change)> {
    let (mut held, mut placed) = (Seen::default(), Seen::default());
    let lasts = |&(_, &Change { building, ref kind }): &(Time, &Change)| match kind {
        &ChangeKind::Piece(PieceChange::Cosmetic { piece, .. }) => held.add(building, &[piece]),
        &ChangeKind::Moved { piece, .. } => placed.add(building, &[piece]),
        ChangeKind::Piece(PieceChange::Island(pieces)) => held.add(building, pieces),
        &ChangeKind::Piece(PieceChange::Dust(piece, _) | PieceChange::Split(piece, _)) => {
            held.add(building, &[piece]);
            true
        }
        _ => true,
    };
    let all = steps.iter().flat_map(|step| step.changes.iter().map(|change| (Time::from_secs(step.seconds), change)));
    let mut changes: Vec<_> = all.rev().filter(lasts).collect();
    changes.reverse();
    changes
}

impl Runner {
    /// Returns a copy to draw, whose pieces are as they were after these next steps of this run. Its causes and
    /// outcomes are still this runner's. It must not be stepped. There is none across a spawn or a reset.
    #[doc(hidden)]
    pub fn preview(&mut self, steps: &[Arc<Step>]) -> Option<Self> {
        if steps.iter().any(|step| step.number > 1 && !step.arrivals.is_empty()) {
            return None;
        }
        let (mut copy, step_secs) = (self.copy_to_look_at(), self.step_secs());
        let Some(last) = steps.last() else { return Some(copy) };
        let destruction = copy.destruction_mut();
        show_totals(destruction, last, (self.destruction().steps() + steps.len() as u64, step_secs));
        let Simulation { debris, world, .. } = destruction.simulation_mut();
        kinematic::take_over_all(debris);
        for instance in world.buildings.values_mut() {
            let moving = instance.state.cosmetics.iter().filter(|own| !own.flight.is_at_rest());
            let recorded = |own: &Cosmetic| {
                Cosmetic::new(own.piece, Driver::Recording { was_solved: own.is_solved() }, own.flight, own.since)
            };
            moving.map(recorded).collect::<Vec<_>>().into_iter().for_each(|own| instance.set_cosmetic(own));
        }
        for (time, Change { building, kind }) in lasting(steps) {
            apply(debris, world, *building, kind, (time, step_secs));
        }
        show_cosmetic(world);
        world.note_moves();
        for instance in world.buildings.values_mut().filter(|instance| instance.is_active()) {
            instance.measure_losses();
            instance.state.revision = PREVIEW_REVISIONS + world.step;
        }
        world.report.events.clone_from(&last.events);
        world.report.end_step();
        Some(copy)
    }
}
