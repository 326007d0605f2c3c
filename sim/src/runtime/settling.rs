//! Settles the islands that have come to rest.

use crate::data::id::IslandId;
use crate::data::memory::Allocation;
use crate::data::state::{Lod, Trigger};
use crate::rules::building::Group;
use crate::rules::building::state::Holder;
use crate::rules::commands::FractureBatch;
use crate::runtime::debris::island::Island;
use crate::runtime::debris::{Debris, body, checks, eviction, ground, heap, rest};
use crate::runtime::fracture;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;

/// Settles the islands whose checks are due, and the slowest bodies when a pool runs low.
pub fn step(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    break_up_what_cannot_drop(debris, world, physics);
    eviction::settle_slowest(debris, world, physics);
    let mut due = std::mem::take(&mut debris.scratch.phase);
    due.extend(debris.live().filter(|(_, island)| island.timer.due <= world.now).map(|(id, _)| id));
    for id in due.drain(..) {
        if debris.transitions_left == 0 {
            break;
        }
        let Some(island) = debris.islands.get(id).filter(|island| island.pool.is_some()) else { continue };
        if island.timer.settled.is_some() {
            rest::follow_policy(debris, world, physics, id);
        } else if let Some(trigger) = checks::check(debris, world, physics, id) {
            debris.spend_transition();
            settle_island(debris, world, physics, id, trigger);
        } else if physics.touches(debris.islands[id].body).any(|touch| ground::carries(&touch)) {
            body::update_damping(physics, &debris.islands[id]);
        }
    }
    debris.scratch.phase = due;
}

/// Breaks each large island that has no body, and has just found no room straight below, into parts that drop near it.
fn break_up_what_cannot_drop(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let is_stuck = |island: &Island| {
        island.drop_attempts == 1 && island.path.is_none() && heap::is_too_large_to_move(world, island)
    };
    let stuck = debris.dropping().filter(|(_, island)| is_stuck(island)).map(|(id, _)| id);
    for id in Allocation::Fracturing.during(|| stuck.collect::<Vec<_>>()) {
        let group = Group { building: debris.islands[id].building, holder: Holder::Island(id) };
        fracture::crumble(debris, world, physics, group, FractureBatch::default());
    }
}

fn settle_island(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, trigger: Trigger) {
    let island = &debris.islands[id];
    let group = Group { building: island.building, holder: Holder::Island(id) };
    let is_far = world.buildings[island.building].lod == Lod::Far && !rest::is_whole_prop(debris, &world.buildings, id);
    // At LOD2 a large island falls whole, and becomes a heap where it lands.
    if is_far && island.born_at == Lod::Far {
        fracture::crumble(debris, world, physics, group, FractureBatch::default());
    } else if is_far && island.awaits_split {
        // As rubble it would never split, and some of its parts may lie on nothing.
        fracture::split_without_bodies(debris, world, physics, group);
    }
    if debris.islands.contains_key(id) {
        rest::settle(debris, world, physics, id, trigger);
        let Island { timer, hinged, .. } = &debris.islands[id];
        let never_rests = matches!(trigger, Trigger::OutOfChecks | Trigger::Spinning) && timer.has_relapsed;
        // What it is hinged to would only wake it again.
        if !hinged.to_restless && (is_far || (never_rests && !rest::is_whole_prop(debris, &world.buildings, id))) {
            rest::freeze(debris, world, physics, id, trigger);
        }
    }
}
