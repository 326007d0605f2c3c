//! Replaces a chunk by its fragments.

use super::split::{Place, Splitter};
use super::{Pool, carve};
use crate::data::archetype::Breakup;
use crate::data::geometry::{Solid, shards};
use crate::data::id::{ChunkId, Id, PieceId};
use crate::data::math::Vec3;
use crate::data::memory::{Allocation, List};
use crate::data::random::Random;
use crate::data::report::{Event, Moved};
use crate::rules::building::{Fragment, FragmentSolid, Holder, Instance, PieceSlot, PieceState};
use crate::runtime::lod::Lod;

/// With fewer bodies free than this, a pane turns to dust.
const FEWEST_SHARDS: u32 = 8;
/// Chunks stay whole rather than take the last share of the small pool.
pub(super) const KEPT_FOR_CHUNKS: u32 = 4;
/// In m/s and rad/s. Without it, flat shards would stay stacked edge on edge.
const SCATTER_SPEED: f32 = 0.7;
const SCATTER_SPIN: f32 = 2.5;

/// Leaves the chunk as it is if it cannot break up and may stay.
pub(super) fn shatter(splitter: &mut Splitter, chunk: ChunkId, at: Vec3, in_the_way: Option<&dyn Fn(&Solid) -> bool>) {
    let must_go = |solid: &Solid| in_the_way.is_some_and(|in_the_way| in_the_way(solid));
    let mut random = Random::new(splitter.site.random.bits());
    let room = splitter.site.room(splitter.group.building);
    let instance = splitter.instance();
    let baked = &instance.archetype.chunks()[chunk];
    let is_in_the_way = must_go(&baked.solid);

    let _reason = baked.is_pane().then(|| Allocation::CuttingGlass.begin());
    let solids: List<FragmentSolid> = match baked.breakup {
        _ if instance.lod != Lod::Full || splitter.gives_no_bodies => List::new(),
        Breakup::Shards { count } if room.of(Pool::Glass) >= FEWEST_SHARDS => {
            let count = count.min(room.of(Pool::Glass)) as usize;
            shards::cut(&baked.solid, at, count, &random)
                .into_iter()
                .map(|shard| FragmentSolid::Cut(shard.into()))
                .collect()
        }
        Breakup::Fragments { first, count }
            if is_in_the_way || room.of(Pool::Small) >= count + room.capacity(Pool::Small) / KEPT_FOR_CHUNKS =>
        {
            (first..first + count).map(FragmentSolid::Baked).collect()
        }
        _ => List::new(),
    };
    let (is_pane, material, volume) = (baked.is_pane(), baked.material, baked.solid.volume);
    if solids.is_empty() {
        splitter.site.debris.pools.refuse(if is_pane { Pool::Glass } else { Pool::Small });
        if is_in_the_way || is_pane {
            splitter.make_dust(&[chunk.into()]);
        }
        return;
    }

    if instance.carved(chunk).is_some() {
        return carve::spill(splitter, chunk, must_go, &mut random);
    }

    let (building, pose) = (splitter.group.building, splitter.frame.0);
    let (first, fragments) = (PieceId::from_index(instance.state.pieces.len()), solids.len() as u32);
    if is_pane {
        let Instance { archetype, state, .. } = &mut splitter.site.buildings[building];
        state.make_room_for_fragments(archetype, solids.len());
    }
    let report = &mut splitter.site.report;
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
    let slot = splitter.site.buildings[building].state.chunk_mut(chunk);
    (slot.holder, slot.ended_at) = (Holder::Split, pose);

    for solid in solids {
        let state = &mut splitter.site.buildings[building].state;
        state.fragments.push(Fragment { parent: chunk, solid });
        let piece = state.pieces.push(PieceSlot::new(false));
        let is_dust = must_go(splitter.instance().solid(piece));
        scatter(splitter, piece, is_dust, &mut random);
    }
}

/// Gives a fragment a body and a nudge, or else turns it to dust.
pub(super) fn scatter(splitter: &mut Splitter, piece: PieceId, is_dust: bool, random: &mut Random) {
    match splitter.place_for(&[piece]) {
        Place::Body(pool) if !is_dust => {
            let id = splitter.make_island(List::from([piece]), Some(pool));
            let (island, limit) = (&mut splitter.site.debris.islands[id], splitter.site.settings.budgets.launch_speed);
            let (linear, spin) = (random.in_unit_ball() * SCATTER_SPEED, random.in_unit_ball() * SCATTER_SPIN);
            island.push(splitter.physics, linear, spin / island.radius.max(1.0), limit);
        }
        _ => splitter.make_dust(&[piece]),
    }
}
