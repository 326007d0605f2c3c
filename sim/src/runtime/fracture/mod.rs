//! Carries out fracture commands: breaks bonds, makes dust and fragments, finds the islands, and gives them bodies.

pub mod carve;
pub mod shatter;
pub mod splitter;

use crate::data::id::IslandId;
use crate::data::memory::Allocation;
use crate::data::report::Phase;
use crate::data::state::Trigger;
use crate::rules::building::Group;
use crate::rules::building::state::Holder;
use crate::rules::commands::FractureBatch;
use crate::rules::support::release;
use crate::runtime::debris::{Debris, overlap};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use splitter::Splitter;

/// Carries out the commands for one group of an active building. Returns the islands that this makes.
pub fn apply(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    group: Group,
    batch: FractureBatch,
) -> Vec<IslandId> {
    // Rubble that lies inside other rubble would be thrown out of it if its pieces got bodies.
    let rubble = group.holder.island().filter(|&id| debris.islands.get(id).is_some_and(|island| island.pool.is_none()));
    let gives_bodies = rubble.is_none_or(|id| overlap::is_free(debris, &world.buildings, id));
    split(debris, world, physics, group, batch, gives_bodies)
}

/// Carries out `batch`, and then breaks the group along its coarse seams. The pieces drop with no bodies.
pub fn crumble(debris: &mut Debris, world: &mut World, physics: &mut Physics, group: Group, mut batch: FractureBatch) {
    let _allocating = Allocation::Fracturing.begin();
    release::crumble(&world.buildings[group.building], group.holder, &mut batch);
    split(debris, world, physics, group, batch, false);
}

/// Parts an island that is really several, and has found no bodies for them. They drop straight down with none.
pub fn split_without_bodies(debris: &mut Debris, world: &mut World, physics: &mut Physics, group: Group) {
    for id in split(debris, world, physics, group, FractureBatch::default(), false) {
        debris.islands[id].trigger = Trigger::SupportLost;
    }
}

fn split(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    group: Group,
    mut batch: FractureBatch,
    gives_bodies: bool,
) -> Vec<IslandId> {
    let _allocating = Allocation::Fracturing.begin();
    batch.apply_to_graph(&mut world.buildings[group.building], world.step);
    if debris.is_scripted(&world.buildings, group) {
        return Vec::new();
    }
    let Some(frame) = debris.frame_of(&world.buildings, group) else { return Vec::new() };
    let outer_phase = world.report.switch_phase(Some(Phase::Islands));
    let outer_building = world.report.switch_timed_building(Some(group.building));
    batch.detach_destroyed(&mut world.buildings[group.building], group.holder);

    let mut splitter = Splitter::new(debris, world, physics, group, frame, gives_bodies);
    match group.holder {
        Holder::Island(id) => splitter.split_island(id, &batch),
        _ => splitter.split_standing(&batch),
    }
    let born = splitter.born;
    world.report.switch_phase(outer_phase);
    world.report.switch_timed_building(outer_building);
    born
}
