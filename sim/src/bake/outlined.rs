//! The convex solids of the shapes that have a plan: floors, towers, and hipped and single-pitch roofs.

use super::shapes::subtract;
use crate::data::design::Heading;
use crate::data::design::outline::edges;
use crate::data::geometry::{Plane, Polytope};
use crate::data::math::{DMat3, DVec2, DVec3};

/// Corners that are nearer than this to being in line, in metres, are rounding.
const STRAIGHT: f64 = 1e-5;
/// A hipped roof is given up after this many splits of its plan.
const MOST_SPLITS: usize = 20_000;

/// A solid, with the axes that its layout follows.
type Oriented = (DMat3, Polytope);

/// A plan within its box. The inside is toward each edge's `perp`.
pub struct Plan {
    corners: Vec<DVec2>,
    min: DVec3,
    max: DVec3,
}

fn level(vector: DVec2) -> DVec3 {
    DVec3::new(vector.x, 0.0, vector.y)
}

/// Returns the upright plane through an edge.
fn side([from, to]: [DVec2; 2]) -> Plane {
    Plane::through(level(from), level(-(to - from).perp().normalize()))
}

/// Returns how far a corner lies outside the line between its neighbours.
fn bulge(corners: &[DVec2], index: usize) -> f64 {
    let [before, after] = [index + corners.len() - 1, index + 1].map(|other| corners[other % corners.len()]);
    (corners[index] - before).perp_dot((after - before).normalize_or_zero())
}

fn without_straight_corners(mut corners: Vec<DVec2>) -> Vec<DVec2> {
    while let Some(index) = (0..corners.len()).find(|&index| bulge(&corners, index).abs() < STRAIGHT) {
        corners.remove(index);
    }
    corners
}

/// Splits a polygon at an inner corner, by carrying on the edge that comes to it and the edge that leaves it.
/// Each split has the half that keeps the longer edge first. A convex polygon has no split.
fn splits(corners: &[DVec2]) -> Option<[[Vec<DVec2>; 2]; 2]> {
    let mut corners = corners.to_vec();
    let inner = (0..corners.len()).find(|&index| bulge(&corners, index) < 0.0)?;
    corners.rotate_left(inner);
    let start = corners[0];
    let split = |from: DVec2| {
        let way = (start - from).normalize();
        let hit = |(index, [a, b]): (usize, [DVec2; 2])| {
            let [far, share] = [b - a, way].map(|other| (a - start).perp_dot(other) / way.perp_dot(b - a));
            (far > STRAIGHT && (-1e-9..=1.0 + 1e-9).contains(&share)).then_some((far, index))
        };
        let (far, edge) = edges(&corners).enumerate().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let end = [start + way * far];
        Some(
            [[&corners[..=edge], &end].concat(), [&end, &corners[edge + 1..], &[start]].concat()]
                .map(without_straight_corners),
        )
    };
    let [rest, kept] = split(corners[corners.len() - 1])?;
    Some([[kept, rest], split(corners[1])?])
}

impl Plan {
    pub fn new(corners: Vec<DVec2>, min: DVec3, max: DVec3) -> Self {
        Self { corners: without_straight_corners(corners), min, max }
    }

    fn within(&self, planes: impl IntoIterator<Item = Plane>) -> Option<Polytope> {
        Polytope::cuboid(self.min, self.max).clipped_by_all(planes, false)
    }

    /// Returns convex prisms that fill the plan.
    pub fn prisms(&self) -> Vec<Polytope> {
        let (mut open, mut prisms) = (vec![self.corners.clone()], Vec::new());
        while let Some(corners) = open.pop() {
            match splits(&corners) {
                Some([halves, _]) => open.extend(halves),
                None if corners.len() >= 3 => prisms.extend(self.within(edges(&corners).map(side))),
                None => {}
            }
        }
        prisms
    }

    /// Returns a mitred wall inside each edge.
    pub fn walls(&self, thickness: f64) -> Vec<Oriented> {
        let all: Vec<[DVec2; 2]> = edges(&self.corners).collect();
        let way = |index: usize| level(all[index % all.len()][1] - all[index % all.len()][0]).normalize();
        let wall = |(index, &edge @ [from, to]): (usize, &[DVec2; 2])| {
            let outer = side(edge);
            let inner = Plane { offset: outer.offset - thickness, ..outer }.flipped();
            let start = Plane::through(level(from), -(way(index + all.len() - 1) + way(index)).normalize());
            let end = Plane::through(level(to), (way(index) + way(index + 1)).normalize());
            let axes = DMat3::from_cols(way(index), DVec3::Y, way(index).cross(DVec3::Y));
            Some((axes, self.within([outer, inner, start, end])?))
        };
        all.iter().enumerate().filter_map(wall).collect()
    }

