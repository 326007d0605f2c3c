//! Tells a lighter or darker shade of a colour from another colour.

use crate::data::math::Vec3;

/// Without their grey, shades of one hue are within these many steps of sRGB, and this share of their own strength.
const SAME_HUE: (f32, f32) = (12.0, 0.15);
/// A shade is at most this many times as bright as its colour, or as dark. So grey is neither white nor black.
const MOST_CONTRAST: f32 = 1.4;

fn point(color: [u8; 3]) -> Vec3 {
    Vec3::from(color.map(f32::from))
}

/// Returns whether two colours, in sRGB, differ in little but how much grey they have.
pub fn have_one_hue(a: [u8; 3], b: [u8; 3]) -> bool {
    let [a, b] = [a, b].map(point).map(|color| color - color.element_sum() / 3.0);
    a.distance(b) <= SAME_HUE.0 + SAME_HUE.1 * a.length().min(b.length())
}

pub(super) fn are_shades(a: [u8; 3], b: [u8; 3]) -> bool {
    let [first, second] = [a, b].map(|color| point(color).element_sum());
    have_one_hue(a, b) && first.max(second) <= first.min(second) * MOST_CONTRAST
}
