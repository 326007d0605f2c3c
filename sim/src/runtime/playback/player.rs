//! Plays recorded frames on a building in the world, and then hands it back to the simulation.

use super::apply::Applier;
use super::obstacles;
use super::recorded::{EndState, Fall, Frame, IslandNumber, PieceChange};
use crate::data::event::Event;
use crate::data::id::{BuildingId, ChunkId, Id, IslandId, PieceId, Table};
use crate::data::math::{Pose, Vec3};
use crate::data::memory::Allocation;
use crate::data::state::{DebrisState, Trigger};
use crate::data::time::Time;
use crate::rules::building::Instance;
use crate::rules::building::causes::Reason;
use crate::rules::building::cosmetic::{Cosmetic, Driver};
use crate::rules::building::support_state::Support;
use crate::runtime::debris::{Debris, dropping, kinematic, overlap};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use crate::runtime::{cosmetic, standing};
use std::sync::Arc;

/// An island of the recording. Its poses are in the world's space.
#[derive(Clone, Copy)]
struct PlayedIsland {
    island: IslandId,
    /// Its poses before and after the latest frame, once it has had one.
    poses: Option<[Pose; 2]>,
}

/// Knows which of the building's pieces stand for those of a recording. What was already broken stands for none.
#[derive(Clone)]
pub struct Player {
    building: BuildingId,
    pieces: Table<PieceId, Option<PieceId>>,
    /// The islands are listed by their number.
    islands: Vec<Option<PlayedIsland>>,
    /// The islands that have been handed to the simulation before the end.
    let_go: Vec<IslandId>,
}

impl Player {
    pub fn new(debris: &mut Debris, world: &mut World, physics: &mut Physics, building: BuildingId) -> Self {
        standing::activate(debris, world, physics, building);
        let instance = &mut world.buildings[building];
        instance.state.support = Support::new(&instance.archetype);
        instance.state.connectivity_seeds.clear();
        instance.state.yielded.clear();
        instance.state.hooks.is_performing = true;
        let is_free = |&chunk: &ChunkId| {
            instance.state.stands(chunk)
                && instance.carved(chunk).is_none()
                && !instance.state.hooks.is_foundation(chunk)
        };
        let pieces = instance.archetype.chunks().ids().map(|chunk| Some(chunk).filter(is_free).map(Into::into));
        Self { building, pieces: pieces.collect(), islands: Vec::new(), let_go: Vec::new() }
    }

    fn piece(&self, recorded: PieceId) -> Option<PieceId> {
        *self.pieces.get(recorded)?
    }

