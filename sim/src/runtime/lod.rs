//! Levels of detail, by distance from the nearest viewer.

use crate::data::design::LodDistances;
use crate::data::limits::MAX_COORDINATE_METRES;
use crate::data::math::{Vec3, distance_to_bounds};
use crate::data::memory::List;
use crate::data::report::Event;
use crate::rules::building::BuildingId;
use crate::runtime::site::Site;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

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

    /// Where LOD1 and LOD2 begin, for a building that is at this level now.
    fn boundaries(self, distances: &LodDistances) -> [f32; 2] {
        [(distances.lod1, Self::Coarse), (distances.lod2, Self::Far)].map(|(boundary, level)| {
            boundary * (1.0 + if self >= level { -distances.hysteresis } else { distances.hysteresis })
        })
    }

    fn at(self, distance: f32, distances: &LodDistances) -> Self {
        match self.boundaries(distances).map(|boundary| distance > boundary) {
            [_, true] => Self::Far,
            [true, _] => Self::Coarse,
            _ => Self::Full,
        }
    }
}

/// The viewers, and when each building is next worth a look. A far one waits until they could have come near.
#[derive(Clone, Default)]
pub(crate) struct Viewers {
    pub at: List<Vec3>,
    /// No viewer has gone farther since the last look at every building, in millimetres.
    travelled: u64,
    /// How far they must have travelled for a building's level to change.
    due: BinaryHeap<Reverse<(u64, BuildingId)>>,
    is_current: bool,
}

impl Viewers {
    /// Whether they were elsewhere.
    pub fn move_to(&mut self, viewers: &[Vec3]) -> bool {
        let finite = || viewers.iter().copied().filter(|viewer| viewer.is_finite());
        let have_moved = !self.at.iter().copied().eq(finite());
        if have_moved {
            let farthest = self.at.iter().zip(finite()).map(|(from, to)| from.distance(to)).fold(0.0, f32::max);
            self.is_current &= self.at.len() == finite().count() && farthest < MAX_COORDINATE_METRES;
            self.travelled = self.travelled.saturating_add((farthest * 1000.0).ceil() as u64);
            self.at.clear();
            self.at.extend(finite());
        }
        have_moved
    }

    /// For when buildings or distances have changed.
    pub fn forget(&mut self, buildings: usize) {
        self.is_current = false;
        self.due.clear();
        self.due.reserve(buildings);
    }

    pub fn update(&mut self, site: &mut Site) {
        let mut due: List<BuildingId> = List::new();
        if !std::mem::replace(&mut self.is_current, true) {
            self.travelled = 0;
            self.due.clear();
            site.report.counters.lods = [0; 3];
            site.buildings.values().for_each(|instance| site.report.counters.lods[instance.lod as usize] += 1);
            due.extend(site.buildings.keys());
        }
        while let Some(first) = self.due.peek_mut().filter(|first| first.0.0 < self.travelled) {
            due.push(PeekMut::pop(first).0.1);
        }
        due.into_iter().for_each(|building| self.look(site, building));
    }

    fn look(&mut self, site: &mut Site, building: BuildingId) {
        let instance = &mut site.buildings[building];
        let distances = instance.overrides.lod.applied_to(site.settings.lod);
        let nearest = self.at.iter().map(|&viewer| distance_to_bounds(&instance.bounds, viewer)).reduce(f32::min);
        let nearest = nearest.filter(|_| instance.overrides.pin_lod0 != Some(true));
        let lod = nearest.map_or(Lod::Full, |distance| instance.lod.at(distance, &distances));
        if let Some(distance) = nearest {
            let gaps = lod.boundaries(&distances).map(|boundary| (boundary - distance).abs());
            let slack = (gaps[0].min(gaps[1]) * 999.0) as u64;
            self.due.push(Reverse((self.travelled.saturating_add(slack), building)));
        }
        let was = std::mem::replace(&mut instance.lod, lod);
        if was != lod {
            site.report.events.push(Event::LodChanged { building, lod });
            site.report.counters.lods[was as usize] -= 1;
            site.report.counters.lods[lod as usize] += 1;
        }
    }
}
