//! Makes recorded changes to a building's pieces. They come from files, so each is checked first.

use super::recorded::{PieceChange, RecordedPose};
use crate::data::archetype::Breakup;
use crate::data::flight::Flight;
use crate::data::id::{BuildingId, ChunkId, Id, IslandId, PieceId};
use crate::data::report::{Launch, Moved};
use crate::data::state::PieceState;
use crate::data::time::Time;
use crate::rules::building::Instance;
use crate::rules::building::cosmetic::{Cosmetic, Driver};
use crate::rules::building::state::{Fragment, FragmentSolid, Holder};
use crate::runtime::cosmetic;
use crate::runtime::debris::{Debris, kinematic};
use crate::runtime::world::World;
use rapier3d::prelude::RigidBodyHandle;

/// Changes an active building. It touches no physics, and lists what the physics world must be told.
pub struct Applier<'a> {
    pub debris: &'a mut Debris,
    pub world: &'a mut World,
    building: BuildingId,
    /// The time that the changes were recorded at.
    since: Time,
    /// The chunks that have stopped standing, or have been carved.
    fallen: Vec<ChunkId>,
    /// The clumps that have lost voxels.
    carved: Vec<ChunkId>,
    /// The bodies of islands that have lost pieces.
    orphans: Vec<RigidBodyHandle>,
}

impl<'a> Applier<'a> {
    pub fn new(debris: &'a mut Debris, world: &'a mut World, building: BuildingId, since: Time) -> Self {
        Self { debris, world, building, since, fallen: Vec::new(), carved: Vec::new(), orphans: Vec::new() }
    }

    pub fn instance(&mut self) -> &mut Instance {
        &mut self.world.buildings[self.building]
    }

    /// Returns nothing, and changes nothing, if the change names what is not there.
    pub fn apply(&mut self, change: &PieceChange) -> Option<()> {
        match *change {
            PieceChange::Fragment(parent, index) => {
                self.instance().archetype.baked.fragments.get(index as usize)?;
                let solid = FragmentSolid::baked(&self.instance().archetype, index);
                self.add_fragment(parent, solid)
            }
            PieceChange::Shard(parent, ref solid) => {
                let is_sound = self.instance().archetype.baked.can_hold(solid);
                self.add_fragment(parent, FragmentSolid::Cut(is_sound.then(|| solid.clone())?))
            }
            PieceChange::Carved(clump) => self.open(clump),
            PieceChange::Island(ref pieces) => self.join(pieces).map(drop),
            PieceChange::Dust(piece, place) => self.end(piece, place, Holder::Dust),
            PieceChange::Split(piece, place) => self.end(piece, place, Holder::Split),
            PieceChange::Cosmetic { piece, ref flight, is_solved } => {
                let flight = flight.is_plausible().then(|| flight.carried_by(&self.instance().pose))?;
                self.make_cosmetic(piece, flight, Driver::Recording { was_solved: is_solved })
            }
            PieceChange::Yielded(bond) => {
                let state = &mut self.instance().state;
                *state.bonds.get_mut(bond.index())? = 0.0;
                state.yielded.insert(bond);
                Some(())
            }
            PieceChange::Parted(bond) => {
                self.instance().state.part(bond);
                Some(())
            }
        }
    }

    /// Adds a fragment, or a shard that was cut here and so needs no check.
    pub fn grow(&mut self, change: &PieceChange) -> Option<()> {
        match *change {
            PieceChange::Shard(parent, ref solid) => self.add_fragment(parent, FragmentSolid::Cut(solid.clone())),
            _ => self.apply(change),
        }
    }

    /// Makes cosmetic debris of a piece, which falls by Topple's own paths from this flight in the world.
    pub fn launch(&mut self, piece: PieceId, flight: Flight) -> Option<()> {
        self.make_cosmetic(piece, Flight { fall: -self.world.gravity.y, ..flight }, Driver::Path)
    }

    /// The chunks whose standing colliders are out of date, in order, and the bodies that are no island's any more.
    pub fn finish(mut self) -> (Vec<ChunkId>, Vec<RigidBodyHandle>) {
        for clump in std::mem::take(&mut self.carved) {
            let instance = self.instance();
            if instance.holder(clump).is_solid() && instance.matter(clump.into()).next().is_none() {
                self.end(clump.into(), None, Holder::Split);
            }
        }
        self.fallen.sort_unstable();
        self.fallen.dedup();
        (self.fallen, self.orphans)
    }

