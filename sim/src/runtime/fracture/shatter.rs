//! Replaces a chunk by its fragments.

use super::splitter::{Destination, Splitter};
use crate::data::archetype::Breakup;
use crate::data::event::Event;
use crate::data::geometry::shards;
use crate::data::id::{ChunkId, Id, PieceId};
use crate::data::math::Vec3;
use crate::data::memory::Allocation;
use crate::data::random::Random;
use crate::data::report::Moved;
use crate::data::state::{Lod, PieceState, Pool};
use crate::rules::building::state::{Fragment, FragmentSolid, Holder};
use crate::rules::building::{Group, Instance};
use crate::rules::commands::{Clearance, FractureBatch, FractureCommand};
use crate::runtime::debris::Debris;
use crate::runtime::debris::pool::FreeBodies;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use crate::runtime::{cosmetic, probe};

/// Past LOD0 a pane is cut into no more shards than this.
const MOST_FAR_SHARDS: u32 = 6;
/// Chunks stay whole rather than use the last quarter of the small pool.
const SMALL_POOL_RESERVE_DIVISOR: u32 = 4;
/// Fragments get this nudge, in m/s and rad/s. Without it, flat shards would stay stacked edge on edge.
const SCATTER_SPEED: f32 = 0.7;
const SCATTER_SPIN: f32 = 2.5;

/// A step makes about this many fragments and shards. Chunks that need not get out of the way then wait their turn.
const FRAGMENTS_PER_STEP: u32 = 48;
/// The chunks that have waited are taken from this many groups at most.
const GROUPS_PER_STEP: usize = 16;

/// What is to become of a fragment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It gets a body if one is free, and is otherwise cosmetic.
    Body,
    Cosmetic,
    Dust,
}

/// Shatters the chunks that have waited, as far as this step's budget goes.
pub fn step(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let _allocating = Allocation::Fracturing.begin();
    for _ in 0..GROUPS_PER_STEP {
        let Some(&(building, first, _)) =
            debris.shattering.front().filter(|_| debris.fragments_made < FRAGMENTS_PER_STEP)
        else {
            return;
        };
        // Each batch splits its group, which can be a whole building, so a group's chunks go together.
        let (instance, mut batch) = (&world.buildings[building], FractureBatch::default());
        let holder = instance.holder(first);
        debris.shattering.retain(|&(own, chunk, at)| {
            let goes = own == building && instance.holder(chunk) == holder;
            batch.commands.extend((goes && holder.is_solid()).then_some(FractureCommand::Shatter { chunk, at }));
            !goes
        });
        if holder.is_solid() {
            super::apply(debris, world, physics, Group { building, holder }, batch);
        }
    }
}

/// Breaks a chunk about a point. One that cannot break up is left as it is, unless it is in the way.
pub fn shatter(splitter: &mut Splitter, chunk: ChunkId, at: Vec3, clearance: &Clearance) {
    let mut random = Random::new(splitter.world.random[splitter.group.building].bits());
    let room = splitter.debris.free_bodies(splitter.group.building);
    let instance = splitter.instance();
    let baked = &instance.archetype.chunks()[chunk];
    let (is_in_the_way, is_near) = (clearance.takes(&baked.solid), instance.lod == Lod::Full);
    if instance.is_clump(chunk) && (is_near || is_in_the_way) {
        return spill(splitter, chunk, at, |splitter, voxel| {
            fate_within(splitter, clearance, (chunk, voxel)).unwrap_or_else(|| fate_of_voxel(splitter))
        });
    }

    let can_wait = !is_in_the_way && (baked.is_pane() || *clearance == Clearance::None) && splitter.gives_bodies;
    let has_pieces = baked.is_pane() || (is_near && !instance.archetype.fragments(baked).is_empty());
    if can_wait && has_pieces && splitter.debris.fragments_made >= FRAGMENTS_PER_STEP {
        return splitter.debris.shattering.push_back((splitter.group.building, chunk, at));
    }
    let _allocating = baked.is_pane().then(|| Allocation::CuttingGlass.begin());
    let has_bodies = is_near && splitter.gives_bodies;
    let solids: Vec<FragmentSolid> = match baked.breakup {
        Breakup::Shards { count } => {
            let count = if is_near { count } else { count.min(MOST_FAR_SHARDS) };
            let shards = shards::cut(&baked.solid, at, count as usize, &random);
            shards.into_iter().map(|shard| FragmentSolid::Cut(shard.into())).collect()
        }
        Breakup::Fragments { first, count } if is_in_the_way || (has_bodies && has_room_for(&room, count)) => {
            (first..first + count).map(|index| FragmentSolid::baked(&instance.archetype, index)).collect()
        }
        _ => Vec::new(),
    };
    if solids.is_empty() {
        let (is_pane, is_dust) = (baked.is_pane(), clearance.pulverizes(&baked.solid));
        splitter.debris.pools.refuse(if is_pane { Pool::Glass } else { Pool::Small });
        if is_in_the_way || is_pane {
            scatter(splitter, chunk.into(), if is_dust { Fate::Dust } else { Fate::Cosmetic }, &mut random);
        }
        return;
    }
    splitter.debris.fragments_made += solids.len() as u32;
    let has_bodies = has_bodies && !room.is_crowded();
    for piece in replace(splitter, chunk, at, solids) {
        let fate = fate_within(splitter, clearance, (chunk, piece));
        scatter(splitter, piece, fate.unwrap_or(if has_bodies { Fate::Body } else { Fate::Cosmetic }), &mut random);
    }
}

