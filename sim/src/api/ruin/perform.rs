//! Plays recorded beats on a building in the world, and then hands it back to the simulation.

use super::record::{Beat, Ending, IslandNumber};
use super::{Applier, PieceChange, SetPiece};
use crate::data::id::{ChunkId, Id, PieceId, Table};
use crate::data::math::Pose;
use crate::data::memory::{Allocation, List};
use crate::data::report::Event;
use crate::rules::building::{self, BuildingId, Instance, Reason};
use crate::rules::support::Support;
use crate::runtime::debris::{IslandId, puppet};
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;
use std::sync::Arc;

/// An island of the recording. Its poses are in the world's space.
#[derive(Clone, Copy)]
struct Role {
    island: IslandId,
    /// Before and after the latest beat. Nothing until it has had one.
    poses: Option<[Pose; 2]>,
}

/// Which of the building's pieces play those of a recording. What the player has already broken plays none.
#[derive(Clone)]
pub(super) struct Cast {
    building: BuildingId,
    pieces: Table<PieceId, Option<PieceId>>,
    /// By number.
    roles: Vec<Option<Role>>,
}

impl Cast {
    pub fn new(site: &mut Site, physics: &mut Physics, building: BuildingId) -> Self {
        building::wake(site, physics, building);
        let instance = &mut site.buildings[building];
        (instance.state.support, instance.state.loosened) = (Support::new(&instance.archetype), List::new());
        instance.state.hooks.is_performing = true;
        let is_free = |&chunk: &ChunkId| instance.state.stands(chunk) && instance.carved(chunk).is_none();
        let pieces = instance.archetype.chunks().ids().map(|chunk| Some(chunk).filter(is_free).map(Into::into));
        Self { building, pieces: pieces.collect(), roles: Vec::new() }
    }

    fn piece(&self, recorded: PieceId) -> Option<PieceId> {
        *self.pieces.get(recorded)?
    }

    fn island(&self, site: &Site, number: IslandNumber) -> Option<IslandId> {
        let role = (*self.roles.get(number.0 as usize)?)?;
        site.debris.islands.contains_key(role.island).then_some(role.island)
    }

    fn apply(&mut self, applier: &mut Applier, change: &PieceChange) {
        match *change {
            PieceChange::Fragment(parent, _) | PieceChange::Shard(parent, _) | PieceChange::Carved(parent) => {
                let instance = applier.instance();
                let (first, baked) = (instance.state.pieces.len(), instance.archetype.chunks().get(parent));
                let voxels = baked.map_or(0, |baked| instance.archetype.fragments(baked).len());
                let count = if matches!(change, PieceChange::Carved(_)) { voxels } else { 1 };
                let is_made = self.piece(parent.into()).and_then(|_| applier.apply(change)).is_some();
                (first..first + count)
                    .for_each(|index| _ = self.pieces.push(is_made.then(|| PieceId::from_index(index))));
            }
            PieceChange::Island(ref pieces) => {
                let pieces: List<PieceId> = pieces.iter().filter_map(|&piece| self.piece(piece)).collect();
                self.roles.push(applier.join(&pieces).map(|island| Role { island, poses: None }));
            }
            PieceChange::Dust(piece, _) => {
                _ = self.piece(piece).map(|own| applier.apply(&PieceChange::Dust(own, None)))
            }
            PieceChange::Split(piece, _) => {
                _ = self.piece(piece).map(|own| applier.apply(&PieceChange::Split(own, None)))
            }
        }
    }

    pub fn play(&mut self, site: &mut Site, physics: &mut Physics, beat: &Beat) {
        let building = self.building;
        let mut applier = Applier::new(site, building);
        beat.changes.iter().for_each(|change| self.apply(&mut applier, change));
        let (fallen, orphans) = applier.finish();
        orphans.into_iter().for_each(|body| physics.remove_body(body));
        let Instance { state, pose, .. } = &mut site.buildings[building];
        state.causes.blame(site.step, Reason::Recorded, None);
        for &chunk in &fallen {
            if !state.stands(chunk) {
                state.causes.note_fallen(chunk);
            }
        }
        let (origin, by) = (*pose, state.hooks.instigator);
        if !fallen.is_empty() {
            building::take_standing(site, physics, building, &fallen);
        }

        let roles = self.roles.iter_mut().flatten();
        roles.filter_map(|role| role.poses.as_mut()).for_each(|[from, to]| *from = *to);
        for &(number, place) in &beat.poses {
            if let (Some(Some(role)), Some(pose)) = (self.roles.get_mut(number.0 as usize), place.pose()) {
                role.poses = Some([role.poses.map_or(origin * pose, |[from, _]| from), origin * pose]);
            }
        }
        for event in beat.events.iter().filter_map(|event| event.moved_to(building, &origin, by)) {
            let event = match event {
                Event::Shattered { piece, material, at, volume, first, fragments, .. } => (self.piece(first))
                    .map(|first| Event::Shattered { building, piece, material, at, volume, first, fragments }),
                other => Some(other),
            };
            site.report.events.extend(event.filter(|event| event.fits(site)).as_slice().iter().copied());
        }
    }

