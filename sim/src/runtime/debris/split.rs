//! Turns damage to the graph into dust, fragments and bodies.

use super::island::{self, IslandId};
use super::{Pool, Trigger, blocks, carve, overlap, rest, shatter};
use crate::data::archetype::Seam;
use crate::data::geometry::Solid;
use crate::data::id::{ChunkId, PieceId};
use crate::data::math::{Pose, Vec3};
use crate::data::memory::List;
use crate::data::report::{Event, Phase};
use crate::rules::building::{self, BuildingId, Group, Holder, Instance, State};
use crate::rules::support::{self, islands, onset};
use crate::runtime::lod::Lod;
use crate::runtime::physics::{Motion, Physics};
use crate::runtime::site::Site;

/// A small island that finds no body for this long drops without one. A large one goes on waiting.
const LONGEST_WAIT_SECS: f32 = 0.5;
/// Pieces that share a body for want of their own stay so, unless it reaches more metres than this.
const WIDEST_BLOCK: f32 = 4.0;
/// Past LOD0, what is under this share of its slab is left to particles.
const LEAST_SLAB_SHARE: f32 = 0.25;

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
    pub doomed: List<(ChunkId, Doom)>,
    /// Says which doomed chunks and fragments are in the way of the damage, and cannot stay.
    pub in_the_way: Option<&'a dyn Fn(&Solid) -> bool>,
}

/// Carries out what has been done to a group's bonds. Returns the islands that this makes.
pub(crate) fn split(site: &mut Site, physics: &mut Physics, group: Group, wreckage: Wreckage) -> List<IslandId> {
    Splitter::run(site, physics, group, wreckage, false)
}

/// Breaks all of a group but what is anchored or unbreakable into slabs, which drop with no bodies.
pub(crate) fn crumble(site: &mut Site, physics: &mut Physics, group: Group) {
    let Instance { archetype, state, tuned, .. } = &mut site.buildings[group.building];
    let stays = |state: &State, chunk: ChunkId| {
        state.chunk(chunk).anchored
            || state.hooks.protects(archetype, chunk)
            || tuned.materials[archetype.chunks()[chunk].material].is_unbreakable()
    };
    let mut wreckage = Wreckage::default();
    for (id, chunk) in archetype.chunks().entries() {
        if state.chunk(id).holder != group.holder || stays(state, id) {
            continue;
        }
        wreckage.doomed.extend(chunk.is_pane().then_some((id, Doom::Dust)));
        for link in archetype.graph.links(id) {
            if archetype.bonds()[link.bond].seam == Seam::Coarse || stays(state, link.other) {
                state.weaken(archetype, link.bond, 1.0);
            }
        }
    }
    Splitter::run(site, physics, group, wreckage, true);
}

pub(super) struct Splitter<'a, 'p> {
    pub site: &'a mut Site,
    pub physics: &'a mut Physics<'p>,
    pub group: Group,
    pub frame: (Pose, Motion),
    pub born: List<IslandId>,
    pub gives_no_bodies: bool,
    /// It is an island that is not a body, and so may lie inside other rubble.
    is_rubble: bool,
}

/// What can be done with pieces that have come loose.
pub(super) enum Place {
    Body(Pool),
    /// They drop to their place in the rubble with no body.
    Heap,
    Dust,
    Nowhere(Pool),
}

fn pieces_of(chunks: &[ChunkId]) -> List<PieceId> {
    chunks.iter().map(|&chunk| chunk.into()).collect()
}

impl<'a, 'p> Splitter<'a, 'p> {
    pub fn of_standing(site: &'a mut Site, physics: &'a mut Physics<'p>, building: BuildingId) -> Option<Self> {
        let group = Group::standing(building);
        let frame = site.frame_of(group)?;
        Some(Self { site, physics, group, frame, born: List::new(), gives_no_bodies: false, is_rubble: false })
    }

    fn run(
        site: &mut Site,
        physics: &mut Physics,
        group: Group,
        mut wreckage: Wreckage,
        gives_no_bodies: bool,
    ) -> List<IslandId> {
        let Some(frame) = site.frame_of(group).filter(|_| !site.is_scripted(group)) else { return List::new() };
        wreckage.doomed.retain(|&(chunk, _)| !site.buildings[group.building].is_protected(chunk));
        let (phase, payer) = (site.report.time(Some(Phase::Islands)), site.report.charge(Some(group.building)));
        carve::doom_whole_panes(&site.buildings[group.building], group, &mut wreckage.doomed);
        let Instance { archetype, state, .. } = &mut site.buildings[group.building];
        // Of a chunk's several dooms, the first holds.
        let mut doomed: List<_> = std::mem::take(&mut wreckage.doomed).into_iter().enumerate().collect();
        doomed.sort_unstable_by_key(|&(order, (chunk, _))| (chunk, order));
        doomed.dedup_by_key(|&(_, (chunk, _))| chunk);
        wreckage.doomed.extend(doomed.into_iter().map(|(_, doom)| doom));
        wreckage.doomed.iter().for_each(|&(chunk, _)| state.detach(archetype, chunk));

        let resting = group.holder.island().filter(|&id| site.debris.islands[id].pool.is_none());
        let is_rubble = resting.is_some();
        let gives_no_bodies = gives_no_bodies || resting.is_some_and(|id| !overlap::is_free(site, id));
        let mut splitter = Splitter { site, physics, group, frame, born: List::new(), gives_no_bodies, is_rubble };
        match group.holder {
            Holder::Island(id) => splitter.split_island(id, &wreckage),
            _ => splitter.split_standing(&wreckage),
        }
        let born = splitter.born;
        site.report.time(phase);
        site.report.charge(payer);
        born
    }

