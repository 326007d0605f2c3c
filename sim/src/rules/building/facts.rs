//! The plain data that a game reads of a building: pieces, islands and storeys.

#[cfg(doc)]
use crate::data::design::Rule;
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, MaterialId, PartId, PieceId, StoreyId};
use crate::data::math::{Pose, Vec3};
use crate::runtime::debris::{DebrisState, Pool, Trigger};
use rapier3d::prelude::RigidBodyHandle;

/// What a piece is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PieceState {
    /// Fixed where it was built.
    Standing,
    /// Part of a body that is awake, or on its way down with none.
    Moving,
    /// Part of a body that is asleep, or rubble.
    Resting,
    /// Gone.
    Dust,
    /// Replaced by its fragments.
    Split,
}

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
}

impl Piece<'_> {
    /// Its centre, in the world.
    pub fn centre(&self) -> Vec3 {
        self.pose.transform_point(self.solid.centre)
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
    pub body: Option<RigidBodyHandle>,
    /// What it is in the physics world.
    pub state: DebrisState,
    /// Why.
    pub trigger: Trigger,
}

/// One measure of what is left of a storey.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// What is left.
    pub now: f32,
    /// What there was at the start.
    pub original: f32,
    /// The share under which the storey fails, if the building has the rule.
    pub fails_under: Option<f32>,
}

impl Tally {
    /// What is left, from 0 to 1.
    pub fn share(&self) -> f32 {
        if self.original > 0.0 { self.now / self.original } else { 1.0 }
    }

    pub(crate) fn fails(&self) -> bool {
        // Exactly at the threshold stands, whatever the rounding.
        self.fails_under.is_some_and(|least| self.share() < least - 1e-5)
    }
}

/// How well a storey is carried.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StoreySupport {
    /// Which storey.
    pub storey: StoreyId,
    /// What [`Rule::Counter`] reads: its standing carriers, each worth its material's `support`.
    pub count: Tally,
    /// What [`Rule::Margin`] reads: the area that is solid from floor to ceiling, times `support`.
    pub area: Tally,
    /// A rule has let it go.
    pub failed: bool,
    /// It has failed, and groans: its carriers are yet to let go.
    pub is_groaning: bool,
    /// How far what it carries should be drawn below its pose, in metres. Colliders do not sag.
    pub sag: f32,
}
