//! Finds what has come loose from a building or an island, and gives it bodies.

use super::shatter;
use super::shatter::Fate;
use crate::data::event::Event;
use crate::data::id::{ChunkId, IslandId, PieceId};
use crate::data::math::{Aabb, Pose};
use crate::data::motion::Motion;
use crate::data::state::{Lod, Pool, Trigger};
use crate::data::time::Time;
use crate::rules::building::state::Holder;
use crate::rules::building::{Group, Instance};
use crate::rules::commands::{FractureBatch, FractureCommand};
use crate::rules::support::{bundles, islands};
use crate::runtime::debris::eviction::LONGEST_WAIT_SECS;
use crate::runtime::debris::island::Island;
use crate::runtime::debris::overlap::Suspects;
use crate::runtime::debris::{Debris, body, dropping, eviction, island, overlap, rest, sinking};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use crate::runtime::{cosmetic, standing};
use rapier3d::parry::bounding_volume::BoundingVolume;

const ALL_FREE_BODIES: (usize, usize) = (1, 1);
const TWO_THIRDS_OF_FREE_BODIES: (usize, usize) = (2, 3);
/// A bundle whose radius exceeds this many metres splits once bodies are free.
const MAX_BUNDLE_RADIUS: f32 = 4.0;
/// What finds no body, and has no more than this many m³, is cosmetic debris. Nobody would take cover behind it.
const MOST_COSMETIC_VOLUME: f32 = 0.04;
/// Nor has it more chunks than this. It would otherwise be all of a miniature.
const MOST_COSMETIC_CHUNKS: usize = 8;
/// Past LOD0, what is under this share of its cluster is cosmetic debris.
const LEAST_CLUSTER_SHARE: f32 = 0.25;

pub struct Splitter<'a, 'p> {
    pub debris: &'a mut Debris,
    pub world: &'a mut World,
    pub physics: &'a mut Physics<'p>,
    /// The group that is being split, with its pose and motion.
    pub group: Group,
    pub frame: (Pose, Motion),
    /// The islands that have been made so far.
    pub born: Vec<IslandId>,
    pub gives_bodies: bool,
    last_fell: Time,
    first_waited: Option<Time>,
    /// The rubble that the group's parts may lie in. There is none around a body, unless it was coarse.
    suspects: Option<Suspects>,
    /// The group is an island that came loose far away. Its parts stick out of its coarse colliders.
    was_coarse: bool,
}

/// What can be done with pieces that have come loose.
pub enum Destination {
    Body(Pool),
    /// They drop to their place in the rubble with no body.
    Heap,
    Cosmetic,
    Dust,
    /// The pool that they need has no free body.
    PoolFull(Pool),
}

fn is_speck(instance: &Instance, pieces: &[PieceId]) -> bool {
    let grow = |all: Aabb, &piece: &PieceId| {
        Some(all.merged(&instance.solid(piece).hull.bounds()))
            .filter(|all| all.extents().length() <= cosmetic::SMALLEST_PIECE)
    };
    pieces.iter().try_fold(Aabb::new_invalid(), grow).is_some()
}

/// Whether pieces are too small to share a body, or to wait for one.
fn is_slight(instance: &Instance, pieces: &[PieceId]) -> bool {
    let chunk = instance.chunk_of(pieces[0]);
    let is_one_clump = pieces.len() == 1 && instance.lod == Lod::Full && instance.is_clump(chunk);
    let is_small = || pieces.len() <= MOST_COSMETIC_CHUNKS && instance.volume_of(pieces) <= MOST_COSMETIC_VOLUME;
    !instance.is_prop && !instance.material(chunk).is_unbreakable() && (is_one_clump || is_small())
}

fn pieces_of(chunks: &[ChunkId]) -> Vec<PieceId> {
    chunks.iter().map(|&chunk| chunk.into()).collect()
}

impl<'a, 'p> Splitter<'a, 'p> {
    pub fn new(
        debris: &'a mut Debris,
        world: &'a mut World,
        physics: &'a mut Physics<'p>,
        group: Group,
        frame: (Pose, Motion),
        gives_bodies: bool,
    ) -> Self {
        let island = group.holder.island().map(|id| &debris.islands[id]);
        let last_fell = island.map_or(world.now, |island| island.last_fell);
        let first_waited = island.and_then(|island| island.first_waited);
        let was_coarse = island.is_some_and(|island| island.born_at != Lod::Full);
        let rubble = island.filter(|island| island.pool.is_none());
        let suspects = if was_coarse { Some(Suspects::All) } else { rubble.map(|island| Suspects::of(world, island)) };
        Self {
            debris,
            world,
            physics,
            group,
            frame,
            born: Vec::new(),
            gives_bodies,
            suspects,
            was_coarse,
            last_fell,
            first_waited,
        }
    }

