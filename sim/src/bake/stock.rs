//! Turns a part's shape into convex solids, each with the axes that its layout follows.

use super::Models;
use crate::archetype::Origin;
use crate::design::{Field, Invalid, Layout, Part, Ridge, Shape};
use crate::geometry::{Plane, Polytope};
use crate::math::{DMat3, DQuat, DVec3, Vec3, turn_degrees_f64};
use rapier3d::parry::transformation::try_convex_hull;

/// The space that a layout works in: x along the courses or the grain, y up the wall, z through it.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub axes: DMat3,
    /// The lowest corner of the stock, along the axes.
    pub corner: DVec3,
    pub size: DVec3,
}

impl Frame {
    fn around(solid: &Polytope, axes: DMat3) -> Self {
        let (min, max) = solid.clone().moved(axes.transpose(), DVec3::ZERO).bounds();
        Self { axes, corner: axes * min, size: max - min }
    }

    pub fn enter(&self, solid: Polytope) -> Polytope {
        solid.moved(self.axes.transpose(), -(self.axes.transpose() * self.corner))
    }

    pub fn leave(&self, solid: Polytope) -> Polytope {
        solid.moved(self.axes, self.corner)
    }

    pub fn origin(&self) -> Origin {
        Origin { at: self.corner.as_vec3(), turn: DQuat::from_mat3(&self.axes).as_quat() }
    }
}

/// One convex solid of a part, and the blocks that openings and other parts leave of it.
#[derive(Clone, Debug)]
pub struct Stock {
    pub frame: Frame,
    pub blocks: Vec<Polytope>,
}

