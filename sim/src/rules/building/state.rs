//! What differs between a building and its archetype. It knows nothing of physics.

use super::carved::Carved;
use super::causes::Causes;
use super::cosmetic::{CosmeticId, Cosmetics};
use super::hooks::Hooks;
use super::losses::Losses;
use super::support_state::Support;
use crate::data::archetype::Archetype;
use crate::data::geometry::Solid;
use crate::data::id::{BondId, ChunkId, IslandId, PieceId, Table};
use crate::data::math::Pose;
use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::sync::Arc;

/// Where a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Standing,
    Island(IslandId),
    Dust,
    /// The piece was replaced by its fragments.
    Split,
    /// A voxel that is wherever its carved clump is.
    Carried,
    /// The piece is only seen, and takes no more part in the run.
    Cosmetic(CosmeticId),
}

impl Holder {
    pub fn island(self) -> Option<IslandId> {
        if let Self::Island(id) = self { Some(id) } else { None }
    }

    pub fn is_solid(self) -> bool {
        matches!(self, Self::Standing | Self::Island(_))
    }
}

#[derive(Clone, Debug)]
pub struct PieceSlot {
    pub holder: Holder,
    /// Health goes from 1 down to 0.
    pub health: f32,
    pub anchored: bool,
    /// A player would say that it no longer stands.
    pub has_gone: bool,
    /// Where it was when it turned to dust or split, as a place in the state's list of such poses.
    end: Option<NonZeroU32>,
    pub carved: Option<Carved>,
}

impl PieceSlot {
    fn held_by(holder: Holder) -> Self {
        Self { holder, ..Self::new(false) }
    }

    pub fn new(anchored: bool) -> Self {
        Self { holder: Holder::Standing, health: 1.0, anchored, has_gone: false, end: None, carved: None }
    }
}

#[derive(Clone, Debug)]
pub enum FragmentSolid {
    /// The number is the place among the archetype's fragments.
    Voxel(u32),
    /// The solid is a copy, so that its collision shapes go when the building does, and do not pile up in the archetype.
    Baked(u32, Arc<Solid>),
    Cut(Arc<Solid>),
}

impl FragmentSolid {
    pub fn baked(archetype: &Archetype, index: u32) -> Self {
        Self::Baked(index, archetype.baked.fragments[index as usize].clone().into())
    }
}

#[derive(Clone, Debug)]
pub struct Fragment {
    pub parent: ChunkId,
    pub solid: FragmentSolid,
}

#[derive(Clone, Default)]
pub struct State {
    pub pieces: Table<PieceId, PieceSlot>,
    /// The pieces that come after the chunks.
    pub fragments: Vec<Fragment>,
    pub(super) ends: Vec<Pose>,
    /// Each bond's health, from 1 down to 0, at which it is broken.
    pub bonds: Table<BondId, f32>,
    /// The broken bonds that have only yielded. Each is a hinge once its two chunks are in different groups.
    pub yielded: BTreeSet<BondId>,
    /// The ends of the bonds broken since the last split. The next search for islands starts from these, and drains them.
    pub connectivity_seeds: Vec<ChunkId>,
    pub cosmetics: Cosmetics,
    pub support: Support,
    pub causes: Causes,
    /// An intact building has hooks too.
    pub hooks: Hooks,
    pub losses: Losses,
    /// A number that grows whenever a bond, an anchor or what stands changes.
    pub revision: u64,
    pub islands_made: u32,
    /// How many timers its debris has started, which spreads their first checks.
    pub timers_started: u32,
    pub bonds_broken: u64,
    pub dust_volume: f64,
}

impl State {
    pub fn new(archetype: &Archetype, extra_anchors: &[ChunkId]) -> Self {
        let mut pieces: Table<PieceId, _> =
            archetype.chunks().iter().map(|chunk| PieceSlot::new(chunk.anchor)).collect();
        extra_anchors.iter().for_each(|&chunk| pieces[PieceId::from(chunk)].anchored = true);
        Self {
            ends: Vec::with_capacity(pieces.len()),
            pieces,
            bonds: Table::filled(archetype.bonds().len(), 1.0),
            support: Support::new(archetype),
            causes: Causes::new(archetype),
            losses: Losses::new(archetype),
            ..Self::default()
        }
    }

