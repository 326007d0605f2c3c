//! Lets go of what the rules have given up, clump by clump, and gets it out of the way.

use super::schedule::{self, Release, Shove};
use crate::data::id::{ChunkId, PartId, StoreyId};
use crate::data::math::Vec3;
use crate::data::memory::List;
use crate::rules::building::{self, BuildingId, CauseId, Group, Holder, Instance, Reason};
use crate::runtime::debris::{Doom, IslandId, Pool, Room, Trigger, Wreckage, split, thaw};
use crate::runtime::lod::Lod;
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;
use rapier3d::prelude::CoefficientCombineRule;

/// The speed at which a failed storey's carriers are pushed out, in m/s, and for how many seconds.
const BURST_SPEED: (f64, f64) = (1.2, 3.2);
const SHOVE_SECS: f32 = 0.4;
/// Making a large island anew is costly, so it waits until this many bodies are free.
const OVERDUE_BATCH: u32 = 16;
/// However few bodies are free, a storey breaks into this many clumps, which then wait for theirs.
const FEWEST_CLUMPS: usize = 24;

/// Gives the heaviest island that is really several the bodies that have come free since.
pub(super) fn split_overdue(site: &mut Site, physics: &mut Physics) {
    let has_room = |room: Room| room.most() >= OVERDUE_BATCH.min(room.capacity(Pool::Small).div_ceil(4)).max(1);
    let overdue = site.debris.live().filter(|(_, island)| island.is_overdue && has_room(site.room(island.building)));
    let Some((id, island)) = overdue.max_by(|a, b| a.1.mass.total_cmp(&b.1.mass)) else { return };
    let (building, instance) = (island.building, &site.buildings[island.building]);
    let still_carries = island.pieces.iter().any(|&piece| !instance.state.support.failing[instance.chunk_of(piece)]);
    let pushed: List<StoreyId> = instance.archetype.storeys().ids().filter(|_| still_carries).collect();
    for island in split(site, physics, Group { building, holder: Holder::Island(id) }, Wreckage::default()) {
        push_out(site, physics, island, &pushed);
    }
}

pub(super) fn schedule(
    site: &mut Site,
    building: BuildingId,
    chunks: &[ChunkId],
    (storey, cause): (Option<StoreyId>, CauseId),
    mut delay_steps: impl FnMut(&mut Site, &[ChunkId]) -> u64,
) {
    // Half the bodies are left for what comes down on top.
    let most = match site.buildings[building].lod {
        Lod::Full => (site.room(building).of(Pool::Small) as usize / 2).max(FEWEST_CLUMPS),
        _ => FEWEST_CLUMPS * 2,
    };
    let Instance { archetype, state, .. } = &mut site.buildings[building];
    chunks.iter().for_each(|&chunk| state.support.failing[chunk] = true);
    for mut chunks in schedule::clumps(archetype, state, chunks, most) {
        chunks.sort_unstable();
        let step = site.step + delay_steps(site, &chunks);
        site.buildings[building].state.support.releases.push(Release { step, chunks, storey, cause });
    }
}

/// Cuts what stands of some parts loose from the rest and from the world, protected or not.
pub(crate) fn release_parts(site: &mut Site, physics: &mut Physics, building: BuildingId, parts: &[PartId]) {
    building::wake(site, physics, building);
    let Instance { archetype, state, .. } = &mut site.buildings[building];
    let chunks = archetype.chunks().entries().filter(|&(id, chunk)| state.stands(id) && parts.contains(&chunk.part));
    let chunks: List<ChunkId> = chunks.map(|(id, _)| id).collect();
    state.hooks.protect(archetype, parts, false);
    state.hooks.instigator = site.instigator;
    state.causes.blame(site.step, Reason::Released, None);
    schedule::cut_loose(archetype, state, &chunks);
    split(site, physics, Group::standing(building), Wreckage::default());
}

