//! Finds the part of a flat polygon that lies in a volume.

use super::super::shell::Bounds;
use super::super::volume::Volume;
use crate::data::geometry::{Plane, polygon};
use crate::data::math::DVec3;

/// The part of a boundary face that lies in the polygon's plane.
#[derive(Clone)]
struct Trace {
    plane: Plane,
    corners: Vec<DVec3>,
}

/// Decides whether to keep a point, given the shells just behind it and those just in front.
pub type KeepsPoint<'a> = &'a dyn Fn(DVec3, &[usize], &[usize]) -> bool;

pub struct CrossSection<'a> {
    pub volume: &'a Volume,
    pub plane: Plane,
    pub margin: f64,
    pub keeps: KeepsPoint<'a>,
}

impl CrossSection<'_> {
    /// Returns the kept parts of a convex polygon, as convex pieces.
    pub fn of(&self, corners: Vec<DVec3>) -> Vec<Vec<DVec3>> {
        let Self { plane, margin, .. } = *self;
        let bounds = Bounds::of(corners.iter().copied()).grown(margin);
        let layer = [plane, plane.flipped()].map(|side| Plane { offset: side.offset + margin, ..side });
        let crosses = |corners: &[DVec3]| {
            let (low, high) = polygon::heights(corners, plane);
            low < margin && high > -margin
        };
        let boundary = self.volume.boundary_in(bounds).filter(|triangle| crosses(&triangle.corners));
        let mut traces: Vec<Trace> = boundary
            .filter(|triangle| triangle.plane.normal.dot(plane.normal).abs() < 1.0 - 1e-8)
            .map(|triangle| {
                let in_slab = polygon::clipped(&polygon::clipped(&triangle.corners, layer[0]), layer[1]);
                Trace { plane: triangle.plane, corners: polygon::overlap(&in_slab, &corners, plane.normal) }
            })
            .filter(|trace| !trace.corners.is_empty())
            .collect();
        let length = |trace: &Trace| Bounds::of(trace.corners.iter().copied()).size().length_squared();
        traces.sort_by(|a, b| length(b).total_cmp(&length(a)));
        let mut kept = Vec::new();
        self.divide(corners, &traces, 0, &mut kept);
        kept
    }

    /// Splits a polygon along the traces, and returns whether all of it was kept, as one piece.
    fn divide(&self, corners: Vec<DVec3>, traces: &[Trace], depth: u32, kept: &mut Vec<Vec<DVec3>>) -> bool {
        const DEEPEST: u32 = 64;
        let splits = |trace: &Trace| {
            let (low, high) = polygon::heights(&corners, trace.plane);
            low < -self.margin && high > self.margin
        };
        let first = if depth < DEEPEST { traces.iter().position(splits) } else { None };
        let Some(first) = first else {
            let (centre, step) = (polygon::measure(&corners).1, self.plane.normal * self.margin);
            let [behind, front] = [centre - step, centre + step].map(|point| self.volume.shells_at(point));
            let is_kept = (self.keeps)(centre, &behind, &front);
            kept.extend(is_kept.then_some(corners));
            return is_kept;
        };
        let are_whole = [traces[first].plane, traces[first].plane.flipped()].map(|side| {
            let reaches = |trace: &&Trace| polygon::heights(&trace.corners, side).0 < -self.margin;
            let traces: Vec<Trace> = traces[first + 1..].iter().filter(reaches).cloned().collect();
            self.divide(polygon::clipped(&corners, side), &traces, depth + 1, kept)
        });
        if are_whole == [true; 2] {
            kept.truncate(kept.len() - 2);
            kept.push(corners);
        }
        are_whole == [true; 2]
    }
}