    pub fn add_fragment(&mut self, fragment: Fragment, holder: Holder) -> PieceId {
        self.fragments.push(fragment);
        let piece = self.pieces.push(PieceSlot::held_by(holder));
        // A piece can end in a step in which nothing breaks, and such a step must not allocate.
        self.ends.reserve(self.pieces.len() - self.ends.len());
        piece
    }

    /// Where a piece was when it turned to dust or split, if it has.
    pub fn ended_at(&self, piece: PieceId) -> Option<Pose> {
        Some(self.ends[self.pieces.get(piece)?.end?.get() as usize - 1])
    }

    pub fn note_end(&mut self, piece: impl Into<PieceId>, pose: Pose) {
        let slot = &mut self.pieces[piece.into()];
        if let Some(end) = slot.end {
            self.ends[end.get() as usize - 1] = pose;
        } else {
            self.ends.push(pose);
            slot.end = NonZeroU32::new(self.ends.len() as u32);
        }
    }

    pub fn chunk(&self, chunk: ChunkId) -> &PieceSlot {
        &self.pieces[PieceId::from(chunk)]
    }

    pub fn chunk_mut(&mut self, chunk: ChunkId) -> &mut PieceSlot {
        &mut self.pieces[PieceId::from(chunk)]
    }

    pub fn stands(&self, chunk: ChunkId) -> bool {
        self.chunk(chunk).holder == Holder::Standing
    }

    pub fn holds(&self, bond: BondId) -> bool {
        self.bonds[bond] > 0.0
    }

    /// Breaks a bond, and leaves it joining its chunks as a hinge.
    pub fn give_way(&mut self, archetype: &Archetype, bond: BondId) {
        if self.holds(bond) {
            self.weaken(archetype, bond, 1.0);
            self.yielded.extend((!self.holds(bond)).then_some(bond));
        }
    }

    /// Parts a bond that has yielded.
    pub fn part(&mut self, bond: BondId) {
        self.revision += u64::from(self.yielded.remove(&bond));
    }

    /// Lets a leaf that is still held shut swing on its hinge. That is no damage.
    pub fn unlatch(&mut self, archetype: &Archetype, bond: BondId) {
        if self.holds(bond) {
            self.bonds[bond] = 0.0;
            self.yielded.insert(bond);
            self.revision += 1;
            self.connectivity_seeds.extend(archetype.bonds()[bond].chunks);
        }
    }

    /// Takes a leaf off its hinge, whether it is shut or swings.
    pub fn unhinge(&mut self, archetype: &Archetype, bond: BondId) {
        self.unlatch(archetype, bond);
        self.part(bond);
    }

    /// Takes `damage`, a share of full health, from a bond. All of it also parts one that has yielded.
    pub fn weaken(&mut self, archetype: &Archetype, bond: BondId, damage: f32) {
        // A leaf stays on its chunk wherever that goes, and only force tears it off.
        if archetype.pivot(bond).is_some() && !self.hooks.is_performing {
            return self.unlatch(archetype, bond);
        }
        if damage >= 1.0 {
            self.part(bond);
        }
        if !self.holds(bond)
            || archetype.bonds()[bond].chunks.iter().all(|&chunk| self.hooks.protects(archetype, chunk))
        {
            return;
        }
        self.bonds[bond] = (self.bonds[bond] - damage).max(0.0);
        self.revision += 1;
        if !self.holds(bond) {
            self.bonds_broken += 1;
            self.causes.note_bond(bond);
            self.connectivity_seeds.extend(archetype.bonds()[bond].chunks);
        }
    }

    pub fn unanchor(&mut self, chunk: ChunkId) {
        if self.hooks.is_foundation(chunk) {
            return;
        }
        self.causes.note_freed(chunk);
        self.revision += 1;
        self.chunk_mut(chunk).anchored = false;
        self.connectivity_seeds.push(chunk);
    }

    /// Frees a chunk from its neighbours and from the world.
    pub fn detach(&mut self, archetype: &Archetype, chunk: ChunkId) {
        self.unanchor(chunk);
        for link in archetype.graph.links(chunk) {
            self.weaken(archetype, link.bond, 1.0);
        }
    }
}
