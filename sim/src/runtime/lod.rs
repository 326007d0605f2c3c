//! Levels of detail, by distance from the nearest viewer.

use crate::data::design::LodDistances;
use crate::data::event::Event;
use crate::data::id::BuildingId;
use crate::data::limits::MAX_COORDINATE_METRES;
use crate::data::math::{Vec3, distance_to_bounds};
use crate::data::state::Lod;
use crate::runtime::world::World;
use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

impl Lod {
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
pub struct Viewers {
    pub at: Vec<Vec3>,
    /// No viewer has gone farther since the last look at every building, in millimetres.
    travelled: u64,
    /// How far they must have travelled for a building's level to change.
    due: BinaryHeap<Reverse<(u64, BuildingId)>>,
    is_current: bool,
    scratch: Vec<BuildingId>,
}

impl Viewers {
    /// Moves the viewers, and returns whether any of them changed place.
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

    /// Has every building looked at again, as when buildings or distances have changed.
    pub fn forget(&mut self, buildings: usize) {
        self.is_current = false;
        self.due.clear();
        self.due.reserve(buildings);
        self.scratch.reserve(buildings);
    }

    pub fn update(&mut self, world: &mut World) {
        let mut due = std::mem::take(&mut self.scratch);
        if !self.is_current {
            self.is_current = true;
            self.travelled = 0;
            self.due.clear();
            world.report.counters.lods = [0; 3];
            world.buildings.values().for_each(|instance| world.report.counters.lods[instance.lod as usize] += 1);
            due.extend(world.buildings.keys());
        }
        while let Some(first) = self.due.peek_mut().filter(|first| first.0.0 < self.travelled) {
            due.push(PeekMut::pop(first).0.1);
        }
        due.drain(..).for_each(|building| self.update_building(world, building));
        self.scratch = due;
    }

    fn update_building(&mut self, world: &mut World, building: BuildingId) {
        let instance = &mut world.buildings[building];
        let distances = instance.overrides.lod.applied_to(world.settings.lod);
        let nearest = self.at.iter().map(|&viewer| distance_to_bounds(&instance.bounds, viewer)).reduce(f32::min);
        let nearest = if instance.overrides.pin_lod0 == Some(true) { None } else { nearest };
        let lod = nearest.map_or(Lod::Full, |distance| instance.lod.at(distance, &distances));
        if let Some(distance) = nearest {
            let gaps = lod.boundaries(&distances).map(|boundary| (boundary - distance).abs());
            let slack = (gaps[0].min(gaps[1]) * 999.0) as u64;
            self.due.push(Reverse((self.travelled.saturating_add(slack), building)));
        }
        let was = std::mem::replace(&mut instance.lod, lod);
        if was != lod {
            world.report.events.push(Event::LodChanged { building, lod });
            world.report.counters.lods[was as usize] -= 1;
            world.report.counters.lods[lod as usize] += 1;
        }
    }
}
