//! Pieces that a heavy one has pressed into each other.

use super::ground::{are_opposed, island_id_of};
use super::{Island, IslandId, rest};
use crate::data::memory::List;
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;

/// In metres: how deep two bodies overlap when they are jammed, and when one cannot become a body again where it lies.
const JAMMED_DEPTH: f32 = 0.025;
const WEDGED_DEPTH: f32 = 0.04;
/// What is faster than this, in m/s, is only passing.
const JAMMED_SPEED: f32 = 0.6;

/// An island, then the slow bodies that are jammed into it or into each other.
pub(super) fn around(site: &Site, physics: &Physics, id: IslandId) -> List<IslandId> {
    let (mut jam, mut next) = (List::from([id]), 0);
    while let Some(&member) = jam.get(next) {
        let deep = physics.touches(site.debris.islands[member].body).filter(|touch| touch.measured_gap < -JAMMED_DEPTH);
        for other in deep.filter_map(|touch| island_id_of(site, touch.other)) {
            let island = &site.debris.islands[other];
            let is_slow = island.pool.is_some() && island.motion.top_speed(island.radius.min(1.0)) < JAMMED_SPEED;
            if is_slow && !island.is_overdue && !jam.contains(&other) && !rest::is_whole_prop(site, other) {
                jam.push(other);
            }
        }
        next += 1;
    }
    jam
}

pub(super) fn is_wedged(physics: &Physics, island: &Island) -> bool {
    let pressed = || physics.touches(island.body).filter(|touch| touch.measured_gap < 0.0);
    pressed().any(|one| {
        one.measured_gap < -WEDGED_DEPTH
            || pressed().any(|other| are_opposed(&one, &other) && one.measured_gap + other.measured_gap < -JAMMED_DEPTH)
    })
}