    pub fn instance(&self) -> &Instance {
        &self.site.buildings[self.group.building]
    }

    pub fn place_for(&mut self, pieces: &[PieceId]) -> Place {
        let (instance, budgets) = (self.instance(), &self.site.settings.budgets);
        let wanted = island::pool_for(instance, pieces, budgets);
        if instance.lod != Lod::Full {
            let (volume, slabs) = (instance.volume_of(pieces), instance.archetype.slabs());
            let slab = slabs.volumes[slabs.slab_of[instance.chunk_of(pieces[0])]];
            if wanted == Pool::Glass || (wanted == Pool::Small && volume < slab * LEAST_SLAB_SHARE) {
                return Place::Dust;
            }
        }
        // Only what could fell a neighbour is worth a body at LOD2.
        if self.gives_no_bodies || (instance.lod == Lod::Far && !instance.is_bulk(instance.volume_of(pieces), budgets))
        {
            return Place::Heap;
        }
        self.site.room(self.group.building).find(wanted).map(Place::Body).unwrap_or_else(|| {
            self.site.debris.pools.refuse(wanted);
            Place::Nowhere(wanted)
        })
    }

    pub fn make_island(&mut self, pieces: List<PieceId>, pool: Option<Pool>) -> IslandId {
        let id = island::create(self.site, self.physics, self.group, pieces, self.frame, pool);
        if self.is_rubble && pool.is_some() {
            overlap::make_way_for(self.site, self.physics, id);
        }
        self.born.push(id);
        id
    }

    pub fn make_dust(&mut self, pieces: &[PieceId]) {
        pieces.iter().for_each(|&piece| self.site.turn_to_dust(self.group.building, piece, self.frame));
    }

    fn carry_out_dooms(&mut self, wreckage: &Wreckage) {
        for &(chunk, doom) in &wreckage.doomed {
            match doom {
                Doom::Dust => self.make_dust(&[chunk.into()]),
                Doom::Shatter { at } => shatter::shatter(self, chunk, at, wreckage.in_the_way),
            }
        }
    }

    /// Joins islands into as many blocks as a share of the free bodies can carry.
    fn blocks_of(&self, islands: List<List<ChunkId>>, share: (usize, usize)) -> List<(List<ChunkId>, bool)> {
        let most = match self.instance().lod {
            Lod::Far => islands.len(),
            _ => self.site.room(self.group.building).blocks_for(islands.len(), share),
        };
        blocks::join_smallest(&self.instance().archetype, islands, most, |_| true)
    }

    fn make_block(&mut self, pieces: List<PieceId>, pool: Option<Pool>, is_several: bool) -> IslandId {
        let id = self.make_island(pieces, pool);
        let block = &mut self.site.debris.islands[id];
        (block.is_block, block.is_overdue) = (is_several, is_several && block.radius > WIDEST_BLOCK);
        id
    }

    fn split_standing(&mut self, wreckage: &Wreckage) {
        let building = self.group.building;
        let causes = &mut self.site.buildings[building].state.causes;
        wreckage.doomed.iter().for_each(|&(chunk, _)| causes.note_fallen(chunk));
        self.carry_out_dooms(wreckage);
        let mut gone: List<ChunkId> = wreckage.doomed.iter().map(|&(chunk, _)| chunk).collect();
        gone.retain(|&chunk| !self.instance().state.stands(chunk));

        let step = self.site.step;
        let Instance { archetype, state, .. } = &mut self.site.buildings[building];
        let unanchored = support::find_unanchored(archetype, state, step);
        for (chunks, is_several) in self.blocks_of(unanchored, (1, 1)) {
            let since = self.instance().state.support.waiting_since(&chunks).unwrap_or(step);
            let has_left = self.release(&chunks, is_several, step - since);
            let Instance { archetype, state, .. } = &mut self.site.buildings[building];
            let islands = if is_several {
                islands::components(archetype, state, &chunks, state.chunk(chunks[0]).holder)
            } else {
                List::from([chunks])
            };
            for chunks in islands {
                if has_left {
                    state.causes.note_island(archetype, &chunks, step);
                    gone.extend(chunks);
                } else {
                    state.support.wait(&chunks, since);
                }
            }
        }
        if !gone.is_empty() {
            self.site.buildings[building].state.support.storeys_changed = true;
            building::take_standing(self.site, self.physics, building, &gone);
        }
    }

