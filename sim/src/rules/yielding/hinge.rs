//! Yielded bonds that lie side by side between two groups, taken as one face.

use crate::data::archetype::{Bond, Pivot};
use crate::data::geometry::CLEARANCE_METRES;
use crate::data::id::{BondId, ChunkId};
use crate::data::math::{Mat3, Pose, Quat, Vec3, squared};
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;

/// Bonds are of one hinge if their corners could be this near, in metres.
const JOINING_GAP: f32 = 0.05;
/// What cracks keeps these shares of its strength in pull and of its plastic moment, by its bars or fibres.
const CRACKED_PULL: f32 = 1.0 / 3.0;
const CRACKED_MOMENT: f32 = 0.6;
/// Its moment and its bearing then fade over this many degrees, to this share, so that it swings.
const SOFTENING_DEGREES: f32 = 30.0;
const SOFTENED_SHARE: f32 = 0.05;
/// A hinge in a failed storey has buckled, and keeps this share of its moment.
const BUCKLED_MOMENT: f32 = 0.002;
/// The pivot has moved to the face's edge once that has closed by this many metres, which colliders leave free.
const SEATING_METRES: f32 = CLEARANCE_METRES;

/// The most that a hinge resists with, along and about its own axes, in N and N·m.
#[derive(Clone, Copy, Default)]
pub struct Capacity {
    pub pull: f32,
    pub push: f32,
    pub shear: f32,
    /// The first is against twisting, and the others against bending.
    pub moments: Vec3,
}

/// Everything is in the intact building's space.
#[derive(Clone)]
pub struct Hinge {
    /// The bonds are in order.
    pub bonds: Vec<BondId>,
    pub ends: [Holder; 2],
    /// The frame is at the middle of the face, and its x points from the first end to the second.
    pub frame: Pose,
    unturned: Capacity,
    friction: f32,
    pub is_plastic: bool,
    /// It is a hinge of the design, which turns freely about one axis.
    pub pivot: Option<Pivot>,
}

fn ends_of(instance: &Instance, bond: &Bond) -> [Holder; 2] {
    let [first, second] = bond.chunks.map(|chunk| instance.holder(chunk));
    [first.min(second), first.max(second)]
}

/// Returns the middle of a bond's face, and how far its corners are from there.
fn reach_of(bond: &Bond) -> (Vec3, f32) {
    (bond.centre, bond.corners()[0].distance(bond.centre))
}

fn are_neighbours(one: (Vec3, f32), other: (Vec3, f32)) -> bool {
    one.0.distance(other.0) < one.1 + other.1 + JOINING_GAP
}

/// Returns the mean distance from an axis of a face that is `offset` from it.
fn mean_arm(bond: &Bond, offset: f32, across: Vec3) -> f32 {
    let half_width = bond.half_sides().iter().map(|side| squared(side.dot(across))).sum::<f32>().sqrt();
    if offset.abs() >= half_width { offset.abs() } else { (squared(half_width) + squared(offset)) / (2.0 * half_width) }
}

/// Returns the hinges of an active building, by their ends. A bond within one group makes none.
pub fn find(instance: &Instance) -> Vec<Hinge> {
    let faces = instance.archetype.bonds();
    let with_ends = instance.state.yielded.iter().map(|&bond| (ends_of(instance, &faces[bond]), bond));
    let mut open: Vec<_> = with_ends.filter(|([first, second], _)| first != second).collect();
    open.sort_unstable();
    let pivots = open.extract_if(.., |(_, bond)| instance.archetype.pivot(*bond).is_some());
    let mut hinges: Vec<Hinge> = pivots.map(|(ends, bond)| Hinge::new(instance, vec![bond], ends)).collect();
    for between in open.chunk_by(|a, b| a.0 == b.0) {
        let mut left: Vec<_> = between.iter().map(|&(_, bond)| (bond, reach_of(&faces[bond]))).collect();
        while let Some(seed) = left.pop() {
            let (mut joined, mut next) = (vec![seed], 0);
            while let Some(&(_, reach)) = joined.get(next) {
                joined.extend(left.extract_if(.., |other| are_neighbours(reach, other.1)));
                next += 1;
            }
            let mut bonds: Vec<BondId> = joined.into_iter().map(|(bond, _)| bond).collect();
            bonds.sort_unstable();
            hinges.push(Hinge::new(instance, bonds, between[0].0));
        }
    }
    hinges
}

