//! One building in the world. Untouched, it is only a shared archetype and a pose.

pub mod carved;
pub mod causes;
pub mod cosmetic;
pub mod energy;
pub mod hooks;
pub mod losses;
pub mod state;
pub mod support_state;
pub mod tally;

use crate::data::Name;
use crate::data::archetype::Archetype;
use crate::data::design::{Budgets, Lifecycle, Overrides, Physical};
use crate::data::geometry::Solid;
use crate::data::id::{BuildingId, ChunkId, Id, MaterialId, PieceId};
use crate::data::math::{Aabb, Pose};
use crate::data::stamp::Stamp;
use crate::data::state::Lod;
use crate::data::tuned::Tuned;
use crate::data::tuning::Tuning;
use energy::EnergySum;
use slotmap::SlotMap;
use state::{Fragment, FragmentSolid, Holder, State};
use std::sync::Arc;

pub type Buildings = SlotMap<BuildingId, Instance>;

/// An island of this share of its building is a collapse, and can fell a neighbour.
const BULK_SHARE: f64 = 0.1;

/// The pieces of one building that move as one: all that stands, or one island.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    pub building: BuildingId,
    pub holder: Holder,
}

impl Group {
    pub fn standing(building: BuildingId) -> Self {
        Self { building, holder: Holder::Standing }
    }
}

#[derive(Clone)]
pub struct Instance {
    pub name: Name,
    pub user_data: u64,
    /// The archetype is already scaled.
    pub archetype: Arc<Archetype>,
    pub pose: Pose,
    /// The box around where it stood, in the world.
    pub bounds: Aabb,
    pub tuned: Arc<Tuned>,
    /// What that was made from, unless it is the archetype's own tuning.
    pub tuning: Option<Arc<Tuning>>,
    /// The overrides of its archetype and its placement together. Those of materials are in `tuned`.
    pub overrides: Overrides,
    /// The world's lifecycle, with the overrides applied.
    pub lifecycle: Lifecycle,
    pub is_prop: bool,
    /// How many times it has been stood again.
    pub resets: u32,
    /// How many times a save has given it damage.
    pub loads: u32,
    pub extra_anchors: Vec<ChunkId>,
    /// Those of them that reach deep into scenery, in order.
    pub embedded: Vec<ChunkId>,
    pub lod: Lod,
    pub energy: EnergySum,
    /// The stamp of its pieces as they are, and of how they were before the last step that changed any.
    pub stamps: [Stamp; 2],
    /// The state is empty until the building is first damaged, which makes it active.
    pub state: State,
}

impl Instance {
    pub fn new(archetype: Arc<Archetype>, pose: Pose, tuned: Arc<Tuned>, extra_anchors: Vec<ChunkId>) -> Self {
        Self {
            extra_anchors,
            embedded: Vec::new(),
            user_data: 0,
            bounds: archetype.bounds().transform_by(&pose),
            overrides: Overrides::default(),
            lifecycle: Lifecycle::default(),
            is_prop: false,
            resets: 0,
            loads: 0,
            tuning: None,
            name: Name::default(),
            archetype,
            pose,
            tuned,
            lod: Lod::Full,
            energy: EnergySum::default(),
            stamps: [Stamp::next(); 2],
            state: State::default(),
        }
    }

    /// Whether a file that names a building by its name and place means this one.
    pub fn is(&self, name: &Name, pose: &Pose) -> bool {
        self.name == *name
            && self.pose.translation.distance(pose.translation) < 0.01
            && self.pose.rotation.dot(pose.rotation).abs() > 1.0 - 1e-5
    }

    /// Returns a number that changes whenever its state is replaced, and does not follow from what it was.
    pub fn epoch(&self) -> u32 {
        self.resets.wrapping_add(self.loads)
    }

    pub fn is_active(&self) -> bool {
        !self.state.pieces.is_empty()
    }

    /// Gives the building state of its own.
    pub fn activate(&mut self) {
        let hooks = std::mem::take(&mut self.state.hooks);
        self.state = State { hooks, ..State::new(&self.archetype, &self.extra_anchors) };
        self.stamps = [Stamp::next(); 2];
    }

    /// Makes the building intact again.
    pub fn deactivate(&mut self) {
        self.state = State::default();
        self.stamps = [Stamp::next(); 2];
    }

    /// Notes that some of its pieces have changed, in the step that `began` with this stamp.
    pub fn restamp(&mut self, began: Stamp) {
        let [now, before] = self.stamps;
        self.stamps = [Stamp::next(), if now < began { now } else { before }];
    }

    /// Whether an island of this volume is a large part of the building.
    pub fn is_bulk(&self, volume: f32, budgets: &Budgets) -> bool {
        volume >= budgets.large_volume && f64::from(volume) >= self.archetype.volume() * BULK_SHARE
    }

    /// Whether a support rule has given up all of these pieces.
    pub fn is_given_up<P: Into<PieceId> + Copy>(&self, pieces: &[P]) -> bool {
        pieces.iter().all(|&piece| self.state.support.failing.get(self.chunk_of(piece.into())) == Some(&true))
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
            Some(&FragmentSolid::Voxel(index)) => &self.archetype.baked.fragments[index as usize],
            Some(FragmentSolid::Baked(_, solid) | FragmentSolid::Cut(solid)) => solid,
        }
    }

    /// Whether a chunk is a clump of voxels.
    pub fn is_clump(&self, chunk: ChunkId) -> bool {
        let baked = &self.archetype.chunks()[chunk];
        self.archetype.parts()[baked.part].is_voxels && !self.archetype.fragments(baked).is_empty()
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
