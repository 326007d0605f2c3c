//! Carries out fracture commands: breaks bonds, makes dust and fragments, finds the islands, and gives them bodies.

pub mod carve;
pub mod shatter;
pub mod splitter;

use crate::data::id::IslandId;
use crate::data::memory::Allocation;
use crate::data::report::Phase;
use crate::data::state::Trigger;
use crate::rules::building::Group;
use crate::rules::building::causes::Reason;
use crate::rules::building::state::Holder;
use crate::rules::commands::{FractureBatch, FractureCommand};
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
    let gives_bodies = rubble.is_none_or(|id| overlap::is_free(debris, world, id));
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
    let mut born = splitter.born;
    if group.holder == Holder::Standing && !world.buildings[group.building].embedded.is_empty() {
        born = born.into_iter().flat_map(|id| tear_out_of_scenery(debris, world, physics, id)).collect();
    }
    world.report.switch_phase(outer_phase);
    world.report.switch_timed_building(outer_building);
    born
}

/// Crumbles the chunks that hold a new body in scenery, and returns the islands that are left. rapier would push on
/// them from both sides of a mesh, and fling the whole body.
fn tear_out_of_scenery(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) -> Vec<IslandId> {
    let Some(island) = debris.islands.get(id) else { return Vec::new() };
    let group = Group { building: island.building, holder: Holder::Island(id) };
    let mut batch = FractureBatch::blaming(Reason::Landing, None);
    batch.commands.extend(world.buildings[group.building].embedded_among(&island.pieces).map(FractureCommand::Crumble));
    if island.pool.is_none() || batch.destroyed_chunks().next().is_none() {
        return vec![id];
    }
    let born = split(debris, world, physics, group, batch, true);
    // Protected chunks leave it whole.
    if debris.islands.contains_key(id) { vec![id] } else { born }
}
