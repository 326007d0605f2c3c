//! Runs the rules, other than `Stress`, for each building that is awake.

use super::{crush, onset, release, upward};
use crate::data::design::Rule;
use crate::data::id::ChunkId;
use crate::data::report::Event;
use crate::rules::building::{self, BuildingId, Group, Instance, Reason};
use crate::runtime::debris::{Wreckage, crumble, split};
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;

/// How fast a loss of upward support climbs a wall, in m/s.
const RIPPLE_SPEED: f32 = 10.0;

pub(crate) fn step(site: &mut Site, physics: &mut Physics) {
    release::split_overdue(site, physics);
    let mut felling = std::mem::take(&mut site.felling);
    felling.retain(|&(building, joules)| !fell(site, physics, building, joules));
    site.felling = felling;
    for index in 0..site.awake.len() {
        let building = site.awake[index];
        if site.buildings[building].state.hooks.is_performing {
            continue;
        }

        crush::end_groans(site, physics, building);
        release::keep_shoving(site, physics, building);
        release::release_due(site, physics, building);

        let state = &mut site.buildings[building].state;
        state.support.searches.suspects.append(&mut state.support.waiting);
        if state.support.is_searching() || !state.loosened.is_empty() {
            split(site, physics, Group::standing(building), Wreckage::default());
        }
        // What has no path at all falls whole, so the other rules wait until that is known.
        let support = &site.buildings[building].state.support;
        let awaits_its_turn = support.onset.is_some_and(|onset| onset > site.step) && !support.waiting.is_empty();
        if !support.is_searching() && !awaits_its_turn {
            apply_upward(site, physics, building);
            crush::apply_storey_rules(site, physics, building);
        }
    }
}

/// Brings down a far building that has taken its collapse energy. Whether its turn had come.
fn fell(site: &mut Site, physics: &mut Physics, building: BuildingId, joules: f32) -> bool {
    building::wake(site, physics, building);
    let Instance { archetype, state, .. } = &site.buildings[building];
    let can_fall =
        |chunk| state.stands(chunk) && !state.chunk(chunk).anchored && !state.hooks.protects(archetype, chunk);
    if !archetype.chunks().ids().any(can_fall) {
        return true;
    }
    if onset::of(site, physics, building) > site.step {
        return false;
    }
    let Instance { state, tuned, .. } = &mut site.buildings[building];
    let reason = Reason::Felled { joules, threshold: tuned.collapse_energy };
    state.causes.blame(site.step, reason, state.causes.latest());
    site.report.events.push(Event::Felled { building });
    crumble(site, physics, Group::standing(building));
    true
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
