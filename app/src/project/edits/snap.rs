//! Draws what is dragged to the faces of its neighbours, or else to a grid.

use super::{Body, tidy};
use topple_sim::design::Building;
use topple_sim::math::Aabb;
use topple_sim::{Archetype, Id, PartId};

/// Past this many boxes, the copies of a part add nothing that could be told apart on screen.
const MOST_COPIES: usize = 500;

#[derive(Clone, Debug, Default)]
pub struct Snap {
    /// The grid's step is in metres. At zero there is no grid.
    pub grid: f32,
    /// A neighbour's face must be within this many metres to be snapped to.
    pub reach: f32,
    pub neighbours: Vec<Aabb>,
}

impl Snap {
    /// The boxes around a building's parts and their copies.
    pub fn neighbours_in(building: &Building, baked: Option<&Archetype>, counts: impl Fn(PartId) -> bool) -> Vec<Aabb> {
        let mut boxes = Vec::new();
        for (index, part) in building.parts.iter().enumerate() {
            let id = PartId::from_index(index);
            if !counts(id) {
                continue;
            }
            let Some(body) = Body::of_part(building, id, baked) else { continue };
            let written = body.moved(-building.first_offset(part));
            boxes.extend(building.offsets(part).take(MOST_COPIES).map(|offset| written.moved(offset).bounds()));
        }
        boxes
    }

    /// `by`, changed so that one of the `faces` that it moves along `axis` meets a neighbour's, or else in whole steps.
    pub fn shift(&self, axis: usize, faces: &[f32], by: f32) -> f32 {
        let targets = self.neighbours.iter().flat_map(|bounds| [bounds.mins[axis], bounds.maxs[axis]]);
        let shifts = targets.flat_map(|target| faces.iter().map(move |face| target - face));
        let nearest = shifts.min_by(|a, b| (a - by).abs().total_cmp(&(b - by).abs()));
        nearest.filter(|shift| (shift - by).abs() < self.reach).map_or(self.stepped(by), tidy)
    }

    pub fn place(&self, axis: usize, at: f32) -> f32 {
        self.shift(axis, &[0.0], at)
    }

    pub fn stepped(&self, metres: f32) -> f32 {
        tidy(if self.grid > 0.0 { (metres / self.grid).round() * self.grid } else { metres })
    }
}
