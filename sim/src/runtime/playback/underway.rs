//! What the rules have in hand for a building in mid-collapse, so that a save goes on from there.

use crate::data::event::Instigator;
use crate::data::formats::stored::stored;
use crate::data::formats::v2;
use crate::data::id::{BuildingId, ChunkId, PieceId, StoreyId};
use crate::rules::building::Instance;
use crate::rules::building::causes::Reason;
use crate::rules::building::energy::EnergySource;
use crate::rules::building::support_state::{Fold, Groan, Release};
use crate::runtime::debris::Debris;
use crate::runtime::world::World;

/// No rule looks further ahead than this many seconds.
const LONGEST_DELAY_SECS: f32 = 60.0;

/// Times are in seconds from the save.
#[derive(Clone, Debug, Default)]
pub struct Underway {
    given_up: Vec<ChunkId>,
    failed_storeys: Vec<StoreyId>,
    falling_storeys: Vec<StoreyId>,
    fastest_fall: f32,
    crushed_at: f32,
    groans: Vec<(StoreyId, f32)>,
    releases: Vec<SavedRelease>,
    folds: Vec<SavedFold>,
    /// The first pieces of the islands that are bundles, and of those that wait to split.
    bundles: Vec<PieceId>,
    unsplit: Vec<PieceId>,
    /// The pieces that no longer count as standing, wherever they now lie.
    gone: Vec<PieceId>,
    recent_joules: f32,
    instigator: Option<Instigator>,
}

#[derive(Clone, Debug)]
struct SavedRelease {
    due: f32,
    chunks: Vec<ChunkId>,
    storey: Option<StoreyId>,
}

#[derive(Clone, Debug)]
struct SavedFold {
    ends: f32,
    storey: StoreyId,
    columns: Vec<ChunkId>,
    carried: Option<ChunkId>,
}

stored!(struct Underway => v2::Underway {
    given_up, failed_storeys, falling_storeys, fastest_fall, crushed_at, groans, releases, folds, bundles, unsplit, gone,
    recent_joules, instigator
});
stored!(struct SavedRelease => v2::Release { due, chunks, storey });
stored!(struct SavedFold => v2::Fold { ends, storey, columns, carried });

impl Underway {
    pub fn of(debris: &Debris, world: &World, building: BuildingId) -> Self {
        let instance = &world.buildings[building];
        let (Instance { state, energy, .. }, now) = (instance, world.now);
        let support = &state.support;
        let islands = || debris.of(building).map(|(_, island)| island);
        let is_back_in_place = |piece| {
            let island = instance.holder(piece).island().map(|id| &debris.islands[id]);
            island.is_none_or(|island| instance.is_in_place(piece, &island.pose))
        };
        let gone = state.pieces.entries().filter(|&(piece, slot)| slot.has_gone && is_back_in_place(piece));
        let save_release = |Release { due, chunks, storey, .. }: &Release| SavedRelease {
            due: due.since(now),
            chunks: chunks.clone(),
            storey: *storey,
        };
        let save_fold = |Fold { storey, columns, carried, ends, .. }: &Fold| SavedFold {
            ends: ends.since(now),
            storey: *storey,
            columns: columns.clone(),
            carried: *carried,
        };
        Self {
            given_up: support.failing.entries().filter_map(|(chunk, &fails)| fails.then_some(chunk)).collect(),
            failed_storeys: support.failed_storeys.ids().filter(|&storey| support.has_failed(storey)).collect(),
            falling_storeys: support.falling_storeys.clone(),
            fastest_fall: support.fastest_fall,
            crushed_at: support.crushed_at.since(now).max(-LONGEST_DELAY_SECS),
            groans: support.groans.iter().map(|groan| (groan.storey, groan.goes.since(now))).collect(),
            releases: support.releases.iter().map(save_release).collect(),
            folds: support.folds.iter().map(save_fold).collect(),
            bundles: islands().filter(|island| island.is_bundle).map(|island| island.pieces[0]).collect(),
            unsplit: islands().filter(|island| island.awaits_split).map(|island| island.pieces[0]).collect(),
            gone: gone.map(|(piece, _)| piece).collect(),
            recent_joules: energy.recent(now.secs(), world.settings.energy_seconds).map(|(_, joules)| joules).sum(),
            instigator: state.hooks.instigator,
        }
    }

    /// Gives it back to an active building. It comes from a file, so what names nothing is left out.
    pub fn restore(&self, debris: &mut Debris, world: &mut World, building: BuildingId) {
        let instance = &mut world.buildings[building];
        self.gone.iter().for_each(|&piece| instance.note_gone(piece));
        let Instance { archetype, state, energy, .. } = instance;
        let is_chunk = |chunk: &ChunkId| archetype.chunks().get(*chunk).is_some();
        let is_storey = |storey: &StoreyId| archetype.storeys().get(*storey).is_some();
        let are_chunks = |chunks: &[ChunkId]| chunks.is_sorted_by(|a, b| a < b) && chunks.iter().all(is_chunk);
        let at = |seconds: f32| world.now.after(seconds.min(LONGEST_DELAY_SECS));
        let cause = state.causes.record(world.step, Reason::Recorded, None);
        let support = &mut state.support;
        self.given_up.iter().copied().filter(is_chunk).for_each(|chunk| support.failing[chunk] = true);
        self.failed_storeys.iter().for_each(|&storey| support.note_failed(storey));
        support.falling_storeys = self.falling_storeys.iter().copied().filter(is_storey).collect();
        support.fastest_fall = self.fastest_fall;
        support.crushed_at = at(self.crushed_at);
        for &(storey, goes) in self.groans.iter().filter(|(storey, _)| is_storey(storey)) {
            support.groans.push(Groan { storey, cause, goes: at(goes) });
        }
        for SavedRelease { due, chunks, storey } in self.releases.iter().filter(|release| are_chunks(&release.chunks)) {
            let (chunks, storey) = (chunks.clone(), storey.filter(is_storey));
            support.releases.push(Release { due: at(*due), chunks, storey, cause });
        }
        for SavedFold { ends, storey, columns, carried } in &self.folds {
            if is_storey(storey) && !columns.is_empty() && are_chunks(columns) {
                let (columns, carried) = (columns.clone(), carried.filter(is_chunk));
                support.folds.push(Fold { storey: *storey, cause, columns, carried, ends: at(*ends) });
            }
        }
        for (pieces, waits) in [(&self.bundles, false), (&self.unsplit, true)] {
            let chunks = pieces.iter().filter(|piece| is_chunk(&ChunkId(piece.0)));
            for id in chunks.filter_map(|&piece| state.pieces[piece].holder.island()) {
                let island = &mut debris.islands[id];
                *(if waits { &mut island.awaits_split } else { &mut island.is_bundle }) = true;
            }
        }
        if self.recent_joules > 0.0 && self.recent_joules.is_finite() {
            energy.add(world.now.secs(), world.settings.energy_seconds, EnergySource::Bodies, self.recent_joules);
        }
        state.hooks.instigator = self.instigator;
    }
}
