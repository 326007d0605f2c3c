//! Gives a surface a thickness, behind the side that it shows.

use super::super::Shading;
use super::super::shell::Face;
use super::patch::Patch;
use crate::data::math::{DVec3, Vec3};
use std::collections::BTreeMap;

/// At a sharp fold, the back moves no more than the thickness over this.
const LEAST_COSINE: f64 = 0.5;

/// Returns the sheet, and then its back and its edge, which all look like its front.
pub fn thicken(patch: &Patch, thickness: f64) -> Vec<Face> {
    let fronts = || patch.faces.iter().zip(&patch.vertices);
    let mut normals: BTreeMap<u32, Vec<DVec3>> = BTreeMap::new();
    for (face, vertices) in fronts().filter(|(face, _)| face.area() > 0.0) {
        for &vertex in vertices {
            let known = normals.entry(vertex).or_default();
            if known.len() < 8 && known.iter().all(|other| other.dot(face.normal()) < 0.99) {
                known.push(face.normal());
            }
        }
    }
    let depth = |vertex: u32| {
        let normals = normals.get(&vertex).map_or(&[][..], Vec::as_slice);
        let out = normals.iter().sum::<DVec3>().normalize_or_zero();
        out * thickness / normals.iter().map(|normal| normal.dot(out)).fold(1.0, f64::min).max(LEAST_COSINE)
    };

    let mut faces = patch.faces.clone();
    for (face, vertices) in fronts() {
        let mut back = Face { corners: [0, 1, 2].map(|i| face.corners[i] - depth(vertices[i])), ..*face };
        back.flip();
        faces.push(back);
    }
    for edge in patch.rim() {
        let face = patch.faces[edge.face];
        let ends = [edge.corner, (edge.corner + 1) % 3];
        let [from, to] = ends.map(|corner| face.corners[corner]);
        let [at_from, at_to] = ends.map(|corner| Shading { normal: Vec3::ZERO, ..face.shading[corner] });
        let (behind_from, behind_to) = (from - depth(edge.from), to - depth(edge.to));
        faces.push(Face { corners: [to, from, behind_from], shading: [at_to, at_from, at_from], ..face });
        faces.push(Face { corners: [to, behind_from, behind_to], shading: [at_to, at_from, at_to], ..face });
    }
    faces
}
