//! The plain data that a game reads of a building: its pieces and islands.

use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, MaterialId, PartId, PieceId};
use crate::data::math::{Pose, Vec3};
use crate::data::state::{DebrisState, PieceState, Pool, Trigger};
use rapier3d::prelude::RigidBodyHandle;

/// A chunk or a fragment.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Piece<'a> {
    /// Which piece of its building it is.
    pub id: PieceId,
    /// The chunk that it is, or came from.
    pub chunk: ChunkId,
    /// The part that it was cut from.
    pub part: PartId,
    /// What it is made of.
    pub material: MaterialId,
    /// Its shape, in the intact building's space.
    pub solid: &'a Solid,
    /// What it is doing.
    pub state: PieceState,
    /// Takes its solid to the world. For a piece that is gone, where it last was.
    pub pose: Pose,
    /// Of its centre, in m/s.
    pub velocity: Vec3,
    /// From 0, intact, toward 1, about to let go.
    pub damage: f32,
    /// It is held to the world.
    pub anchored: bool,
    /// The pool that its body is from, if it has one and is not rubble.
    pub pool: Option<Pool>,
    /// What its island is in the physics world, and why, once it is loose.
    pub debris: Option<(DebrisState, Trigger)>,
    /// Its slot in the solver that moves it, if it is cosmetic debris and one does.
    pub gpu_slot: Option<u32>,
}

impl Piece<'_> {
    /// Its centre, in the world.
    pub fn centre(&self) -> Vec3 {
        self.pose.transform_point(self.solid.centre)
    }

    /// It is seen, and takes no part in the run: it has no collider, and no ray or damage finds it.
    pub fn is_cosmetic(&self) -> bool {
        matches!(self.debris, Some((DebrisState::Cosmetic | DebrisState::Gpu, _)))
    }

    /// It is still there to be drawn.
    pub fn is_solid(&self) -> bool {
        !matches!(self.state, PieceState::Dust | PieceState::Split)
    }
}

/// Loose pieces that move as one body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IslandView<'a> {
    /// In order. A carved clump stands for those of its voxels that it still carries.
    pub pieces: &'a [PieceId],
    /// The centre of mass, in the world.
    pub centre: Vec3,
    /// In kg.
    pub mass: f32,
    /// Its body in the game's world, unless it is dropping or merged. The game may push it or remove it.
    /// The handle can change in any step.
    pub body: Option<RigidBodyHandle>,
    /// What it is in the physics world.
    pub state: DebrisState,
    /// Why it is in that state.
    pub trigger: Trigger,
    /// It has broken into several islands, which move as one until there are bodies for them.
    pub awaits_split: bool,
}
