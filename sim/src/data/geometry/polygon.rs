//! Flat convex polygons in space, as loops of corners.

use super::Plane;
use crate::data::math::DVec3;

fn edges(corners: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

pub fn triangles(corners: &[DVec3]) -> impl Iterator<Item = [DVec3; 3]> {
    corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]])
}

/// Returns the area and its centre.
pub fn measure(corners: &[DVec3]) -> (f64, DVec3) {
    let (mut area, mut moment) = (0.0, DVec3::ZERO);
    for [a, b, c] in triangles(corners) {
        let part = (b - a).cross(c - a).length() / 2.0;
        area += part;
        moment += (a + b + c) * (part / 3.0);
    }
    (area, if area > 0.0 { moment / area } else { DVec3::ZERO })
}

pub fn perimeter(corners: &[DVec3]) -> f64 {
    edges(corners).map(|(from, to)| from.distance(to)).sum()
}

/// Returns the least and the most that any of the points lies in front of the plane.
pub fn heights(points: &[DVec3], plane: Plane) -> (f64, f64) {
    let heights = points.iter().map(|&point| plane.distance(point));
    heights.fold((f64::MAX, f64::MIN), |(low, high), height| (low.min(height), high.max(height)))
}

/// Returns the convex polygon around points that lie in one plane, counter-clockwise about `normal`.
pub fn outline(mut points: Vec<DVec3>, normal: DVec3) -> Vec<DVec3> {
    // The direction is askew, so that no edge of a model lies square to it and leaves the order to rounding.
    let (across, up) = normal.any_orthonormal_pair();
    let along = across * 0.851 + up * 0.526;
    points.sort_by(|a, b| a.dot(along).total_cmp(&b.dot(along)));
    let chain = |points: &mut dyn Iterator<Item = &DVec3>| {
        let mut chain: Vec<DVec3> = Vec::new();
        for &point in points {
            while let [.., a, b] = chain[..]
                && (b - a).cross(point - a).dot(normal) <= a.distance_squared(point) * 1e-6
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

/// Returns the part of the polygon behind the plane.
pub fn clipped(corners: &[DVec3], plane: Plane) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for (from, to) in edges(corners) {
        let (here, there) = (plane.distance(from), plane.distance(to));
        if here <= 0.0 {
            kept.push(from);
        }
        if here * there < 0.0 {
            kept.push(from + (to - from) * (here / (here - there)));
        }
    }
    kept
}

/// Returns the part of `corners` that `other`, which winds about `other_normal`, covers when seen along it.
pub fn overlap(corners: &[DVec3], other: &[DVec3], other_normal: DVec3) -> Vec<DVec3> {
    let mut kept = corners.to_vec();
    for (from, to) in edges(other) {
        if let Some(outward) = (to - from).cross(other_normal).try_normalize() {
            kept = clipped(&kept, Plane::through(from, outward));
        }
    }
    kept
}

/// Orders the corners of a convex polygon counter-clockwise about `normal`.
pub fn wind<T>(corners: &mut [T], normal: DVec3, position: impl Fn(&T) -> DVec3) {
    let centre = corners.iter().map(&position).sum::<DVec3>() / corners.len() as f64;
    let across = normal.any_orthonormal_vector();
    let up = normal.cross(across);
    let angle = |corner: &T| {
        let offset = position(corner) - centre;
        let (x, y) = (offset.dot(across), offset.dot(up));
        // This value orders as the angle does.
        (1.0 - x / (x.abs() + y.abs()).max(f64::MIN_POSITIVE)).copysign(y)
    };
    corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
}
