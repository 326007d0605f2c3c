//! Fixes the times at which the chunks that a rule has given up come loose.

use crate::data::id::{BuildingId, ChunkId, StoreyId};
use crate::data::random::Random;
use crate::data::state::{Lod, Pool};
use crate::rules::building::Instance;
use crate::rules::building::causes::CauseId;
use crate::rules::building::support_state::Release;
use crate::rules::support::release;
use crate::runtime::debris::Debris;
use crate::runtime::world::World;

/// However few bodies are free, a storey breaks into this many groups, which then wait for theirs.
const FEWEST_GROUPS: usize = 24;

/// Divides chunks into groups, and has each come loose after its own delay.
pub fn schedule(
    debris: &mut Debris,
    world: &mut World,
    building: BuildingId,
    chunks: &[ChunkId],
    (storey, cause): (Option<StoreyId>, CauseId),
    mut delay_secs: impl FnMut(&mut Random, &[ChunkId]) -> f32,
) {
    // Half the bodies are left for what comes down on top.
    let most = match world.buildings[building].lod {
        Lod::Full => (debris.free_bodies(building).available(Pool::Small) as usize / 2).max(FEWEST_GROUPS),
        _ => FEWEST_GROUPS * 2,
    };
    let Instance { archetype, state, .. } = &mut world.buildings[building];
    chunks.iter().for_each(|&chunk| state.support.failing[chunk] = true);
    for mut chunks in release::groups(archetype, state, chunks, most) {
        chunks.sort_unstable();
        let due = world.now.after(delay_secs(&mut world.random[building], &chunks));
        world.buildings[building].state.support.releases.push(Release { due, chunks, storey, cause });
    }
}
