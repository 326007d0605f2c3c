//! Breaks panes that are pressed slowly. A rigid pane would else prop up a whole falling building.

use crate::data::memory::List;
use crate::rules::building::{self, Group, Reason, Striker};
use crate::rules::support::loads::{chunk_at, contact_forces};
use crate::runtime::debris::{DebrisState, Doom, Wreckage, split};
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;
use std::cell::LazyCell;

/// A pane buckles under this many newtons, which only an island of this many kilograms is tried for.
const BUCKLING_FORCE: f32 = 50_000.0;
const HEAVY: f32 = 10_000.0;

pub fn apply(site: &mut Site, physics: &mut Physics) {
    let mut squeezed = List::stocked();
    let heavy = site.debris.live().filter(|(_, island)| island.state == DebrisState::Moving && island.mass >= HEAVY);
    let has_glass = LazyCell::new(|| site.buildings.values().any(|each| !each.archetype.graph.panes.is_empty()));
    for (_, island) in heavy.take_while(|_| *has_glass) {
        for (colliders, at, _) in contact_forces(physics, island.body, BUCKLING_FORCE) {
            let pane = |collider| {
                let owner = site.owners.get(collider)?;
                let instance = site.buildings.get(owner.group.building)?;
                if !instance.archetype.graph.has_pane_in(owner.chunks) {
                    return None;
                }
                let local = site.frame_of(owner.group)?.0.inverse_transform_point(at);
                let chunk =
                    chunk_at(instance, owner, local).filter(|&chunk| instance.archetype.chunks()[chunk].is_pane())?;
                let by = Striker::Debris { building: island.building, piece: island.pieces[0] };
                Some((owner.group.building, chunk, local, Reason::Hit { by, at, joules: 0.0 }))
            };
            squeezed.extend(colliders.into_iter().filter_map(pane));
        }
    }

    for (building, chunk, at, reason) in squeezed {
        building::wake(site, physics, building);
        let group = Group { building, holder: site.buildings[building].holder(chunk) };
        if group.holder.is_solid() {
            site.buildings[building].state.causes.blame(site.step, reason, None);
            split(
                site,
                physics,
                group,
                Wreckage { doomed: List::from([(chunk, Doom::Shatter { at })]), in_the_way: None },
            );
        }
    }
}
