//! Joins the vertices that lie on each other.

use super::super::shell::{Bounds, Face};
use super::patch::Patch;
use crate::data::math::DVec3;
use rapier3d::parry::utils::hashmap::HashMap;

/// A cell is this many tolerances wide, so most points have to look only in their own.
const CELL: f64 = 8.0;

pub struct Welder {
    tolerance: f64,
    /// Each vertex's position, and the vertex that came before it in its cell.
    points: Vec<(DVec3, Option<u32>)>,
    last_in_cells: HashMap<[i64; 3], u32>,
}

impl Welder {
    pub fn new(tolerance: f64) -> Self {
        Self { tolerance, points: Vec::new(), last_in_cells: HashMap::default() }
    }

    /// Returns the vertex that is within the tolerance of a point, which is a new one if there is none, and its position.
    pub fn vertex(&mut self, point: DVec3) -> (u32, DVec3) {
        let cell = |offset: f64| ((point + offset) / (self.tolerance * CELL)).round().as_i64vec3();
        let (low, high) = (cell(-self.tolerance), cell(self.tolerance));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let last = self.last_in_cells.get(&[x, y, z]).copied();
                    let mut near = std::iter::successors(last, |&other| self.points[other as usize].1)
                        .map(|other| (other, self.points[other as usize].0));
                    if let Some(known) = near.find(|(_, other)| other.distance(point) <= self.tolerance) {
                        return known;
                    }
                }
            }
        }
        let (own, vertex) = (cell(0.0).to_array(), self.points.len() as u32);
        self.points.push((point, self.last_in_cells.insert(own, vertex)));
        (vertex, point)
    }
}

/// Welds the faces, and also returns the box around the vertices that moved by more than rounding, if any did.
pub fn weld(faces: impl IntoIterator<Item = Face>, tolerance: f64) -> (Patch, Option<Bounds>) {
    let mut welder = Welder::new(tolerance);
    let (mut patch, mut moved) = (Patch::default(), Vec::new());
    for mut face in faces {
        let welded = face.corners.map(|corner| welder.vertex(corner));
        let (vertices @ [a, b, c], corners) = (welded.map(|(vertex, _)| vertex), welded.map(|(_, corner)| corner));
        moved.extend((0..3).filter(|&i| corners[i].distance(face.corners[i]) > tolerance / 10.0).map(|i| corners[i]));
        face.corners = corners;
        if a != b && b != c && c != a {
            patch.push(face, vertices);
        }
    }
    (patch, (!moved.is_empty()).then(|| Bounds::of(moved)))
}
