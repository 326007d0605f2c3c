//! A failed storey on ductile columns sways over, as they hinge at both ends.

use super::schedule;
use crate::data::id::{BuildingId, ChunkId, StoreyId};
use crate::data::math::Vec3;
use crate::rules::building::causes::CauseId;
use crate::rules::building::state::Holder;
use crate::rules::building::support_state::Fold;
use crate::rules::building::{Group, Instance};
use crate::rules::commands::{FractureBatch, FractureCommand};
use crate::runtime::debris::Debris;
use crate::runtime::fracture;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;

/// Columns that are still upright after this many seconds cannot sway, and are let go as other carriers are.
const LONGEST_SECS: f32 = 1.5;
/// The sway starts at this many times the speed that rocks a column past its balance.
const SWAY_MARGIN: f32 = 2.0;

/// Hinges some of a storey's carriers, which are in order, to all that they join.
pub fn begin(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    building: BuildingId,
    (storey, cause): (StoreyId, CauseId),
    columns: Vec<ChunkId>,
) {
    let instance = &mut world.buildings[building];
    let Instance { archetype, state, .. } = &*instance;
    let links = columns.iter().flat_map(|&chunk| archetype.graph.links(chunk));
    let ends = links.filter(|link| state.holds(link.bond) && columns.binary_search(&link.other).is_err());
    let height = |chunk: &ChunkId| archetype.chunks()[*chunk].solid.centre.y;
    let Some(carried) = ends.clone().map(|link| link.other).max_by(|a, b| height(a).total_cmp(&height(b))) else {
        return;
    };
    let mut batch = FractureBatch::default();
    batch.push(FractureCommand::Resume(cause));
    batch.commands.extend(columns.iter().map(|&chunk| FractureCommand::Loosen(chunk)));
    batch.commands.extend(ends.map(|link| FractureCommand::YieldBond(link.bond)));
    let mut holders: Vec<Holder> = columns.iter().map(|&chunk| instance.holder(chunk)).collect();
    holders.sort_unstable();
    holders.dedup();
    batch.apply_to_graph(instance, world.step);
    let seeds = std::mem::take(&mut instance.state.connectivity_seeds);
    let ends = world.now.after(LONGEST_SECS);
    instance.state.support.folds.push(Fold { storey, cause, columns, carried: Some(carried), ends });
    for holder in holders {
        world.buildings[building].state.connectivity_seeds.extend(&seeds);
        fracture::apply(debris, world, physics, Group { building, holder }, FractureBatch::default());
    }
}

pub fn step(debris: &mut Debris, world: &mut World, physics: &mut Physics, building: BuildingId) {
    let mut folds = std::mem::take(&mut world.buildings[building].state.support.folds);
    folds.retain_mut(|fold| {
        let instance = &world.buildings[building];
        if let Some(id) = fold.carried.and_then(|chunk| instance.holder(chunk).island()) {
            fold.carried = None;
            let island = &mut debris.islands[id];
            let sway = island.pose.rotation * sway(instance, fold, physics.gravity.length());
            let (way, speed) = sway.with_y(0.0).normalize_and_length();
            let lacking = (speed - island.motion.linear.with_y(0.0).length()).max(0.0);
            island.push(physics, way * lacking, Vec3::ZERO, world.settings.budgets.launch_speed);
        }
        if world.now < fold.ends {
            return true;
        }
        fold.columns.retain(|&chunk| match instance.holder(chunk) {
            Holder::Island(id) => instance.is_upright(&debris.islands[id].pose),
            holder => holder == Holder::Standing,
        });
        schedule::schedule(debris, world, building, &fold.columns, (Some(fold.storey), fold.cause), |_, _| 0.0);
        false
    });
    world.buildings[building].state.support.folds = folds;
}

/// Returns the velocity at which a storey starts to sway toward what it has lost, in the intact building's space.
fn sway(instance: &Instance, fold: &Fold, gravity: f32) -> Vec3 {
    let (archetype, storey) = (&instance.archetype, &instance.archetype.storeys()[fold.storey]);
    let middle = |chunks: &[ChunkId]| {
        chunks.iter().map(|&chunk| archetype.chunks()[chunk].solid.centre).sum::<Vec3>() / chunks.len() as f32
    };
    let way = (middle(&storey.carriers) - middle(&fold.columns)).with_y(0.0).normalize_or(Vec3::X);
    let width = archetype.wall_thickness(fold.columns[0]) * way.abs().element_sum();
    way * (SWAY_MARGIN * width * (gravity / (storey.ceiling - storey.floor)).sqrt())
}
