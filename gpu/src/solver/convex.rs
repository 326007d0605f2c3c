//! Convex shapes as the shaders read them.
//!
//! A hull is a word with its counts, a word for each vertex, two for each face (its plane; its corners, their count and a bit for each), and a
//! quarter of one for each edge.

use super::layout::{Word, word};
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;
use topple_sim::math::Aabb;
use topple_sim::rapier3d::parry::shape::ConvexPolyhedron;

/// A vertex's index is a bit of one word in the shaders.
pub(crate) const MOST_VERTICES: usize = 32;
/// A face with more corners rests on this many of them.
const MOST_CORNERS: usize = 8;

/// A convex shape about the origin of its body or obstacle, which must lie inside it.
#[derive(Clone, Debug)]
pub struct Convex {
    /// Half the size of a box about the origin that holds it.
    pub(super) half: Vec3,
    pub(super) radius: f32,
    /// A box has no words of its own.
    pub(super) words: Option<Arc<[Word]>>,
}

/// A face's normal, and its corners, counter-clockwise from outside.
type Face = (Vec3, Vec<u32>);

impl Convex {
    /// Makes a box. Boxes collide several times as fast as hulls.
    pub fn cuboid(half: Vec3) -> Self {
        Self { half, radius: half.length(), words: None }
    }

    /// Makes the hull of at most `most` of some points, and no more than 32. A box stands in for points that are flat.
    pub fn hull(points: &[Vec3], most: usize) -> Self {
        let kept = outermost(points, most.clamp(4, MOST_VERTICES));
        let Some(hull) = ConvexPolyhedron::from_convex_hull(&kept) else { return Self::cuboid(half_of(points)) };
        let faces = hull.faces().iter().map(|face| {
            let corners = &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..];
            (face.normal, corners[..face.num_vertices_or_edges as usize].to_vec())
        });
        Self::of_faces(hull.points(), &faces.collect::<Vec<_>>(), false)
    }

    /// Makes a triangle, which only an obstacle can be. One that is one-sided lifts what has sunk behind it.
    pub fn triangle(corners: [Vec3; 3], is_one_sided: bool) -> Self {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Y);
        Self::of_faces(&corners, &[(normal, vec![0, 1, 2])], is_one_sided)
    }

    /// Returns the hull that every box scales. Its faces are those along x, -x, y, -y, z and -z.
    pub(super) fn unit_box() -> Self {
        let vertices = Aabb::from_half_extents(Vec3::ZERO, Vec3::ONE).vertices();
        let face = |normal: Vec3| {
            let (across, up) = (
                Vec3::new(normal.z, normal.x, normal.y).abs(),
                normal.cross(Vec3::new(normal.z, normal.x, normal.y).abs()),
            );
            let ring = [across + up, up - across, -across - up, across - up].map(|corner| normal + corner);
            (
                normal,
                ring.iter().filter_map(|corner| Some(vertices.iter().position(|own| own == corner)? as u32)).collect(),
            )
        };
        Self::of_faces(
            &vertices,
            &Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(face).collect::<Vec<_>>(),
            false,
        )
    }

    pub(crate) fn of_faces(vertices: &[Vec3], faces: &[Face], is_one_sided: bool) -> Self {
        let mut sides = BTreeMap::new();
        for ((_, ring), face) in faces.iter().zip(0_u32..) {
            sides.extend(ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| ((from, to), face)));
        }
        let edge = |(&(from, to), &left): (&(u32, u32), &u32)| {
            let right = sides.get(&(to, from)).filter(|_| from < to)?;
            Some(from | to << 8 | left << 16 | right << 24)
        };
        let edges: Vec<u32> = sides.iter().filter_map(edge).collect();

        let mut words = vec![[vertices.len() as u32, faces.len() as u32, edges.len() as u32, is_one_sided.into()]];
        words.extend(vertices.iter().map(|&vertex| word(vertex, 0)));
        for (normal, ring) in faces {
            let offset = vertices.iter().map(|vertex| vertex.dot(*normal)).fold(f32::MIN, f32::max);
            let count = ring.len().min(MOST_CORNERS);
            let bytes =
                (0..count).fold(0, |bytes, place| bytes | u64::from(ring[place * ring.len() / count]) << (8 * place));
            let mask = ring.iter().fold(0, |mask, corner| mask | 1 << corner);
            words.extend([word(*normal, offset.to_bits()), [bytes as u32, (bytes >> 32) as u32, count as u32, mask]]);
        }
        words.extend(edges.chunks(4).map(|four| std::array::from_fn(|place| four.get(place).copied().unwrap_or(0))));
        let radius = vertices.iter().map(|vertex| vertex.length()).fold(0.0, f32::max);
        Self { half: half_of(vertices), radius, words: Some(words.into()) }
    }
}

fn half_of(points: &[Vec3]) -> Vec3 {
    points.iter().fold(Vec3::ZERO, |half, point| half.max(point.abs()))
}

/// Picks points that are far from each other, measured in the proportions of their box so that a slab keeps both sides.
fn outermost(points: &[Vec3], most: usize) -> Vec<Vec3> {
    if points.len() <= most {
        return points.to_vec();
    }
    let half = half_of(points).max(Vec3::splat(f32::MIN_POSITIVE));
    let mut distances: Vec<f32> = points.iter().map(|&point| (point / half).length() * 2.0).collect();
    let pick = |_| {
        let farthest = (0..points.len()).max_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(0);
        for (distance, &point) in distances.iter_mut().zip(points) {
            *distance = distance.min(((point - points[farthest]) / half).length());
        }
        points[farthest]
    };
    (0..most).map(pick).collect()
}
