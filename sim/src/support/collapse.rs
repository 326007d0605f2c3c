//! Runs the rules for each building that is awake, and carries out what they decide.

use super::schedule::{self, Release};
use super::{storeys, upward};
use crate::building::{BuildingId, Group, Holder, Instance};
use crate::debris::{Doom, IslandId, Pool, Wreckage, split};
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
const BURST_SPEED: (f64, f64) = (2.0, 4.5);

pub(crate) fn step(site: &mut Site, physics: &mut Physics) {
    for index in 0..site.awake.len() {
        let building = site.awake[index];
        fell_if_far(site, physics, building);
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
    let most = site.debris.pools.room(Pool::Small, &site.settings.budgets) as usize * 2 / 3;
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
        let crushed = storeys::crushed(instance, storey);
        // A storey that has already fallen as part of something larger has nothing left to fail.
        if !crushed.is_empty() {
            site.report.events.push(Event::StoreyFailed { building, storey });
            let (soonest, latest) = STAGGER_SECS;
            schedule(site, building, &crushed, Some(storey), |site, _| {
                physics.steps_in(site.random.between(soonest, latest) as f32)
            });
        }
    }
}

fn release_due(site: &mut Site, physics: &mut Physics, building: BuildingId) {
    let step = site.step;
    let mut due: Vec<Release> =
        site.buildings[building].state.support.releases.extract_if(.., |release| release.step <= step).collect();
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
        let mut pushed: Vec<(ChunkId, StoreyId)> = Vec::new();
        let mut doomed = Vec::new();
        for release in &mut due {
            let clump: Vec<ChunkId> =
                release.chunks.extract_if(.., |chunk| state.chunk(*chunk).holder == holder).collect();
            schedule::cut_loose(archetype, state, &clump);
            let Some(storey) = release.storey else { continue };
            pushed.extend(clump.first().map(|&chunk| (chunk, storey)));
            // Panes burst, and so does a chunk tall enough to prop the storey up by itself.
            let height = archetype.storeys()[storey].ceiling - archetype.storeys()[storey].floor;
            let bursts = |&chunk: &ChunkId| {
                let chunk = &archetype.chunks()[chunk];
                chunk.is_pane() || chunk.solid.hull.bounds().extents().y > height * 0.6
            };
            let shatter = |chunk: ChunkId| (chunk, Doom::Shatter { at: archetype.chunks()[chunk].solid.centre });
            doomed.extend(clump.into_iter().filter(bursts).map(shatter));
        }
        for island in split(site, physics, Group { building, holder }, Wreckage { doomed, in_the_way: None }) {
            push_out(site, physics, island, &pushed);
        }
    }
}

/// Throws a failed storey's carriers clear, so that they do not stay stacked.
fn push_out(site: &mut Site, physics: &mut Physics, id: IslandId, pushed: &[(ChunkId, StoreyId)]) {
    let island = &mut site.debris.islands[id];
    let instance = &site.buildings[island.building];
    let first = instance.chunk_of(island.pieces[0]);
    let chunk = &instance.archetype.chunks()[first];
    let is_carrier = |&piece: &_| instance.state.support.failing[instance.chunk_of(piece)];
    let storey = chunk.storey.filter(|storey| pushed.iter().any(|(_, failed)| failed == storey));
    let Some(storey) = storey.filter(|_| island.pieces.iter().all(is_carrier)) else { return };

    let scatter = site.random.in_unit_ball();
    let outward = (island.origin - instance.archetype.storeys()[storey].centre).with_y(0.0).normalize_or_zero();
    let face = chunk.solid.broad_side().with_y(0.0);
    let face = face * (face.dot(outward + scatter * 0.2)).signum();
    let direction = island.pose.rotation * (face + outward * 0.4 + scatter.with_y(0.0) * 0.4).normalize_or_zero();
    let speed = site.random.between(BURST_SPEED.0, BURST_SPEED.1) as f32;
    let spin = (Vec3::Y.cross(direction) + scatter) * (speed * 0.4 / island.radius.max(0.5));
    island.push(physics, direction * speed, spin, site.settings.budgets.launch_speed);
}