    pub fn instance(&self) -> &Instance {
        &self.world.buildings[self.group.building]
    }

    pub fn destination_of(&mut self, pieces: &[PieceId]) -> Destination {
        let (instance, budgets) = (self.instance(), &self.world.settings.budgets);
        let wanted = island::pool_for(instance, pieces, budgets);
        if is_speck(instance, pieces) {
            return Destination::Dust;
        }
        if instance.lod != Lod::Full {
            let (volume, clusters) = (instance.volume_of(pieces), instance.archetype.clusters());
            let cluster = clusters.volumes[clusters.cluster_of[instance.chunk_of(pieces[0])]];
            if wanted == Pool::Glass || (wanted == Pool::Small && volume < cluster * LEAST_CLUSTER_SHARE) {
                return Destination::Cosmetic;
            }
        }
        // Only what could fell a neighbour is worth a body at LOD2.
        if !self.gives_bodies || (instance.lod == Lod::Far && !instance.is_bulk(instance.volume_of(pieces), budgets)) {
            return if is_slight(instance, pieces) { Destination::Cosmetic } else { Destination::Heap };
        }
        self.debris.free_bodies(self.group.building).find(wanted).map(Destination::Body).unwrap_or_else(|| {
            self.debris.pools.refuse(wanted);
            if is_slight(self.instance(), pieces) {
                return Destination::Cosmetic;
            }
            // What a rule has given up cannot wait for a body, or it would go on carrying its load.
            if self.instance().is_given_up(pieces) { Destination::Heap } else { Destination::PoolFull(wanted) }
        })
    }

    pub fn make_island(&mut self, pieces: Vec<PieceId>, pool: Option<Pool>) -> IslandId {
        self.make_island_from(pieces, pool, None)
    }

    fn make_island_from(&mut self, pieces: Vec<PieceId>, pool: Option<Pool>, old: Option<&Island>) -> IslandId {
        let id = island::create(self.debris, self.world, self.physics, self.group, pieces, self.frame, (pool, old));
        self.debris.islands[id].last_fell = self.last_fell;
        self.debris.islands[id].first_waited = self.first_waited;
        if let Some(suspects) = self.suspects.filter(|_| pool.is_some()) {
            if self.was_coarse && sinking::is_buried(self.world, self.physics, &self.debris.islands[id]) {
                dropping::begin(self.debris, self.world, self.physics, id, Trigger::Broke);
            } else {
                overlap::make_way_for(self.debris, self.world, self.physics, id, suspects);
            }
        }
        self.born.push(id);
        id
    }

    pub fn make_dust(&mut self, pieces: &[PieceId]) {
        pieces.iter().for_each(|&piece| self.world.turn_to_dust(self.group.building, piece, self.frame));
    }

    /// Makes cosmetic debris of each piece by itself. A clump that is near falls apart into its voxels.
    fn make_cosmetic(&mut self, pieces: &[PieceId]) {
        for &piece in pieces {
            let instance = self.instance();
            match instance.as_chunk(piece).filter(|&chunk| instance.lod == Lod::Full && instance.is_clump(chunk)) {
                Some(clump) => shatter::spill(self, clump, instance.solid(piece).centre, |_, _| Fate::Cosmetic),
                None => cosmetic::hand_over(self.world, self.group.building, piece, self.frame),
            }
        }
    }

    fn destroy_chunks(&mut self, batch: &FractureBatch) {
        for &command in &batch.commands {
            match command {
                FractureCommand::Shatter { chunk, at } => shatter::shatter(self, chunk, at, &batch.clearance),
                FractureCommand::Crumble(chunk) => self.make_cosmetic(&[chunk.into()]),
                FractureCommand::Pulverize(chunk) => self.make_dust(&[chunk.into()]),
                _ => {}
            }
        }
    }

    /// Takes out slight islands, from the last, while there are more than a share of the free bodies can carry.
    fn take_surplus(&self, islands: &mut Vec<Vec<ChunkId>>, share: (usize, usize)) -> Vec<Vec<ChunkId>> {
        let most = self.debris.free_bodies(self.group.building).bundles_for(islands.len(), share);
        let mut surplus = Vec::new();
        for place in (0..islands.len()).rev() {
            let is_few = islands[place].len() <= MOST_COSMETIC_CHUNKS;
            if islands.len() > most && is_few && is_slight(self.instance(), &pieces_of(&islands[place])) {
                surplus.push(islands.remove(place));
            }
        }
        surplus
    }

