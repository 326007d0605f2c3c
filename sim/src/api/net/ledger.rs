//! What the clients have been told of one building, and the changes that bring that up to date.

use super::bits::Runs;
use super::course::{middle_near, to_grid};
use super::events::Backlog;
use super::message::{
    Birth, CRACK_STEPS, Changes, Collision, Crack, Growth, HEALTH_STEPS, LetGo, SCATTER_STEPS, Scatter,
};
use super::tracks::{Track, TrackId, Tracks, flight_of};
use crate::api::view::BuildingView;
use crate::data::archetype::Breakup;
use crate::data::event::Event;
use crate::data::id::{BondId, ChunkId, Id, IslandId, PieceId};
use crate::data::math::Vec3;
use crate::data::stamp::Stamp;
use crate::data::state::{DebrisState, PieceState};
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::runtime::debris::island::{Island, is_shard};
use crate::runtime::playback::changes;
use crate::runtime::playback::recorded::PieceChange;
use std::collections::{BTreeMap, BTreeSet};

/// Small pieces share one scatter if their velocities, or their places, lie in one cell of this size.
const SCATTER_CELL: f32 = 3.0;

/// Where the clients have a piece.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Standing,
    Body(TrackId),
    /// It is each client's own.
    Local,
    Dust,
    Split,
    Carried,
}

#[derive(Clone, Copy)]
struct Body {
    track: TrackId,
    /// How many pieces it was born with.
    pieces: usize,
}

/// What the clients know of the pieces.
#[derive(Clone, Default)]
struct Known {
    fates: Vec<Fate>,
    healths: Vec<u8>,
    yielded: BTreeSet<BondId>,
}

#[derive(Clone, Default)]
pub struct Ledger {
    known: Known,
    bodies: BTreeMap<IslandId, Body>,
    /// The building's stamp and revision at the last update.
    seen: Option<(Stamp, u64)>,
    /// Something has happened to it since then, or some body of it was awake then.
    is_stirred: bool,
    events: Backlog,
    /// The points that chunks have shattered about since then, in the world.
    shatters: Vec<(PieceId, Vec3)>,
}

impl Ledger {
    pub fn note(&mut self, instance: &Instance, event: &Event) {
        self.is_stirred = true;
        self.events.add(event, instance.pose.translation);
        if let Event::Shattered { piece, at, .. } = *event {
            self.shatters.push((piece, at));
        }
    }

    /// Forgets the damage, as when the building has been stood again.
    pub fn clear(&mut self, tracks: &mut Tracks) {
        std::mem::take(self).bodies.into_values().for_each(|body| _ = tracks.all.remove(body.track));
    }

    /// Returns what has changed since the last update, if anything.
    pub fn update(&mut self, building: &BuildingView, tracks: &mut Tracks, least_size: f32) -> Option<Changes> {
        let seen = Some((building.stamp(), building.revision()));
        if std::mem::replace(&mut self.seen, seen) == seen && !self.is_stirred {
            return None;
        }
        let mut changes = Changes { events: self.events.take(building.pose().translation), ..Changes::default() };
        let births = self.follow_islands(building, tracks, least_size);
        let reader = PieceReader { building, bodies: &self.bodies, shatters: &self.shatters, is_whole_state: false };
        reader.read(&mut self.known, &mut changes);
        changes.births = births.iter().map(|&(id, track)| birth(building, id, &tracks.all[track])).collect();
        self.shatters.clear();

        let (mut rests, mut woken) = (Vec::new(), Vec::new());
        self.is_stirred = false;
        for (&id, body) in &self.bodies {
            let (island, Track { number, gauge, is_moving, .. }) =
                (&building.debris.islands[id], &tracks.all[body.track]);
            let (number, was_moving, resting) = (*number, *is_moving, resting_collision(island));
            let flight = flight_of(&island.pose, &island.motion, gauge.middle);
            rests.extend(tracks.measure(body.track, flight, resting).map(|rest| (number, rest)));
            woken.extend((!was_moving && tracks.all[body.track].is_moving).then_some((number, ())));
            self.is_stirred |= resting.is_none();
        }
        changes.rests = rests.into_iter().collect();
        changes.woken = woken.into_iter().collect();
        (changes != Changes::default()).then_some(changes)
    }

    /// Returns the changes from the intact building. Call it right after an update.
    pub fn state(&self, building: &BuildingView, tracks: &Tracks) -> Changes {
        let mut changes = Changes::default();
        let reader = PieceReader { building, bodies: &self.bodies, shatters: &[], is_whole_state: true };
        reader.read(&mut Known::default(), &mut changes);
        let all = || self.bodies.iter().map(|(&id, body)| (id, &tracks.all[body.track]));
        changes.births = all().map(|(id, track)| birth(building, id, track)).collect();
        changes.rests = all().map(|(_, track)| (track.number, track.first_place())).collect();
        changes.woken = all().filter(|(_, track)| track.is_moving).map(|(_, track)| (track.number, ())).collect();
        changes
    }

