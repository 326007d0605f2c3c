//! Turns damage to the graph into dust, fragments and bodies.

use super::island::{self, IslandId};
use super::{Pool, blocks, shatter};
use crate::building::{self, Group, Holder, Instance};
use crate::geometry::Solid;
use crate::id::{ChunkId, PieceId};
use crate::lod::Lod;
use crate::math::{Pose, Vec3};
use crate::physics::{Motion, Physics};
use crate::report::{Event, Phase};
use crate::site::Site;
use crate::support::{self, islands};

/// A small island that finds no body for this long turns to dust. A large one goes on waiting.
const LONGEST_WAIT_SECS: f32 = 0.5;
/// Pieces that share a body for want of their own stay so, unless it reaches more metres than this.
const WIDEST_BLOCK: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Doom {
    Dust,
    /// Breaks into fragments, if it has any and there are bodies for them.
    Shatter {
        at: Vec3,
    },
}

/// What damage asks for beyond broken bonds, in the intact building's space.
#[derive(Default)]
pub(crate) struct Wreckage<'a> {
    pub doomed: Vec<(ChunkId, Doom)>,
    /// Says which doomed chunks and fragments are in the way of the damage, and cannot stay.
    pub in_the_way: Option<&'a dyn Fn(&Solid) -> bool>,
}

/// Carries out what has been done to a group's bonds. Returns the islands that this makes.
pub(crate) fn split(site: &mut Site, physics: &mut Physics, group: Group, mut wreckage: Wreckage) -> Vec<IslandId> {
    let Some(frame) = site.frame_of(group) else { return Vec::new() };
    let phase = site.report.time(Some(Phase::Islands));
    let Instance { archetype, state, .. } = &mut site.buildings[group.building];
    wreckage.doomed.sort_by_key(|&(chunk, _)| chunk);
    wreckage.doomed.dedup_by_key(|&mut (chunk, _)| chunk);
    wreckage.doomed.iter().for_each(|&(chunk, _)| state.detach(archetype, chunk));

    let mut splitter = Splitter { site, physics, group, frame, born: Vec::new() };
    match group.holder {
        Holder::Island(id) => splitter.split_island(id, &wreckage),
        _ => splitter.split_standing(&wreckage),
    }
    let born = splitter.born;
    site.report.time(phase);
    born
}

pub(super) struct Splitter<'a, 'p> {
    pub site: &'a mut Site,
    pub physics: &'a mut Physics<'p>,
    pub group: Group,
    pub frame: (Pose, Motion),
    pub born: Vec<IslandId>,
}

/// What can be done with pieces that have come loose.
pub(super) enum Place {
    Body(Pool),
    Dust,
    Nowhere(Pool),
}

impl Splitter<'_, '_> {
    pub fn instance(&self) -> &Instance {
        &self.site.buildings[self.group.building]
    }

    pub fn place_for(&self, pieces: &[PieceId]) -> Place {
        let budgets = &self.site.settings.budgets;
        let wanted = island::pool_for(self.instance(), pieces, budgets);
        match (self.instance().lod, wanted) {
            // What was already falling when the viewer left goes on falling.
            (Lod::Far, Pool::Large) if self.group.holder == Holder::Standing => Place::Dust,
            (Lod::Coarse | Lod::Far, Pool::Small | Pool::Glass) => Place::Dust,
            _ => self.site.debris.pools.find(wanted, budgets).map_or(Place::Nowhere(wanted), Place::Body),
        }
    }

    pub fn make_body(&mut self, pieces: Vec<PieceId>, pool: Pool) -> IslandId {
        let id = island::create(self.site, self.physics, self.group.building, pieces, self.frame, pool);
        if self.group.holder == Holder::Standing {
            self.site.debris.islands[id].released = Some(self.site.step);
        }
        self.born.push(id);
        id
    }

    pub fn make_dust(&mut self, pieces: &[PieceId]) {
        pieces.iter().for_each(|&piece| self.site.turn_to_dust(self.group.building, piece, self.frame.0));
    }

    fn carry_out_dooms(&mut self, wreckage: &Wreckage) {
        for &(chunk, doom) in &wreckage.doomed {
            match doom {
                Doom::Dust => self.make_dust(&[chunk.into()]),
                Doom::Shatter { at } => shatter::shatter(self, chunk, at, wreckage.in_the_way),
            }
        }
    }

