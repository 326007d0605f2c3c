//! Runs the rules, other than `Stress`, for each building that is active.

pub mod crush;
pub mod fold;
pub mod letting_go;
pub mod schedule;
pub mod spill;

use crate::data::design::Rule;
use crate::data::event::Event;
use crate::data::id::{BuildingId, ChunkId};
use crate::data::memory::Allocation;
use crate::data::random::Random;
use crate::rules::building::causes::Reason;
use crate::rules::building::{Group, Instance};
use crate::rules::commands::FractureBatch;
use crate::rules::support::upward;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use crate::runtime::{fracture, standing};

/// How fast a loss of upward support climbs a wall, in m/s.
const RIPPLE_SPEED: f32 = 10.0;

pub fn step(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let _allocating = Allocation::Fracturing.begin();
    letting_go::split_overdue(debris, world, physics);
    let mut felling = std::mem::take(&mut world.felling);
    felling.retain(|&(building, joules)| !fell(debris, world, physics, building, joules));
    world.felling = felling;
    for index in 0..world.active.len() {
        let building = world.active[index];
        if world.buildings[building].state.hooks.is_performing {
            continue;
        }

        crush::end_groans(debris, world, physics, building);
        crush::pancake(debris, world, physics, building);
        fold::step(debris, world, physics, building);
        letting_go::release_due(debris, world, physics, building);

        let state = &mut world.buildings[building].state;
        state.support.searches.suspects.append(&mut state.support.waiting);
        if state.support.is_searching() || !state.connectivity_seeds.is_empty() {
            fracture::apply(debris, world, physics, Group::standing(building), FractureBatch::default());
        }
        // What has no path at all falls whole, so the other rules wait until that is known.
        let support = &world.buildings[building].state.support;
        let awaits_its_turn = support.onset.is_some_and(|onset| onset > world.now) && !support.waiting.is_empty();
        if !support.is_searching() && !awaits_its_turn {
            apply_upward(debris, world, building);
            crush::apply_storey_rules(world, building);
        }
    }
}

/// Brings down a far building that has taken its collapse energy, and returns whether its turn had come.
fn fell(debris: &mut Debris, world: &mut World, physics: &mut Physics, building: BuildingId, joules: f32) -> bool {
    standing::activate(debris, world, physics, building);
    let Instance { archetype, state, .. } = &world.buildings[building];
    let can_fall =
        |chunk| state.stands(chunk) && !state.chunk(chunk).anchored && !state.hooks.protects(archetype, chunk);
    if !archetype.chunks().ids().any(can_fall) {
        return true;
    }
    if world.onset_of(building) > world.now {
        return false;
    }
    let Instance { state, tuned, .. } = &world.buildings[building];
    let reason = Reason::Felled { joules, threshold: tuned.collapse_energy };
    let batch = FractureBatch::blaming(reason, state.causes.latest());
    world.report.events.push(Event::Felled { building });
    fracture::crumble(debris, world, physics, Group::standing(building), batch);
    true
}

fn apply_upward(debris: &mut Debris, world: &mut World, building: BuildingId) {
    let Instance { archetype, state, tuned, .. } = &mut world.buildings[building];
    if !tuned.rules.contains(&Rule::Upward) {
        return state.support.upward_suspects.clear();
    }
    let unsupported = upward::find_unsupported(archetype, state);
    if unsupported.is_empty() {
        return;
    }
    state.support.storeys_changed = true;
    let parent = state.causes.last_to_cut(archetype, &unsupported).or(state.causes.latest());
    let cause = state.causes.record(world.step, Reason::NoUpwardPath, parent);
    let archetype = archetype.clone();
    let lowest = |chunks: &[ChunkId]| {
        chunks.iter().map(|&chunk| archetype.chunks()[chunk].solid.centre.y).fold(f32::MAX, f32::min)
    };
    let bottom = lowest(&unsupported);
    let delay = |_: &mut Random, group: &[ChunkId]| (lowest(group) - bottom) / RIPPLE_SPEED;
    schedule::schedule(debris, world, building, &unsupported, (None, cause), delay);
}