pub(super) fn release_due(site: &mut Site, physics: &mut Physics, building: BuildingId) {
    if site.buildings[building].state.support.releases.is_empty() {
        return;
    }
    let mut room = if site.buildings[building].lod == Lod::Far { u32::MAX } else { site.room(building).most() };
    if room == 0 {
        site.debris.pools.refuse(Pool::Small);
    }
    let step = site.step;
    let is_due = |release: &mut Release| release.step <= step && room.checked_sub(1).map(|left| room = left).is_some();
    let mut due: List<Release> = site.buildings[building].state.support.releases.extract_if(is_due);
    // A clump may have fallen with an island since. It then breaks out of that.

    let instance = &site.buildings[building];
    let mut holders: List<Holder> = due
        .iter()
        .flat_map(|release| &release.chunks)
        .map(|&chunk| instance.holder(chunk))
        .filter(|holder| holder.is_solid())
        .collect();
    holders.sort_and_dedup();

    for holder in holders {
        let Instance { archetype, state, .. } = &mut site.buildings[building];
        let mut pushed: List<StoreyId> = List::new();
        let mut doomed = List::new();
        for release in due.iter_mut() {
            let clump: List<ChunkId> = release.chunks.extract_if(|chunk| state.chunk(*chunk).holder == holder);
            state.causes.resume(release.cause);
            schedule::cut_loose(archetype, state, &clump);
            let Some(storey) = release.storey else { continue };
            pushed.push(storey);
            // Panes burst, and so does a chunk tall enough to prop the storey up by itself.
            let height = archetype.storeys()[storey].ceiling - archetype.storeys()[storey].floor;
            let bursts = |&chunk: &ChunkId| {
                let chunk = &archetype.chunks()[chunk];
                chunk.is_pane() || chunk.solid.hull.bounds().extents().y > height * 0.6
            };
            let shatter = |chunk: ChunkId| (chunk, Doom::Shatter { at: archetype.chunks()[chunk].solid.centre });
            doomed.extend(clump.into_iter().filter(bursts).map(shatter));
        }
        let mut loose = split(site, physics, Group { building, holder }, Wreckage { doomed, in_the_way: None });
        // A clump that had already come loose by itself is pushed too.
        if let Holder::Island(island) = holder {
            loose.extend(thaw(site, physics, island, Trigger::SupportLost).then_some(island));
        }
        for island in loose {
            push_out(site, physics, island, &pushed);
        }
    }
}

/// Throws a failed storey's carriers clear, so that they do not stay stacked.
fn push_out(site: &mut Site, physics: &mut Physics, id: IslandId, pushed: &[StoreyId]) {
    let island = &mut site.debris.islands[id];
    let instance = &site.buildings[island.building];
    let first = instance.chunk_of(island.pieces[0]);
    let is_carrier = |&piece: &_| instance.state.support.failing[instance.chunk_of(piece)];
    let chunk = &instance.archetype.chunks()[first];
    let units = &instance.archetype.parts()[chunk.part].units;
    let shares_it = |storey: &&StoreyId| {
        instance.archetype.storeys()[**storey].unit.as_ref().is_some_and(|unit| units.contains(unit))
    };
    let storey =
        chunk.storey.filter(|storey| pushed.contains(storey)).or_else(|| pushed.iter().find(shares_it).copied());
    let Some(storey) = storey.filter(|_| island.pool.is_some() && island.pieces.iter().all(is_carrier)) else { return };

    // Clumps that are yet to part from it would make a battering ram of it.
    let mut waiting = instance.state.support.releases.iter().flat_map(|release| &release.chunks);
    if waiting.any(|&chunk| instance.holder(chunk) == Holder::Island(id)) {
        return;
    }

    let scatter = site.random.in_unit_ball();
    let outward = (island.origin - instance.archetype.storeys()[storey].centre).with_y(0.0).normalize_or_zero();
    let face = instance.archetype.through(first).with_y(0.0);
    let face = face * face.dot(outward + scatter * 0.6).signum();
    let direction = island.pose.rotation * (face + outward * 0.15).normalize_or(outward);
    let velocity = direction * site.random.between(BURST_SPEED.0, BURST_SPEED.1) as f32;
    island.push(physics, velocity, Vec3::ZERO, site.settings.budgets.launch_speed);
    physics.set_friction(island.body, 0.0, CoefficientCombineRule::Min);
    let until_step = site.step + physics.steps_in(SHOVE_SECS);
    site.buildings[island.building].state.support.shoves.push(Shove { island: id, velocity, until_step });
}

/// The storey above lands on its carriers at once, so they have no friction until they are clear of its weight.
pub(super) fn keep_shoving(site: &mut Site, physics: &mut Physics, building: BuildingId) {
    let mut shoves = std::mem::take(&mut site.buildings[building].state.support.shoves);
    shoves.retain(|&Shove { island, velocity, until_step }| {
        let Some(island) = site.debris.islands.get_mut(island) else { return false };
        if site.step > until_step || island.pool.is_none() {
            let friction = site.buildings[building].material(island.pieces[0]).friction;
            physics.set_friction(island.body, friction, CoefficientCombineRule::Average);
            return false;
        }
        let direction = velocity.normalize_or_zero();
        let lacking = (velocity - island.motion.linear).dot(direction).max(0.0);
        island.push(physics, direction * lacking, Vec3::ZERO, site.settings.budgets.launch_speed);
        true
    });
    site.buildings[building].state.support.shoves = shoves;
}
