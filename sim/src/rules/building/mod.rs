//! One building in the world. Untouched, it is a shared archetype, a pose and one collider.

mod carved;
mod causes;
mod colliders;
mod energy;
mod facts;
mod hooks;
pub(crate) mod losses;
mod spawn;
mod state;
mod tuned;
mod view;

pub use causes::{Cause, Reason, Striker};
pub(crate) use causes::{CauseId, Causes};
pub(crate) use colliders::{refresh_surfaces, remove_standing, stand_intact, take_standing, wake};
pub use energy::EnergySource;
pub use facts::{IslandView, Piece, PieceState, StoreySupport, Tally};
pub use hooks::Instigator;
pub use spawn::Spawn;
pub(crate) use state::{Fragment, FragmentSolid, Holder, PieceSlot, State};
pub(crate) use tuned::Tuned;
pub use view::BuildingView;

use crate::data::Name;
use crate::data::archetype::Archetype;
use crate::data::design::{Budgets, Lifecycle, Overrides, Physical};
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, Id, MaterialId, PieceId};
use crate::data::math::{Aabb, Pose};
use crate::rules::support::loads::AtRest;
use crate::runtime::lod::Lod;
use energy::EnergySum;
use rapier3d::prelude::ColliderHandle;
use std::sync::Arc;

slotmap::new_key_type! {
    /// A spawned building. After a despawn it names nothing, and is harmless.
    pub struct BuildingId;
}

/// Stores an id as a number. It means something only beside the others of its file.
pub(crate) mod stored_id {
    use super::BuildingId;
    use serde::{Deserialize, Deserializer, Serializer};
    use slotmap::{Key, KeyData};

    pub fn serialize<S: Serializer>(id: &BuildingId, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(id.data().as_ffi())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BuildingId, D::Error> {
        u64::deserialize(deserializer).map(|number| KeyData::from_ffi(number).into())
    }
}

/// An island of this share of its building is a collapse, and can fell a neighbour.
const BULK_SHARE: f64 = 0.1;

/// The pieces of one building that move as one: all that stands, or one island.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Group {
    pub building: BuildingId,
    pub holder: Holder,
}

impl Group {
    pub fn standing(building: BuildingId) -> Self {
        Self { building, holder: Holder::Standing }
    }
}

#[derive(Clone)]
pub(crate) struct Instance {
    pub name: Name,
    /// Already scaled.
    pub archetype: Arc<Archetype>,
    pub pose: Pose,
    /// The box around where it stood, in the world.
    pub bounds: Aabb,
    pub tuned: Arc<Tuned>,
    /// Its archetype's and its placement's together, but for materials, which are in `tuned`.
    pub overrides: Overrides,
    /// The site's, with the overrides applied.
    pub lifecycle: Lifecycle,
    pub is_prop: bool,
    /// How many times it has been stood again.
    pub resets: u32,
    pub extra_anchors: Vec<ChunkId>,
    /// Under `Stress`, the answer for the untouched building, which a woken one starts from.
    pub at_rest: Option<Arc<AtRest>>,
    pub lod: Lod,
    pub energy: EnergySum,
    /// The one collider, until the building is woken.
    pub intact: Option<ColliderHandle>,
    /// Empty until the building is woken.
    pub state: State,
}

impl Instance {
    pub fn new(archetype: Arc<Archetype>, pose: Pose, tuned: Arc<Tuned>, anchor_to: &[Aabb]) -> Self {
        let extra_anchors = anchor_to.iter().flat_map(|bounds| colliders::chunks_touching(&archetype, &pose, bounds));
        Self {
            extra_anchors: extra_anchors.collect(),
            bounds: archetype.bounds().transform_by(&pose),
            overrides: Overrides::default(),
            lifecycle: Lifecycle::default(),
            is_prop: false,
            resets: 0,
            name: Name::default(),
            archetype,
            pose,
            tuned,
            at_rest: None,
            lod: Lod::Full,
            energy: EnergySum::default(),
            intact: None,
            state: State::default(),
        }
    }

    /// Whether a file that names a building by its name and place means this one.
    pub fn is(&self, name: &Name, pose: &Pose) -> bool {
        self.name == *name
            && self.pose.translation.distance(pose.translation) < 0.01
            && self.pose.rotation.dot(pose.rotation).abs() > 1.0 - 1e-5
    }

    /// Counts those of the chunks that have just stopped standing.
    pub fn count_fallen(&mut self, chunks: &[ChunkId]) {
        self.state.revision += 1;
        for &chunk in chunks {
            self.state.fallen_volume += if self.state.stands(chunk) { 0.0 } else { f64::from(self.stood(chunk)) };
        }
    }

    pub fn is_awake(&self) -> bool {
        !self.state.pieces.is_empty()
    }

    pub fn is_overloaded_at_rest(&self) -> bool {
        self.at_rest.as_ref().is_some_and(|at_rest| !at_rest.failures.is_empty())
    }

    /// Whether an island of this volume is a large part of the building.
    pub fn is_bulk(&self, volume: f32, budgets: &Budgets) -> bool {
        volume >= budgets.large_volume && f64::from(volume) >= self.archetype.volume() * BULK_SHARE
    }

    pub fn holder(&self, piece: impl Into<PieceId>) -> Holder {
        self.state.pieces.get(piece.into()).map_or(Holder::Standing, |slot| slot.holder)
    }

    fn fragment(&self, piece: PieceId) -> Option<&Fragment> {
        piece.index().checked_sub(self.archetype.chunks().len()).map(|index| &self.state.fragments[index])
    }

    /// The chunk that the piece is, unless it is a fragment.
    pub fn as_chunk(&self, piece: PieceId) -> Option<ChunkId> {
        self.fragment(piece).is_none().then_some(ChunkId(piece.0))
    }

    /// The chunk that the piece is, or came from.
    pub fn chunk_of(&self, piece: PieceId) -> ChunkId {
        self.fragment(piece).map_or(ChunkId(piece.0), |fragment| fragment.parent)
    }

    pub fn solid(&self, piece: PieceId) -> &Solid {
        match self.fragment(piece).map(|fragment| &fragment.solid) {
            None => &self.archetype.chunks()[ChunkId(piece.0)].solid,
            Some(&FragmentSolid::Baked(index)) => &self.archetype.baked.fragments[index as usize],
            Some(FragmentSolid::Cut(solid)) => solid,
        }
    }

    pub fn material_id(&self, piece: PieceId) -> MaterialId {
        self.archetype.chunks()[self.chunk_of(piece)].material
    }

    pub fn material(&self, piece: impl Into<PieceId>) -> &Physical {
        let chunk = self.chunk_of(piece.into());
        let materials = if self.is_protected(chunk) { &self.tuned.unbreakable } else { &self.tuned.materials };
        &materials[self.archetype.chunks()[chunk].material]
    }

    pub fn volume_of(&self, pieces: &[PieceId]) -> f32 {
        pieces.iter().flat_map(|&piece| self.matter(piece)).map(|piece| self.solid(piece).volume).sum()
    }
}
