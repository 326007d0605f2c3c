//! Parts or an opening that are drawn, and not yet in the building.

use super::{Body, parts};
use topple_sim::design::{Building, Hole, Part, Ridge, Shape, WallOpening};
use topple_sim::math::Vec3;
use topple_sim::{Id, PartId};

#[derive(Clone, Debug)]
pub enum Draft {
    Parts(Vec<Part>),
    Opening { wall: PartId, opening: WallOpening, is_window: bool, outline: Body },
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
        match self {
            Self::Parts(new) => {
                new.into_iter().map(|part| parts::add_as_built(building, part)).collect::<Vec<_>>().pop()
            }
            Self::Opening { wall, opening, is_window, .. } => {
                if is_window {
                    parts::glaze(building);
                }
                let shape = &mut building.parts.get_mut(wall.index())?.shape;
                if let Shape::Box { min, max } = *shape {
                    *shape = Shape::Wall { min, max, doors: Vec::new(), windows: Vec::new() };
                }
                let Shape::Wall { doors, windows, .. } = shape else { return None };
                (if is_window { windows } else { doors }).push(opening);
                Some(wall)
            }
            Self::Hole { slab, hole, .. } => {
                let shape = &mut building.parts.get_mut(slab.index())?.shape;
                if let Shape::Box { min, max } = *shape {
                    *shape = Shape::Slab { min, max, holes: Vec::new() };
                }
                let Shape::Slab { holes, .. } = shape else { return None };
                holes.push(hole);
                Some(slab)
            }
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
        Shape::Gable { .. } => Vec::new(),
        Shape::Roof { ridge, .. } => {
            let (along, across) = if ridge == Ridge::X { (Vec3::X, Vec3::Z) } else { (Vec3::Z, Vec3::X) };
            wedge([-across - Vec3::Y, across - Vec3::Y, Vec3::Y], along)
        }
        Shape::Stairs { up, .. } => {
            let ahead = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z][up as usize];
            wedge([-ahead - Vec3::Y, ahead - Vec3::Y, ahead + Vec3::Y], ahead.cross(Vec3::Y))
        }
        _ => body.edges().collect(),
    }
}
