//! A convex solid that can be cut by planes.

use super::polygon;
use crate::data::math::{DMat3, DVec3};

/// The points `p` with `normal · p = offset`. The normal points out of what is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    pub fn distance(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub plane: Plane,
    /// The indices of the corners, counter-clockwise from outside.
    pub corners: Vec<u32>,
    /// The side was made by a fracture, and is not part of the designed surface.
    pub cut: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Polytope {
    pub vertices: Vec<DVec3>,
    pub sides: Vec<Side>,
}

/// A vertex this near a plane, as a share of the solid's size, counts as lying in it.
const ON_PLANE: f64 = 1e-7;

impl Polytope {
    pub fn cuboid(min: DVec3, max: DVec3) -> Self {
        let pick = |corner: u32, axis: usize| if corner >> axis & 1 == 1 { max[axis] } else { min[axis] };
        let vertices = (0..8).map(|i| DVec3::new(pick(i, 0), pick(i, 1), pick(i, 2))).collect();
        let sides = [
            (DVec3::NEG_X, min, [0, 4, 6, 2]),
            (DVec3::X, max, [1, 3, 7, 5]),
            (DVec3::NEG_Y, min, [0, 1, 5, 4]),
            (DVec3::Y, max, [2, 6, 7, 3]),
            (DVec3::NEG_Z, min, [0, 2, 3, 1]),
            (DVec3::Z, max, [4, 5, 7, 6]),
        ]
        .map(|(normal, point, corners)| Side {
            plane: Plane::through(point, normal),
            corners: corners.to_vec(),
            cut: false,
        });
        Self { vertices, sides: sides.into() }
    }

    pub fn bounds(&self) -> (DVec3, DVec3) {
        self.vertices.iter().fold((DVec3::MAX, DVec3::MIN), |(min, max), &vertex| (min.min(vertex), max.max(vertex)))
    }

    pub fn corners_of(&self, side: &Side) -> Vec<DVec3> {
        side.corners.iter().map(|&corner| self.vertices[corner as usize]).collect()
    }

    pub fn volume(&self) -> f64 {
        let apex = self.vertices[0];
        let cone = |side: &Side| polygon::measure(&self.corners_of(side)).0 * -side.plane.distance(apex) / 3.0;
        self.sides.iter().map(cone).sum()
    }

    /// Returns the least width, measured square to a side.
    pub fn thickness(&self) -> f64 {
        let depth = |side: &Side| self.vertices.iter().map(|&v| -side.plane.distance(v)).fold(0.0, f64::max);
        self.sides.iter().map(depth).fold(f64::MAX, f64::min)
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.sides.iter().all(|side| side.plane.distance(point) <= 0.0)
    }

    /// Turns the solid by a rotation matrix, and then shifts it.
    pub fn moved(mut self, rotation: DMat3, shift: DVec3) -> Self {
        for vertex in &mut self.vertices {
            *vertex = rotation * *vertex + shift;
        }
        for Side { plane, .. } in &mut self.sides {
            plane.normal = rotation * plane.normal;
            plane.offset += plane.normal.dot(shift);
        }
        self
    }

    pub fn clipped_by_all(self, planes: impl IntoIterator<Item = Plane>, cut: bool) -> Option<Self> {
        planes.into_iter().try_fold(self, |rest, plane| rest.clipped(plane, cut))
    }

    /// Returns the part of the solid behind the plane, if there is any.
    pub fn clipped(self, plane: Plane, cut: bool) -> Option<Self> {
        if self.vertices.iter().all(|&vertex| plane.distance(vertex) <= 0.0) {
            return Some(self);
        }
        let (min, max) = self.bounds();
        let tolerance = (max - min).max_element() * ON_PLANE;
        let snapped = |distance: f64| if distance.abs() <= tolerance { 0.0 } else { distance };
        let distances: Vec<f64> = self.vertices.iter().map(|&v| snapped(plane.distance(v))).collect();
        if distances.iter().all(|&distance| distance <= 0.0) {
            return Some(self);
        }
        if distances.iter().all(|&distance| distance >= 0.0) {
            return None;
        }

        let mut vertices = Vec::with_capacity(self.vertices.len() + 4);
        let mut rim = Vec::new();
        // New corners are keyed by the old edge, or by an old vertex twice, so that neighbouring sides share them.
        let mut made: Vec<((u32, u32), u32)> = Vec::new();
        let mut corner_on = |a: u32, b: u32| {
            let key = (a.min(b), a.max(b));
            if let Some(&(_, corner)) = made.iter().find(|(other, _)| *other == key) {
                return corner;
            }
            let (from, to) = (key.0 as usize, key.1 as usize);
            let corner = vertices.len() as u32;
            let share = if from == to { 0.0 } else { distances[from] / (distances[from] - distances[to]) };
            vertices.push(self.vertices[from] + (self.vertices[to] - self.vertices[from]) * share);
            if from != to || distances[from] == 0.0 {
                rim.push(corner);
            }
            made.push((key, corner));
            corner
        };

        let mut sides = Vec::with_capacity(self.sides.len() + 1);
        for side in &self.sides {
            if side.corners.iter().all(|&corner| distances[corner as usize] >= 0.0) {
                continue;
            }
            let mut corners = Vec::with_capacity(side.corners.len() + 1);
            for (&from, &to) in side.corners.iter().zip(side.corners.iter().cycle().skip(1)) {
                if distances[from as usize] <= 0.0 {
                    corners.push(corner_on(from, from));
                }
                if distances[from as usize] * distances[to as usize] < 0.0 {
                    corners.push(corner_on(from, to));
                }
            }
            sides.push(Side { corners, ..*side });
        }
        polygon::wind(&mut rim, plane.normal, |&corner| vertices[corner as usize]);
        sides.push(Side { plane, corners: rim, cut });
        Some(Self { vertices, sides })
    }

    pub fn intersection(&self, other: &Self) -> Option<Self> {
        self.clone().clipped_by_all(other.sides.iter().map(|side| side.plane), false)
    }

    /// Returns convex pieces that fill what `hole` leaves of this solid.
    pub fn without(self, hole: &Self) -> Vec<Self> {
        // Level cuts come first, so that a lintel spans its opening and rests on the piers.
        let mut planes: Vec<Plane> = hole.sides.iter().map(|side| side.plane).collect();
        planes.sort_by(|a, b| b.normal.y.abs().total_cmp(&a.normal.y.abs()));
        let mut pieces = Vec::new();
        let mut rest = Some(self);
        for plane in planes {
            let Some(current) = rest else { break };
            pieces.extend(current.clone().clipped(plane.flipped(), false));
            rest = current.clipped(plane, false);
        }
        pieces
    }
}
