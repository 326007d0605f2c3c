//! Saves and set pieces.

use super::Event;
use crate::data::formats::v1::Solid;
use serde::{Deserialize, Serialize};

/// A translation, then a quaternion's x, y, z and w.
pub(crate) type Pose = ([f32; 3], [f32; 4]);
/// A centre and a rotation, then the linear and angular velocity and the rate of fall of a piece that moves.
pub(crate) type Flight = (Pose, Option<([f32; 3], [f32; 3], f32)>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Save {
    pub buildings: Vec<SavedBuilding>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedBuilding {
    pub name: String,
    pub place: Pose,
    pub checksum: u64,
    pub protected: Vec<u32>,
    pub damage: Option<(Frame, EndState)>,
}

/// The second record of a save, which version 1 lacks. Its buildings are in the order of the first.
#[derive(Serialize, Deserialize)]
pub(crate) struct InProgress {
    pub buildings: Vec<Underway>,
    pub balls: Vec<Ball>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Ball {
    pub at: [f32; 3],
    pub velocity: [f32; 3],
    pub mass: f32,
    pub radius: f32,
    pub age_secs: f32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Underway {
    pub given_up: Vec<u32>,
    pub failed_storeys: Vec<u32>,
    pub falling_storeys: Vec<u32>,
    pub fastest_fall: f32,
    pub crushed_at: f32,
    pub groans: Vec<(u32, f32)>,
    pub releases: Vec<Release>,
    pub folds: Vec<Fold>,
    pub bundles: Vec<u32>,
    pub unsplit: Vec<u32>,
    pub gone: Vec<u32>,
    pub recent_joules: f32,
    pub instigator: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Release {
    pub due: f32,
    pub chunks: Vec<u32>,
    pub storey: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Fold {
    pub ends: f32,
    pub storey: u32,
    pub columns: Vec<u32>,
    pub carried: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SetPiece {
    pub building: String,
    pub scale: f32,
    pub checksum: u64,
    pub fall: Fall,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Fall {
    pub frame_secs: f32,
    pub frames: Vec<Frame>,
    pub end_state: EndState,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Frame {
    pub changes: Vec<PieceChange>,
    pub poses: Vec<(u32, Pose)>,
    pub events: Vec<Event>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum PieceChange {
    Fragment(u32, u32),
    Shard(u32, Solid),
    Carved(u32),
    Island(Vec<u32>),
    Dust(u32, Option<Pose>),
    Split(u32, Option<Pose>),
    // Version 1 ends here.
    Yielded(u32),
    Parted(u32),
    Cosmetic { piece: u32, flight: Flight, is_solved: bool },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EndState {
    pub bonds: Vec<(u32, u8)>,
    pub chunks: Vec<(u32, u8)>,
    pub unanchored: Vec<u32>,
    pub crushed_storeys: Vec<u32>,
    pub flying: Vec<(u32, [[f32; 3]; 2])>,
    pub wedged: Vec<u32>,
}
