//! Replaces a chunk by its fragments.

use super::Pool;
use super::split::{Place, Splitter};
use crate::archetype::Breakup;
use crate::building::{Fragment, FragmentSolid, Holder, PieceSlot, PieceState};
use crate::geometry::{Solid, shards};
use crate::id::{ChunkId, Id, PieceId};
use crate::lod::Lod;
use crate::math::Vec3;
use crate::random::Random;
use crate::report::{Event, Moved};

/// With fewer bodies free than this, a pane turns to dust.
const FEWEST_SHARDS: u32 = 8;
/// Chunks stay whole rather than take the last share of the small pool.
const KEPT_FOR_CHUNKS: u32 = 4;
/// In m/s and rad/s. Without it, flat shards would stay stacked edge on edge.
const SCATTER_SPEED: f32 = 0.7;
const SCATTER_SPIN: f32 = 2.5;

/// Leaves the chunk as it is if it cannot break up and may stay.
pub(super) fn shatter(splitter: &mut Splitter, chunk: ChunkId, at: Vec3, in_the_way: Option<&dyn Fn(&Solid) -> bool>) {
    let must_go = |solid: &Solid| in_the_way.is_some_and(|in_the_way| in_the_way(solid));
    let mut random = Random::new(splitter.site.random.bits());
    let (budgets, pools) = (splitter.site.settings.budgets, splitter.site.debris.pools);
    let instance = splitter.instance();
    let baked = &instance.archetype.chunks()[chunk];
    let is_in_the_way = must_go(&baked.solid);

    let solids: Vec<FragmentSolid> = match baked.breakup {
        _ if instance.lod != Lod::Full => Vec::new(),
        Breakup::Shards { count } if pools.room(Pool::Glass, &budgets) >= FEWEST_SHARDS => {
            let count = count.min(pools.room(Pool::Glass, &budgets)) as usize;
            shards::cut(&baked.solid, at, count, &random)
                .into_iter()
                .map(|shard| FragmentSolid::Cut(shard.into()))
                .collect()
        }
        Breakup::Fragments { first, count }
            if is_in_the_way
                || pools.room(Pool::Small, &budgets) >= count + Pool::Small.capacity(&budgets) / KEPT_FOR_CHUNKS =>
        {
            (first..first + count).map(FragmentSolid::Baked).collect()
        }
        _ => Vec::new(),
    };
    if solids.is_empty() {
        if is_in_the_way || baked.is_pane() {
            splitter.make_dust(&[chunk.into()]);
        }
        return;
    }

    let (building, pose) = (splitter.group.building, splitter.frame.0);
    let first = PieceId::from_index(instance.state.pieces.len());
    let (material, fragments) = (baked.material, solids.len() as u32);
    let report = &mut splitter.site.report;
    report.events.push(Event::Shattered {
        building,
        chunk: chunk.into(),
        material,
        at: pose.transform_point(at),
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
        match splitter.place_for(&[piece]) {
            Place::Body(pool) if !must_go(splitter.instance().solid(piece)) => {
                let id = splitter.make_body(vec![piece], pool);
                let island = &mut splitter.site.debris.islands[id];
                let (linear, spin) = (random.in_unit_ball() * SCATTER_SPEED, random.in_unit_ball() * SCATTER_SPIN);
                island.push(splitter.physics, linear, spin / island.radius.max(1.0), budgets.launch_speed);
            }
            _ => splitter.make_dust(&[piece]),
        }
    }
}