    /// A new fragment is dust until a change says what became of it.
    fn add_fragment(&mut self, parent: ChunkId, solid: FragmentSolid) -> Option<()> {
        let instance = self.instance();
        if instance.archetype.chunks().get(parent).is_none() || instance.carved(parent).is_some() {
            return None;
        }
        let piece = instance.state.add_fragment(Fragment { parent, solid }, Holder::Dust);
        instance.state.dust_volume += f64::from(instance.solid(piece).volume);
        Some(())
    }

    fn open(&mut self, clump: ChunkId) -> Option<()> {
        let (building, instance) = (self.building, &mut self.world.buildings[self.building]);
        let Breakup::Fragments { first, count: count @ 1.. } = instance.archetype.chunks().get(clump)?.breakup else {
            return None;
        };
        let is_whole = instance.carved(clump).is_none() && instance.state.stands(clump);
        if !is_whole || instance.voxels(clump).next().is_none() {
            return None;
        }
        let pose = instance.pose;
        instance.state.note_end(clump, pose);
        (first..first + count).for_each(|fragment| instance.add_voxel(clump, fragment));
        let voxels = instance.matter(clump.into()).map(|piece| (piece, PieceState::Standing));
        let moved = [(clump.into(), PieceState::Split)].into_iter().chain(voxels);
        self.world.report.moved.extend(moved.map(|(piece, state)| Moved { building, piece, state, pose }));
        self.fallen.push(clump);
        Some(())
    }

    /// Makes an island of chunks, or of one fragment.
    pub fn join(&mut self, pieces: &[PieceId]) -> Option<IslandId> {
        let instance = self.instance();
        let last = pieces.last().filter(|&&last| instance.state.pieces.get(last).is_some())?;
        let has_matter = |&piece: &PieceId| instance.matter(piece).next().is_some();
        let is_one_kind = pieces.len() == 1 || instance.as_chunk(*last).is_some();
        if !(pieces.is_sorted_by(|a, b| a < b) && is_one_kind && pieces.iter().all(has_matter)) {
            return None;
        }
        self.take(pieces);
        Some(kinematic::create(self.debris, &mut self.world.buildings, self.world.now, self.building, pieces))
    }

    fn make_cosmetic(&mut self, piece: PieceId, flight: Flight, driver: Driver) -> Option<()> {
        let (building, instance) = (self.building, self.instance());
        instance.state.pieces.get(piece).filter(|slot| slot.carved.is_none() && flight.is_plausible())?;
        if instance.cosmetic(piece).is_none() {
            self.take(&[piece]);
            self.world.report.launches.push(Launch { building, piece, push: None });
        }
        cosmetic::set(self.world, building, Cosmetic::new(piece, driver, flight, self.since));
        Some(())
    }

    fn end(&mut self, piece: PieceId, place: Option<RecordedPose>, holder: Holder) -> Option<()> {
        let (building, instance) = (self.building, self.instance());
        instance.state.pieces.get(piece)?;
        let pose = place.map_or(Some(instance.pose), RecordedPose::pose)?;
        self.take(&[piece]);
        let instance = self.instance();
        let is_dust = holder == Holder::Dust && instance.carved(piece).is_none();
        instance.state.dust_volume += if is_dust { f64::from(instance.solid(piece).volume) } else { 0.0 };
        let slot = &mut instance.state.pieces[piece];
        slot.holder = if is_dust { Holder::Dust } else { Holder::Split };
        instance.state.note_end(piece, pose);
        let state = if is_dust { PieceState::Dust } else { PieceState::Split };
        self.world.report.moved.push(Moved { building, piece, state, pose });
        Some(())
    }

    /// Takes pieces from whatever held them.
    fn take(&mut self, pieces: &[PieceId]) {
        let (instance, mut thinned) = (&mut self.world.buildings[self.building], Vec::new());
        for &piece in pieces {
            let chunk = instance.chunk_of(piece);
            instance.end_cosmetic(piece);
            match std::mem::replace(&mut instance.state.pieces[piece].holder, Holder::Split) {
                Holder::Standing => self.fallen.push(chunk),
                Holder::Island(id) => thinned.push(id),
                Holder::Carried => {
                    self.fallen.extend(instance.state.stands(chunk).then_some(chunk));
                    self.carved.push(chunk);
                }
                Holder::Dust => instance.state.dust_volume -= f64::from(instance.solid(piece).volume),
                Holder::Split | Holder::Cosmetic(_) => {}
            }
            instance.state.pieces[piece].anchored = false;
        }
        thinned.sort_unstable();
        thinned.dedup();
        self.orphans
            .extend(thinned.into_iter().filter_map(|id| kinematic::thin(self.debris, &self.world.buildings, id)));
    }
}
