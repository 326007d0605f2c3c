//! Makes fragments of the debris that an artist supplied.

use super::body::Body;
use super::shell::{Bounds, Face, Shell};
use crate::data::geometry::{Plane, Polytope};

/// Returns each piece of a debris set with a convex hull that no other's enters. A set that was modelled beside its
/// object, and not in place, is moved onto it.
pub fn pieces(mut shells: Vec<Shell>, whole: Bounds) -> Vec<(Polytope, Body)> {
    let own = Bounds::around(&shells);
    if whole.distance(own.centre()) > 0.0 {
        let shift = whole.centre() - own.centre();
        let moved = |face: &Face| Face { corners: face.corners.map(|corner| corner + shift), ..*face };
        shells.iter_mut().for_each(|shell| *shell = Shell::new(shell.object, shell.faces.iter().map(moved).collect()));
    }
    shells.sort_by_key(|shell| shell.object);
    let is_one_object = shells.iter().all(|shell| shell.object == shells[0].object);
    let groups = shells.chunk_by(|a, b| a.object == b.object && !is_one_object);
    let bodies = groups.map(|shells| Body::new(shells.to_vec(), &[], true));
    let pieces: Vec<(Polytope, Body)> = bodies.filter_map(|body| Some((body.hull()?, body))).collect();

    let parted = |own: usize| {
        let separator = |other: usize| {
            let ((a, first), (b, second)) = (&pieces[own.min(other)], &pieces[own.max(other)]);
            let are_near =
                first.bounds.min.cmplt(second.bounds.max).all() && second.bounds.min.cmplt(first.bounds.max).all();
            let shared =
                are_near.then(|| a.intersection(b)).flatten().filter(|shared| shared.thickness() > first.margin)?;
            let normal = (second.bounds.centre() - first.bounds.centre()).normalize_or(crate::data::math::DVec3::X);
            let plane = Plane::through(Bounds::of(shared.vertices).centre(), normal);
            Some(if own < other { plane } else { plane.flipped() })
        };
        pieces[own]
            .0
            .clone()
            .clipped_by_all((0..pieces.len()).filter(|&other| other != own).filter_map(separator), false)
    };
    let hulls: Vec<Option<Polytope>> = (0..pieces.len()).map(parted).collect();
    hulls.into_iter().zip(pieces).filter_map(|(hull, (_, body))| Some((hull?, body))).collect()
}
