//! Parts or an opening that are drawn, and not yet in the building.

use super::openings::Opening;
use super::{Body, fittings, parts, tidy};
use topple_sim::design::{Building, Heading, Hole, Part, Ridge, Shape};
use topple_sim::math::Vec3;
use topple_sim::{Id, PartId};

const HEADROOM_METRES: f32 = 2.0;

#[derive(Clone, Debug)]
pub enum Draft {
    Parts(Vec<Part>),
    Opening { part: PartId, opening: Opening, outline: Body },
    Hole { slab: PartId, hole: Hole, outline: Body },
}

impl Draft {
    pub fn edges(&self) -> Vec<[Vec3; 2]> {
        match self {
            Self::Parts(parts) => parts.iter().flat_map(edges_of).collect(),
            Self::Opening { outline, .. } | Self::Hole { outline, .. } => outline.edges().collect(),
        }
    }

    /// Returns the part that it added last, or changed.
    pub fn apply(self, building: &mut Building) -> Option<PartId> {
        fittings::refit(building, |building| self.add_to(building))
    }

    fn add_to(self, building: &mut Building) -> Option<PartId> {
        match self {
            Self::Parts(new) => {
                let first = building.parts.len();
                let last = new.into_iter().fold(None, |_, part| Some(parts::add_as_built(building, part)));
                open_stairwells(building, first);
                last
            }
            Self::Opening { part, opening, .. } => opening.add_to(building.parts.get_mut(part.index())?).map(|_| part),
            Self::Hole { slab, hole, .. } => {
                let shape = &mut building.parts.get_mut(slab.index())?.shape;
                if let Shape::Box { min, max } = *shape {
                    *shape = Shape::Slab { min, max, holes: Vec::new() };
                }
                let (Shape::Slab { holes, .. } | Shape::Floor { holes, .. }) = shape else { return None };
                holes.push(hole);
                Some(slab)
            }
        }
    }
}

/// The hole that a flight needs in a floor, if it comes up through that floor. Both are as they are first built.
fn stairwell(building: &Building, stairs: &Part, floor: &Part) -> Option<Hole> {
    let (&Shape::Stairs { up, .. }, Shape::Slab { .. } | Shape::Floor { .. }) = (&stairs.shape, &floor.shape) else {
        return None;
    };
    let corners = |part: &Part| {
        if part.rotation_degrees != Vec3::ZERO {
            return None;
        }
        Some(part.shape.corners()?.map(|corner| corner + building.first_offset(part)))
    };
    let ([mut low, mut high], [min, max]) = (corners(stairs)?, corners(floor)?);
    let comes_through = min.y > low.y + HEADROOM_METRES / 2.0 && min.y < high.y;
    let covered = (high - low) * ((min.y - HEADROOM_METRES - low.y) / (high.y - low.y)).max(0.0);
    match up {
        Heading::PlusX => low.x += covered.x,
        Heading::MinusX => high.x -= covered.x,
        Heading::PlusZ => low.z += covered.z,
        Heading::MinusZ => high.z -= covered.z,
    }
    let (at, size) = ((low - min).map(tidy), (high - low).map(tidy));
    Some(Hole::new([at.x, at.z], [size.x, size.z])).filter(|hole| comes_through && hole.bounds(min, max).is_some())
}

/// Cuts the stairwells of every flight and floor of which either is among the parts from `first_new` on.
fn open_stairwells(building: &mut Building, first_new: usize) {
    for floor in 0..building.parts.len() {
        let flights = &building.parts[if floor < first_new { first_new } else { 0 }..];
        let wells: Vec<Hole> =
            flights.iter().filter_map(|stairs| stairwell(building, stairs, &building.parts[floor])).collect();
        if let Shape::Slab { holes, .. } | Shape::Floor { holes, .. } = &mut building.parts[floor].shape {
            holes.extend(wells);
        }
    }
}

/// The box around a part, or the slopes of one that has them.
fn edges_of(part: &Part) -> Vec<[Vec3; 2]> {
    let Some(body) = Body::as_written(part) else { return Vec::new() };
    // A triangle, drawn out along `aside`.
    let wedge = |corners: [Vec3; 3], aside: Vec3| {
        let edges = (0..3).flat_map(|index| {
            let (here, next) = (corners[index], corners[(index + 1) % 3]);
            [[here - aside, next - aside], [here + aside, next + aside], [here - aside, here + aside]]
        });
        edges.map(|ends| ends.map(|end| body.point(end))).collect()
    };
    match part.shape {
        Shape::Gable { .. } | Shape::ShedWalls { .. } => Vec::new(),
        Shape::Floor { .. } | Shape::Tower { .. } | Shape::HippedRoof { .. } => {
            let (plan, foot) = (super::plan::Plan::of_part(part, &body), body.bounds().mins.y);
            let at = |y: f32| plan.edges().map(move |ends| ends.map(|end| Vec3::new(end.x, y, end.y)));
            at(foot).chain(at(plan.level).filter(|_| !matches!(part.shape, Shape::HippedRoof { .. }))).collect()
        }
        Shape::Roof { ridge, .. } => {
            let (along, across) = if ridge == Ridge::X { (Vec3::X, Vec3::Z) } else { (Vec3::Z, Vec3::X) };
            wedge([-across - Vec3::Y, across - Vec3::Y, Vec3::Y], along)
        }
        Shape::Stairs { up, .. } | Shape::ShedRoof { up, .. } => {
            let ahead = up.direction();
            wedge([-ahead - Vec3::Y, ahead - Vec3::Y, ahead + Vec3::Y], ahead.cross(Vec3::Y))
        }
        _ => body.edges().collect(),
    }
}
