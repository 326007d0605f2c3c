//! The part of a flat polygon that lies in a volume.

use super::super::shell::Span;
use super::super::volume::Volume;
use crate::data::geometry::{Plane, polygon};
use crate::data::math::DVec3;

/// What a wall has in the polygon's plane.
#[derive(Clone)]
struct Trace {
    plane: Plane,
    corners: Vec<DVec3>,
}

/// Whether to keep a point, given the shells just behind it and those just in front.
pub type Keeps<'a> = &'a dyn Fn(DVec3, &[usize], &[usize]) -> bool;

pub struct Section<'a> {
    pub volume: &'a Volume,
    pub plane: Plane,
    pub margin: f64,
    pub keeps: Keeps<'a>,
}

impl Section<'_> {
    /// Convex pieces of a convex polygon.
    pub fn of(&self, corners: Vec<DVec3>) -> Vec<Vec<DVec3>> {
        let Self { plane, margin, .. } = *self;
        let span = Span::of(corners.iter().copied()).grown(margin);
        let slab = [plane, plane.flipped()].map(|side| Plane { offset: side.offset + margin, ..side });
        let crosses = |corners: &[DVec3]| {
            let (low, high) = polygon::heights(corners, plane);
            low < margin && high > -margin
        };
        let walls = self.volume.walls_in(span).filter(|wall| crosses(&wall.corners));
        let mut traces: Vec<Trace> = walls
            .filter(|wall| wall.plane.normal.dot(plane.normal).abs() < 1.0 - 1e-8)
            .map(|wall| {
                let in_slab = polygon::clipped(&polygon::clipped(&wall.corners, slab[0]), slab[1]);
                Trace { plane: wall.plane, corners: polygon::overlap(&in_slab, &corners, plane.normal) }
            })
            .filter(|trace| !trace.corners.is_empty())
            .collect();
        let length = |trace: &Trace| Span::of(trace.corners.iter().copied()).size().length_squared();
        traces.sort_by(|a, b| length(b).total_cmp(&length(a)));
        let mut kept = Vec::new();
        self.divide(corners, &traces, 0, &mut kept);
        kept
    }

    /// Returns whether all of the polygon was kept, as one piece.
    fn divide(&self, corners: Vec<DVec3>, traces: &[Trace], depth: u32, kept: &mut Vec<Vec<DVec3>>) -> bool {
        const DEEPEST: u32 = 64;
        let splits = |trace: &Trace| {
            let (low, high) = polygon::heights(&corners, trace.plane);
            low < -self.margin && high > self.margin
        };
        let Some(first) = traces.iter().position(splits).filter(|_| depth < DEEPEST) else {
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
