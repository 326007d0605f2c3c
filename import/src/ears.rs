//! Cuts a face of any number of corners into triangles. It may be concave, and not quite flat.

use topple_sim::math::{DVec3, Vec3};

/// Returns each triangle as indices into `corners`, wound as the face is. There are always two fewer than corners.
pub fn triangles(corners: &[Vec3]) -> Vec<[usize; 3]> {
    let points: Vec<DVec3> = corners.iter().map(|&corner| corner.as_dvec3() - corners[0].as_dvec3()).collect();
    let normal: DVec3 = points.windows(2).map(|edge| edge[0].cross(edge[1])).sum();
    let turn = |a: usize, b: usize, c: usize| (points[b] - points[a]).cross(points[c] - points[a]).dot(normal);

    let mut ring: Vec<usize> = (0..corners.len()).collect();
    let mut triangles = Vec::new();
    let (mut tip, mut tried) = (1, 0);
    while ring.len() >= 3 {
        tip %= ring.len();
        let ear @ [a, b, c] = [ring.len() - 1, 0, 1].map(|step| ring[(tip + step) % ring.len()]);
        let is_inside = |&other: &usize| {
            ear.iter().all(|&own| points[own] != points[other])
                && [turn(a, b, other), turn(b, c, other), turn(c, a, other)].iter().all(|&side| side >= 0.0)
        };
        // A face that crosses itself runs out of ears, and the rest of it becomes a fan.
        if tried >= ring.len() || (turn(a, b, c) > 0.0 && !ring.iter().any(is_inside)) {
            triangles.push(ear);
            tried = if tried >= ring.len() { tried } else { 0 };
            ring.remove(tip);
        } else {
            tip += 1;
            tried += 1;
        }
    }
    triangles
}
