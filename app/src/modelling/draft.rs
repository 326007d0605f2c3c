//! Parts or an opening that are drawn, and not yet in the building.

use super::{Body, parts};
use topple_sim::design::{Building, Hole, Part, Shape, WallOpening};
use topple_sim::{Id, PartId};

#[derive(Clone, Debug)]
pub enum Draft {
    Parts(Vec<Part>),
    Opening { wall: PartId, opening: WallOpening, is_window: bool, outline: Body },
    Hole { slab: PartId, hole: Hole, outline: Body },
}

impl Draft {
    pub fn outlines(&self) -> Vec<Body> {
        match self {
            Self::Parts(parts) => parts.iter().filter_map(Body::as_written).collect(),
            Self::Opening { outline, .. } | Self::Hole { outline, .. } => vec![*outline],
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