    fn island(&self, debris: &Debris, number: IslandNumber) -> Option<IslandId> {
        let played = (*self.islands.get(number.0 as usize)?)?;
        debris.islands.contains_key(played.island).then_some(played.island)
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
                let pieces: Vec<PieceId> = pieces.iter().filter_map(|&piece| self.piece(piece)).collect();
                self.islands.push(applier.join(&pieces).map(|island| PlayedIsland { island, poses: None }));
            }
            PieceChange::Yielded(bond) | PieceChange::Parted(bond) => {
                let chunks = applier.instance().archetype.bonds().get(bond).map(|face| face.chunks);
                if chunks.is_some_and(|chunks| chunks.iter().all(|&chunk| self.piece(chunk.into()).is_some())) {
                    applier.apply(change);
                }
            }
            PieceChange::Cosmetic { piece, flight, .. } => {
                // A solver or a blast may have taken the piece from the recording.
                let is_recorded = |own: &Cosmetic| matches!(own.driver, Driver::Recording { .. });
                if let Some(piece) =
                    self.piece(piece).filter(|&own| applier.instance().cosmetic(own).is_none_or(is_recorded))
                {
                    applier.apply(&PieceChange::Cosmetic { piece, flight, is_solved: false });
                }
            }
            PieceChange::Dust(piece, _) => {
                _ = self.piece(piece).map(|own| applier.apply(&PieceChange::Dust(own, None)))
            }
            PieceChange::Split(piece, _) => {
                _ = self.piece(piece).map(|own| applier.apply(&PieceChange::Split(own, None)))
            }
        }
    }

    /// `time` is the moment that the frame shows.
    pub fn play(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics, frame: &Frame, time: Time) {
        let building = self.building;
        let mut applier = Applier::new(debris, world, building, time);
        frame.changes.iter().for_each(|change| self.apply(&mut applier, change));
        let (fallen, orphans) = applier.finish();
        orphans.into_iter().for_each(|body| physics.remove_body(body));
        let Instance { state, pose, .. } = &mut world.buildings[building];
        state.causes.blame(world.step, Reason::Recorded, None);
        for &chunk in &fallen {
            if !state.stands(chunk) {
                state.causes.note_fallen(chunk);
            }
        }
        let (origin, by) = (*pose, state.hooks.instigator);
        if !fallen.is_empty() {
            standing::remove_chunks(debris, &mut world.buildings, &mut world.colliders, physics, building, &fallen);
        }

        let islands = self.islands.iter_mut().flatten();
        islands.filter_map(|played| played.poses.as_mut()).for_each(|[from, to]| *from = *to);
        for &(number, place) in &frame.poses {
            if let (Some(Some(played)), Some(pose)) = (self.islands.get_mut(number.0 as usize), place.pose()) {
                played.poses = Some([played.poses.map_or(origin * pose, |[from, _]| from), origin * pose]);
            }
        }
        for event in frame.events.iter().filter_map(|event| event.moved_to(building, &origin, by)) {
            let event = match event {
                Event::Shattered { piece, material, at, volume, first, fragments, .. } => (self.piece(first))
                    .map(|first| Event::Shattered { building, piece, material, at, volume, first, fragments }),
                other => Some(other),
            };
            world.report.events.extend(event.filter(|event| event.fits(&world.buildings[building].archetype)));
        }
    }

    /// Hands to the simulation each island that the latest frame would bury. It takes no more part in the recording.
    fn let_go_of_buried(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics) {
        for slot in &mut self.islands {
            let Some(PlayedIsland { island: id, poses: Some([_, to]) }) = *slot else { continue };
            let Some(island) = debris.islands.get(id).filter(|island| island.body.is_some() && island.pose != to)
            else {
                continue;
            };
            let Some(depth) = obstacles::burial(world, physics, island, &to) else { continue };
            for piece in self.pieces.iter_mut() {
                piece.take_if(|piece| island.pieces.binary_search(piece).is_ok());
            }
            *slot = None;
            self.let_go.push(id);
            let velocity = [island.motion.linear.with_y(0.0), island.motion.angular];
            kinematic::lift(debris, physics, id, to.append_translation(Vec3::Y * depth));
            kinematic::lay_down(debris, world, physics, id, false);
            kinematic::let_fly(debris, world, physics, id, velocity);
        }
    }

    /// Puts the islands at this share of the way through the latest frame.
    pub fn pose(&self, debris: &mut Debris, world: &mut World, physics: &mut Physics, share: f32) {
        for played in self.islands.iter().flatten() {
            let Some(island) = debris.islands.get(played.island) else { continue };
            let pose = match played.poses {
                Some([from, to]) if share < 1.0 && from != to => {
                    let [start, end] = [from, to].map(|pose| pose.transform_point(island.origin));
                    Pose::from_parts(start.lerp(end, share), from.rotation.lerp(to.rotation, share))
                        .prepend_translation(-island.origin)
                }
                poses => poses.map_or(island.pose, |[_, to]| to),
            };
            kinematic::steer(debris, world, physics, played.island, pose);
        }
    }

    /// Makes ordinary debris of the islands, and has the support rules look at what stands.
    pub fn finish(&self, debris: &mut Debris, world: &mut World, physics: &mut Physics, end_state: &EndState) {
        let instance = &mut world.buildings[self.building];
        instance.state.hooks.is_performing = false;
        restore_graph(instance, end_state);
        instance.restamp(world.report.began);
        world.report.cracked.extend(end_state.chunks.iter().map(|&(chunk, _)| (self.building, chunk)));
        let turn = instance.pose.rotation;
        let islands = (0..self.islands.len() as u32).filter_map(|number| self.island(debris, IslandNumber(number)));
        let mut wedged: Vec<IslandId> =
            end_state.wedged.iter().filter_map(|&number| self.island(debris, number)).collect();
        wedged.sort_unstable();
        for id in islands.collect::<Vec<_>>() {
            kinematic::lay_down(debris, world, physics, id, wedged.binary_search(&id).is_ok());
        }
        // The recorded islands have pushed through these, and are now fixed inside them.
        for &id in &self.let_go {
            let is_solid = debris.islands.get(id).is_some_and(|island| island.state != DebrisState::Dropping);
            if is_solid
                && overlap::overlaps_any(debris, &world.buildings, id, |other| other.state != DebrisState::Dropping)
            {
                dropping::begin(debris, world, physics, id, Trigger::Touched);
            }
        }
        for &(number, velocity) in end_state.flying.iter().filter(|(_, [a, b])| a.is_finite() && b.is_finite()) {
            if let Some(id) = self.island(debris, number) {
                kinematic::let_fly(debris, world, physics, id, velocity.map(|vector| turn * vector));
            }
        }
    }

    /// Has each island that was laid down checked against the ground as it now is.
    pub fn check_against_ground(&self, debris: &mut Debris, world: &World, physics: &Physics) {
        let islands = self.islands.iter().flatten();
        islands.for_each(|played| kinematic::check_against_ground(debris, world, physics, played.island));
    }
}

