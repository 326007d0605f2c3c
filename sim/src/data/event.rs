//! What a step tells the game has happened.

use crate::data::archetype::Archetype;
use crate::data::id::{BondId, BuildingId, MaterialId, PartId, PieceId, StoreyId};
use crate::data::math::{Pose, Vec3};
use crate::data::state::{DebrisState, Lod, Overload, Pool, Trigger};
use rapier3d::prelude::RigidBodyHandle;

/// Whoever the game says did something: a player, a team or a weapon. Topple only passes it on, in events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instigator(pub u64);

/// Something that happened in the last step. Points are in the world's space.
///
/// `by` is whoever last damaged the building, directly or through the debris of another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
#[non_exhaustive]
pub enum Event {
    /// A hit did damage, whether or not it `broke` anything.
    #[non_exhaustive]
    Hit { building: BuildingId, material: MaterialId, at: Vec3, joules: f32, broke: bool, by: Option<Instigator> },
    /// A `piece` of this `volume`, in m³, broke into this many `fragments`, which have the ids from `first` on.
    #[non_exhaustive]
    Shattered {
        building: BuildingId,
        piece: PieceId,
        material: MaterialId,
        at: Vec3,
        volume: f32,
        first: PieceId,
        fragments: u32,
    },
    /// A piece of this `volume`, in m³, turned to dust.
    #[non_exhaustive]
    Dust { building: BuildingId, material: MaterialId, at: Vec3, volume: f32, velocity: Vec3 },
    /// Debris of this `mass`, in kg, ran into something.
    #[non_exhaustive]
    Impact { building: BuildingId, material: MaterialId, at: Vec3, mass: f32, joules: f32 },
    /// The island whose first piece is `piece` entered a new `state`.
    #[non_exhaustive]
    Debris { building: BuildingId, piece: PieceId, state: DebrisState, trigger: Trigger, by: Option<Instigator> },
    /// The island whose first piece is `piece` turns to dust, to free a body of a full `pool`.
    #[non_exhaustive]
    Evicted { building: BuildingId, piece: PieceId, pool: Pool },
    /// Pieces that stood came loose together, as a body of this `mass`, in kg.
    #[non_exhaustive]
    Loosened { building: BuildingId, material: MaterialId, at: Vec3, mass: f32, pieces: u32 },
    /// A storey rule has given a storey up. It goes in `seconds`, and then `sags` if it stands on columns that fold.
    #[non_exhaustive]
    StoreyGroans { building: BuildingId, storey: StoreyId, at: Vec3, seconds: f32, sags: bool },
    /// A bond of a standing building failed under this `stress`, in Pa.
    #[non_exhaustive]
    Overloaded { building: BuildingId, bond: BondId, at: Vec3, kind: Overload, stress: f32 },
    /// A `bond` gave way, perhaps with others beside it, and is now a hinge between two groups of pieces.
    #[non_exhaustive]
    Yielded { building: BuildingId, bond: BondId, at: Vec3 },
    /// The hinge at this `bond` has been turned or stretched too far, or has lost its joint to a heavier one.
    #[non_exhaustive]
    Parted { building: BuildingId, bond: BondId, at: Vec3 },
    /// A storey's carriers begin to let go.
    #[non_exhaustive]
    StoreyFailed { building: BuildingId, storey: StoreyId, by: Option<Instigator> },
    /// Half of a `part` or less still stands. It stood around `at`.
    #[non_exhaustive]
    PartLost { building: BuildingId, part: PartId, at: Vec3, by: Option<Instigator> },
    /// Half of a building or less still stands.
    #[non_exhaustive]
    Collapsed { building: BuildingId, by: Option<Instigator> },
    /// A building at LOD2 took more than its collapse energy.
    #[non_exhaustive]
    Felled { building: BuildingId },
    /// A building changed its level of detail.
    #[non_exhaustive]
    LodChanged { building: BuildingId, lod: Lod },
    /// A building was stood again, by a reset or a load. Its fragments are gone, and their ids will name others.
    #[non_exhaustive]
    Reset { building: BuildingId },
    /// A kinematic `body` broke something. A dynamic one would have been given this `impulse`, in N·s.
    #[non_exhaustive]
    Resisted { body: RigidBodyHandle, at: Vec3, impulse: Vec3 },
}

impl Event {
    fn building_mut(&mut self) -> Option<&mut BuildingId> {
        match self {
            Self::Hit { building, .. }
            | Self::Shattered { building, .. }
            | Self::Dust { building, .. }
            | Self::Impact { building, .. }
            | Self::Debris { building, .. }
            | Self::Evicted { building, .. }
            | Self::Loosened { building, .. }
            | Self::StoreyGroans { building, .. }
            | Self::Overloaded { building, .. }
            | Self::Yielded { building, .. }
            | Self::Parted { building, .. }
            | Self::StoreyFailed { building, .. }
            | Self::PartLost { building, .. }
            | Self::Collapsed { building, .. }
            | Self::Felled { building }
            | Self::Reset { building }
            | Self::LodChanged { building, .. } => Some(building),
            Self::Resisted { .. } => None,
        }
    }

    /// The building that it happened to, if it is about one.
    pub fn building(&self) -> Option<BuildingId> {
        { *self }.building_mut().copied()
    }

    /// The same event in a world where the building has another id.
    pub(crate) fn renamed(mut self, rename: impl Fn(BuildingId) -> Option<BuildingId>) -> Option<Self> {
        if let Some(building) = self.building_mut() {
            *building = rename(*building)?;
        }
        Some(self)
    }

    /// For a set piece: the same event in another building, carried by `pose`. Nothing if it is not to be seen or heard.
    pub(crate) fn moved_to(
        mut self,
        building: BuildingId,
        pose: &Pose,
        instigator: Option<Instigator>,
    ) -> Option<Self> {
        if let Self::Hit { by, .. } | Self::StoreyFailed { by, .. } = &mut self {
            *by = instigator;
        }
        match &mut self {
            Self::Dust { at, velocity, .. } => {
                (*at, *velocity) = (pose.transform_point(*at), pose.rotation * *velocity)
            }
            Self::Hit { at, .. }
            | Self::Shattered { at, .. }
            | Self::Impact { at, .. }
            | Self::Loosened { at, .. }
            | Self::Yielded { at, .. }
            | Self::Parted { at, .. }
            | Self::StoreyGroans { at, .. } => *at = pose.transform_point(*at),
            Self::StoreyFailed { .. } => {}
            _ => return None,
        }
        self.renamed(|_| Some(building))
    }

    /// Whether the material, part, storey or bond that it names exists. One from a file may name anything.
    pub(crate) fn fits(&self, archetype: &Archetype) -> bool {
        match *self {
            Self::Hit { material, .. }
            | Self::Shattered { material, .. }
            | Self::Dust { material, .. }
            | Self::Impact { material, .. }
            | Self::Loosened { material, .. } => archetype.materials().get(material).is_some(),
            Self::StoreyGroans { storey, .. } | Self::StoreyFailed { storey, .. } => {
                archetype.storeys().get(storey).is_some()
            }
            Self::PartLost { part, .. } => archetype.parts().get(part).is_some(),
            Self::Overloaded { bond, .. } | Self::Yielded { bond, .. } | Self::Parted { bond, .. } => {
                archetype.bonds().get(bond).is_some()
            }
            _ => true,
        }
    }
}
