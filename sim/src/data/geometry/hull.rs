//! A convex shape in single precision, as an archetype keeps it.

use super::{Plane, Polytope, Side};
use crate::data::id::ChunkId;
use crate::data::math::{Aabb, DVec3, Vec3};
use std::sync::Arc;

/// No hull lies farther out than this. Turned and repeated parts reach past the limit on what a design may say.
const FARTHEST_METRES: f32 = crate::data::limits::MAX_COORDINATE_METRES * 100.0;

/// A closed convex shape, in the intact building's space.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    // The lists are shared, so that a bake can take unchanged parts from the last one without copying them.
    pub(in crate::data) vertices: Arc<[Vec3]>,
    /// Every face's corners, one face after another.
    pub(in crate::data) corners: Arc<[u16]>,
    pub(in crate::data) faces: Arc<[Face]>,
}

/// One flat side of a [`Hull`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// The face's normal, which points outward.
    pub normal: Vec3,
    /// The face was made by a fracture, and shows the material's interior.
    pub cut: bool,
    /// The chunk that hides the whole face in the intact building.
    pub covered_by: Option<ChunkId>,
    pub(in crate::data) first_corner: u16,
    pub(in crate::data) corner_count: u16,
}

impl Hull {
    /// Rounds a polytope to single precision, or returns `None` if it is too small or too flat for that.
    pub(crate) fn new(polytope: &Polytope) -> Option<Self> {
        let (min, max) = polytope.bounds();
        let rounding = min.abs().max(max.abs()).max_element() * 2.0 * f64::from(f32::EPSILON);
        let weld = ((max - min).min_element() * 1e-5).max(rounding);

        let mut kept: Vec<DVec3> = Vec::new();
        let mut welded = |vertex: &DVec3| {
            let twin = kept.iter().position(|other| other.distance_squared(*vertex) <= weld * weld);
            twin.unwrap_or_else(|| {
                kept.push(*vertex);
                kept.len() - 1
            })
        };
        let renumbered: Vec<usize> = polytope.vertices.iter().map(&mut welded).collect();

        let (mut corners, mut faces) = (Vec::new(), Vec::new());
        for side in &polytope.sides {
            let mut ring: Vec<u16> = side.corners.iter().map(|&c| renumbered[c as usize] as u16).collect();
            ring.dedup();
            if ring.first() == ring.last() {
                ring.pop();
            }
            if ring.len() >= 3 {
                faces.push(Face {
                    normal: side.plane.normal.as_vec3(),
                    cut: side.cut,
                    covered_by: None,
                    first_corner: u16::try_from(corners.len()).ok()?,
                    corner_count: u16::try_from(ring.len()).ok()?,
                });
                corners.extend(ring);
            }
        }
        let vertices = kept.into_iter().map(|vertex| vertex.as_vec3()).collect();
        Some(Self { vertices, corners: corners.into(), faces: faces.into() }).filter(Self::is_well_formed)
    }

    pub(crate) fn is_well_formed(&self) -> bool {
        let fits = |face: &Face| {
            face.corner_count >= 3
                && face.normal.is_normalized()
                && usize::from(face.first_corner) + usize::from(face.corner_count) <= self.corners.len()
        };
        self.faces.len() >= 4
            && self.faces.iter().all(fits)
            && self.corners.iter().all(|&corner| usize::from(corner) < self.vertices.len())
            && self.vertices.iter().all(|vertex| vertex.is_finite())
    }

    /// Returns whether the hull lies within the world, and is convex with flat faces, give or take much more than
    /// rounding.
    pub(crate) fn is_plausible(&self) -> bool {
        let bounds = self.bounds();
        let farthest = bounds.mins.abs().max(bounds.maxs.abs()).max_element();
        let slack = bounds.extents().length() * 0.02 + farthest * 16.0 * f32::EPSILON;
        let is_flat = |face: &Face| self.corners(face).all(|corner| self.height_over(face, corner).abs() <= slack);
        let bounds_all = |face: &Face| self.vertices.iter().all(|&vertex| self.height_over(face, vertex) <= slack);
        farthest <= FARTHEST_METRES && self.faces.iter().all(|face| is_flat(face) && bounds_all(face))
    }

