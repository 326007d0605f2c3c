//! A piece of cosmetic debris as a rigid body.

use crate::solver::{BodyDef, BodyState, Convex};
use glam::Vec3;
use topple_sim::{CosmeticPiece, Flight};

/// A hull with more vertices is replaced by that of this many of them.
const MOST_VERTICES: usize = 16;
/// A body is smaller than its piece by this many metres on each side, or by this share of a thin one. Pieces that have
/// just parted would otherwise catch on each other's edges.
const CLEARANCE: f32 = 0.004;
const CLEARANCE_SHARE: f32 = 0.05;
/// A piece that fills this share of its box collides as that box.
const BOX_FILL: f32 = 0.97;
/// No moment of inertia is under this share of the largest, or a needle would spin up about its length.
const LEAST_MOMENT_SHARE: f32 = 0.05;

/// Returns the body of a piece that has this flight.
pub fn body_of(piece: &CosmeticPiece, flight: &Flight) -> BodyDef {
    let (origin, (inertia, axes)) = (piece.solid.centre(), piece.solid.principal_inertia());
    let points = || piece.solid.hull().vertices().iter().map(|&vertex| axes.inverse() * (vertex - origin));
    let half = points().fold(Vec3::ZERO, |half, point| half.max(point.abs()));
    let shrunk = half - (half * CLEARANCE_SHARE).min(Vec3::splat(CLEARANCE));
    let shape = if piece.solid.volume() >= 8.0 * half.element_product() * BOX_FILL {
        Convex::cuboid(shrunk)
    } else {
        Convex::hull(&points().map(|point| point * shrunk / half).collect::<Vec<_>>(), MOST_VERTICES)
    };
    let Flight { centre: position, rotation, linear, angular, .. } = *flight;
    let state =
        BodyState { position, rotation, linear, angular, is_asleep: flight.is_at_rest(), is_borne: flight.fall == 0.0 };
    let inertia = inertia.max(Vec3::splat(inertia.max_element() * LEAST_MOMENT_SHARE));
    BodyDef { shape, mass: piece.mass, inertia, friction: piece.friction, origin, axes, state }
}