fn restore_graph(instance: &mut Instance, end_state: &EndState) {
    let Instance { archetype, state, .. } = instance;
    for &(bond, health) in end_state.bonds.iter().filter(|(bond, _)| archetype.bonds().get(*bond).is_some()) {
        state.bonds[bond] = state.bonds[bond].min(health.share());
    }
    for (bond, face) in archetype.bonds().entries() {
        let [first, second] = face.chunks.map(|chunk| state.chunk(chunk).holder);
        state.bonds[bond] *= f32::from(first == second && first.is_solid());
    }
    let is_chunk = |chunk: &ChunkId| archetype.chunks().get(*chunk).is_some();
    for (chunk, health) in end_state.chunks.iter().filter(|(chunk, _)| is_chunk(chunk)) {
        state.chunk_mut(*chunk).health = state.chunk(*chunk).health.min(health.share());
    }
    end_state
        .unanchored
        .iter()
        .filter(|chunk| is_chunk(chunk))
        .for_each(|&chunk| state.chunk_mut(chunk).anchored = false);
    end_state.crushed_storeys.iter().for_each(|&storey| state.support.note_failed(storey));
    state.bonds_broken = state.bonds.iter().filter(|&&health| health == 0.0).count() as u64;
    state.revision += 1;
    let standing: Vec<ChunkId> = archetype.chunks().ids().filter(|&chunk| state.stands(chunk)).collect();
    state.support.suspect(standing);
    state.support.review();
}

/// A set piece, as far as it has been played.
#[derive(Clone)]
pub struct SetPiecePlayer {
    fall: Arc<Fall>,
    player: Player,
    seconds: f64,
    played: usize,
}

impl SetPiecePlayer {
    pub fn begin(
        debris: &mut Debris,
        world: &mut World,
        physics: &mut Physics,
        building: BuildingId,
        fall: Arc<Fall>,
    ) -> Self {
        Self { fall, player: Player::new(debris, world, physics, building), seconds: 0.0, played: 0 }
    }

    pub fn building(&self) -> BuildingId {
        self.player.building
    }

    /// Takes it to the end of the coming step, and returns whether there is more.
    pub fn step(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics) -> bool {
        let _allocating = Allocation::PlayingSetPiece.begin();
        let (frames, frame_secs) = (&self.fall.frames, f64::from(self.fall.frame_secs));
        if self.seconds / frame_secs > frames.len() as f64 - 1e-3 {
            self.player.finish(debris, world, physics, &self.fall.end_state);
            cosmetic::release_all(world, self.building(), true, |driver| matches!(driver, Driver::Recording { .. }));
            self.player.check_against_ground(debris, world, physics);
            return false;
        }
        self.seconds += f64::from(physics.step_secs());
        let due = self.seconds / frame_secs;
        while let Some(frame) = frames.get(self.played).filter(|_| (self.played as f64) < due - 1e-3) {
            let time = world.now.after(physics.step_secs() + ((self.played as f64 + 1.0 - due) * frame_secs) as f32);
            self.player.play(debris, world, physics, frame, time);
            self.played += 1;
        }
        self.player.let_go_of_buried(debris, world, physics);
        self.player.pose(debris, world, physics, (due + 1.0 + 1e-4 - self.played as f64) as f32);
        true
    }
}
