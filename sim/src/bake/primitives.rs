//! Turns a part's shape into convex primitives, each with the axes that its layout follows.

use super::mesh::ModelPart;
use super::shapes::{arch, gable, roof};
use crate::data::archetype::Origin;
use crate::data::design::{Field, Invalid, Layout, Part, Shape};
use crate::data::geometry::Polytope;
use crate::data::math::{DMat3, DQuat, DVec3, Vec3, turn_degrees_f64};

/// Overlaps and leftovers thinner than this share of a solid's own thickness are rounding, not design.
const NEGLIGIBLE: f64 = 2e-3;

/// The space that a layout works in: x along the courses or the grain, y up the wall, z through it.
#[derive(Clone, Copy, Debug)]
pub struct LayoutFrame {
    pub axes: DMat3,
    /// The lowest corner of the primitive, along the axes.
    pub corner: DVec3,
    pub size: DVec3,
}

impl LayoutFrame {
    pub fn around(solid: &Polytope, axes: DMat3) -> Self {
        let (min, max) = solid.clone().moved(axes.transpose(), DVec3::ZERO).bounds();
        Self { axes, corner: axes * min, size: max - min }
    }

    pub fn in_frame(&self, solid: Polytope) -> Polytope {
        solid.moved(self.axes.transpose(), -(self.axes.transpose() * self.corner))
    }

    pub fn in_building(&self, solid: Polytope) -> Polytope {
        solid.moved(self.axes, self.corner)
    }

    pub fn origin(&self) -> Origin {
        Origin { at: self.corner.as_vec3(), turn: DQuat::from_mat3(&self.axes).as_quat() }
    }
}

/// One convex solid of a part, and the blocks that openings and other parts leave of it.
#[derive(Clone, Debug)]
pub struct Primitive {
    pub frame: LayoutFrame,
    pub blocks: Vec<Polytope>,
}

/// Returns the part's own origin, and its primitives in the building's space.
pub fn of(
    part: &Part,
    layout: Layout,
    model: Option<&ModelPart>,
    field: &Field,
) -> Result<(Origin, Vec<Primitive>), Invalid> {
    let square = |solid: Polytope| {
        let (min, max) = solid.bounds();
        (wall_axes(max - min, layout), solid)
    };
    let (origin, solids): (Vec3, Vec<(DMat3, Polytope)>) = match &part.shape {
        &Shape::Box { min, max } => (min, vec![square(Polytope::cuboid(min.as_dvec3(), max.as_dvec3()))]),
        &Shape::Gable { min, max } => (min, gable(min.as_dvec3(), max.as_dvec3()).map(square).into_iter().collect()),
        &Shape::Roof { min, max, thickness, ridge } => (min, roof(min.as_dvec3(), max.as_dvec3(), thickness, ridge)),
        &Shape::Arch { min, max, thickness, voussoirs, filled } => {
            (min, arch(min.as_dvec3(), max.as_dvec3(), thickness.into(), voussoirs, filled))
        }
        // A voxel part gets its primitives from its grid, later.
        &Shape::Voxels { at, .. } => return Ok((Origin { at, turn: part.turn() }, Vec::new())),
        &Shape::Model { at, .. } => (at, model.map(|model| model.solids(at)).unwrap_or_default()),
        shape => {
            (shape.corners().unwrap_or_default()[0], super::shapes::solids(shape).into_iter().map(square).collect())
        }
    };

    let bounds = solids.iter().map(|(_, solid)| solid.bounds());
    let (min, max) = bounds
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .ok_or_else(|| field.get("shape").invalid("this shape has no volume"))?;
    let degrees = part.rotation_degrees;
    let turn = turn_degrees_f64(DVec3::Y, degrees.y)
        * turn_degrees_f64(DVec3::Z, degrees.z)
        * turn_degrees_f64(DVec3::X, degrees.x);
    let rotation = DMat3::from_quat(turn);
    let pivot = if part.shape.corners().is_some() { (min + max) / 2.0 } else { origin.as_dvec3() };
    let shift = pivot - rotation * pivot;

    let primitive = |(axes, solid): (DMat3, Polytope)| {
        let frame = LayoutFrame::around(&solid, axes);
        let mut blocks = vec![solid];
        for opening in &part.openings {
            subtract(&mut blocks, &Polytope::cuboid(opening.min.as_dvec3(), opening.max.as_dvec3()));
        }
        Primitive {
            frame: LayoutFrame { axes: rotation * axes, corner: rotation * frame.corner + shift, size: frame.size },
            blocks: blocks.into_iter().map(|block| block.moved(rotation, shift)).collect(),
        }
    };
    let origin = Origin { at: (rotation * origin.as_dvec3() + shift).as_vec3(), turn: turn.as_quat() };
    Ok((origin, solids.into_iter().map(primitive).collect()))
}

/// Takes `hole` out of each block that it really enters.
pub fn subtract(blocks: &mut Vec<Polytope>, hole: &Polytope) {
    let (hole_min, hole_max) = hole.bounds();
    for block in std::mem::take(blocks) {
        let (min, max) = block.bounds();
        let boxes_overlap = min.cmplt(hole_max).all() && max.cmpgt(hole_min).all();
        let least = || block.thickness().min(hole.thickness()) * NEGLIGIBLE;
        match boxes_overlap.then(|| block.intersection(hole)).flatten().map(|shared| (shared.thickness(), least())) {
            Some((depth, least)) if depth > least => {
                blocks.extend(block.without(hole).into_iter().filter(|rest| rest.thickness() > least));
            }
            _ => blocks.push(block),
        }
    }
}

pub fn wall_axes(size: DVec3, layout: Layout) -> DMat3 {
    let (long, short) = if size.x >= size.z { (DVec3::X, DVec3::Z) } else { (DVec3::Z, DVec3::X) };
    let has_grain = matches!(layout, Layout::Splinters { .. });
    let is_floor = size.y < size.dot(short) * if has_grain { 1.0 } else { 0.25 };
    let (x, y) = if has_grain && size.y > size.dot(long) {
        (DVec3::Y, long)
    } else if is_floor {
        (long, short)
    } else {
        (long, DVec3::Y)
    };
    DMat3::from_cols(x, y, x.cross(y))
}
