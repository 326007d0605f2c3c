//! Tells the game when a part, or a whole building, is down.

use super::Instance;
use crate::data::design::Expectation;
use crate::data::event::Event;
use crate::data::id::{BuildingId, Id, PartId};
use crate::data::math::Vec3;
use crate::data::memory::Allocation;

#[derive(Clone, Default)]
pub struct Losses {
    /// The building's fallen volume when it was last looked at.
    counted: f64,
    parts: Vec<PartId>,
    has_collapsed: bool,
}

/// Reports each loss once.
pub fn report(instance: &mut Instance, building: BuildingId, events: &mut Vec<Event>) {
    let fallen = instance.state.fallen_volume;
    if std::mem::replace(&mut instance.state.losses.counted, fallen) == fallen {
        return;
    }
    let _allocating = Allocation::Fracturing.begin();
    let (archetype, by) = (&instance.archetype, instance.state.hooks.instigator);
    let mut sums: Vec<(f32, f32, Vec3)> = archetype.parts().iter().map(|_| (0.0, 0.0, Vec3::ZERO)).collect();
    for (id, chunk) in archetype.chunks().entries() {
        let (stands, all, moment) = &mut sums[chunk.part.index()];
        *stands += instance.standing_of(id);
        *all += chunk.solid.volume;
        *moment += chunk.solid.centre * chunk.solid.volume;
    }
    let losses = &mut instance.state.losses;
    for (part, &(stands, all, moment)) in archetype.parts().ids().zip(&sums) {
        if all > 0.0 && stands <= all * Expectation::COLLAPSED && !losses.parts.contains(&part) {
            losses.parts.push(part);
            events.push(Event::PartLost { building, part, at: instance.pose.transform_point(moment / all), by });
        }
    }
    let is_down = 1.0 - fallen / archetype.volume() <= f64::from(Expectation::COLLAPSED);
    if is_down && !instance.is_prop && !losses.has_collapsed {
        losses.has_collapsed = true;
        events.push(Event::Collapsed { building, by });
    }
}