    /// Puts the islands at this share of the way through the latest beat.
    pub fn pose(&self, site: &mut Site, physics: &mut Physics, share: f32) {
        for role in self.roles.iter().flatten() {
            let Some(island) = site.debris.islands.get(role.island) else { continue };
            let pose = match role.poses {
                Some([from, to]) if share < 1.0 && from != to => {
                    let [start, end] = [from, to].map(|pose| pose.transform_point(island.origin));
                    Pose::from_parts(start.lerp(end, share), from.rotation.lerp(to.rotation, share))
                        .prepend_translation(-island.origin)
                }
                poses => poses.map_or(island.pose, |[_, to]| to),
            };
            puppet::steer(site, physics, role.island, pose);
        }
    }

    /// Makes ordinary debris of the islands, and has the support rules look at what stands.
    pub fn dismiss(&self, site: &mut Site, physics: &mut Physics, ending: &Ending) {
        let instance = &mut site.buildings[self.building];
        instance.state.hooks.is_performing = false;
        take_on(instance, ending);
        let turn = instance.pose.rotation;
        let islands = (0..self.roles.len() as u32).filter_map(|number| self.island(site, IslandNumber(number)));
        let mut wedged: List<IslandId> = ending.wedged.iter().filter_map(|&number| self.island(site, number)).collect();
        wedged.sort_unstable();
        for id in islands.collect::<List<_>>() {
            puppet::lay_down(site, physics, id, wedged.binary_search(&id).is_ok());
        }
        for &(number, velocity) in ending.flying.iter().filter(|(_, [a, b])| a.is_finite() && b.is_finite()) {
            if let Some(id) = self.island(site, number) {
                puppet::let_fly(site, physics, id, velocity.map(|vector| turn * vector));
            }
        }
    }
}

fn take_on(instance: &mut Instance, ending: &Ending) {
    let Instance { archetype, state, .. } = instance;
    for &(bond, health) in ending.bonds.iter().filter(|(bond, _)| archetype.bonds().get(*bond).is_some()) {
        state.bonds[bond] = state.bonds[bond].min(health.share());
    }
    for (bond, face) in archetype.bonds().entries() {
        let [first, second] = face.chunks.map(|chunk| state.chunk(chunk).holder);
        state.bonds[bond] *= f32::from(first == second && first.is_solid());
    }
    let is_chunk = |chunk: &ChunkId| archetype.chunks().get(*chunk).is_some();
    for (chunk, health) in ending.chunks.iter().filter(|(chunk, _)| is_chunk(chunk)) {
        state.chunk_mut(*chunk).health = state.chunk(*chunk).health.min(health.share());
    }
    ending.unanchored.iter().filter(|chunk| is_chunk(chunk)).for_each(|&chunk| state.chunk_mut(chunk).anchored = false);
    ending.crushed_storeys.iter().for_each(|&storey| state.support.note_failed(storey));
    state.bonds_broken = state.bonds.iter().filter(|&&health| health == 0.0).count() as u64;
    state.revision += 1;
    let standing: List<ChunkId> = archetype.chunks().ids().filter(|&chunk| state.stands(chunk)).collect();
    state.support.suspect(standing);
    state.support.review();
}

/// A set piece, as far as it has been played.
#[derive(Clone)]
pub(crate) struct Performance {
    set_piece: Arc<SetPiece>,
    cast: Cast,
    seconds: f64,
    played: usize,
}

impl Performance {
    pub fn begin(site: &mut Site, physics: &mut Physics, building: BuildingId, set_piece: Arc<SetPiece>) -> Self {
        Self { set_piece, cast: Cast::new(site, physics, building), seconds: 0.0, played: 0 }
    }

    pub fn building(&self) -> BuildingId {
        self.cast.building
    }

    /// Takes it to the end of the coming step. Whether there is more.
    pub fn step(&mut self, site: &mut Site, physics: &mut Physics) -> bool {
        let _reason = Allocation::PlayingSetPiece.begin();
        let (beats, beat_secs) = (&self.set_piece.beats, f64::from(self.set_piece.beat_secs));
        if self.seconds / beat_secs > beats.len() as f64 - 1e-3 {
            self.cast.dismiss(site, physics, &self.set_piece.ending);
            return false;
        }
        self.seconds += f64::from(physics.step_secs());
        let due = self.seconds / beat_secs;
        while let Some(beat) = beats.get(self.played).filter(|_| (self.played as f64) < due - 1e-3) {
            self.cast.play(site, physics, beat);
            self.played += 1;
        }
        self.cast.pose(site, physics, (due + 1.0 + 1e-4 - self.played as f64) as f32);
        true
    }
}
