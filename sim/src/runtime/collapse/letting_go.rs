//! Lets go of what the rules have given up, when its turn comes.

use super::spill;
use crate::data::event::Instigator;
use crate::data::id::{BuildingId, ChunkId, PartId, StoreyId};
use crate::data::memory::Allocation;
use crate::data::state::{Pool, Trigger};
use crate::rules::building::causes::Reason;
use crate::rules::building::state::{Holder, State};
use crate::rules::building::support_state::Release;
use crate::rules::building::{Group, Instance};
use crate::rules::commands::FractureBatch;
use crate::rules::support::release;
use crate::runtime::debris::island::Island;
use crate::runtime::debris::{Debris, rest};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use crate::runtime::{fracture, standing};

/// Making a large island anew is costly, so it waits until this many bodies are free.
const OVERDUE_BATCH: u32 = 16;
/// With very few bodies, splitting in turns could drag a collapse out for ever. It gets this many seconds.
const LONGEST_SPLIT_SECS: f32 = 8.0;

/// Gives the heaviest island that is really several the bodies that have come free since.
pub fn split_overdue(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    debris.note_waits(world.now);
    // One that drops or settles has waited in vain, and as rubble some of its parts would lie on nothing.
    let is_late =
        |island: &Island| island.first_waited.is_some_and(|since| world.now >= since.after(LONGEST_SPLIT_SECS));
    let settled = debris.live().filter(|(_, island)| island.timer.settled.is_some() || is_late(island));
    let bodiless = debris.dropping().chain(settled).find(|(_, island)| island.awaits_split);
    if let Some((id, island)) = bodiless {
        let group = Group { building: island.building, holder: Holder::Island(id) };
        fracture::split_without_bodies(debris, world, physics, group);
    }
    let has_room = |island: &Island| {
        let free = debris.free_bodies(island.building);
        let spare =
            if island.awaited_pool == Pool::Large { free.available_for_chunks() } else { free.available(Pool::Small) };
        spare >= OVERDUE_BATCH.min(free.capacity(Pool::Small).div_ceil(4)).max(1)
    };
    let overdue = debris.live().filter(|(_, island)| island.awaits_split && has_room(island));
    let Some((id, island)) = overdue.max_by(|a, b| a.1.mass.total_cmp(&b.1.mass)) else { return };
    let group = Group { building: island.building, holder: Holder::Island(id) };
    fracture::apply(debris, world, physics, group, FractureBatch::default());
}

/// Cuts what stands of some parts loose from the rest and from the world, protected or not.
pub fn release_parts(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    building: BuildingId,
    parts: &[PartId],
    by: Option<Instigator>,
) {
    let _allocating = Allocation::Fracturing.begin();
    standing::activate(debris, world, physics, building);
    let Instance { archetype, state, .. } = &mut world.buildings[building];
    let chunks = archetype.chunks().entries().filter(|&(id, chunk)| state.stands(id) && parts.contains(&chunk.part));
    let chunks: Vec<ChunkId> = chunks.map(|(id, _)| id).collect();
    state.hooks.protect(archetype, parts, false);
    state.hooks.instigator = by;
    for pivot in
        archetype.baked.pivots.iter().filter(|pivot| parts.contains(&archetype.chunks()[pivot.leaf.first()].part))
    {
        state.unhinge(archetype, pivot.bond);
    }
    let mut batch = FractureBatch::blaming(Reason::Released, None);
    release::cut_loose(&world.buildings[building], &chunks, &mut batch);
    fracture::apply(debris, world, physics, Group::standing(building), batch);
}

pub fn release_due(debris: &mut Debris, world: &mut World, physics: &mut Physics, building: BuildingId) {
    if world.buildings[building].state.support.releases.is_empty() {
        return;
    }
    let now = world.now;
    let State { support, pieces, .. } = &mut world.buildings[building].state;
    let releases = &mut support.releases;
    releases.retain(|release| release.chunks.iter().any(|&chunk| pieces[chunk.into()].holder.is_solid()));
    let mut due: Vec<Release> = releases.extract_if(.., |release| release.due <= now).collect();

    // A group may have fallen with an island since. It then breaks out of that.
    let instance = &world.buildings[building];
    let mut holders: Vec<Holder> = due
        .iter()
        .flat_map(|release| &release.chunks)
        .map(|&chunk| instance.holder(chunk))
        .filter(|holder| holder.is_solid())
        .collect();
    holders.sort_unstable();
    holders.dedup();

    for holder in holders {
        let instance = &world.buildings[building];
        let mut batch = FractureBatch::default();
        for release in &mut due {
            let chunks: Vec<ChunkId> =
                release.chunks.extract_if(.., |chunk| instance.holder(*chunk) == holder).collect();
            release::let_go(instance, release, &chunks, &mut batch);
        }
        let pushed: Vec<StoreyId> = due.iter().filter_map(|release| release.storey).collect();
        let mut loose = fracture::apply(debris, world, physics, Group { building, holder }, batch);
        // A group that had already come loose by itself is pushed too.
        if let Holder::Island(island) = holder {
            loose.extend(rest::thaw(debris, world, physics, island, Trigger::SupportLost).then_some(island));
        }
        for island in loose {
            spill::push_carriers(debris, world, physics, island, &pushed);
        }
    }
}