    fn split_standing(&mut self, wreckage: &Wreckage) {
        let building = self.group.building;
        let causes = &mut self.site.buildings[building].state.causes;
        wreckage.doomed.iter().for_each(|&(chunk, _)| causes.note_fallen(chunk));
        self.carry_out_dooms(wreckage);
        let mut gone: Vec<ChunkId> = wreckage.doomed.iter().map(|&(chunk, _)| chunk).collect();
        gone.retain(|&chunk| !self.instance().state.stands(chunk));

        let step = self.site.step;
        let Instance { archetype, state, .. } = &mut self.site.buildings[building];
        for chunks in support::find_unanchored(archetype, state, step) {
            let pieces: Vec<PieceId> = chunks.iter().map(|&chunk| chunk.into()).collect();
            let waited = step - self.instance().state.support.waiting_since(&chunks).unwrap_or(step);
            match self.place_for(&pieces) {
                Place::Body(pool) => {
                    let id = self.make_body(pieces, pool);
                    let island = &self.site.debris.islands[id];
                    let (at, mass, pieces) = (island.motion.centre, island.mass, chunks.len() as u32);
                    self.site.report.events.push(Event::Loosened { building, at, mass, pieces });
                }
                Place::Nowhere(pool) if pool == Pool::Large || waited < self.physics.steps_in(LONGEST_WAIT_SECS) => {
                    self.site.buildings[building].state.support.wait(&chunks, step - waited);
                    continue;
                }
                Place::Dust | Place::Nowhere(_) => self.make_dust(&pieces),
            }
            let Instance { archetype, state, .. } = &mut self.site.buildings[building];
            state.causes.note_island(archetype, &chunks, step);
            gone.extend(chunks);
        }
        if !gone.is_empty() {
            self.site.buildings[building].state.support.storeys_changed = true;
            building::take_standing(self.site, self.physics, building, &gone);
        }
    }

    fn split_island(&mut self, id: IslandId, wreckage: &Wreckage) {
        let holder = self.group.holder;
        let Instance { archetype, state, .. } = &mut self.site.buildings[self.group.building];
        let mut seeds = std::mem::take(&mut state.loosened);
        let island = &self.site.debris.islands[id];
        if island.is_overdue {
            // With no body to give, making it anew would change nothing.
            if wreckage.doomed.is_empty()
                && self.site.debris.pools.find(Pool::Large, &self.site.settings.budgets).is_none()
            {
                return;
            }
            seeds = island.pieces.iter().map(|piece| ChunkId(piece.0)).collect();
        }
        seeds.retain(|seed| wreckage.doomed.binary_search_by_key(seed, |&(chunk, _)| chunk).is_err());
        let mut parts = islands::components(archetype, state, &seeds, holder);
        let piece_count = self.site.debris.islands[id].pieces.len();
        if wreckage.doomed.is_empty() && parts.first().is_none_or(|only| only.len() == piece_count) {
            self.site.debris.islands[id].is_overdue = false;
            return;
        }

        // The largest part is sure of the old body's place, and keeps whatever finds no other.
        let Some(old) = island::remove(self.site, self.physics, id) else { return };
        let volume = |chunks: &[ChunkId]| -> f32 {
            chunks.iter().map(|&chunk| self.instance().archetype.chunks()[chunk].solid.volume).sum()
        };
        let mut by_size: Vec<(f32, Vec<ChunkId>)> = parts.drain(..).map(|part| (volume(&part), part)).collect();
        by_size.sort_by(|a, b| b.0.total_cmp(&a.0));
        let kept_pool = old.pool.unwrap_or(Pool::Large);
        self.site.debris.pools.take(kept_pool);

        let unbroken = |splitter: &Self, chunk: ChunkId| splitter.instance().holder(chunk) == holder;
        let leaving: Vec<Vec<ChunkId>> = by_size.into_iter().skip(1).map(|(_, part)| part).collect();
        // Some of the free bodies are left for the next landing.
        let room = self.site.debris.pools.most_room(&self.site.settings.budgets);
        let mut leaving =
            blocks::join_smallest(&self.instance().archetype, leaving, (room as usize * 2 / 3).max(1), |_| true);
        self.carry_out_dooms(wreckage);
        leaving.extend(
            wreckage.doomed.iter().filter(|&&(chunk, _)| unbroken(self, chunk)).map(|&(chunk, _)| (vec![chunk], false)),
        );
        let mut is_overdue = false;
        for (part, is_several) in leaving {
            let pieces: Vec<PieceId> = part.into_iter().map(Into::into).collect();
            match self.place_for(&pieces) {
                Place::Body(pool) => {
                    let id = self.make_body(pieces, pool);
                    let block = &mut self.site.debris.islands[id];
                    block.is_overdue = is_several && block.radius > WIDEST_BLOCK;
                }
                Place::Dust => self.make_dust(&pieces),
                Place::Nowhere(_) => is_overdue = true,
            }
        }

        self.site.debris.pools.give_back(kept_pool);
        let mut rest = old.pieces;
        rest.retain(|&piece| self.instance().holder(piece) == holder);
        if rest.is_empty() {
            return;
        }
        match (self.place_for(&rest), old.pool) {
            (Place::Body(pool), _) | (Place::Nowhere(_), Some(pool)) => {
                let id = self.make_body(rest, pool);
                self.site.debris.islands[id].is_overdue = is_overdue;
            }
            (Place::Dust, _) => self.make_dust(&rest),
            (Place::Nowhere(_), None) => {
                let id = self.make_body(rest, kept_pool);
                self.site.debris.islands[id].is_overdue = is_overdue;
                super::lifecycle::freeze(self.site, self.physics, id);
                self.site.debris.thawing.push(id);
            }
        }
    }
}