    /// Joins islands into as many bundles as a share of the free bodies can carry.
    ///
    /// What a rule has given up is left in its groups, because joined it could carry the building again.
    fn bundles_of(&self, mut islands: Vec<Vec<ChunkId>>, share: (usize, usize)) -> Vec<(Vec<ChunkId>, bool)> {
        let instance = self.instance();
        let given_up: Vec<_> = islands.extract_if(.., |chunks| instance.is_given_up(chunks)).collect();
        let most = if self.gives_bodies && instance.lod != Lod::Far {
            self.debris.free_bodies(self.group.building).bundles_for(islands.len(), share)
        } else {
            islands.len()
        };
        let mut bundles = bundles::join_smallest(&instance.archetype, islands, most, |_| true);
        bundles.extend(given_up.into_iter().map(|chunks| (chunks, false)));
        bundles
    }

    fn make_bundle(&mut self, pieces: Vec<PieceId>, pool: Option<Pool>, is_several: bool) -> IslandId {
        let id = self.make_island(pieces, pool);
        let bundle = &mut self.debris.islands[id];
        bundle.is_bundle = is_several;
        bundle.awaits_split = is_several && bundle.radius > MAX_BUNDLE_RADIUS;
        id
    }

    pub fn split_standing(&mut self, batch: &FractureBatch) {
        let building = self.group.building;
        let causes = &mut self.world.buildings[building].state.causes;
        batch.destroyed_chunks().for_each(|chunk| causes.note_fallen(chunk));
        self.destroy_chunks(batch);
        let mut gone: Vec<ChunkId> =
            batch.destroyed_chunks().filter(|&chunk| !self.instance().state.stands(chunk)).collect();

        let (step, now) = (self.world.step, self.world.now);
        let Instance { archetype, state, .. } = &mut self.world.buildings[building];
        let mut unanchored = islands::find_unanchored(archetype, state, step);
        for chunks in self.take_surplus(&mut unanchored, ALL_FREE_BODIES) {
            self.make_cosmetic(&pieces_of(&chunks));
            let Instance { archetype, state, .. } = &mut self.world.buildings[building];
            state.causes.note_island(archetype, &chunks, step);
            gone.extend(chunks);
        }
        for (chunks, is_several) in self.bundles_of(unanchored, ALL_FREE_BODIES) {
            let since = self.instance().state.support.waiting_since(&chunks).unwrap_or(now);
            // Once they have left, the chunks may each have a holder of their own.
            let Instance { archetype, state, .. } = &mut self.world.buildings[building];
            let several = is_several.then(|| islands::components(archetype, state, &chunks, Holder::Standing));
            let has_left = self.release(&chunks, is_several, now.since(since));
            let Instance { archetype, state, .. } = &mut self.world.buildings[building];
            for chunks in several.unwrap_or_else(|| vec![chunks]) {
                if has_left {
                    state.causes.note_island(archetype, &chunks, step);
                    gone.extend(chunks);
                } else {
                    state.support.wait(&chunks, since);
                }
            }
        }
        if !gone.is_empty() {
            self.world.buildings[building].state.support.storeys_changed = true;
            let World { buildings, colliders, .. } = self.world;
            standing::remove_chunks(self.debris, buildings, colliders, self.physics, building, &gone);
        }
    }

    /// Makes an island of chunks, and returns whether they have left the building. If not, they wait for a body or for their turn.
    fn release(&mut self, chunks: &[ChunkId], is_several: bool, waited_secs: f32) -> bool {
        let (building, pieces) = (self.group.building, pieces_of(chunks));
        let instance = self.instance();
        let is_collapse =
            !instance.is_prop && instance.is_bulk(instance.volume_of(&pieces), &self.world.settings.budgets);
        if is_collapse && self.world.onset_of(building) > self.world.now {
            return false;
        }
        if self.gives_bodies && self.instance().lod != Lod::Far {
            let volume = self.instance().volume_of(&pieces);
            eviction::make_room(self.debris, self.world, self.physics, building, volume);
        }
        let pool = match self.destination_of(&pieces) {
            Destination::Body(pool) => Some(pool),
            Destination::PoolFull(_) if waited_secs < LONGEST_WAIT_SECS => return false,
            Destination::Heap | Destination::PoolFull(_) => None,
            Destination::Cosmetic => {
                self.make_cosmetic(&pieces);
                return true;
            }
            Destination::Dust => {
                self.make_dust(&pieces);
                return true;
            }
        };
        let material = self.instance().material_id(pieces[0]);
        let id = self.make_bundle(pieces, pool, is_several);
        let island = &self.debris.islands[id];
        let (at, mass, pieces) = (island.motion.centre, island.mass, chunks.len() as u32);
        let Instance { archetype, state, .. } = self.instance();
        if !archetype.baked.pivot_of(chunks[0]).is_some_and(|pivot| state.yielded.contains(&pivot.bond)) {
            self.world.report.events.push(Event::Loosened { building, material, at, mass, pieces });
        }
        true
    }

