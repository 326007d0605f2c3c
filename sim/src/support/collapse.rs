//! Runs the rules for each building that is awake, and carries out what they decide.

use super::schedule::{self, Release, Shove};
use super::{storeys, upward};
use crate::building::{BuildingId, Group, Holder, Instance};
use crate::debris::{Doom, IslandId, Pool, Wreckage, lifecycle, split};
use crate::design::Rule;
use crate::id::{ChunkId, StoreyId};
use crate::lod::Lod;
use crate::math::Vec3;
use crate::physics::Physics;
use crate::report::Event;
use crate::site::Site;

/// A failed storey's clumps let go between these many seconds after it fails.
const STAGGER_SECS: (f64, f64) = (0.05, 0.25);
/// How fast a loss of upward support climbs a wall, in m/s.
const RIPPLE_SPEED: f32 = 10.0;
/// The speed at which a failed storey's carriers are pushed out, in m/s.
const BURST_SPEED: (f64, f64) = (1.2, 3.2);
const SHOVE_SECS: f32 = 0.4;
/// Making a large island anew is costly, so it waits until this many bodies are free.
const OVERDUE_BATCH: u32 = 16;
/// However few bodies are free, a storey breaks into this many clumps, which then wait for theirs.
const FEWEST_CLUMPS: usize = 24;
/// The least time between one storey's going and the next one's, in a pancake.
const PANCAKE_SECS: f32 = 0.3;

pub(crate) fn step(site: &mut Site, physics: &mut Physics) {
    split_overdue(site, physics);
    for index in 0..site.awake.len() {
        let building = site.awake[index];
        fell_if_far(site, physics, building);
        keep_shoving(site, physics, building);
        release_due(site, physics, building);

        let support = &mut site.buildings[building].state.support;
        support.searches.suspects.append(&mut support.waiting);
        if support.is_searching() {
            split(site, physics, Group::standing(building), Wreckage::default());
        }
        // What has no path at all falls whole, so the other rules wait until that is known.
        if !site.buildings[building].state.support.is_searching() {
            apply_upward(site, physics, building);
            apply_storeys(site, physics, building);
        }
    }
}

/// Gives the heaviest island that is really several the bodies that have come free since.
fn split_overdue(site: &mut Site, physics: &mut Physics) {
    let budgets = &site.settings.budgets;
    if site.debris.pools.room(Pool::Small, budgets) < OVERDUE_BATCH.min(Pool::Small.capacity(budgets).div_ceil(4)) {
        return;
    }
    let overdue = site.debris.islands.iter().filter(|(_, island)| island.is_overdue);
    let Some((id, island)) = overdue.max_by(|a, b| a.1.mass.total_cmp(&b.1.mass)) else { return };
    let (building, instance) = (island.building, &site.buildings[island.building]);
    let still_carries = island.pieces.iter().any(|&piece| !instance.state.support.failing[instance.chunk_of(piece)]);
    let pushed: Vec<StoreyId> = instance.archetype.storeys().ids().filter(|_| still_carries).collect();
    for island in split(site, physics, Group { building, holder: Holder::Island(id) }, Wreckage::default()) {
        push_out(site, physics, island, &pushed);
    }
}

fn fell_if_far(site: &mut Site, physics: &mut Physics, building: BuildingId) {
    let Instance { archetype, state, lod, energy, tuned, .. } = &site.buildings[building];
    if *lod != Lod::Far || energy.recent(site.seconds) < tuned.collapse_energy {
        return;
    }
    let falling = archetype.chunks().ids().filter(|&chunk| state.stands(chunk) && !state.chunk(chunk).anchored);
    let doomed: Vec<_> = falling.map(|chunk| (chunk, Doom::Dust)).collect();
    if !doomed.is_empty() {
        site.report.events.push(Event::Felled { building });
        split(site, physics, Group::standing(building), Wreckage { doomed, in_the_way: None });
    }
}

fn schedule(
    site: &mut Site,
    building: BuildingId,
    chunks: &[ChunkId],
    storey: Option<StoreyId>,
    mut delay_steps: impl FnMut(&mut Site, &[ChunkId]) -> u64,
) {
    // Half the bodies are left for what comes down on top.
    let most = (site.debris.pools.room(Pool::Small, &site.settings.budgets) as usize / 2).max(FEWEST_CLUMPS);
    let Instance { archetype, state, .. } = &mut site.buildings[building];
    chunks.iter().for_each(|&chunk| state.support.failing[chunk] = true);
    for mut chunks in schedule::clumps(archetype, state, chunks, most) {
        chunks.sort_unstable();
        let step = site.step + delay_steps(site, &chunks);
        site.buildings[building].state.support.releases.push(Release { step, chunks, storey });
    }
}

fn apply_upward(site: &mut Site, physics: &Physics, building: BuildingId) {
    let Instance { archetype, state, tuned, .. } = &mut site.buildings[building];
    if !tuned.rules.contains(&Rule::Upward) {
        return state.support.upward_suspects.clear();
    }
    let unsupported = upward::find_unsupported(archetype, state);
    if unsupported.is_empty() {
        return;
    }
    state.support.storeys_changed = true;
    let archetype = archetype.clone();
    let lowest = |chunks: &[ChunkId]| {
        chunks.iter().map(|&chunk| archetype.chunks()[chunk].solid.centre.y).fold(f32::MAX, f32::min)
    };
    let bottom = lowest(&unsupported);
    schedule(site, building, &unsupported, None, |_, clump| physics.steps_in((lowest(clump) - bottom) / RIPPLE_SPEED));
}