    /// Returns whether the faces' triangles enclose some volume, with every edge run along once in each direction.
    ///
    /// This is a quick test, which also returns false for a hull of more than 64 vertices.
    pub(crate) fn is_watertight(&self) -> bool {
        if self.vertices.len() > 64 {
            return false;
        }
        // Each vertex has a bit for every vertex that an edge leaves it for, or arrives from.
        let (mut leaving, mut arriving, mut volume) = ([0_u64; 64], [0_u64; 64], 0.0);
        for [a, b, c] in self.triangle_indices().map(|triangle| triangle.map(|corner| corner as usize)) {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if from == to || leaving[from] >> to & 1 == 1 {
                    return false;
                }
                leaving[from] |= 1 << to;
                arriving[to] |= 1 << from;
            }
            let [a, b, c] = [a, b, c].map(|corner| self.vertices[corner] - self.vertices[0]);
            volume += a.dot(b.cross(c));
        }
        leaving == arriving && volume > 0.0
    }

    /// Returns the triangles of all the faces, as indices into the vertices.
    pub(crate) fn triangle_indices(&self) -> impl Iterator<Item = [u32; 3]> {
        let rings = self.faces.iter().map(|face| self.ring(face));
        rings.flat_map(|ring| ring[1..].windows(2).map(|pair| [ring[0], pair[0], pair[1]].map(u32::from)))
    }

    /// Returns the corner points.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Returns the flat sides.
    pub fn faces(&self) -> &[Face] {
        &self.faces
    }

    pub(crate) fn faces_mut(&mut self) -> &mut [Face] {
        Arc::make_mut(&mut self.faces)
    }

    fn ring(&self, face: &Face) -> &[u16] {
        &self.corners[usize::from(face.first_corner)..][..usize::from(face.corner_count)]
    }

    /// Returns the corners of one of this hull's faces, counter-clockwise from outside.
    pub fn corners(&self, face: &Face) -> impl ExactSizeIterator<Item = Vec3> + Clone {
        self.ring(face).iter().map(|&corner| self.vertices[usize::from(corner)])
    }

    pub(crate) fn triangles(&self, face: &Face) -> impl Iterator<Item = [Vec3; 3]> {
        let ring = self.ring(face);
        let triangle = |pair: &[u16]| [ring[0], pair[0], pair[1]].map(|c| self.vertices[usize::from(c)]);
        ring[1..].windows(2).map(triangle)
    }

    pub(crate) fn area(&self, face: &Face) -> f32 {
        self.triangles(face).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    /// Returns how far `point` lies outside the plane of a face.
    pub(crate) fn height_over(&self, face: &Face, point: Vec3) -> f32 {
        face.normal.dot(point - self.vertices[usize::from(self.ring(face)[0])])
    }

    /// Returns how far `point` lies outside the farthest face, which is no more than its distance from the hull.
    pub(crate) fn height(&self, point: Vec3) -> f32 {
        self.faces.iter().map(|face| self.height_over(face, point)).fold(f32::MIN, f32::max)
    }

    /// Returns the least width, measured square to a face.
    pub(crate) fn thickness(&self) -> f32 {
        let depth = |face: &Face| {
            let corner = self.vertices[usize::from(self.ring(face)[0])];
            self.vertices.iter().map(|&v| -face.normal.dot(v - corner)).fold(0.0, f32::max)
        };
        self.faces.iter().map(depth).fold(f32::MAX, f32::min)
    }

    /// Returns the box around the hull.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points_ref(self.vertices())
    }

    /// Returns where a line enters and leaves the hull, in lengths of `direction` from `origin`, and the normal of the
    /// face that it enters.
    pub(crate) fn chord(&self, origin: Vec3, direction: Vec3) -> Option<(f32, f32, Vec3)> {
        let (mut entry, mut exit, mut normal) = (f32::MIN, f32::MAX, -direction);
        for face in self.faces() {
            let (height, rate) = (self.height_over(face, origin), face.normal.dot(direction));
            if rate.abs() < 1e-6 {
                if height > 0.0 {
                    return None;
                }
            } else if rate > 0.0 {
                exit = exit.min(-height / rate);
            } else if -height / rate > entry {
                entry = -height / rate;
                normal = face.normal;
            }
        }
        (entry <= exit).then_some((entry, exit, normal))
    }

    pub(crate) fn scaled(&self, scale: f32) -> Self {
        Self { vertices: self.vertices.iter().map(|&vertex| vertex * scale).collect(), ..self.clone() }
    }

    pub(crate) fn to_polytope(&self) -> Polytope {
        let vertices: Vec<DVec3> = self.vertices.iter().map(|vertex| vertex.as_dvec3()).collect();
        let side = |face: &Face| Side {
            plane: Plane::through(vertices[usize::from(self.ring(face)[0])], face.normal.as_dvec3()),
            corners: self.ring(face).iter().map(|&corner| corner.into()).collect(),
            cut: face.cut,
        };
        Polytope { sides: self.faces.iter().map(side).collect(), vertices }
    }
}
