//! Turns a part's shape into convex primitives, each with the axes that its layout follows.

use super::outlined::Plan;
use super::shapes::{arch, gable, roof, subtract};
use crate::data::archetype::Origin;
use crate::data::design::{Field, Invalid, Layout, Outline, Part, Shape};
use crate::data::geometry::Polytope;
use crate::data::math::{DMat3, DQuat, DVec3, Vec3, turn_degrees_f64};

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
    model: impl FnOnce(Vec3) -> Vec<(DMat3, Polytope)>,
    field: &Field,
) -> Result<(Origin, Vec<Primitive>), Invalid> {
    let square = |solid: Polytope| {
        let (min, max) = solid.bounds();
        (wall_axes(max - min, layout), solid)
    };
    let plan =
        |outline: &Outline, min: Vec3, max: Vec3| Plan::new(outline.fitted(min, max), min.as_dvec3(), max.as_dvec3());
    let (origin, solids): (Vec3, Vec<(DMat3, Polytope)>) = match &part.shape {
        &Shape::Box { min, max } => (min, vec![square(Polytope::cuboid(min.as_dvec3(), max.as_dvec3()))]),
        &Shape::Gable { min, max } => (min, gable(min.as_dvec3(), max.as_dvec3()).map(square).into_iter().collect()),
        &Shape::Roof { min, max, thickness, ridge } => (min, roof(min.as_dvec3(), max.as_dvec3(), thickness, ridge)),
        &Shape::Arch { min, max, thickness, voussoirs, filled } => {
            (min, arch(min.as_dvec3(), max.as_dvec3(), thickness.into(), voussoirs, filled))
        }
        &Shape::Floor { min, max, ref outline, .. } => {
            let axes = wall_axes((max - min).as_dvec3(), layout);
            (min, plan(outline, min, max).prisms().into_iter().map(|prism| (axes, prism)).collect())
        }
        &Shape::Tower { min, max, thickness, sides } => {
            (min, plan(&Outline::round(sides), min, max).walls(thickness.into()))
        }
        &Shape::HippedRoof { min, max, thickness, ref outline } => {
            let intricate = || field.get("shape").get("outline").invalid("it has too many inner corners for one roof");
            (min, plan(outline, min, max).hipped_roof(thickness.into()).ok_or_else(intricate)?)
        }
        &Shape::ShedRoof { min, max, thickness, up, ref outline } => {
            (min, plan(outline, min, max).shed_roof(up, thickness.into()))
        }
        &Shape::ShedWalls { min, max, thickness, up, ref outline } => {
            let plan = plan(outline, min, max);
            let sloped = |(axes, wall): (DMat3, Polytope)| Some((axes, wall.clipped(plan.slope(up), false)?));
            (min, plan.walls(thickness.into()).into_iter().filter_map(sloped).collect())
        }
        // A voxel part gets its primitives from its grid, later.
        &Shape::Voxels { at, .. } => return Ok((Origin { at, turn: part.turn() }, Vec::new())),
        &Shape::Model { at, .. } => (at, model(at)),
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

    let holes = holes(part, DVec3::ZERO);
    let primitive = |(axes, solid): (DMat3, Polytope)| {
        let frame = LayoutFrame::around(&solid, axes);
        let mut blocks = vec![solid];
        holes.iter().for_each(|hole| subtract(&mut blocks, hole));
        Primitive {
            frame: LayoutFrame { axes: rotation * axes, corner: rotation * frame.corner + shift, size: frame.size },
            blocks: blocks.into_iter().map(|block| block.moved(rotation, shift)).collect(),
        }
    };
    let origin = Origin { at: (rotation * origin.as_dvec3() + shift).as_vec3(), turn: turn.as_quat() };
    Ok((origin, solids.into_iter().map(primitive).collect()))
}

/// Returns the part's openings and cutouts before it is turned, as seen from a point.
pub fn holes(part: &Part, from: DVec3) -> Vec<Polytope> {
    let boxes = part.openings.iter().map(|own| Polytope::cuboid(own.min.as_dvec3() - from, own.max.as_dvec3() - from));
    let cutouts = part.cutouts.iter().map(|cutout| {
        let (half, turn) = (cutout.size.as_dvec3() / 2.0, turn_degrees_f64(DVec3::Y, cutout.yaw_degrees));
        Polytope::cuboid(-half, half).moved(DMat3::from_quat(turn), (part.origin() + cutout.at).as_dvec3() - from)
    });
    boxes.chain(cutouts).collect()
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