fn apply_storeys(site: &mut Site, physics: &Physics, building: BuildingId) {
    let instance = &mut site.buildings[building];
    let has_rule = instance.tuned.rules.iter().any(|rule| matches!(rule, Rule::Counter { .. } | Rule::Margin { .. }));
    if !std::mem::take(&mut instance.state.support.storeys_changed) || !has_rule {
        return;
    }
    for storey in instance.archetype.storeys().ids() {
        let instance = &mut site.buildings[building];
        let support = storeys::measure(instance, storey);
        if support.failed || !(support.count.fails() || support.area.fails()) {
            continue;
        }
        instance.state.support.failed_storeys[storey] = true;
        let crushed = storeys::crushed(instance, storey, |holder| holder == Holder::Standing);
        if crushed.is_empty() {
            instance.state.support.falling_storeys.push(storey);
        } else {
            crush(site, physics, building, storey, &crushed);
        }
    }
}

fn crush(site: &mut Site, physics: &Physics, building: BuildingId, storey: StoreyId, chunks: &[ChunkId]) {
    site.report.events.push(Event::StoreyFailed { building, storey });
    site.buildings[building].state.support.crushed_at = site.step;
    let (soonest, latest) = STAGGER_SECS;
    schedule(site, building, chunks, Some(storey), |site, _| {
        physics.steps_in(site.random.between(soonest, latest) as f32)
    });
}

/// Crushes the lowest storey of a block of storeys that has just come down hard.
pub(crate) fn pancake(site: &mut Site, physics: &Physics, id: IslandId) {
    let island = &site.debris.islands[id];
    let (building, instance) = (island.building, &site.buildings[island.building]);
    let support = &instance.state.support;
    if support.falling_storeys.is_empty() || site.step < support.crushed_at + physics.steps_in(PANCAKE_SECS) {
        return;
    }
    let height = |storey: &StoreyId| island.pose.transform_point(instance.archetype.storeys()[*storey].centre).y;
    let is_here = |storey: &StoreyId| {
        let carriers = &instance.archetype.storeys()[*storey].carriers;
        island.pieces.len() * 20 >= carriers.len()
            && carriers.iter().filter(|&&chunk| instance.holder(chunk) == Holder::Island(id)).count() * 20
                >= carriers.len()
    };
    let lowest = support.falling_storeys.iter().copied().filter(is_here).min_by(|a, b| height(a).total_cmp(&height(b)));
    if let Some(storey) = lowest {
        let crushed = storeys::crushed(instance, storey, |holder| matches!(holder, Holder::Island(_)));
        site.buildings[building].state.support.falling_storeys.retain(|&falling| falling != storey);
        crush(site, physics, building, storey, &crushed);
    }
}

fn release_due(site: &mut Site, physics: &mut Physics, building: BuildingId) {
    let mut room: u32 = [Pool::Small, Pool::Large]
        .map(|pool| site.debris.pools.room(pool, &site.settings.budgets))
        .into_iter()
        .max()
        .unwrap_or(0);
    let step = site.step;
    let is_due = |release: &mut Release| release.step <= step && room.checked_sub(1).map(|left| room = left).is_some();
    let mut due: Vec<Release> = site.buildings[building].state.support.releases.extract_if(.., is_due).collect();
    // A clump may have fallen with an island since. It then breaks out of that.
    let is_present = |holder: &Holder| matches!(holder, Holder::Standing | Holder::Island(_));
    let instance = &site.buildings[building];
    let mut holders: Vec<Holder> = due
        .iter()
        .flat_map(|release| &release.chunks)
        .map(|&chunk| instance.holder(chunk))
        .filter(is_present)
        .collect();
    holders.sort_unstable();
    holders.dedup();

    for holder in holders {
        let Instance { archetype, state, .. } = &mut site.buildings[building];
        let mut pushed: Vec<StoreyId> = Vec::new();
        let mut doomed = Vec::new();
        for release in &mut due {
            let clump: Vec<ChunkId> =
                release.chunks.extract_if(.., |chunk| state.chunk(*chunk).holder == holder).collect();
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
            loose.extend(lifecycle::thaw(site, physics, island).then_some(island));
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
    let storey = instance.archetype.chunks()[first].storey.filter(|storey| pushed.contains(storey));
    let Some(storey) = storey.filter(|_| island.pool.is_some() && island.pieces.iter().all(is_carrier)) else { return };

    let scatter = site.random.in_unit_ball();
    let outward = (island.origin - instance.archetype.storeys()[storey].centre).with_y(0.0).normalize_or_zero();
    let face = instance.archetype.through(first).with_y(0.0);
    let face = face * face.dot(outward + scatter * 0.6).signum();
    let direction = island.pose.rotation * (face + outward * 0.15).normalize_or(outward);
    let velocity = direction * site.random.between(BURST_SPEED.0, BURST_SPEED.1) as f32;
    island.push(physics, velocity, Vec3::ZERO, site.settings.budgets.launch_speed);
    let until_step = site.step + physics.steps_in(SHOVE_SECS);
    site.buildings[island.building].state.support.shoves.push(Shove { island: id, velocity, until_step });
}

/// The storey above lands on its carriers at once, and friction under that weight would stop them dead.
fn keep_shoving(site: &mut Site, physics: &mut Physics, building: BuildingId) {
    site.buildings[building].state.support.shoves.retain(|&Shove { island, velocity, until_step }| {
        let Some(island) = site.debris.islands.get_mut(island).filter(|island| island.pool.is_some()) else {
            return false;
        };
        let direction = velocity.normalize_or_zero();
        let lacking = (velocity - island.motion.linear).dot(direction).max(0.0);
        island.push(physics, direction * lacking, Vec3::ZERO, site.settings.budgets.launch_speed);
        site.step < until_step
    });
}
