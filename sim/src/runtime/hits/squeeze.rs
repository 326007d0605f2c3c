//! Breaks panes that are pressed slowly. A rigid pane would else prop up a whole falling building.

use crate::data::memory::Allocation;
use crate::data::state::DebrisState;
use crate::rules::building::Group;
use crate::rules::building::causes::{Reason, Striker};
use crate::rules::commands::{FractureBatch, FractureCommand};
use crate::runtime::debris::Debris;
use crate::runtime::physics::{Physics, forces};
use crate::runtime::world::World;
use crate::runtime::{fracture, standing};
use std::cell::LazyCell;

/// A pane buckles under this many newtons, which only an island of this many kilograms is tried for.
const BUCKLING_FORCE: f32 = 50_000.0;
const HEAVY: f32 = 10_000.0;

pub fn apply(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let _allocating = Allocation::Fracturing.begin();
    let mut squeezed = Vec::new();
    let heavy = debris.live().filter(|(_, island)| island.state == DebrisState::Moving && island.mass >= HEAVY);
    let has_glass = LazyCell::new(|| world.buildings.values().any(|each| !each.archetype.graph.panes.is_empty()));
    for (_, island) in heavy.take_while(|_| *has_glass) {
        for (pair, at, _) in forces::contact_forces(physics, island.body, BUCKLING_FORCE) {
            let pane = |collider| {
                let owner = world.colliders.get(collider)?;
                let instance = world.buildings.get(owner.group.building)?;
                if !instance.archetype.graph.has_pane_in(owner.chunks) {
                    return None;
                }
                let local = debris.frame_of(&world.buildings, owner.group)?.0.inverse_transform_point(at);
                let chunk =
                    owner.chunk_at(instance, local).filter(|&chunk| instance.archetype.chunks()[chunk].is_pane())?;
                let by = Striker::Debris { building: island.building, piece: island.pieces[0] };
                Some((owner.group.building, chunk, local, Reason::Hit { by, at, joules: 0.0 }))
            };
            squeezed.extend(pair.into_iter().filter_map(pane));
        }
    }

    for (building, chunk, at, reason) in squeezed {
        standing::activate(debris, world, physics, building);
        let group = Group { building, holder: world.buildings[building].holder(chunk) };
        if group.holder.is_solid() {
            let mut batch = FractureBatch::blaming(reason, None);
            batch.push(FractureCommand::Shatter { chunk, at });
            fracture::apply(debris, world, physics, group, batch);
        }
    }
}