fn has_room_for(room: &FreeBodies, fragments: u32) -> bool {
    room.available(Pool::Small) >= fragments + room.capacity(Pool::Small) / SMALL_POOL_RESERVE_DIVISOR
}

/// A voxel gets a body only while the pool and the step have plenty to spare.
pub fn fate_of_voxel(splitter: &Splitter) -> Fate {
    let has_room = has_room_for(&splitter.debris.free_bodies(splitter.group.building), 1);
    let is_wanted = splitter.gives_bodies
        && splitter.instance().lod == Lod::Full
        && splitter.debris.fragments_made < FRAGMENTS_PER_STEP;
    if has_room && is_wanted { Fate::Body } else { Fate::Cosmetic }
}

/// Returns the fate of a chunk's fragment that cannot have a body where it is.
fn fate_within(splitter: &Splitter, clearance: &Clearance, (chunk, fragment): (ChunkId, PieceId)) -> Option<Fate> {
    let solid = splitter.instance().solid(fragment);
    if clearance.pulverizes(solid) || is_buried(splitter, chunk, fragment) {
        return Some(Fate::Dust);
    }
    clearance.takes(solid).then_some(Fate::Cosmetic)
}

/// Replaces a chunk by pieces with these solids, which are the caller's to place.
fn replace(splitter: &mut Splitter, chunk: ChunkId, at: Vec3, solids: Vec<FragmentSolid>) -> Vec<PieceId> {
    let (building, pose) = (splitter.group.building, splitter.frame.0);
    let World { buildings, report, .. } = splitter.world;
    let Instance { archetype, state, .. } = &mut buildings[building];
    let baked = &archetype.chunks()[chunk];
    report.events.push(Event::Shattered {
        building,
        piece: chunk.into(),
        material: baked.material,
        at: pose.transform_point(at),
        volume: baked.solid.volume,
        first: PieceId::from_index(state.pieces.len()),
        fragments: solids.len() as u32,
    });
    report.moved.push(Moved { building, piece: chunk.into(), state: PieceState::Split, pose });
    state.chunk_mut(chunk).holder = Holder::Split;
    state.note_end(chunk, pose);
    solids.into_iter().map(|solid| state.add_fragment(Fragment { parent: chunk, solid }, Holder::Split)).collect()
}

/// Whether a fragment of a chunk that crosses the ground is on the far side of it.
fn is_buried(splitter: &Splitter, chunk: ChunkId, fragment: PieceId) -> bool {
    let instance = splitter.instance();
    let centre = |piece| splitter.frame.0.transform_point(instance.solid(piece).centre);
    instance.is_held_by_scenery(chunk)
        && probe::is_behind_scenery(splitter.world, splitter.physics, centre(chunk.into()), centre(fragment))
}

/// Places one piece that has broken off. A body gets a nudge.
pub fn scatter(splitter: &mut Splitter, piece: PieceId, fate: Fate, random: &mut Random) {
    if fate == Fate::Dust {
        return splitter.make_dust(&[piece]);
    }
    if fate == Fate::Body
        && let Destination::Body(pool) = splitter.destination_of(&[piece])
    {
        let id = splitter.make_island(vec![piece], Some(pool));
        let (island, limit) = (&mut splitter.debris.islands[id], splitter.world.settings.budgets.launch_speed);
        let (linear, spin) = (random.in_unit_ball() * SCATTER_SPEED, random.in_unit_ball() * SCATTER_SPIN);
        return island.push(splitter.physics, linear, spin / island.radius.max(1.0), limit);
    }
    cosmetic::hand_over(splitter.world, splitter.group.building, piece, splitter.frame);
}

/// Breaks a clump into its voxels.
pub fn spill(splitter: &mut Splitter, clump: ChunkId, at: Vec3, fate_of: impl Fn(&Splitter, PieceId) -> Fate) {
    let mut random = Random::new(splitter.world.random[splitter.group.building].bits());
    let instance = splitter.instance();
    let is_carved = instance.carved(clump).is_some();
    let voxels = match instance.archetype.chunks()[clump].breakup {
        Breakup::Fragments { first, count } if !is_carved => {
            replace(splitter, clump, at, (first..first + count).map(FragmentSolid::Voxel).collect())
        }
        _ => instance.matter(clump.into()).collect(),
    };
    for voxel in voxels {
        let fate = fate_of(splitter, voxel);
        splitter.debris.fragments_made += u32::from(fate == Fate::Body);
        scatter(splitter, voxel, fate, &mut random);
    }
    if is_carved {
        splitter.world.take_apart(splitter.group.building, clump.into(), splitter.frame, |_, _| {});
    }
}