    /// Gives each new island that matters a track, and returns those whose tracks are new.
    ///
    /// An island that is most of one that has split goes on with its track, so that its pieces need no mention.
    fn follow_islands(
        &mut self,
        building: &BuildingView,
        tracks: &mut Tracks,
        least_size: f32,
    ) -> Vec<(IslandId, TrackId)> {
        let instance = building.instance;
        let ended = self.bodies.extract_if(.., |&id, _| !building.debris.islands.contains_key(id));
        let mut ended: BTreeMap<TrackId, Body> = ended.map(|(_, body)| (body.track, body)).collect();
        let mut births = Vec::new();
        for (id, island) in building.debris.of(building.id) {
            if self.bodies.contains_key(&id) || is_small(instance, island, least_size) {
                continue;
            }
            let fate_of = |piece: &PieceId| self.known.fates.get(piece.index()).copied();
            let source = match fate_of(&island.pieces[0]) {
                Some(Fate::Body(track)) => ended.get(&track).copied(),
                _ => None,
            };
            let inherited = source.filter(|old| {
                island.pieces.len() * 2 > old.pieces
                    && island.pieces.iter().all(|piece| fate_of(piece) == Some(Fate::Body(old.track)))
            });
            let body = inherited.and_then(|old| ended.remove(&old.track)).unwrap_or_else(|| {
                let base = (&instance.pose, instance.bounds.mins.y);
                // The middle is rounded to a grid, which the radius must allow for.
                let track = tracks.add(Some(building.id), base, middle_near(island.origin), island.radius + 0.03);
                births.push((id, track));
                Body { track, pieces: island.pieces.len() }
            });
            self.bodies.insert(id, body);
        }
        ended.into_keys().for_each(|track| _ = tracks.all.remove(track));
        births
    }
}

fn is_small(instance: &Instance, island: &Island, least_size: f32) -> bool {
    let is_one_piece = island.pieces.len() == 1 && !island.has_carved_clumps;
    is_one_piece && (island.radius * 2.0 < least_size || is_shard(instance, &island.pieces))
}

fn resting_collision(island: &Island) -> Option<Collision> {
    (island.piece_state() == PieceState::Resting).then_some(match island.state {
        DebrisState::Proxy => Collision::Proxy,
        DebrisState::Disabled => Collision::Nothing,
        _ => Collision::Solid,
    })
}

fn birth(building: &BuildingView, id: IslandId, track: &Track) -> (u32, Birth) {
    let pieces = &building.debris.islands[id].pieces;
    let first = middle_near(building.instance.solid(pieces[0]).centre);
    let middle = [0, 1, 2].map(|axis| track.middle[axis] - first[axis]);
    let pieces = pieces.iter().map(|piece| piece.0).collect();
    (track.number, Birth { pieces, middle, size_class: track.size_class })
}

/// Compares a building's pieces with what is known of them.
struct PieceReader<'a> {
    building: &'a BuildingView<'a>,
    bodies: &'a BTreeMap<IslandId, Body>,
    shatters: &'a [(PieceId, Vec3)],
    is_whole_state: bool,
}