impl Hinge {
    fn new(instance: &Instance, bonds: Vec<BondId>, ends: [Holder; 2]) -> Self {
        let faces = || bonds.iter().map(|&bond| &instance.archetype.bonds()[bond]);
        let onward = |face: &Bond| if instance.holder(face.chunks[0]) == ends[0] { face.normal } else { -face.normal };
        let largest = faces().fold(&instance.archetype.bonds()[bonds[0]], |a, b| if b.area > a.area { b } else { a });
        let area: f32 = faces().map(|face| face.area).sum();
        let centre =
            largest.centre + faces().map(|face| (face.centre - largest.centre) * face.area).sum::<Vec3>() / area;
        let x = faces().map(|face| onward(face) * face.area).sum::<Vec3>().normalize_or(onward(largest));
        let y = largest.axes()[0].reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
        let z = x.cross(y);
        let (mut unturned, mut friction) = (Capacity::default(), f32::MAX);
        for face in faces() {
            let [a, b] = face.chunks.map(|chunk| instance.material(chunk));
            let (pull_share, moment_share) = match super::ductility(instance, face) {
                _ if super::is_plastic(instance, face) => (1.0, 1.0),
                0.0 => (0.0, 0.0),
                _ => (CRACKED_PULL, CRACKED_MOMENT),
            };
            let [tension, shear] = [a.tension.min(b.tension), a.shear.min(b.shear)].map(|stress| stress * face.area);
            let [arm_y, arm_z] = [y, z].map(|across| mean_arm(face, (face.centre - centre).dot(across), across));
            let twist = shear * (squared(arm_y) + squared(arm_z)).sqrt();
            unturned.pull += tension * pull_share;
            unturned.push += a.compression.min(b.compression) * face.area;
            unturned.shear += shear * pull_share;
            unturned.moments += Vec3::new(twist, tension * arm_z, tension * arm_y) * moment_share;
            friction = friction.min(a.friction).min(b.friction);
        }
        let storeys = largest.chunks.map(|chunk| instance.archetype.chunks()[chunk].storey);
        if storeys.into_iter().flatten().any(|storey| instance.state.support.has_failed(storey)) {
            unturned.moments *= BUCKLED_MOMENT;
        }
        let frame = Pose::from_parts(centre, Quat::from_mat3(&Mat3::from_cols(x, y, z)).normalize());
        let pivot = instance.archetype.pivot(bonds[0]).copied();
        Self { is_plastic: super::is_plastic(instance, largest), bonds, ends, frame, unturned, friction, pivot }
    }

    /// Returns whether its chunks are still where they were when it was found.
    pub fn is_current(&self, instance: &Instance) -> bool {
        ends_of(instance, &instance.archetype.bonds()[self.bonds[0]]) == self.ends
    }

    /// Returns what it can bear once it has turned by `radians`, and while `pressed` newtons push it shut.
    pub fn capacity(&self, radians: f32, pressed: f32) -> Capacity {
        let Capacity { pull, push, shear, moments } = self.unturned;
        let (bearing, bending) = if self.is_plastic {
            (1.0, (1.0 - squared(pressed / push)).max(SOFTENED_SHARE))
        } else {
            let share = (1.0 - radians.to_degrees() / SOFTENING_DEGREES).max(SOFTENED_SHARE);
            (share, share)
        };
        let shear = shear + self.friction * pressed.max(0.0);
        Capacity { pull, push: (push * bearing).max(pull), shear, moments: moments * bending }
    }

    /// Returns the point that it turns about, given the second end's turn against the first as a rotation vector.
    ///
    /// That is the edge which closes. About any other point the two ends would run into each other.
    pub fn pivot(&self, instance: &Instance, turn: Vec3) -> Vec3 {
        let (closing, bend) = turn.cross(self.frame.rotation * Vec3::X).normalize_and_length();
        let reach = self.corners(instance).map(|(_, corner, _)| corner.dot(closing)).fold(0.0, f32::max);
        self.frame.translation + closing * (reach * (bend * reach / SEATING_METRES).min(1.0))
    }

    /// Returns each corner of its faces, with its bond, its offset from the middle and its share of the area.
    fn corners<'a>(&'a self, instance: &'a Instance) -> impl Iterator<Item = (&'a Bond, Vec3, f32)> + Clone {
        self.bonds.iter().flat_map(|&bond| {
            let face = &instance.archetype.bonds()[bond];
            face.corners().map(|corner| (face, corner - self.frame.translation, face.area / 4.0))
        })
    }

    /// Spreads a force at its middle, and a moment, over the chunks of one end. Each is a chunk, a point and a force.
    pub fn spread<'a>(
        &'a self,
        instance: &'a Instance,
        end: Holder,
        [force, moment]: [Vec3; 2],
    ) -> impl Iterator<Item = (ChunkId, Vec3, Vec3)> {
        let corners = self.corners(instance);
        let area: f32 = corners.clone().map(|(.., area)| area).sum();
        let about = |axis: Vec3| corners.clone().map(|(_, arm, area)| arm.cross(axis.cross(arm)) * area).sum::<Vec3>();
        let twist = Mat3::from_cols(about(Vec3::X), about(Vec3::Y), about(Vec3::Z)).inverse_or_zero() * moment;
        corners.filter_map(move |(face, arm, share)| {
            let chunk = face.chunks.into_iter().find(|&chunk| instance.holder(chunk) == end)?;
            Some((chunk, self.frame.translation + arm, (force / area + twist.cross(arm)) * share))
        })
    }
}
