//! Tells inside from outside, by counting how often each shell winds round a point.
//!
//! Shells may overlap, and cross themselves. Space is inside once, however many of them hold it.

use super::shell::{Bounds, Face, Shell};
use crate::data::geometry::{Plane, Polytope, polygon};
use crate::data::math::{DVec2, DVec3};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

/// This shell index stands for every room and opening, whose space belongs to no shell.
const HOLLOW: usize = usize::MAX;
/// Models are full of symmetry, so this offset takes a point off the edges that it would line up with.
const NUDGE_METRES: DVec3 = DVec3::new(1.414_213e-8, 2.236_068e-8, 3.316_625e-8);

pub struct BoundaryFace {
    pub corners: [DVec3; 3],
    pub plane: Plane,
    shell: usize,
}

pub struct Volume {
    boundary: Vec<BoundaryFace>,
    tree: Bvh,
}

/// The shells that a line is in, as it goes along.
#[derive(Default)]
struct Windings(Vec<(usize, i32)>);

impl Windings {
    fn cross(&mut self, shell: usize, step: i32) {
        match self.0.binary_search_by_key(&shell, |&(shell, _)| shell) {
            Ok(found) if self.0[found].1 + step == 0 => _ = self.0.remove(found),
            Ok(found) => self.0[found].1 += step,
            Err(place) => self.0.insert(place, (shell, step)),
        }
    }

    fn shells(&self) -> impl Iterator<Item = usize> {
        let is_hollow = self.0.last().is_some_and(|&(shell, _)| shell == HOLLOW);
        self.0.iter().filter(move |&&(_, winding)| winding > 0 && !is_hollow).map(|&(shell, _)| shell)
    }
}

impl Volume {
    /// Makes the volume inside `shells` and outside `hollows`. A shell is known by its index.
    pub fn new<'a>(shells: impl IntoIterator<Item = &'a Shell>, hollows: &[Polytope]) -> Self {
        let mut boundary = Vec::new();
        for (shell, Shell { faces, .. }) in shells.into_iter().enumerate() {
            let triangle = |face: &Face| BoundaryFace { corners: face.corners, plane: face.plane(), shell };
            boundary.extend(faces.iter().filter(|face| face.encloses() && face.area() > 0.0).map(triangle));
        }
        for hollow in hollows {
            for side in &hollow.sides {
                let triangle = |corners| BoundaryFace { corners, plane: side.plane, shell: HOLLOW };
                boundary.extend(polygon::triangles(&hollow.corners_of(side)).map(triangle));
            }
        }
        let leaves: Vec<_> = boundary.iter().map(|triangle| Bounds::of(triangle.corners).to_aabb()).collect();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves), boundary }
    }

    pub fn boundary(&self) -> &[BoundaryFace] {
        &self.boundary
    }

    /// Returns the faces whose boxes meet `bounds`, in order.
    pub fn boundary_in(&self, bounds: Bounds) -> impl Iterator<Item = &BoundaryFace> {
        let mut found: Vec<u32> = self.tree.intersect_aabb(&bounds.to_aabb()).collect();
        found.sort_unstable();
        found.into_iter().map(|triangle| &self.boundary[triangle as usize])
    }

    /// Reports where a line that runs along an axis, and ends at `end`, enters (1) and leaves (-1) each shell.
    fn crossings(&self, axis: usize, end: DVec3, mut emit: impl FnMut(f64, usize, i32)) {
        let mut start = end;
        start[axis] = f64::from(f32::MIN / 4.0);
        let seen = |point: DVec3| DVec2::new((point - end)[(axis + 1) % 3], (point - end)[(axis + 2) % 3]);
        for triangle in self.tree.intersect_aabb(&Bounds { min: start, max: end }.to_aabb()) {
            let BoundaryFace { corners, shell, .. } = &self.boundary[triangle as usize];
            let [a, b, c] = corners.map(seen);
            let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
                let at = weights.dot(corners.map(|corner| corner[axis]).into()) / weights.element_sum();
                if at < end[axis] {
                    emit(at, *shell, if weights.x < 0.0 { 1 } else { -1 });
                }
            }
        }
    }

    /// Returns the shells that hold a point, in order.
    pub fn shells_at(&self, point: DVec3) -> Vec<usize> {
        let mut windings = Windings::default();
        self.crossings(0, point + NUDGE_METRES, |_, shell, step| windings.cross(shell, step));
        windings.shells().collect()
    }

    /// Divides a line along an axis into stretches, and gives each one's start, its end and the shells that hold it.
    pub fn stretches(&self, axis: usize, from: f64, end: DVec3, mut emit: impl FnMut(f64, f64, &[usize])) {
        let mut crossings = Vec::new();
        self.crossings(axis, end, |at, shell, step| crossings.push((at, shell, step)));
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut windings, mut shells, mut start) = (Windings::default(), Vec::new(), from);
        for (at, shell, step) in crossings.into_iter().chain([(end[axis], HOLLOW, 1)]) {
            if at > start + NUDGE_METRES.x {
                shells.clear();
                shells.extend(windings.shells());
                emit(start, at, &shells);
                start = at;
            }
            windings.cross(shell, step);
        }
    }
}
