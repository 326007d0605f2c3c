//! One change to a building's pieces, and how those of a step are found.

use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, PieceId};
use crate::data::math::{Pose, Quat, Vec3};
use crate::data::report::Event;
use crate::rules::building::{BuildingId, FragmentSolid, Holder, Instance};
use crate::runtime::debris::IslandId;
use crate::runtime::site::Site;
use serde::{Deserialize, Serialize};
use slotmap::SecondaryMap;

/// A pose as it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place(Vec3, Quat);

impl From<Pose> for Place {
    fn from(pose: Pose) -> Self {
        Self(pose.translation, pose.rotation)
    }
}

impl Place {
    /// Nothing for values that no run gives.
    pub fn pose(self) -> Option<Pose> {
        let is_near = self.0.abs().cmple(Vec3::splat(crate::data::limits::MAX_COORDINATE_METRES * 100.0)).all();
        (is_near && self.1.is_normalized()).then(|| Pose::from_parts(self.0, self.1))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum PieceChange {
    /// The building's next piece is a baked fragment of a chunk.
    Fragment(ChunkId, u32),
    /// Or a shard of one.
    Shard(ChunkId, Box<Solid>),
    /// Its next pieces are all the voxels of a clump, which carries them.
    Carved(ChunkId),
    /// These pieces are now one island.
    Island(Vec<PieceId>),
    /// With where it last was, if that is kept.
    Dust(PieceId, Option<Place>),
    Split(PieceId, Option<Place>),
}

/// The fragments that a building has gained since it had `known` of them.
pub(crate) fn growth(instance: &Instance, known: usize) -> impl Iterator<Item = PieceChange> {
    let pieces = instance.state.pieces.ids().skip(instance.archetype.chunks().len());
    pieces.zip(&instance.state.fragments).skip(known).filter_map(|(piece, fragment)| {
        match (&fragment.solid, instance.carved(fragment.parent)) {
            (_, Some(carved)) => (carved.first == piece).then_some(PieceChange::Carved(fragment.parent)),
            (&FragmentSolid::Baked(index), _) => Some(PieceChange::Fragment(fragment.parent, index)),
            (FragmentSolid::Cut(solid), _) => Some(PieceChange::Shard(fragment.parent, solid.clone())),
        }
    })
}

/// Those that the last step moved, or whose island it put in another state.
pub(crate) fn pieces_that_changed(site: &Site) -> impl Iterator<Item = (BuildingId, PieceId)> {
    let entered = site.report.events.iter().filter_map(|event| match *event {
        Event::Debris { building, piece, .. } => Some((building, piece)),
        _ => None,
    });
    site.report.moved.iter().map(|moved| (moved.building, moved.piece)).chain(entered)
}

pub(crate) enum Note {
    Ended(PieceChange),
    /// It comes once, however many of its pieces are listed.
    Island(IslandId),
}

/// Says what has become of each piece that no longer stands.
pub(crate) fn note_pieces(
    site: &Site,
    pieces: impl IntoIterator<Item = (BuildingId, PieceId)>,
    mut note: impl FnMut(BuildingId, Note),
) {
    let mut noted = SecondaryMap::new();
    for (building, piece) in pieces {
        let Some(instance) = site.buildings.get(building) else { continue };
        let piece = instance.carrier(piece);
        let Some(slot) = instance.state.pieces.get(piece) else { continue };
        match slot.holder {
            Holder::Dust => note(building, Note::Ended(PieceChange::Dust(piece, Some(slot.ended_at.into())))),
            Holder::Split => note(building, Note::Ended(PieceChange::Split(piece, Some(slot.ended_at.into())))),
            Holder::Island(id) if noted.insert(id, ()).is_none() => note(building, Note::Island(id)),
            Holder::Island(_) | Holder::Standing | Holder::Carried => {}
        }
    }
}
