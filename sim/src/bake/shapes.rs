//! The convex solids that each kind of shape is made of.

use crate::data::design::{Heading, Profile, Ridge, Shape, long_axis, steps_of};
use crate::data::geometry::{Plane, Polytope};
use crate::data::math::{DMat3, DVec3, Vec3};
use rapier3d::parry::transformation::try_convex_hull;
use std::f64::consts::PI;

/// Overlaps and leftovers thinner than this share of a solid's own thickness are rounding, not design.
const NEGLIGIBLE: f64 = 2e-3;
const ROUND_SIDES: u32 = 12;

/// Returns the solids of a shape whose layout follows the building's axes.
pub fn solids(shape: &Shape) -> Vec<Polytope> {
    let Some([low, high]) = shape.corners() else { return Vec::new() };
    let (min, max) = (low.as_dvec3(), high.as_dvec3());
    let long = long_axis(high - low);
    match *shape {
        Shape::Column { profile, .. } => prism(min, max, profile, [long, 2 - long]),
        Shape::Beam { profile, .. } => prism(min, max, profile, [1, 2 - long]),
        Shape::Stairs { up, steps, .. } => stairs(min, max, up, steps_of(high.y - low.y, steps)),
        _ => vec![Polytope::cuboid(min, max)],
    }
}

/// Returns the slice of a box between two coordinates on one axis.
fn between((mut min, mut max): (DVec3, DVec3), axis: usize, from: f64, to: f64) -> (DVec3, DVec3) {
    min[axis] = from.min(to);
    max[axis] = from.max(to);
    (min, max)
}

/// Returns the solids of a column or a beam. The section lies in the axes `deep`, which runs from flange to flange, and
/// `wide`.
fn prism(min: DVec3, max: DVec3, profile: Profile, [deep, wide]: [usize; 2]) -> Vec<Polytope> {
    let (middle, half) = (min.midpoint(max), (max - min) / 2.0);
    match profile {
        Profile::Square => vec![Polytope::cuboid(min, max)],
        Profile::Round => {
            // Every third side is one of the box's own.
            let sides = (0..ROUND_SIDES).filter(|side| side % (ROUND_SIDES / 4) != 0).map(|side| {
                let (sine, cosine) = libm::sincos(2.0 * PI * f64::from(side) / f64::from(ROUND_SIDES));
                let out = DVec3::AXES[deep] * cosine + DVec3::AXES[wide] * sine;
                Plane::through(middle + out * half, (out / half).normalize())
            });
            Polytope::cuboid(min, max).clipped_by_all(sides, false).into_iter().collect()
        }
        Profile::I { thickness } => {
            let thickness = f64::from(thickness);
            let (low, high) = (min[deep] + thickness, max[deep] - thickness);
            let inside = between((min, max), deep, low, high);
            let web = between(inside, wide, middle[wide] - thickness / 2.0, middle[wide] + thickness / 2.0);
            let boxes = [between((min, max), deep, min[deep], low), web, between((min, max), deep, high, max[deep])];
            boxes.map(|(min, max)| Polytope::cuboid(min, max)).into()
        }
    }
}

/// Returns the steps. Each step is two treads deep, so that the next one rests on it.
fn stairs(min: DVec3, max: DVec3, up: Heading, steps: u32) -> Vec<Polytope> {
    let (axis, foot, head) = match up {
        Heading::PlusX => (0, min.x, max.x),
        Heading::MinusX => (0, max.x, min.x),
        Heading::PlusZ => (2, min.z, max.z),
        Heading::MinusZ => (2, max.z, min.z),
    };
    let part_way = |from: f64, to: f64, step: u32| from + (to - from) * f64::from(step.min(steps)) / f64::from(steps);
    let step = |step: u32| {
        let level = between((min, max), 1, part_way(min.y, max.y, step), part_way(min.y, max.y, step + 1));
        let (min, max) = between(level, axis, part_way(foot, head, step), part_way(foot, head, step + 2));
        Polytope::cuboid(min, max)
    };
    (0..steps).map(step).collect()
}

/// Returns the two planes that rise from the bottom of a box to a ridge over the middle of `across`.
fn slopes(min: DVec3, max: DVec3, across: DVec3) -> [Plane; 2] {
    let (size, peak) = (max - min, ((min + max) / 2.0).with_y(max.y));
    [across, -across].map(|out| Plane::through(peak, (out * size.y + DVec3::Y * size.dot(across) / 2.0).normalize()))
}

pub fn gable(min: DVec3, max: DVec3) -> Option<Polytope> {
    let across = if max.x - min.x >= max.z - min.z { DVec3::X } else { DVec3::Z };
    Polytope::cuboid(min, max).clipped_by_all(slopes(min, max, across), false)
}

pub fn roof(min: DVec3, max: DVec3, thickness: f32, ridge: Ridge) -> Vec<(DMat3, Polytope)> {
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

/// Returns the convex hull, with the triangles of each flat side joined again.
pub fn hull_of(points: &[Vec3]) -> Option<Polytope> {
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
        if !is_known && let Some(normal) = doubled_area(triangle).try_normalize() {
            planes.push(Plane { normal, offset: corners.iter().map(|p| p.dot(normal)).fold(f64::MIN, f64::max) });
        }
    }
    let roomy = Polytope::cuboid(min - flat * 10.0, max + flat * 10.0);
    roomy.clipped_by_all(planes, false).filter(|solid| solid.sides.len() >= 4 && solid.thickness() > flat * 30.0)
}

/// Returns the wedges from one foot to the other, each followed by the strip of fill over it.
pub fn arch(min: DVec3, max: DVec3, thickness: f64, voussoirs: u32, filled: bool) -> Vec<(DMat3, Polytope)> {
    let size = max - min;
    let along = if size.x >= size.z { DVec3::X } else { DVec3::Z };
    let (foot, half_span) = (min.midpoint(max).with_y(min.y), size.dot(along) / 2.0);
    // With a keystone the corners pass either side of the crown, so the ring is raised to reach the box's top.
    let rise = size.y / if voussoirs % 2 == 1 { libm::cos(PI / f64::from(2 * voussoirs)) } else { 1.0 };
    let corner = |joint: u32, inset: f64| {
        let (sine, cosine) = libm::sincos(PI * f64::from(joint) / f64::from(voussoirs));
        foot + along * ((half_span - inset) * cosine) + DVec3::Y * ((rise - inset) * sine)
    };
    // This plane keeps what lies to the left, seen with `along` to the right.
    let edge = |from: DVec3, to: DVec3| Plane::through(from, (to - from).cross(along.cross(DVec3::Y)).normalize());

    let through = along.cross(DVec3::Y);
    let axes = |up: DVec3| DMat3::from_cols(up.cross(through), up, through);
    let mut solids = Vec::new();
    for joint in 0..voussoirs {
        let ring = [corner(joint, thickness), corner(joint, 0.0), corner(joint + 1, 0.0), corner(joint + 1, thickness)];
        let sides = [0, 1, 2, 3].map(|side| edge(ring[side], ring[(side + 1) % 4]));
        let wedge = Polytope::cuboid(min, max).clipped_by_all(sides, false);
        solids.extend(wedge.map(|wedge| (axes(sides[1].normal), wedge)));
        let strip = [sides[1].flipped(), Plane::through(ring[1], along), Plane::through(ring[2], -along)];
        let fill = Polytope::cuboid(min, max).clipped_by_all(strip, false);
        solids
            .extend(fill.filter(|fill| filled && fill.thickness() > size.y * 1e-3).map(|fill| (axes(DVec3::Y), fill)));
    }
    solids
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
