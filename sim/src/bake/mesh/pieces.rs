//! Tells the pieces of a model that was fractured beforehand from objects that merely touch.

use super::shell::{Bounds, Face, Shell};
use super::volume::Volume;
use std::collections::{BTreeMap, BTreeSet};

/// Fracture tools leave a gap of up to this share of the model's size.
const GAP: f64 = 2e-3;
/// It is no wider than this share of the piece's own size.
const WIDEST_GAP: f64 = 0.05;
/// A piece lies against others with at least this share of its surface.
const LEAST_CONTACT: f64 = 0.1;
/// An object that is no longer than this is a piece even if its joints are square, as a brick's are.
const SMALL_METRES: f64 = 2.5;
/// This many objects with slanting joints did not get them by chance.
const FEWEST_SLANTED: usize = 5;
const SAMPLES: u32 = 48;

#[derive(Default)]
struct Contact {
    area: f64,
    touching: f64,
    slanting: f64,
    volume: f64,
    corners: Vec<crate::data::math::DVec3>,
}

impl Contact {
    fn is_small(&self) -> bool {
        Bounds::of(self.corners.iter().copied()).size().max_element() <= SMALL_METRES
    }

    fn is_slanted(&self) -> bool {
        self.touching >= self.area * LEAST_CONTACT && self.slanting * 3.0 >= self.touching
    }
}

/// Returns the objects that are pieces.
pub fn find(shells: &[Shell], size: f64) -> BTreeSet<usize> {
    if shells.iter().all(|shell| shell.object == shells[0].object) {
        return BTreeSet::new();
    }
    let volume = Volume::new(shells, &[]);
    let mut objects: BTreeMap<usize, Contact> = BTreeMap::new();
    for shell in shells {
        let contact = objects.entry(shell.object).or_default();
        let is_taken = |point| volume.shells_at(point).iter().any(|&other| shells[other].object != shell.object);
        let area = shell.faces.iter().map(|face| face.area()).sum::<f64>() / f64::from(SAMPLES);
        let samples: Vec<&Face> = shell.samples(SAMPLES).map(|(face, _)| face).collect();
        for alike in samples.chunk_by(|a, b| std::ptr::eq(*a, *b)) {
            let (face, area) = (alike[0], area * alike.len() as f64);
            let (centre, step) =
                (face.centre(), face.normal() * (size * GAP).min(shell.bounds.size().length() * WIDEST_GAP));
            contact.area += area;
            if is_taken(centre + step) && !is_taken(centre - step) {
                contact.touching += area;
                contact.slanting += if face.normal().abs().max_element() < 0.999 { area } else { 0.0 };
            }
        }
        contact.volume += shell.volume;
        contact.corners.extend([shell.bounds.min, shell.bounds.max]);
    }

    let total: f64 = objects.values().map(|contact| contact.volume).sum();
    let is_brick = |contact: &&Contact| contact.is_small() && contact.touching >= contact.area * LEAST_CONTACT;
    let is_fractured = objects.values().filter(|contact| contact.is_slanted()).count() >= FEWEST_SLANTED
        || objects.values().filter(is_brick).map(|contact| contact.volume).sum::<f64>() > total / 2.0;
    let is_piece =
        |contact: &Contact| is_fractured && (contact.is_slanted() || (contact.is_small() && contact.touching > 0.0));
    let shreds = shells.iter().filter(|shell| shell.is_shred).map(|shell| shell.object);
    objects.into_iter().filter(|(_, contact)| is_piece(contact)).map(|(object, _)| object).chain(shreds).collect()
}
