//! Finds the chunks that are long enough to break by bending within themselves.

use crate::data::design::{Joints, Physical};
use crate::data::id::ChunkId;
use crate::data::math::{Mat3, Vec3, principal_axes, squared};
use crate::rules::building::Instance;
use crate::rules::stress::{NodeId, Span};

/// A chunk is checked along each side that is this many metres long, and this many times its thickness.
const LEAST_LENGTH: f32 = 1.5;
const LEAST_SLENDERNESS: f32 = 5.0;
/// Masonry's `tension` is that of its mortar. A single stone has about this share of its compressive strength.
const STONE_TENSION_SHARE: f32 = 0.1;

/// Returns the bending stress that snaps a chunk of this material, in Pa.
pub fn strength(material: &Physical) -> f32 {
    match material.joints {
        Joints::Masonry => material.tension.max(material.compression * STONE_TENSION_SHARE),
        _ => material.tension,
    }
}

/// Bounds the squares of the sides by Gershgorin's circles, which spares most chunks the search for their axes.
fn may_be_slender(inertia: Mat3, spread: f32) -> bool {
    let squares = (Mat3::IDENTITY * spread - inertia).abs();
    let middles = Vec3::new(squares.x_axis.x, squares.y_axis.y, squares.z_axis.z);
    let radii = squares * Vec3::ONE - middles;
    (middles + radii).max_element() >= (middles - radii).min_element() * squared(LEAST_SLENDERNESS * 0.99)
}

/// Returns one span for a beam, two for a slab, and none for a stocky chunk or a pane.
///
/// Nor has steel any unless it has fragments to part into. Snapping would only drop the chunk out of its member, whole.
pub fn of(instance: &Instance, chunk: ChunkId, node: NodeId) -> impl Iterator<Item = Span> {
    let (baked, material) = (&instance.archetype.chunks()[chunk], instance.material(chunk));
    let inertia = baked.solid.inertia;
    // For a unit mass, this is the mean square of the distance from the centre.
    let spread = (inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z) / 2.0;
    let only_bends = material.is_plastic() && instance.archetype.fragments(baked).is_empty();
    let can_snap = !baked.is_pane() && !only_bends;
    let is_long = 12.0 * spread >= LEAST_LENGTH * LEAST_LENGTH && may_be_slender(inertia, spread);
    let sides = (is_long && can_snap).then(|| {
        // These are the sides of the box that has the same inertia.
        let (moments, axes) = principal_axes(inertia);
        [0, 1, 2]
            .map(|axis| (axes.col(axis) * (12.0 * (f64::from(spread) - moments[axis])).max(1e-12).sqrt()).as_vec3())
    });
    let strength = strength(material);
    (0..3).filter_map(move |along| {
        let sides = sides?;
        let (length, depths) = (sides[along].length(), [sides[(along + 1) % 3], sides[(along + 2) % 3]]);
        let thickness = depths[0].length().min(depths[1].length());
        let (axis, area) = (sides[along] / length, baked.solid.volume / length);
        (length >= LEAST_LENGTH.max(thickness * LEAST_SLENDERNESS)).then_some(Span {
            node,
            axis,
            length,
            depths,
            area,
            strength,
        })
    })
}