    /// Returns the plane that climbs from the bottom of the box to its top.
    pub fn slope(&self, up: Heading) -> Plane {
        let (ahead, size) = (up.direction().as_dvec3(), self.max - self.min);
        Plane::through(self.min.midpoint(self.max), (DVec3::Y * size.dot(ahead.abs()) - ahead * size.y).normalize())
    }

    pub fn shed_roof(&self, up: Heading, thickness: f64) -> Vec<Oriented> {
        let top = self.slope(up);
        let slab = |prism: Polytope| prism.clipped_by_all([top, lowered(top, thickness).flipped()], false);
        self.prisms().into_iter().filter_map(slab).map(|solid| (slope_axes(top), solid)).collect()
    }

    /// Returns the largest convex polygons that the plan's edges bound. Together they cover it.
    fn wings(&self) -> Option<Vec<Vec<Plane>>> {
        let (mut open, mut wings) = (vec![self.corners.clone()], Vec::<Vec<DVec2>>::new());
        let holds = |outer: &[DVec2], inner: &[DVec2]| {
            edges(outer).map(side).all(|plane| inner.iter().all(|&corner| plane.distance(level(corner)) < STRAIGHT))
        };
        for _ in 0..MOST_SPLITS {
            let Some(corners) = open.pop() else {
                return Some(wings.iter().map(|wing| edges(wing).map(side).collect()).collect());
            };
            if corners.len() < 3 || wings.iter().any(|wing| holds(wing, &corners)) {
                continue;
            }
            match splits(&corners) {
                Some(both) => open.extend(both.map(|[kept, _]| kept)),
                None => {
                    wings.retain(|wing| !holds(&corners, wing));
                    wings.push(corners);
                }
            }
        }
        None
    }

    /// Each wing has a convex roof of its own, and the valleys lie where those run into each other. Returns `None` if the
    /// plan has too many inner corners.
    pub fn hipped_roof(&self, thickness: f64) -> Option<Vec<Oriented>> {
        let (wings, min, max) = (self.wings()?, self.min, self.max);
        let rising = |eave: Plane, pitch: f64| {
            Plane::through((eave.normal * eave.offset).with_y(min.y), (eave.normal * pitch + DVec3::Y).normalize())
        };
        let tall = Polytope::cuboid(min, max.with_y(min.y + (max - min).max_element()));
        let peak = |wing: &Vec<Plane>| tall.clone().clipped_by_all(wing.iter().map(|&eave| rising(eave, 1.0)), false);
        let pitch =
            (max.y - min.y) / wings.iter().filter_map(peak).map(|roof| roof.bounds().1.y - min.y).fold(0.0, f64::max);
        let under = |wing: &[Plane], depth| self.within(wing.iter().map(|&eave| lowered(rising(eave, pitch), depth)));
        let solids: Vec<[Option<Polytope>; 2]> =
            wings.iter().map(|wing| [0.0, thickness].map(|depth| under(wing, depth))).collect();

        let mut slopes = Vec::new();
        for (own, wing) in wings.iter().enumerate() {
            for &eave in wing {
                let hips = wing.iter().filter(|other| other.normal != eave.normal).map(|other| {
                    let (normal, length) = (other.normal - eave.normal).normalize_and_length();
                    Plane { normal, offset: (other.offset - eave.offset) / length }
                });
                let top = rising(eave, pitch);
                let mut blocks = Vec::from_iter(self.within(hips.chain([top, lowered(top, thickness).flipped()])));
                // Where two wings share a slope, the earlier one keeps it.
                for (other, [whole, loft]) in solids.iter().enumerate().filter(|&(other, _)| other != own) {
                    (if other < own { whole } else { loft }).iter().for_each(|hole| subtract(&mut blocks, hole));
                }
                slopes.extend(blocks.into_iter().map(|block| (slope_axes(top), block)));
            }
        }
        Some(slopes)
    }
}

fn lowered(plane: Plane, metres: f64) -> Plane {
    Plane { offset: plane.offset - metres, ..plane }
}

fn slope_axes(top: Plane) -> DMat3 {
    let along = DVec3::Y.cross(top.normal).normalize_or(DVec3::X);
    DMat3::from_cols(along, top.normal.cross(along), top.normal)
}
