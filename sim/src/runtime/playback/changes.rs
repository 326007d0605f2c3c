//! Finds what a step has changed of the buildings' pieces.

use crate::data::event::Event;
use crate::data::id::{BondId, BuildingId, IslandId, PieceId};
use crate::rules::building::cosmetic::Cosmetic;
use crate::rules::building::state::{FragmentSolid, Holder};
use crate::rules::building::{Buildings, Instance};
use crate::runtime::playback::recorded::PieceChange;
use crate::runtime::report::Report;
use slotmap::SecondaryMap;
use std::collections::BTreeSet;

/// The fragments that a building has gained since it had `known` of them.
pub(crate) fn growth(instance: &Instance, known: usize) -> impl Iterator<Item = PieceChange> {
    let pieces = instance.state.pieces.ids().skip(instance.archetype.chunks().len());
    pieces.zip(&instance.state.fragments).skip(known).filter_map(|(piece, fragment)| {
        match (&fragment.solid, instance.carved(fragment.parent)) {
            (_, Some(carved)) => (carved.first == piece).then_some(PieceChange::Carved(fragment.parent)),
            (&FragmentSolid::Voxel(index) | &FragmentSolid::Baked(index, _), _) => {
                Some(PieceChange::Fragment(fragment.parent, index))
            }
            (FragmentSolid::Cut(solid), _) => Some(PieceChange::Shard(fragment.parent, solid.clone())),
        }
    })
}

/// The pieces that the last step moved, or whose island it put in another state.
pub(crate) fn pieces_that_changed(report: &Report) -> impl Iterator<Item = (BuildingId, PieceId)> {
    let entered = report.events.iter().filter_map(|event| match *event {
        Event::Debris { building, piece, .. } => Some((building, piece)),
        _ => None,
    });
    report.moved.iter().map(|moved| (moved.building, moved.piece)).chain(entered)
}

pub(crate) enum Note<'a> {
    Ended(PieceChange),
    Cosmetic(&'a Cosmetic),
    /// It comes once, however many of its pieces are listed.
    Island(IslandId),
}

/// Says what has become of each piece that no longer stands.
pub(crate) fn note_pieces(
    buildings: &Buildings,
    pieces: impl IntoIterator<Item = (BuildingId, PieceId)>,
    mut note: impl FnMut(BuildingId, Note),
) {
    let mut noted = SecondaryMap::new();
    for (building, piece) in pieces {
        let Some(instance) = buildings.get(building) else { continue };
        let piece = instance.carrier(piece);
        let Some(slot) = instance.state.pieces.get(piece) else { continue };
        let ended_at = || instance.state.ended_at(piece).map(Into::into);
        match slot.holder {
            Holder::Dust => note(building, Note::Ended(PieceChange::Dust(piece, ended_at()))),
            Holder::Split => note(building, Note::Ended(PieceChange::Split(piece, ended_at()))),
            Holder::Cosmetic(id) => note(building, Note::Cosmetic(instance.state.cosmetics.get(id))),
            Holder::Island(id) if !noted.contains_key(id) => {
                noted.insert(id, ());
                note(building, Note::Island(id));
            }
            Holder::Island(_) | Holder::Standing | Holder::Carried => {}
        }
    }
}

/// The bonds that have yielded or parted since `known` was last brought up to date, which this does.
pub(crate) fn yields(instance: &Instance, known: &mut BTreeSet<BondId>) -> Vec<PieceChange> {
    let now = &instance.state.yielded;
    let parted = known.difference(now).copied().map(PieceChange::Parted);
    let changes: Vec<_> = parted.chain(now.difference(known).copied().map(PieceChange::Yielded)).collect();
    if !changes.is_empty() {
        known.clone_from(now);
    }
    changes
}