/// The part's own origin, and its solids in the building's space.
pub fn of(
    part: &Part,
    layout: Layout,
    models: &mut dyn Models,
    field: &Field,
) -> Result<(Origin, Vec<Stock>), Invalid> {
    let square = |solid: Polytope| {
        let (min, max) = solid.bounds();
        (wall_axes(max - min, layout), solid)
    };
    let (origin, solids): (Vec3, Vec<(DMat3, Polytope)>) = match &part.shape {
        &Shape::Box { min, max } => (min, vec![square(Polytope::cuboid(min.as_dvec3(), max.as_dvec3()))]),
        &Shape::Gable { min, max } => (min, gable(min.as_dvec3(), max.as_dvec3()).map(square).into_iter().collect()),
        &Shape::Roof { min, max, thickness, ridge } => (min, roof(min.as_dvec3(), max.as_dvec3(), thickness, ridge)),
        Shape::Model { file, source_material, scale, at } => {
            let invalid = |cause| field.get("shape").get("file").invalid(cause);
            let objects = models.convex_objects(file, source_material.as_ref()).map_err(invalid)?;
            let place = |points: &Vec<Vec3>| points.iter().map(|&point| point * *scale + *at).collect::<Vec<_>>();
            let objects: Vec<Vec<Vec3>> = objects.iter().map(place).collect();
            objects.iter().flatten().try_for_each(|&point| field.get("shape").get("scale").point(point))?;
            (*at, objects.iter().filter_map(|points| hull_of(points)).map(square).collect())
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
    let shift = (min + max) / 2.0 - rotation * ((min + max) / 2.0);

    let stock = |(axes, solid): (DMat3, Polytope)| {
        let frame = Frame::around(&solid, axes);
        let mut blocks = vec![solid];
        for opening in &part.openings {
            super::overlaps::subtract(&mut blocks, &Polytope::cuboid(opening.min.as_dvec3(), opening.max.as_dvec3()));
        }
        Stock {
            frame: Frame { axes: rotation * axes, corner: rotation * frame.corner + shift, size: frame.size },
            blocks: blocks.into_iter().map(|block| block.moved(rotation, shift)).collect(),
        }
    };
    let origin = Origin { at: (rotation * origin.as_dvec3() + shift).as_vec3(), turn: turn.as_quat() };
    Ok((origin, solids.into_iter().map(stock).collect()))
}

fn wall_axes(size: DVec3, layout: Layout) -> DMat3 {
    let (long, short) = if size.x >= size.z { (DVec3::X, DVec3::Z) } else { (DVec3::Z, DVec3::X) };
    let has_grain = matches!(layout, Layout::Splinters { .. });
    let is_floor = size.y < size.dot(short) * if has_grain { 1.0 } else { 0.25 };
    let (x, y) = match (has_grain && size.y > size.dot(long), is_floor) {
        (true, _) => (DVec3::Y, long),
        (false, true) => (long, short),
        (false, false) => (long, DVec3::Y),
    };
    DMat3::from_cols(x, y, x.cross(y))
}

/// The two planes that rise from the bottom of a box to a ridge over the middle of `across`.
fn slopes(min: DVec3, max: DVec3, across: DVec3) -> [Plane; 2] {
    let (size, peak) = (max - min, ((min + max) / 2.0).with_y(max.y));
    [across, -across].map(|out| Plane::through(peak, (out * size.y + DVec3::Y * size.dot(across) / 2.0).normalize()))
}

fn gable(min: DVec3, max: DVec3) -> Option<Polytope> {
    let across = if max.x - min.x >= max.z - min.z { DVec3::X } else { DVec3::Z };
    Polytope::cuboid(min, max).clipped_by_all(slopes(min, max, across), false)
}

fn roof(min: DVec3, max: DVec3, thickness: f32, ridge: Ridge) -> Vec<(DMat3, Polytope)> {
    let across = if ridge == Ridge::X { DVec3::Z } else { DVec3::X };
    let slope = |(top, out): (Plane, DVec3)| {
        let underside = Plane { offset: top.offset - f64::from(thickness), ..top }.flipped();
        let middle = Plane::through((min + max) / 2.0, -out);
        let solid = Polytope::cuboid(min, max).clipped_by_all([top, underside, middle], false)?;
        let along = DVec3::Y.cross(out);
        Some((DMat3::from_cols(along, top.normal.cross(along), top.normal), solid))
    };
    slopes(min, max, across).into_iter().zip([across, -across]).filter_map(slope).collect()
}

/// The convex hull, with the triangles of each flat side joined again.
fn hull_of(points: &[Vec3]) -> Option<Polytope> {
    let origin = *points.first()?;
    let (corners, triangles) = try_convex_hull(&points.iter().map(|&p| p - origin).collect::<Vec<_>>()).ok()?;
    let corners: Vec<DVec3> = corners.iter().map(|corner| corner.as_dvec3() + origin.as_dvec3()).collect();
    let (min, max) = corners.iter().fold((DVec3::MAX, DVec3::MIN), |(min, max), &p| (min.min(p), max.max(p)));
    let flat = (max - min).length() * 1e-4;

    let doubled_area = |[a, b, c]: &[DVec3; 3]| (*b - *a).cross(*c - *a);
    let mut triangles: Vec<[DVec3; 3]> =
        triangles.iter().map(|triangle| triangle.map(|i| corners[i as usize])).collect();
    triangles.sort_by(|a, b| doubled_area(b).length_squared().total_cmp(&doubled_area(a).length_squared()));
    let mut planes: Vec<Plane> = Vec::new();
    for triangle in &triangles {
        let is_known = planes.iter().any(|plane| triangle.iter().all(|&corner| plane.distance(corner).abs() < flat));
        if let (false, Some(normal)) = (is_known, doubled_area(triangle).try_normalize()) {
            planes.push(Plane { normal, offset: corners.iter().map(|p| p.dot(normal)).fold(f64::MIN, f64::max) });
        }
    }
    let roomy = Polytope::cuboid(min - flat * 10.0, max + flat * 10.0);
    roomy.clipped_by_all(planes, false).filter(|solid| solid.sides.len() >= 4 && solid.thickness() > flat * 30.0)
}
