//! Shares a model's surface out among chunks whose cuts have moved. The surface itself stays where it is.

use super::lattice::{self, Lattice};
use crate::data::geometry::{Corner, Face, Hull, Plane, polygon};
use crate::data::math::{Aabb, DMat3, DVec2, DVec3, Vec3, grown};
use rapier3d::parry::bounding_volume::BoundingVolume;

/// A polygon that is within this many triangles of a plane is not split by it.
const ON_PLANE: f64 = 1e-4;
/// A chunk's face that is within this many metres of its block's is part of that one.
const ON_BLOCK: f32 = 1e-3;

/// A chunk, as far as its neighbours bound it. Relief may stand out of its other faces.
struct Cell {
    /// They are in the lattice's space, before any shift.
    cuts: Vec<Plane>,
    reach: Aabb,
}

pub struct Cells<'a> {
    lattice: &'a Lattice<'a>,
    cells: Vec<Cell>,
}

impl Cell {
    /// Returns what lies of a polygon in the cell, and adds the rest to `outside`.
    fn take(&self, whole: Vec<DVec3>, outside: &mut Vec<Vec<DVec3>>) -> Option<Vec<DVec3>> {
        let (mut rest, first) = (whole.clone(), outside.len());
        for &cut in &self.cuts {
            let (low, high) = polygon::heights(&rest, cut);
            if high <= ON_PLANE {
                continue;
            }
            if low >= -ON_PLANE {
                outside.truncate(first);
                outside.push(whole);
                return None;
            }
            outside.push(polygon::clipped(&rest, cut.flipped()));
            rest = polygon::clipped(&rest, cut);
        }
        Some(rest)
    }
}

impl<'a> Cells<'a> {
    pub fn new<'h>(lattice: &'a Lattice<'a>, chunks: impl Iterator<Item = &'h Hull>) -> Self {
        let cell = |hull: &Hull| {
            let cut = |face: &Face| {
                let corner = hull.corners(face).next()?;
                let is_it = |outer: &Face| {
                    outer.normal.dot(face.normal) > 0.9999 && lattice.block.height_over(outer, corner).abs() < ON_BLOCK
                };
                let plane = Plane::through(lattice.within(corner), lattice.direction_within(face.normal));
                (!lattice.block.faces().iter().any(is_it)).then_some(plane)
            };
            Cell { cuts: hull.faces().iter().filter_map(cut).collect(), reach: grown(hull.bounds(), lattice.spacing) }
        };
        Self { lattice, cells: chunks.map(cell).collect() }
    }

    /// Lists the cells that may get some of this one's surface, with itself first.
    pub fn around(&self, own: usize) -> Vec<usize> {
        let is_near = |&other: &usize| other != own && self.cells[other].reach.intersects(&self.cells[own].reach);
        [own].into_iter().chain((0..self.cells.len()).filter(is_near)).collect()
    }

    /// Divides a polygon of one cell among those `around` it. Nothing is lost, and nothing is given twice.
    pub fn share_out(&self, facet: &[Corner], own: usize, around: &[usize]) -> Vec<(usize, Vec<Corner>)> {
        let whole: Vec<DVec3> = facet.iter().map(|corner| self.lattice.within(corner.position)).collect();
        let mut shares = Vec::new();
        for before in lattice::triangles_over(&whole) {
            let after = before.map(|node| node + self.lattice.node_shift(node));
            let side = |corner: usize| {
                let outward = -(after[(corner + 1) % 3] - after[corner]).perp().normalize();
                Plane::through(after[corner].extend(0.0), outward.extend(0.0))
            };
            let piece = (0..3).map(side).fold(whole.clone(), |rest, side| polygon::clipped(&rest, side));
            if piece.len() < 3 {
                continue;
            }
            if before == after {
                shares.push((own, piece));
                continue;
            }
            let mut open = vec![mapped(&piece, after, before)];
            for &cell in around {
                for rest in std::mem::take(&mut open) {
                    let taken = self.cells[cell].take(rest, &mut open);
                    shares.extend(taken.map(|taken| (cell, mapped(&taken, before, after))));
                }
            }
            shares.extend(open.iter().map(|rest| (own, mapped(rest, before, after))));
        }
        if shares.iter().all(|&(cell, _)| cell == own) {
            return vec![(own, facet.to_vec())];
        }
        let corner = |&point: &DVec3| shaded(facet, self.lattice.in_building(point));
        shares.iter().map(|(cell, piece)| (*cell, piece.iter().map(corner).collect())).collect()
    }
}

/// Moves points in x and y as the corners of one triangle move to those of another.
fn mapped(points: &[DVec3], from: [DVec2; 3], to: [DVec2; 3]) -> Vec<DVec3> {
    let [from, to] = [from, to].map(|[a, b, c]| DMat3::from_cols(a.extend(1.0), b.extend(1.0), c.extend(1.0)));
    let change = to * from.inverse();
    points.iter().map(|point| (change * point.with_z(1.0)).with_z(point.z)).collect()
}

/// Returns a corner at a point of a facet, shaded as the facet is there.
fn shaded(facet: &[Corner], position: Vec3) -> Corner {
    // A facet is part of one triangle of the model, so any three of its corners tell the same.
    let span = |[a, b, c]: [Corner; 3]| (b.position - a.position).cross(c.position - a.position);
    let fan = facet[1..].windows(2).map(|pair| [facet[0], pair[0], pair[1]]);
    let largest = fan.max_by(|a, b| span(*a).length_squared().total_cmp(&span(*b).length_squared()));
    let Some(corners) = largest.filter(|&corners| span(corners).length_squared().is_normal()) else {
        return Corner { position, ..facet[0] };
    };
    let ([a, b, c], whole) = (corners.map(|corner| corner.position - position), span(corners));
    let weights = [b.cross(c), c.cross(a), a.cross(b)].map(|part| part.dot(whole) / whole.length_squared());
    let mix = || corners.iter().zip(weights);
    let channel = |channel: usize| mix().map(|(own, weight)| f32::from(own.color[channel]) * weight).sum::<f32>();
    Corner {
        position,
        normal: mix().map(|(own, weight)| own.normal * weight).sum::<Vec3>().normalize_or(facet[0].normal),
        uv: mix().map(|(own, weight)| own.uv * weight).sum(),
        color: std::array::from_fn(|index| channel(index).round() as u8),
    }
}
