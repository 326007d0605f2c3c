//! What is recorded of a building.

use crate::data::event::Event;
use crate::data::flight::Flight;
use crate::data::formats::stored::{Stored, stored};
use crate::data::formats::v2;
use crate::data::geometry::Solid;
use crate::data::id::{BondId, ChunkId, PieceId, StoreyId};
use crate::data::math::{Pose, Quat, Vec3};
use std::sync::Arc;

/// A pose as it is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RecordedPose(Vec3, Quat);

impl From<Pose> for RecordedPose {
    fn from(pose: Pose) -> Self {
        Self(pose.translation, pose.rotation)
    }
}

impl RecordedPose {
    /// Returns nothing for values that no run gives.
    pub fn pose(self) -> Option<Pose> {
        let is_near = self.0.abs().cmple(Vec3::splat(crate::data::limits::MAX_COORDINATE_METRES * 100.0)).all();
        (is_near && self.1.is_normalized()).then(|| Pose::from_parts(self.0, self.1))
    }
}

#[derive(Clone, Debug)]
pub enum PieceChange {
    /// The building's next piece is a baked fragment of a chunk.
    Fragment(ChunkId, u32),
    /// The building's next piece is a shard of a chunk.
    Shard(ChunkId, Arc<Solid>),
    /// Its next pieces are all the voxels of a clump, which carries them.
    Carved(ChunkId),
    /// These pieces are now one island.
    Island(Vec<PieceId>),
    /// The piece turned to dust, at this pose if that is kept.
    Dust(PieceId, Option<RecordedPose>),
    Split(PieceId, Option<RecordedPose>),
    /// The bond has given way, and still joins its chunks.
    Yielded(BondId),
    /// It does so no longer.
    Parted(BondId),
    /// The piece is cosmetic debris, and this is its course from now on, in the building's space.
    Cosmetic {
        piece: PieceId,
        flight: Flight,
        is_solved: bool,
    },
}

/// Islands are numbered in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IslandNumber(pub u32);

/// What happens in one step.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub changes: Vec<PieceChange>,
    pub poses: Vec<(IslandNumber, RecordedPose)>,
    pub events: Vec<Event>,
}

impl Frame {
    pub fn is_still(&self) -> bool {
        self.changes.is_empty() && self.poses.is_empty()
    }
}

/// Health in 255ths, rounded up so that nothing breaks by being stored.
#[derive(Clone, Copy, Debug)]
pub struct Health(u8);

impl Health {
    pub fn of(share: f32) -> Self {
        Self((share * 255.0).ceil() as u8)
    }

    pub fn share(self) -> f32 {
        f32::from(self.0) / 255.0
    }
}

/// What cannot be seen of a building's state, which it needs to go on from there.
#[derive(Clone, Debug, Default)]
pub struct EndState {
    pub bonds: Vec<(BondId, Health)>,
    pub chunks: Vec<(ChunkId, Health)>,
    /// The anchors that have let go, and have not fallen.
    pub unanchored: Vec<ChunkId>,
    pub crushed_storeys: Vec<StoreyId>,
    /// The islands in the air, each with its linear and angular velocity.
    pub flying: Vec<(IslandNumber, [Vec3; 2])>,
    /// The islands that may lie inside others.
    pub wedged: Vec<IslandNumber>,
}

/// One building's fall, frame by frame.
#[derive(Clone, Debug)]
pub struct Fall {
    pub frame_secs: f32,
    pub frames: Vec<Frame>,
    pub end_state: EndState,
}

stored!(RecordedPose => v2::Pose, |pose| (pose.0, pose.1).freeze(), |(at, turn)| Self(Stored::thaw(at), Stored::thaw(turn)));
stored!(newtype IslandNumber => u32);
stored!(newtype Health => u8);
stored!(enum PieceChange => v2::PieceChange {
    Fragment(chunk, index), Shard(chunk, solid), Carved(chunk), Island(pieces), Dust(piece, pose), Split(piece, pose),
    Yielded(bond), Parted(bond), Cosmetic { piece, flight, is_solved },
});
stored!(struct Frame => v2::Frame { changes, poses, events });
stored!(struct EndState => v2::EndState { bonds, chunks, unanchored, crushed_storeys, flying, wedged });
stored!(struct Fall => v2::Fall { frame_secs, frames, end_state });
