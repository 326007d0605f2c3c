//! Teeth on the long, flat faces along which concrete and stone part, so that a slab does not break into cards.
//!
//! A face is drawn only once its neighbour has moved, so the teeth can stand out into the neighbour's place.

use topple_render::{ModelData, Vertex};
use topple_sim::math::Vec3;

/// A tooth is about this many metres long. A face with no room for two stays flat.
const TOOTH_METRES: f32 = 0.3;
const MOST_TEETH: f32 = 4.0;
/// It stands out by between these shares of its length, and by no more than this many metres.
const HEIGHT_SHARES: (f32, f32) = (0.1, 0.55);
const HIGHEST_METRES: f32 = 0.22;
/// Its foot leans this far from the face's normal, which is what shades its sides.
const FOOT_LEAN: f32 = 0.9;

/// Returns three numbers from 0 to 1 that a point always gives.
fn scatter(point: Vec3) -> Vec3 {
    let seed = point.dot(Vec3::new(17.3, 41.9, 29.1));
    (Vec3::new(seed.sin(), (seed * 1.7).sin(), (seed * 2.3).cos()) * 437.5).fract().abs()
}

/// Adds a four-cornered face as a row of teeth, and returns whether it was such a face and long enough.
pub fn add_teeth(data: &mut ModelData, face: &[Vertex]) -> bool {
    let &[a, b, c, d] = face else { return false };
    let side = |from: Vertex, to: Vertex| from.position.distance(to.position);
    let [a, b, c, d] = if side(a, b) >= side(b, c) { [a, b, c, d] } else { [b, c, d, a] };
    let teeth = (side(a, b) / TOOTH_METRES).floor().min(MOST_TEETH);
    if teeth < 2.0 {
        return false;
    }
    let at =
        |along: f32, across: f32| a.position.lerp(b.position, along).lerp(d.position.lerp(c.position, along), across);
    let outward = (at(0.5, 1.0) - at(0.5, 0.0)).normalize_or_zero() * FOOT_LEAN;
    let first = data.vertices.len() as u32;
    for tooth in 0..=teeth as u32 {
        let along = tooth as f32 / teeth;
        let foot =
            |across: f32, lean: Vec3| a.with_position(at(along, across)).with_normal((a.normal + lean).normalize());
        data.vertices.extend([foot(0.0, -outward), foot(1.0, outward)]);
        if along < 1.0 {
            let chance = scatter(at(along, 0.5) + a.normal);
            let share = HEIGHT_SHARES.0 + (HEIGHT_SHARES.1 - HEIGHT_SHARES.0) * chance.z;
            let height = (side(a, b) / teeth * share).min(HIGHEST_METRES);
            data.vertices.push(a.with_position(at(along + chance.x / teeth, chance.y) + a.normal * height));
            let corners = [0, 3, 2, 3, 4, 2, 4, 1, 2, 1, 0, 2];
            data.indices.extend(corners.map(|corner| first + tooth * 3 + corner));
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn face(length: f32) -> [Vertex; 4] {
        [(0.0, 0.0), (length, 0.0), (length, 0.2), (0.0, 0.2)]
            .map(|(x, y)| Vertex::default().with_position(Vec3::new(x, y, 0.0)).with_normal(Vec3::Z))
    }

    #[test]
    fn teeth_cover_their_face_and_stay_within_its_outline() {
        let mut data = ModelData::default();
        assert!(!add_teeth(&mut data, &face(0.4)) && add_teeth(&mut data, &face(1.2)));
        let triangles = data.indices.as_chunks::<3>().0.iter();
        let triangles = triangles.map(|triangle| triangle.map(|index| data.vertices[index as usize].position));
        let areas: Vec<f32> = triangles.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect();
        assert!(areas.iter().all(|&area| area >= 0.0) && (areas.iter().sum::<f32>() - 0.24).abs() < 1e-5);
        let highest = data.vertices.iter().map(|vertex| vertex.position.z).fold(0.0, f32::max);
        assert!((0.03..=HIGHEST_METRES).contains(&highest), "{highest}");
    }
}
