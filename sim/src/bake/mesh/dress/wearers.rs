//! Convex cells that share out a surface: each polygon goes to the nearest, cut where that one ends.

use super::super::shell::Span;
use crate::data::geometry::{Plane, Polytope, Side, polygon};
use crate::data::math::DVec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

/// A polygon is cut again and again only by a fault of rounding.
const MOST_CUTS: u32 = 400;

pub struct Wearers {
    /// A side is `cut` if another cell lies against it.
    pub cells: Vec<Polytope>,
    spans: Vec<Span>,
    tree: Bvh,
    /// How far past its free sides a cell takes what it finds.
    pub reach: f64,
    margin: f64,
}

impl Wearers {
    /// Sides that are `cut` already stay so.
    pub fn new(cells: Vec<Polytope>, reach: f64, margin: f64) -> Self {
        let spans: Vec<Span> = cells.iter().map(|cell| Span::of(cell.vertices.iter().copied())).collect();
        let leaves: Vec<_> = spans.iter().map(|span| span.to_aabb()).collect();
        let mut wearers =
            Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves), cells, spans, reach, margin };
        for cell in 0..wearers.cells.len() {
            for side in 0..wearers.cells[cell].sides.len() {
                let own = &wearers.cells[cell];
                wearers.cells[cell].sides[side].cut = own.sides[side].cut || wearers.is_met(own, &own.sides[side]);
            }
        }
        wearers
    }

    pub fn are_opposite(&self, a: Plane, b: Plane, at: DVec3) -> bool {
        a.normal.dot(b.normal) < -0.99999 && (a.distance(at) + b.distance(at)).abs() < self.margin
    }

    fn is_met(&self, cell: &Polytope, side: &Side) -> bool {
        let corners = cell.corners_of(side);
        let meets = |other: &Polytope, facing: &Side| {
            let shared = || polygon::overlap(&corners, &other.corners_of(facing), facing.plane.normal);
            self.are_opposite(side.plane, facing.plane, corners[0])
                && polygon::measure(&shared()).0 > self.margin * self.reach
        };
        let near = Span::of(corners.iter().copied()).grown(self.margin).to_aabb();
        let mut others = self.tree.intersect_aabb(&near).map(|other| &self.cells[other as usize]);
        others.any(|other| other.sides.iter().any(|facing| meets(other, facing)))
    }

    /// Under zero inside.
    fn distance(&self, cell: usize, point: DVec3) -> f64 {
        let height = self.cells[cell].sides.iter().map(|side| side.plane.distance(point)).fold(f64::MIN, f64::max);
        if height > 0.0 { height.max(self.spans[cell].distance(point)) } else { height }
    }

    /// There must be a cell.
    pub fn nearest(&self, point: DVec3) -> usize {
        let judged = |cell: usize| (self.distance(cell, point), cell);
        let closer = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        for radius in [0.0, self.reach / 2.0, self.reach * 4.0] {
            let near = Span::of([point]).grown(radius).to_aabb();
            match self.tree.intersect_aabb(&near).map(|cell| judged(cell as usize)).min_by(closer) {
                Some((distance, cell)) if distance <= radius => return cell,
                _ => {}
            }
        }
        (0..self.cells.len()).map(judged).min_by(closer).map_or(0, |(_, cell)| cell)
    }

    /// Divides a convex polygon among the cells. Nothing is lost, and nothing is given twice.
    pub fn share(&self, corners: Vec<DVec3>, normal: DVec3) -> Vec<(usize, Vec<DVec3>)> {
        if self.cells.len() == 1 {
            return vec![(0, corners)];
        }
        let (mut shares, mut open) = (Vec::new(), vec![(corners, 0)]);
        while let Some((mut corners, cuts)) = open.pop() {
            let behind = corners.iter().sum::<DVec3>() / corners.len() as f64 - normal * self.margin;
            let cell = self.nearest(behind);
            for side in self.cells[cell].sides.iter().filter(|_| cuts < MOST_CUTS) {
                let height = side.plane.distance(behind);
                let slack = if side.cut && height <= self.margin * 0.1 { 0.0 } else { height.max(0.0) + self.reach };
                let fence = Plane { offset: side.plane.offset + slack, ..side.plane };
                let (low, high) = polygon::heights(&corners, fence);
                if low < -self.margin * 0.1 && high > self.margin * 0.1 {
                    open.push((polygon::clipped(&corners, fence.flipped()), cuts + 1));
                    corners = polygon::clipped(&corners, fence);
                }
            }
            shares.push((cell, corners));
        }
        shares.sort_by_key(|&(cell, _)| cell);
        shares.chunk_by(|a, b| a.0 == b.0).flat_map(|same| rejoined(same, normal)).collect()
    }
}

/// One polygon for one cell's shares, if together they are convex.
fn rejoined(shares: &[(usize, Vec<DVec3>)], normal: DVec3) -> Vec<(usize, Vec<DVec3>)> {
    if let [(cell, _), _, ..] = shares {
        let area: f64 = shares.iter().map(|(_, corners)| polygon::measure(corners).0).sum();
        let outline = polygon::outline(shares.iter().flat_map(|(_, corners)| corners).copied().collect(), normal);
        if (polygon::measure(&outline).0 - area).abs() <= area * 1e-4 {
            return vec![(*cell, outline)];
        }
    }
    shares.to_vec()
}
