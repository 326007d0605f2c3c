//! What a bond can still bear once it has yielded, and when it parts.
//!
//! A yielded bond has no memory: all of this follows from its materials and from how its two chunks lie now.

pub mod hinge;

use crate::data::archetype::Bond;
use crate::data::id::{BondId, ChunkId};
use crate::data::math::{Pose, rotation_vector};
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;

/// A crack with no ductility still bears on its closed edge, until it has turned by this many degrees.
const CRACK_DEGREES: f32 = 20.0;
/// A bond stretches by this many metres for each radian that it can turn.
const STRETCH_PER_RADIAN: f32 = 0.06;
/// A leaf is torn off once it has been forced this far from its hinge.
const TEARING_METRES: f32 = 0.05;

/// The bars of a hinge at a tower's foot hold its concrete together, until it has turned by this many degrees.
const SPALLING_DEGREES: f32 = 12.0;

/// Returns the lesser `ductility` of a bond's materials, in degrees.
pub fn ductility(instance: &Instance, bond: &Bond) -> f32 {
    let [first, second] = bond.chunks.map(|chunk| instance.material(chunk).ductility);
    first.min(second)
}

/// Returns whether a bond keeps its whole strength as it turns.
pub fn is_plastic(instance: &Instance, bond: &Bond) -> bool {
    bond.chunks.iter().all(|&chunk| instance.material(chunk).is_plastic())
}

/// Returns the angle at which a yielded bond parts, in radians.
fn last_angle(instance: &Instance, bond: &Bond) -> f32 {
    let degrees = ductility(instance, bond);
    if degrees > 0.0 { degrees } else { CRACK_DEGREES }.to_radians()
}

/// Returns how far a yielded bond has turned or stretched, given the poses of its chunks. It parts at 1.
pub fn strain(instance: &Instance, id: BondId, [first, second]: [Pose; 2]) -> f32 {
    let bond = &instance.archetype.bonds()[id];
    let (relative, limit) = (first.inv_mul(&second), last_angle(instance, bond));
    if instance.archetype.pivot(id).is_some() {
        return relative.transform_point(bond.centre).distance(bond.centre) / TEARING_METRES;
    }
    // A hinge opens on one side and stays shut on the other, so only the least gap is a stretch.
    let gaps = bond.corners().map(|corner| relative.transform_point(corner).distance(corner));
    let stretch = gaps.into_iter().fold(f32::MAX, f32::min);
    rotation_vector(relative.rotation).length().max(stretch / STRETCH_PER_RADIAN) / limit
}

/// Returns whether a chunk is at a hinge on which an island at `pose` stands, and so bears as if its bond were sound.
pub fn is_seated(instance: &Instance, chunk: ChunkId, island: Holder, pose: &Pose) -> bool {
    let is_foot = |bond: &Bond| {
        let holders = bond.chunks.map(|chunk| instance.holder(chunk));
        bond.normal.y.abs() > 0.7 && holders.contains(&Holder::Standing) && holders.contains(&island)
    };
    let mut bonds = instance.archetype.bonds_of(chunk).filter(|bond| instance.state.yielded.contains(bond));
    bonds.any(|bond| is_foot(&instance.archetype.bonds()[bond]))
        && rotation_vector(pose.rotation * instance.pose.rotation.inverse()).length() < SPALLING_DEGREES.to_radians()
}
