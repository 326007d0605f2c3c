//! Runs the rules, other than `Stress`, for each building that is awake.

use super::{crush, release, upward};
use crate::building::{BuildingId, Group, Instance, Reason};
use crate::debris::{Doom, Wreckage, split};
use crate::design::Rule;
use crate::id::ChunkId;
use crate::lod::Lod;
use crate::physics::Physics;
use crate::report::Event;
use crate::site::Site;

/// How fast a loss of upward support climbs a wall, in m/s.
const RIPPLE_SPEED: f32 = 10.0;

pub(crate) fn step(site: &mut Site, physics: &mut Physics) {
    release::split_overdue(site, physics);
    for index in 0..site.awake.len() {
        let building = site.awake[index];
        fell_if_far(site, physics, building);
        crush::end_groans(site, physics, building);
        release::keep_shoving(site, physics, building);
        release::release_due(site, physics, building);

        let state = &mut site.buildings[building].state;
        state.support.searches.suspects.append(&mut state.support.waiting);
        if state.support.is_searching() || !state.loosened.is_empty() {
            split(site, physics, Group::standing(building), Wreckage::default());
        }
        // What has no path at all falls whole, so the other rules wait until that is known.
        if !site.buildings[building].state.support.is_searching() {
            apply_upward(site, physics, building);
            crush::apply_storey_rules(site, physics, building);
        }
    }
}

fn fell_if_far(site: &mut Site, physics: &mut Physics, building: BuildingId) {
    let Instance { archetype, state, lod, energy, tuned, .. } = &mut site.buildings[building];
    let (joules, threshold) = (energy.recent(site.seconds), tuned.collapse_energy);
    if *lod != Lod::Far || joules < threshold {
        return;
    }
    let falling = archetype.chunks().ids().filter(|&chunk| state.stands(chunk) && !state.chunk(chunk).anchored);
    let doomed: Vec<_> = falling.map(|chunk| (chunk, Doom::Dust)).collect();
    if !doomed.is_empty() {
        state.causes.blame(site.step, Reason::Felled { joules, threshold }, state.causes.latest());
        site.report.events.push(Event::Felled { building });
        split(site, physics, Group::standing(building), Wreckage { doomed, in_the_way: None });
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
    let parent = state.causes.last_to_cut(archetype, &unsupported).or(state.causes.latest());
    let cause = state.causes.record(site.step, Reason::NoUpwardPath, parent);
    let archetype = archetype.clone();
    let lowest = |chunks: &[ChunkId]| {
        chunks.iter().map(|&chunk| archetype.chunks()[chunk].solid.centre.y).fold(f32::MAX, f32::min)
    };
    let bottom = lowest(&unsupported);
    let delay = |_: &mut Site, clump: &[ChunkId]| physics.steps_in((lowest(clump) - bottom) / RIPPLE_SPEED);
    release::schedule(site, building, &unsupported, (None, cause), delay);
}
