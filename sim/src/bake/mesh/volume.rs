//! Tells inside from outside, by counting how often each shell winds round a point.
//!
//! Shells may overlap, and cross themselves. Space is inside once, however many of them hold it.

use super::shell::{Bounds, Face, Kind, Shell};
use crate::data::geometry::{Plane, Polytope, Side, polygon};
use crate::data::math::{DVec2, DVec3};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use std::ops::Range;

/// This shell index stands for every room and opening, whose space belongs to no shell.
const HOLLOW: usize = usize::MAX;
/// Models are full of symmetry, so this offset takes a point off the edges that it would line up with.
const NUDGE_METRES: DVec3 = DVec3::new(1.414_213e-8, 2.236_068e-8, 3.316_625e-8);
/// A shell with more faces than this has a tree of them.
const MOST_LISTED_FACES: usize = 16;

pub struct BoundaryFace {
    pub corners: [DVec3; 3],
    pub plane: Plane,
    pub kind: Kind,
    pub material: u16,
}

/// One shell or hollow. It winds round no point outside its box, so a question costs only the shells that are near.
struct Closed {
    shell: usize,
    bounds: Bounds,
    faces: Range<usize>,
    tree: Option<Box<Bvh>>,
}

pub struct Volume {
    boundary: Vec<BoundaryFace>,
    closed: Vec<Closed>,
    tree: Bvh,
}

fn tree_of(boxes: impl Iterator<Item = Bounds>) -> Bvh {
    Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes.map(Bounds::to_aabb).collect::<Vec<_>>())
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
        let (mut boundary, mut closed) = (Vec::new(), Vec::new());
        let mut add = |shell, faces: &mut dyn Iterator<Item = BoundaryFace>| {
            let first = boundary.len();
            boundary.extend(faces);
            let own = &boundary[first..];
            let boxes = own.iter().map(|face| Bounds::of(face.corners));
            let tree = (own.len() > MOST_LISTED_FACES).then(|| tree_of(boxes).into());
            let bounds = Bounds::of(own.iter().flat_map(|face| face.corners));
            closed.extend((!own.is_empty()).then_some(Closed { shell, bounds, faces: first..boundary.len(), tree }));
        };
        for (shell, Shell { faces, .. }) in shells.into_iter().enumerate() {
            let triangle = |face: &Face| BoundaryFace {
                corners: face.corners,
                plane: face.plane(),
                kind: face.kind,
                material: face.material,
            };
            add(shell, &mut faces.iter().filter(|face| face.area() > 0.0).map(triangle));
        }
        for hollow in hollows {
            let of_side = |side: &Side| {
                let triangle = |corners| BoundaryFace { corners, plane: side.plane, kind: Kind::Lining, material: 0 };
                polygon::triangles(&hollow.corners_of(side)).map(triangle).collect::<Vec<_>>()
            };
            add(HOLLOW, &mut hollow.sides.iter().flat_map(of_side));
        }
        // A model may have a volume for each of many thousands of bricks.
        boundary.shrink_to_fit();
        closed.shrink_to_fit();
        Self { tree: tree_of(closed.iter().map(|own| own.bounds)), boundary, closed }
    }

    pub fn boundary(&self) -> &[BoundaryFace] {
        &self.boundary
    }

    fn closed_in(&self, bounds: Bounds, mut found: impl FnMut(&Closed)) {
        self.tree.intersect_aabb(&bounds.to_aabb()).for_each(|place| found(&self.closed[place as usize]));
    }

    /// Reports the index of each of a shell's faces whose box meets `bounds`.
    fn faces_in(&self, Closed { faces, tree, .. }: &Closed, bounds: Bounds, found: impl FnMut(usize)) {
        match tree {
            Some(tree) => {
                tree.intersect_aabb(&bounds.to_aabb()).map(|face| faces.start + face as usize).for_each(found)
            }
            None => faces.clone().filter(|&face| Bounds::of(self.boundary[face].corners).meets(bounds)).for_each(found),
        }
    }

    /// Returns the faces whose boxes meet `bounds`, in order.
    pub fn boundary_in(&self, bounds: Bounds) -> impl Iterator<Item = &BoundaryFace> {
        let mut found = Vec::new();
        self.closed_in(bounds, |own| self.faces_in(own, bounds, |face| found.push(face)));
        found.sort_unstable();
        found.into_iter().map(|face| &self.boundary[face])
    }

    /// Returns the first face on a path that is no cap, and how far along the path it is, from 0 to 1.
    pub fn first_hit(&self, from: DVec3, path: DVec3) -> Option<(f64, &BoundaryFace)> {
        let faces = self.boundary_in(Bounds::of([from, from + path])).filter(|face| face.kind != Kind::Cap);
        let hits = faces.filter_map(|face| {
            let [a, b, c] = face.corners.map(|corner| corner - from);
            let sides = DVec3::from_array([a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(path)));
            let share = -face.plane.distance(from) / face.plane.normal.dot(path);
            let is_within = sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
            (is_within && (0.0..=1.0).contains(&share)).then_some((share, face))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Reports where a line that runs along an axis, and ends at `end`, enters (1) and leaves (-1) a shell.
    fn crossings(&self, own: &Closed, axis: usize, end: DVec3, mut emit: impl FnMut(f64, i32)) {
        let mut start = end;
        start[axis] = own.bounds.min[axis].min(end[axis]);
        let seen = |point: DVec3| DVec2::new((point - end)[(axis + 1) % 3], (point - end)[(axis + 2) % 3]);
        self.faces_in(own, Bounds { min: start, max: end }, |face| {
            let corners = self.boundary[face].corners;
            let [a, b, c] = corners.map(seen);
            let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
                let at = weights.dot(corners.map(|corner| corner[axis]).into()) / weights.element_sum();
                if at < end[axis] {
                    emit(at, if weights.x < 0.0 { 1 } else { -1 });
                }
            }
        });
    }

    /// Returns the shells that hold a point, in order.
    pub fn shells_at(&self, point: DVec3) -> Vec<usize> {
        let (mut windings, point) = (Windings::default(), point + NUDGE_METRES);
        self.closed_in(Bounds::of([point]), |own| {
            let axis = own.bounds.size().min_position();
            self.crossings(own, axis, point, |_, step| windings.cross(own.shell, step));
        });
        windings.shells().collect()
    }

    /// Divides a line along an axis into stretches, and gives each one's start, its end and the shells that hold it.
    pub fn stretches(&self, axis: usize, from: f64, end: DVec3, mut emit: impl FnMut(f64, f64, &[usize])) {
        let (mut crossings, mut start) = (Vec::new(), end);
        start[axis] = from;
        self.closed_in(Bounds { min: start, max: end }, |own| {
            self.crossings(own, axis, end, |at, step| crossings.push((at, own.shell, step)));
        });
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
