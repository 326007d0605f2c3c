//! Fracture patterns about a point. Each fills a prism that runs through the wall.

use crate::data::geometry::{Plane, Polytope};
use crate::data::math::DVec3;
use crate::data::random::Random;
use std::f64::consts::TAU;

/// A pattern reaches its radius into the wall, and at least this many metres.
const LEAST_DEPTH: f64 = 1.0;
const CLUSTER_RIM_CORNERS: u32 = 9;
const GOLDEN_ANGLE: f64 = 2.399_963;
/// What is thinner than this, in metres, would have no sound collision shape. Bonds reach across the gap.
const SLIVER_METRES: f64 = 0.003;

/// The disc that a pattern is drawn on.
pub struct Disc {
    pub centre: DVec3,
    pub normal: DVec3,
    /// It lies in the disc, and is where angles start.
    pub across: DVec3,
    pub radius: f64,
}

pub struct Pattern {
    rim: Vec<Plane>,
    /// The planes that bound each cell within the rim.
    cells: Vec<Vec<Plane>>,
}

impl Disc {
    fn point(&self, angle: f64, share: f64) -> DVec3 {
        let (sine, cosine) = libm::sincos(angle);
        self.centre + (self.across * cosine + self.normal.cross(self.across) * sine) * self.radius * share
    }

    /// Returns the plane that keeps what lies to the left of a line, seen against the normal.
    fn edge(&self, from: DVec3, to: DVec3) -> Plane {
        Plane::through(from, (to - from).cross(self.normal).normalize())
    }

    /// Returns uneven angles round the disc. The first comes again at the end.
    fn angles(count: u32, random: &mut Random) -> Vec<f64> {
        let angle = |step: u32| (f64::from(step) + random.between(-0.3, 0.3)) * TAU / f64::from(count);
        let mut angles: Vec<f64> = (0..count).map(angle).collect();
        angles.push(angles[0]);
        angles
    }

    fn rim(&self, angles: &[f64]) -> Vec<Plane> {
        let depth = self.radius.max(LEAST_DEPTH);
        let ends = [self.normal, -self.normal].map(|out| Plane::through(self.centre + out * depth, out));
        angles
            .windows(2)
            .map(|pair| self.edge(self.point(pair[0], 1.0), self.point(pair[1], 1.0)))
            .chain(ends)
            .collect()
    }

    pub fn radial(&self, spokes: u32, rings: u32, mut random: Random) -> Pattern {
        let (angles, mut cells) = (Self::angles(spokes, &mut random), Vec::new());
        for pair in angles.windows(2) {
            let sector =
                [self.edge(self.centre, self.point(pair[0], 1.0)), self.edge(self.point(pair[1], 1.0), self.centre)];
            let mut inner: Option<Plane> = None;
            for ring in 1..=rings {
                // The rings widen outward, as those of a real impact do.
                let mut corner = |angle| {
                    let share = (f64::from(ring) + random.between(-0.2, 0.2)) / f64::from(rings);
                    self.point(angle, share * share.sqrt().sqrt())
                };
                let outer = (ring < rings).then(|| self.edge(corner(pair[0]), corner(pair[1])));
                cells.push(sector.into_iter().chain(inner.map(Plane::flipped)).chain(outer).collect());
                inner = outer;
            }
        }
        Pattern { rim: self.rim(&angles), cells }
    }

    pub fn cluster(&self, pieces: u32, mut random: Random) -> Pattern {
        let rim = self.rim(&Self::angles(CLUSTER_RIM_CORNERS, &mut random));
        // Sites that are evenly spread in their distance crowd toward the middle.
        let site = |index: u32| {
            let share = (f64::from(index) + random.between(0.3, 0.9)) / f64::from(pieces);
            self.point(f64::from(index) * GOLDEN_ANGLE + random.between(-0.3, 0.3), 0.03 + 0.8 * share)
        };
        let sites: Vec<DVec3> = (0..pieces).map(site).collect();
        let cell = |&own: &DVec3| {
            let others = sites.iter().filter(|&&other| other != own);
            others.map(|&other| Plane::through(own.midpoint(other), (other - own).normalize())).collect()
        };
        Pattern { rim, cells: sites.iter().map(cell).collect() }
    }
}

fn is_sound(solid: &Polytope) -> bool {
    solid.thickness() > SLIVER_METRES
}

impl Pattern {
    /// Returns the pattern's cells within a block.
    pub fn cells_in(&self, block: &Polytope) -> Vec<Polytope> {
        let Some(inside) = block.clone().clipped_by_all(self.rim.iter().copied(), true) else { return Vec::new() };
        let cell = |planes: &Vec<Plane>| inside.clone().clipped_by_all(planes.iter().copied(), true);
        self.cells.iter().filter_map(cell).filter(is_sound).collect()
    }

    /// Returns what the pattern leaves of a cell, or `None` if it does not reach it.
    pub fn rest_of(&self, cell: &Polytope) -> Option<Vec<Polytope>> {
        let shared = cell.clone().clipped_by_all(self.rim.iter().copied(), true)?;
        // Only the planes that bound what is taken need cut the cell.
        let bounds_it = |plane: &&Plane| shared.sides.iter().any(|side| side.plane.normal == plane.normal);
        let (mut rest, mut pieces) = (cell.clone(), Vec::new());
        for &plane in self.rim.iter().filter(bounds_it) {
            pieces.extend(rest.clone().clipped(plane.flipped(), true).filter(is_sound));
            rest = rest.clipped(plane, true)?;
        }
        Some(pieces)
    }
}
