//! Tells a surface that an artist tore into pieces from one that is merely kept in several objects.

use super::Capped;
use std::collections::BTreeMap;

/// This many objects with slanting edges did not get them by chance.
const FEWEST: usize = 5;
/// A shred's rim slants for this share of its length.
const SLANTING: f64 = 0.25;

/// Returns whether every object among these surfaces, which hang together, is bent and has a torn rim.
pub fn are_shreds<'a>(surfaces: impl Iterator<Item = &'a Capped>) -> bool {
    let mut objects: BTreeMap<usize, (bool, f64, f64)> = BTreeMap::new();
    for surface in surfaces {
        let (is_bent, length, slanting) = objects.entry(surface.object).or_default();
        *is_bent |= !surface.is_flat;
        for edge in surface.patch.rim() {
            let corners = surface.patch.faces[edge.face].corners;
            let run = corners[(edge.corner + 1) % 3] - corners[edge.corner];
            *length += run.length();
            *slanting += if run.abs().max_element() < run.length() * 0.999 { run.length() } else { 0.0 };
        }
    }
    objects.len() >= FEWEST
        && objects.values().all(|&(is_bent, length, slanting)| is_bent && slanting >= length * SLANTING)
}