    pub fn split_island(&mut self, id: IslandId, batch: &FractureBatch) {
        let holder = self.group.holder;
        let has_room =
            self.debris.free_bodies(self.group.building).find(self.debris.islands[id].awaited_pool).is_some();
        let Instance { archetype, state, lod, .. } = &mut self.world.buildings[self.group.building];
        let mut seeds = std::mem::take(&mut state.connectivity_seeds);
        let island = &self.debris.islands[id];
        if island.awaits_split {
            // With no body to give, making it anew would change nothing.
            if batch.commands.is_empty() && !has_room && self.gives_bodies && *lod != Lod::Far {
                return;
            }
            seeds = island.pieces.iter().map(|piece| ChunkId(piece.0)).collect();
        }
        seeds.retain(|&seed| {
            batch.commands.binary_search_by_key(&Some(seed), FractureCommand::destroyed_chunk).is_err()
        });
        let parts = islands::components(archetype, state, &seeds, holder);
        if batch.commands.is_empty() && parts.first().is_none_or(|only| only.len() == island.pieces.len()) {
            self.debris.islands[id].awaits_split = false;
            return;
        }

        // The largest part is sure of the old body's place, and keeps whatever finds no other.
        let Some(old) = island::detach(self.debris, self.world, self.physics, id) else { return };
        let volume = |chunks: &[ChunkId]| -> f32 {
            chunks.iter().map(|&chunk| self.instance().archetype.chunks()[chunk].solid.volume).sum()
        };
        let mut by_size: Vec<_> =
            parts.into_iter().enumerate().map(|(order, part)| (volume(&part), order, part)).collect();
        by_size.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let kept_pool = old.pool.unwrap_or(Pool::Large);
        self.debris.pools.take(kept_pool);

        // Some of the free bodies are left for the next landing.
        let mut smaller = by_size.into_iter().skip(1).map(|(.., part)| part).collect();
        for chunks in self.take_surplus(&mut smaller, TWO_THIRDS_OF_FREE_BODIES) {
            self.make_cosmetic(&pieces_of(&chunks));
        }
        let mut leaving = self.bundles_of(smaller, TWO_THIRDS_OF_FREE_BODIES);
        self.destroy_chunks(batch);
        let unbroken = batch.destroyed_chunks().filter(|&chunk| self.instance().holder(chunk) == holder);
        leaving.extend(unbroken.map(|chunk| (vec![chunk], false)));
        let mut awaits_split = false;
        let mut awaited_pool = Pool::Small;
        for (part, is_several) in leaving {
            let pieces = pieces_of(&part);
            match self.destination_of(&pieces) {
                Destination::Body(pool) => _ = self.make_bundle(pieces, Some(pool), is_several),
                Destination::Heap => _ = self.make_island(pieces, None),
                Destination::Cosmetic => self.make_cosmetic(&pieces),
                Destination::Dust => self.make_dust(&pieces),
                Destination::PoolFull(pool) => {
                    awaits_split = true;
                    if pool == Pool::Large {
                        awaited_pool = pool;
                    }
                }
            }
        }
        self.debris.pools.give_back(kept_pool);

        let rest: Vec<PieceId> =
            old.pieces.iter().copied().filter(|&piece| self.instance().holder(piece) == holder).collect();
        let destination = (!rest.is_empty()).then(|| self.destination_of(&rest));
        let has_body = matches!(destination, Some(Destination::Body(_) | Destination::PoolFull(_)));
        let passed_on = (has_body && body::can_pass_on(&old, &rest)).then_some(&old);
        if let (Some(body), None) = (old.body, passed_on) {
            self.physics.remove_body(body);
        }
        let Some(destination) = destination else { return };
        // What has left may have been all that joined the rest of a bundle.
        let is_bundle = old.is_bundle && !old.awaits_split;
        awaits_split |= is_bundle && !bundles::is_in_one_piece(&self.instance().archetype, &rest);
        let id = match (destination, old.pool) {
            (Destination::Body(pool), _) | (Destination::PoolFull(_), Some(pool)) => {
                self.make_island_from(rest, Some(pool), passed_on)
            }
            (Destination::Heap, _) => self.make_island(rest, None),
            (Destination::Cosmetic, _) => return self.make_cosmetic(&rest),
            (Destination::Dust, _) => return self.make_dust(&rest),
            (Destination::PoolFull(_), None) => {
                let id = self.make_island(rest, Some(kept_pool));
                rest::settle(self.debris, self.world, self.physics, id, Trigger::PoolFull);
                rest::freeze(self.debris, self.world, self.physics, id, Trigger::PoolFull);
                self.debris.disturbances.thawing.push(id);
                id
            }
        };
        let island = &mut self.debris.islands[id];
        island.is_bundle = is_bundle;
        island.awaits_split = awaits_split;
        island.awaited_pool = awaited_pool;
    }
}
