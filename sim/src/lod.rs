//! Levels of detail, by distance from the nearest viewer.

use crate::design::LodDistances;
use crate::math::{Vec3, distance_to_bounds};
use crate::report::Event;
use crate::site::Site;
use serde::{Deserialize, Serialize};

/// How much of a building's destruction is simulated. Damage to it counts the same at every level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Lod {
    /// LOD0: everything that comes loose is a body.
    Full,
    /// LOD1: it breaks into slabs with simple colliders. Anything smaller is left to particles.
    Coarse,
    /// LOD2: slabs drop into a heap with no bodies, and enough energy fells it all.
    Far,
}

impl Lod {
    /// From the nearest to the farthest.
    pub const ALL: [Self; 3] = [Self::Full, Self::Coarse, Self::Far];

    fn at(self, distance: f32, distances: &LodDistances) -> Self {
        let is_past = |boundary: f32, level: Self| {
            let slack = if self >= level { -distances.hysteresis } else { distances.hysteresis };
            distance > boundary * (1.0 + slack)
        };
        if is_past(distances.lod2, Self::Far) {
            Self::Far
        } else if is_past(distances.lod1, Self::Coarse) {
            Self::Coarse
        } else {
            Self::Full
        }
    }
}

pub(crate) fn update(site: &mut Site, viewers: &[Vec3]) {
    site.report.counters.lods = [0; 3];
    for (building, instance) in &mut site.buildings {
        let nearest = viewers.iter().map(|&viewer| distance_to_bounds(&instance.bounds, viewer)).reduce(f32::min);
        let lod = match nearest.filter(|_| instance.overrides.pin_lod0 != Some(true)) {
            Some(distance) => instance.lod.at(distance, &instance.overrides.lod.applied_to(site.settings.lod)),
            None => Lod::Full,
        };
        if std::mem::replace(&mut instance.lod, lod) != lod {
            site.report.events.push(Event::LodChanged { building, lod });
        }
        site.report.counters.lods[lod as usize] += 1;
    }
}
