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
use crate::rules::building::state::{Fragment, FragmentSolid, Holder, PieceSlot};
use crate::rules::building::{Group, Instance};
use crate::rules::commands::{Clearance, FractureBatch, FractureCommand};
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::probe;
use crate::runtime::world::World;

/// With fewer bodies free than this, a pane turns to dust.
const FEWEST_SHARDS: u32 = 8;
/// Chunks stay whole rather than use the last quarter of the small pool.
pub const SMALL_POOL_RESERVE_DIVISOR: u32 = 4;
/// Fragments get this nudge, in m/s and rad/s. Without it, flat shards would stay stacked edge on edge.
const SCATTER_SPEED: f32 = 0.7;
const SCATTER_SPIN: f32 = 2.5;

/// A step makes about this many fragments and shards. Chunks that need not get out of the way then wait their turn.
const FRAGMENTS_PER_STEP: u32 = 48;
/// The chunks that have waited are taken from this many groups at most.
const GROUPS_PER_STEP: usize = 16;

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
            batch.commands.extend(goes.then_some(FractureCommand::Shatter { chunk, at }));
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
    let is_in_the_way = clearance.takes(&baked.solid);

    let can_wait = !is_in_the_way && (baked.is_pane() || *clearance == Clearance::None) && splitter.gives_bodies;
    let has_pieces = instance.lod == Lod::Full && (baked.is_pane() || !instance.archetype.fragments(baked).is_empty());
    if can_wait && has_pieces && splitter.debris.fragments_made >= FRAGMENTS_PER_STEP {
        return splitter.debris.shattering.push_back((splitter.group.building, chunk, at));
    }
    let _allocating = baked.is_pane().then(|| Allocation::CuttingGlass.begin());
    let solids: Vec<FragmentSolid> = match baked.breakup {
        _ if instance.lod != Lod::Full || !splitter.gives_bodies => Vec::new(),
        Breakup::Shards { count } if room.available(Pool::Glass) >= FEWEST_SHARDS => {
            let count = count.min(room.available(Pool::Glass)) as usize;
            shards::cut(&baked.solid, at, count, &random)
                .into_iter()
                .map(|shard| FragmentSolid::Cut(shard.into()))
                .collect()
        }
        Breakup::Fragments { first, count }
            if is_in_the_way
                || room.available(Pool::Small) >= count + room.capacity(Pool::Small) / SMALL_POOL_RESERVE_DIVISOR =>
        {
            (first..first + count).map(|index| FragmentSolid::baked(&instance.archetype, index)).collect()
        }
        _ => Vec::new(),
    };
    let (is_pane, material, volume) = (baked.is_pane(), baked.material, baked.solid.volume);
    if solids.is_empty() {
        splitter.debris.pools.refuse(if is_pane { Pool::Glass } else { Pool::Small });
        if is_in_the_way || is_pane {
            splitter.make_dust(&[chunk.into()]);
        }
        return;
    }

    if instance.carved(chunk).is_some() {
        return spill(splitter, chunk, clearance, &mut random);
    }

    let (building, pose) = (splitter.group.building, splitter.frame.0);
    let (first, fragments) = (PieceId::from_index(instance.state.pieces.len()), solids.len() as u32);
    splitter.debris.fragments_made += fragments;
    if is_pane {
        let Instance { archetype, state, .. } = &mut splitter.world.buildings[building];
        state.make_room_for_fragments(archetype, solids.len());
    }
    let report = &mut splitter.world.report;
    report.events.push(Event::Shattered {
        building,
        piece: chunk.into(),
        material,
        at: pose.transform_point(at),
        volume,
        first,
        fragments,
    });
    report.moved.push(Moved { building, piece: chunk.into(), state: PieceState::Split, pose });
    let state = &mut splitter.world.buildings[building].state;
    state.chunk_mut(chunk).holder = Holder::Split;
    state.note_end(chunk, pose);

    for solid in solids {
        let state = &mut splitter.world.buildings[building].state;
        state.fragments.push(Fragment { parent: chunk, solid });
        let piece = state.pieces.push(PieceSlot::new(false));
        let is_dust = clearance.takes(splitter.instance().solid(piece)) || is_buried(splitter, chunk, piece);
        scatter(splitter, piece, is_dust, &mut random);
    }
}

/// Whether a fragment of a chunk that crosses the ground is on the far side of it.
fn is_buried(splitter: &Splitter, chunk: ChunkId, fragment: PieceId) -> bool {
    let instance = splitter.instance();
    let [whole, own] =
        [chunk.into(), fragment].map(|piece| splitter.frame.0.transform_point(instance.solid(piece).centre));
    instance.is_held_by_scenery(chunk) && probe::is_behind_scenery(splitter.world, splitter.physics, whole, own)
}

/// Gives a fragment a body and a nudge, or else turns it to dust.
pub fn scatter(splitter: &mut Splitter, piece: PieceId, is_dust: bool, random: &mut Random) {
    match splitter.destination_of(&[piece]) {
        Destination::Body(pool) if !is_dust => {
            let id = splitter.make_island(vec![piece], Some(pool));
            let (island, limit) = (&mut splitter.debris.islands[id], splitter.world.settings.budgets.launch_speed);
            let (linear, spin) = (random.in_unit_ball() * SCATTER_SPEED, random.in_unit_ball() * SCATTER_SPIN);
            island.push(splitter.physics, linear, spin / island.radius.max(1.0), limit);
        }
        _ => splitter.make_dust(&[piece]),
    }
}

/// Lets go of the voxels of a carved clump that breaks up.
fn spill(splitter: &mut Splitter, clump: ChunkId, clearance: &Clearance, random: &mut Random) {
    let voxels: Vec<PieceId> = splitter.instance().matter(clump.into()).collect();
    for voxel in voxels {
        let is_dust = clearance.takes(splitter.instance().solid(voxel));
        scatter(splitter, voxel, is_dust, random);
    }
    splitter.world.turn_to_dust(splitter.group.building, clump.into(), splitter.frame);
}
