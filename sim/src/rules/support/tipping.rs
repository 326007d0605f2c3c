//! Finishes a failure that statics alone shows to be hopeless.
//!
//! A tower that hangs on its last few bonds is nearly a mechanism, on which the solver is slow: it
//! would stand for seconds while they went one round at a time. But if its weight turns it about the
//! edge of a level cut with more moment than all the bonds of that cut could resist together, no
//! distribution of stress can hold it, and they all go at once.

use super::islands;
use super::network::BrokenBond;
use crate::data::id::ChunkId;
use crate::data::math::{Vec3, turn_degrees};
use crate::data::state::Overload;
use crate::rules::building::Instance;
use crate::rules::building::support_state::Marks;

/// How many of the worst failures have their level tried.
const LEVELS: usize = 3;
const DIRECTIONS: u16 = 16;

/// The other bonds that must go with `breaks`. `gravity` is in the building's space.
pub fn consequences(instance: &Instance, breaks: &[BrokenBond], gravity: Vec3) -> Vec<BrokenBond> {
    let is_upright = gravity.normalize_or_zero().y < -0.999;
    if !is_upright {
        return Vec::new();
    }
    let at_level = |broken: &BrokenBond| cut_at(instance, breaks, broken, gravity.length());
    breaks.iter().take(LEVELS).find_map(at_level).unwrap_or_default()
}

fn cut_at(instance: &Instance, breaks: &[BrokenBond], broken: &BrokenBond, gravity: f32) -> Option<Vec<BrokenBond>> {
    let Instance { archetype, state, .. } = instance;
    let centre = |chunk: ChunkId| archetype.chunks()[chunk].solid.centre;
    let [a, b] = archetype.bonds()[broken.bond].chunks;
    let (upper, level) = (if centre(a).y > centre(b).y { a } else { b }, centre(a).y.midpoint(centre(b).y));
    let is_above = |chunk: ChunkId| state.stands(chunk) && centre(chunk).y > level;
    let seed = is_above(upper).then_some(upper).into_iter();
    let above = islands::flood(archetype, &mut Marks::new(archetype.chunks().len()), seed, |link| {
        state.holds(link.bond) && is_above(link.other)
    })
    .pop()?;
    if above.iter().any(|&chunk| state.chunk(chunk).anchored) {
        return None;
    }

    let weight_of =
        |chunk: ChunkId| archetype.chunks()[chunk].solid.volume * instance.material(chunk).density * gravity;
    let weight: f32 = above.iter().map(|&chunk| weight_of(chunk)).sum();
    let middle: Vec3 = above.iter().map(|&chunk| centre(chunk) * (weight_of(chunk) / weight)).sum();
    let links = above.iter().flat_map(|&chunk| archetype.graph.links(chunk));
    let cut: Vec<_> =
        links.filter(|link| state.holds(link.bond) && !is_above(link.other)).map(|link| link.bond).collect();
    let holding = || cut.iter().copied().filter(|&bond| breaks.iter().all(|broken| broken.bond != bond));

    let strength = |bond| {
        let [a, b] = archetype.bonds()[bond].chunks.map(|chunk| instance.material(chunk));
        // Only an upright face is sheared by the turn, and not pulled.
        let shear = if archetype.bonds()[bond].normal.y.abs() < 0.9 { a.shear.min(b.shear) } else { 0.0 };
        a.tension.min(b.tension).max(shear) * state.bonds[bond]
    };
    let overload = |turn: u16| {
        let outward = turn_degrees(Vec3::Y, f32::from(turn) * 360.0 / f32::from(DIRECTIONS)) * Vec3::X;
        // Broken bonds still bear, so the hinge is past the farthest of them too.
        let reach = |bond| archetype.bonds()[bond].centre.dot(outward) + archetype.bonds()[bond].area.sqrt() * 0.75;
        let hinge = cut.iter().map(|&bond| reach(bond)).fold(f32::MIN, f32::max);
        let moment = |bond| {
            let face = &archetype.bonds()[bond];
            strength(bond) * face.area * (hinge - face.centre.dot(outward) + (face.centre.y - level).abs())
        };
        weight * (middle.dot(outward) - hinge) / holding().map(moment).sum::<f32>().max(1.0)
    };
    let worst = (0..DIRECTIONS).map(overload).fold(0.0, f32::max);
    let torn = |bond| BrokenBond {
        bond,
        snapped: None,
        kind: Overload::Tension,
        stress: strength(bond) * worst,
        limit: strength(bond),
        still_bears: true,
    };
    (worst > 1.0).then(|| holding().map(torn).collect())
}