impl PieceReader<'_> {
    fn fate(&self, holder: Holder) -> Fate {
        match holder {
            Holder::Standing => Fate::Standing,
            Holder::Island(id) => self.bodies.get(&id).map_or(Fate::Local, |body| Fate::Body(body.track)),
            Holder::Cosmetic(_) => Fate::Local,
            Holder::Dust => Fate::Dust,
            Holder::Split => Fate::Split,
            Holder::Carried => Fate::Carried,
        }
    }

    fn read(&self, known: &mut Known, changes: &mut Changes) {
        let instance = self.building.instance;
        if !instance.is_active() {
            return;
        }
        let chunks = instance.archetype.chunks().len();
        known.fates.resize(known.fates.len().max(chunks), Fate::Standing);
        known.healths.resize(chunks, HEALTH_STEPS as u8);
        self.read_growth(known, changes);

        let (mut let_go, mut last) = (BTreeMap::<[i32; 3], Vec<PieceId>>::new(), (Holder::Standing, Fate::Standing));
        for (piece, slot) in instance.state.pieces.entries() {
            // Neighbours are often in one island.
            if slot.holder != last.0 {
                last = (slot.holder, self.fate(slot.holder));
            }
            if std::mem::replace(&mut known.fates[piece.index()], last.1) != last.1 {
                match last.1 {
                    Fate::Local => {
                        let_go.entry(to_grid(self.vector_of(piece), 1.0 / SCATTER_CELL)).or_default().push(piece)
                    }
                    Fate::Dust => changes.dust.push(piece.0),
                    Fate::Split => changes.split.push(piece.0),
                    Fate::Standing | Fate::Body(_) | Fate::Carried => {}
                }
            }
            // Any damage at all shows, so it is rounded up.
            let health = (slot.health * HEALTH_STEPS) as u8;
            if piece.index() < chunks && slot.holder.is_solid() && known.healths[piece.index()] != health {
                known.healths[piece.index()] = health;
                changes.cracks.0.push((piece.0, Crack { health: health.into() }));
            }
        }
        let let_go = let_go.into_values().map(|pieces| LetGo {
            scatter: self.scatter_of(pieces.iter().copied()),
            pieces: pieces.iter().map(|piece| piece.0).collect::<Runs>(),
        });
        changes.let_go = let_go.collect();
        for change in changes::yields(instance, &mut known.yielded) {
            match change {
                PieceChange::Yielded(bond) => changes.yielded.push(bond.0),
                PieceChange::Parted(bond) => changes.parted.push(bond.0),
                _ => {}
            }
        }
    }

    /// Tells of the new fragments, chunk by chunk.
    fn read_growth(&self, known: &mut Known, changes: &mut Changes) {
        let instance = self.building.instance;
        let new: Vec<PieceChange> = changes::growth(instance, known.fates.len() - known.healths.len()).collect();
        let belong_together = |a: &PieceChange, b: &PieceChange| match (a, b) {
            (PieceChange::Fragment(a, first), PieceChange::Fragment(b, next)) => a == b && first + 1 == *next,
            (PieceChange::Shard(a, _), PieceChange::Shard(b, _)) => a == b,
            _ => false,
        };
        for run in new.chunk_by(belong_together) {
            let (first, count) = (known.fates.len(), run.len() as u32);
            let scatter = || self.scatter_of((first..first + run.len()).map(PieceId::from_index));
            let (parent, growth) = match run[0] {
                PieceChange::Fragment(parent, index) => {
                    let Breakup::Fragments { first, .. } = instance.archetype.chunks()[parent].breakup else {
                        continue;
                    };
                    let skipped = index.wrapping_sub(first);
                    (parent, Growth::Fragments { chunk: parent.0, skipped, count, scatter: scatter() })
                }
                PieceChange::Shard(parent, _) => {
                    (parent, Growth::Shards { chunk: parent.0, count, at: self.crack_in(parent), scatter: scatter() })
                }
                PieceChange::Carved(parent) => {
                    let voxels = instance.carved(parent).map_or(0, |carved| carved.count);
                    known.fates.resize(first + voxels as usize, Fate::Carried);
                    changes.growth.push(Growth::Carved { chunk: parent.0 });
                    continue;
                }
                _ => continue,
            };
            known.fates[parent.index()] = Fate::Split;
            known.fates.resize(first + run.len(), Fate::Local);
            changes.growth.push(growth);
        }
    }

    fn crack_in(&self, pane: ChunkId) -> [i32; 3] {
        let at = self.shatters.iter().find(|&&(piece, _)| piece == pane.into()).map(|&(_, at)| at);
        let offset = |(at, pane): (Vec3, crate::api::view::facts::Piece)| {
            pane.pose.inverse_transform_point(at) - pane.solid.centre
        };
        to_grid(at.zip(self.building.piece(pane.into())).map(offset).unwrap_or_default(), CRACK_STEPS)
    }

    /// Returns a small piece's velocity, or in a whole state its place.
    fn vector_of(&self, piece: PieceId) -> Vec3 {
        let Some(piece) = self.building.piece(piece) else { return Vec3::ZERO };
        if self.is_whole_state { piece.centre() - self.building.pose().translation } else { piece.velocity }
    }

    /// Only the pieces that are each client's own count.
    fn scatter_of(&self, pieces: impl Iterator<Item = PieceId>) -> Scatter {
        let local = pieces.filter(|&piece| self.fate(self.building.instance.holder(piece)) == Fate::Local);
        let vectors: Vec<Vec3> = local.map(|piece| self.vector_of(piece)).collect();
        let count = vectors.len().max(1) as f32;
        let mean = vectors.iter().sum::<Vec3>() / count;
        let spread = (vectors.iter().map(|vector| vector.distance_squared(mean)).sum::<f32>() / count).sqrt();
        Scatter { mean: to_grid(mean, SCATTER_STEPS), spread: (spread * SCATTER_STEPS).round() as u32 }
    }
}
