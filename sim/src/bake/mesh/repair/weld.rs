//! Joins the vertices that lie on each other.

use super::super::shell::{Bounds, Face};
use super::patch::Patch;
use crate::data::math::DVec3;
use std::collections::BTreeMap;

struct Welder {
    tolerance: f64,
    points: Vec<DVec3>,
    /// The vertices in each cell. Cells are twice the tolerance wide, so a duplicate is in one of the eight nearest.
    cells: BTreeMap<[i64; 3], Vec<u32>>,
}

impl Welder {
    fn vertex(&mut self, point: DVec3) -> u32 {
        let cell = |offset: DVec3| ((point + offset) / (self.tolerance * 2.0)).floor().as_i64vec3().to_array();
        let side = |corner: usize, axis: usize| if corner >> axis & 1 == 1 { self.tolerance } else { -self.tolerance };
        let around = (0..8).map(|corner| DVec3::from_array([0, 1, 2].map(|axis| side(corner, axis))));
        let mut near =
            [DVec3::ZERO].into_iter().chain(around).filter_map(|offset| self.cells.get(&cell(offset))).flatten();
        if let Some(&duplicate) = near.find(|&&other| self.points[other as usize].distance(point) <= self.tolerance) {
            return duplicate;
        }
        let (own, vertex) = (cell(DVec3::ZERO), self.points.len() as u32);
        self.cells.entry(own).or_default().push(vertex);
        self.points.push(point);
        vertex
    }
}

/// Welds the faces, and also returns the box around the vertices that moved by more than rounding, if any did.
pub fn weld(faces: Vec<Face>, tolerance: f64) -> (Patch, Option<Bounds>) {
    let mut welder = Welder { tolerance, points: Vec::new(), cells: BTreeMap::new() };
    let (mut patch, mut moved) = (Patch::default(), Vec::new());
    for mut face in faces {
        let vertices @ [a, b, c] = face.corners.map(|corner| welder.vertex(corner));
        let corners = vertices.map(|vertex| welder.points[vertex as usize]);
        moved.extend((0..3).filter(|&i| corners[i].distance(face.corners[i]) > tolerance / 10.0).map(|i| corners[i]));
        face.corners = corners;
        if a != b && b != c && c != a {
            patch.faces.push(face);
            patch.vertices.push(vertices);
        }
    }
    (patch, (!moved.is_empty()).then(|| Bounds::of(moved)))
}