    /// Whether the chunks have left the building. If not, they wait for a body or for their turn.
    fn release(&mut self, chunks: &[ChunkId], is_several: bool, waited_steps: u64) -> bool {
        let (building, pieces) = (self.group.building, pieces_of(chunks));
        let instance = self.instance();
        let is_collapse =
            !instance.is_prop && instance.is_bulk(instance.volume_of(&pieces), &self.site.settings.budgets);
        if is_collapse && onset::of(self.site, self.physics, building) > self.site.step {
            return false;
        }
        let pool = match self.place_for(&pieces) {
            Place::Body(pool) => Some(pool),
            Place::Nowhere(pool) if pool == Pool::Large || waited_steps < self.physics.steps_in(LONGEST_WAIT_SECS) => {
                return false;
            }
            Place::Heap | Place::Nowhere(_) => None,
            Place::Dust => {
                self.make_dust(&pieces);
                return true;
            }
        };
        let material = self.instance().material_id(pieces[0]);
        let id = self.make_block(pieces, pool, is_several);
        let island = &self.site.debris.islands[id];
        let (at, mass, pieces) = (island.motion.centre, island.mass, chunks.len() as u32);
        self.site.report.events.push(Event::Loosened { building, material, at, mass, pieces });
        true
    }

    fn split_island(&mut self, id: IslandId, wreckage: &Wreckage) {
        let holder = self.group.holder;
        let has_room = self.site.room(self.group.building).find(Pool::Large).is_some();
        let Instance { archetype, state, lod, .. } = &mut self.site.buildings[self.group.building];
        let mut seeds = std::mem::take(&mut state.loosened);
        let island = &self.site.debris.islands[id];
        if island.is_overdue {
            // With no body to give, making it anew would change nothing.
            if wreckage.doomed.is_empty() && !has_room && *lod != Lod::Far {
                return;
            }
            seeds = island.pieces.iter().map(|piece| ChunkId(piece.0)).collect();
        }
        seeds.retain(|seed| wreckage.doomed.binary_search_by_key(seed, |&(chunk, _)| chunk).is_err());
        let parts = islands::components(archetype, state, &seeds, holder);
        if wreckage.doomed.is_empty() && parts.first().is_none_or(|only| only.len() == island.pieces.len()) {
            self.site.debris.islands[id].is_overdue = false;
            return;
        }

        // The largest part is sure of the old body's place, and keeps whatever finds no other.
        let Some(old) = island::remove(self.site, self.physics, id) else { return };
        let volume = |chunks: &[ChunkId]| -> f32 {
            chunks.iter().map(|&chunk| self.instance().archetype.chunks()[chunk].solid.volume).sum()
        };
        let mut by_size: List<_> =
            parts.into_iter().enumerate().map(|(order, part)| (volume(&part), order, part)).collect();
        by_size.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let kept_pool = old.pool.unwrap_or(Pool::Large);
        self.site.debris.pools.take(kept_pool);

        // Some of the free bodies are left for the next landing.
        let mut leaving = self.blocks_of(by_size.into_iter().skip(1).map(|(.., part)| part).collect(), (2, 3));
        self.carry_out_dooms(wreckage);
        let unbroken = wreckage.doomed.iter().filter(|&&(chunk, _)| self.instance().holder(chunk) == holder);
        leaving.extend(unbroken.map(|&(chunk, _)| (List::from([chunk]), false)));
        let mut is_overdue = false;
        for (part, is_several) in leaving {
            let pieces = pieces_of(&part);
            match self.place_for(&pieces) {
                Place::Body(pool) => _ = self.make_block(pieces, Some(pool), is_several),
                Place::Heap => _ = self.make_island(pieces, None),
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
        // What has left may have been all that joined the rest of a block.
        let is_block = old.is_block && !old.is_overdue;
        is_overdue |= is_block && !blocks::is_in_one_piece(&self.instance().archetype, &rest);
        let id = match (self.place_for(&rest), old.pool) {
            (Place::Body(pool), _) | (Place::Nowhere(_), Some(pool)) => self.make_island(rest, Some(pool)),
            (Place::Heap, _) => self.make_island(rest, None),
            (Place::Dust, _) => return self.make_dust(&rest),
            (Place::Nowhere(_), None) => {
                let id = self.make_island(rest, Some(kept_pool));
                rest::settle(self.site, self.physics, id, Trigger::PoolFull);
                rest::freeze(self.site, self.physics, id, Trigger::PoolFull);
                self.site.debris.disturbances.thawing.push(id);
                id
            }
        };
        let island = &mut self.site.debris.islands[id];
        (island.is_block, island.is_overdue) = (is_block, is_overdue);
    }
}
