//! The stresses on a joint's face, and how they compare with its strength.

use super::Load;
use super::crack::RESIDUAL_STIFFNESS;
use super::equations::Equations;
use super::model::NodeId;
use super::spatial::Vec6;
use super::spring::{opening_at, torsion_modulus};
use super::structure::{Face, State, Structure};
use crate::data::state::Overload;

/// No limit is less than this many Pa, so that ratios are finite and rounding breaks nothing.
pub const LEAST_LIMIT: f32 = 1.0;
/// A crack gives way once its residual stiffness carries this share of what its face does.
const RESIDUAL_SHARE: f64 = 0.01;

/// A plastic joint is squashed, and not bent, if its mean pressure is this share of the stress that yields it.
const SQUASHED_SHARE: f32 = 0.9;

/// Steel that has begun to yield bears this much more.
const HARDENING: f32 = 1.15;

/// A joint has visibly given once it has turned by this many radians, or moved by this many metres.
const VISIBLE_TURN: f64 = 0.03;
const VISIBLE_SLIP: f64 = 0.02;

/// A stress beside its limit, in Pa.
#[derive(Clone, Copy, Debug, Default)]
pub struct StressCheck {
    pub kind: Overload,
    pub stress: f32,
    pub limit: f32,
}

impl StressCheck {
    pub fn new(kind: Overload, stress: f32, limit: f32) -> Self {
        Self { kind, stress, limit: limit.max(LEAST_LIMIT) }
    }

    pub fn ratio(&self) -> f32 {
        if self.stress > 0.0 { self.stress / self.limit } else { 0.0 }
    }

    fn or_worse(self, other: Self) -> Self {
        if other.ratio() > self.ratio() { other } else { self }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct JointStress {
    pub load: Load,
    /// The mean compression, which friction draws on.
    pressure: f32,
    /// How far it has turned and moved, where 1 can be seen.
    pub deformation: f32,
    /// The stress that a crack needs and cannot supply. A sound joint has none.
    pub residual: Option<StressCheck>,
    /// The bending within a long node that the joint supports.
    pub span: Option<(NodeId, StressCheck)>,
}

impl JointStress {
    pub fn of_all(structure: &Structure, equations: &Equations, motions: &[Vec6]) -> Vec<Self> {
        let mut stresses = vec![Self::default(); structure.springs.len()];
        for joint in equations.sound.iter().map(|&joint| joint as usize) {
            stresses[joint] = Self::sound(structure, joint, motions);
        }
        for joint in equations.cracks.iter().map(|tangent| tangent.joint) {
            stresses[joint] = Self::cracked(structure, equations, joint, motions);
        }
        stresses
    }

    fn sound(structure: &Structure, joint: usize, motions: &[Vec6]) -> Self {
        let strain = structure.springs[joint].strain(motions);
        Self::of_face(structure, joint, &strain, &structure.springs[joint].force(&strain))
    }

    pub fn cracked(structure: &Structure, equations: &Equations, joint: usize, motions: &[Vec6]) -> Self {
        let (crack, face) = (structure.crack(joint), &structure.faces[joint]);
        let mut strain = crack.spring.strain(motions);
        let contact = crack.contact(&strain);
        let held = RESIDUAL_STIFFNESS * crack.spring.magnitude(&crack.spring.force(&strain));
        let allowed = equations.slight_force(structure, joint) + RESIDUAL_SHARE * contact.force[0].abs();
        strain[0] -= crack.friction * contact.slip;
        let mut joint_stress = Self::of_face(structure, joint, &strain, &contact.force);

        let gap = f64::from(joint_stress.load.tension) * face.area / crack.spring.stiffness[0];
        let kind = if contact.slip > gap { Overload::Shear } else { Overload::Tension };
        joint_stress.residual = Some(StressCheck::new(kind, (held / face.area) as f32, (allowed / face.area) as f32));
        joint_stress.load.tension = 0.0;
        joint_stress.load.shear /= (contact.closed.area / face.outline_area).max(1e-6) as f32;
        joint_stress
    }

    fn of_face(structure: &Structure, joint: usize, strain: &Vec6, force: &Vec6) -> Self {
        let face = &structure.faces[joint];
        let openings = structure.outline(joint).iter().map(|corner| opening_at(strain, corner.as_dvec2()));
        let (closure, gap) = openings.fold((0.0, 0.0), |(closure, gap), at| ((-at).max(closure), at.max(gap)));
        let modulus = structure.springs[joint].stiffness[0] / face.area;
        let sideways = (force[1] * force[1] + force[2] * force[2]).sqrt();
        let shear = sideways / face.area + force[3].abs() / torsion_modulus(face.area, face.spread);
        // Which zero `max` returns differs between platforms.
        let stress = |value: f64| if value > 0.0 { (value as f32).min(f32::MAX) } else { 0.0 };
        let load =
            Load { compression: stress(closure * modulus), tension: stress(gap * modulus), shear: stress(shear) };
        let length = |first: usize| (first..first + 3).map(|axis| strain[axis] * strain[axis]).sum::<f64>().sqrt();
        let deformation = (length(0) / VISIBLE_SLIP + length(3) / VISIBLE_TURN) as f32;
        Self { load, pressure: stress(-force[0] / face.area), deformation, residual: None, span: None }
    }

    /// Returns whether the joint is a crack that has really opened or slid.
    pub fn gives_way(&self) -> bool {
        self.residual.is_some_and(|residual| residual.ratio() > 1.0)
    }

    /// Has a crack give way at this share of the usual movement.
    pub fn loosen(&mut self, share: f32) {
        self.residual = self.residual.map(|own| StressCheck::new(own.kind, own.stress, own.limit * share));
    }

    pub fn worst(&self, face: &Face) -> StressCheck {
        self.span.into_iter().fold(self.worst_on_face(face), |worst, (_, span)| worst.or_worse(span))
    }

    /// Returns whether too much of the joint's worst stress would crack it, and leave it bearing.
    pub fn would_open(&self, face: &Face) -> bool {
        let can_crack = face.state == State::Sound && face.strength.opens && self.weaker_node(face).is_none();
        can_crack && self.worst(face).kind != Overload::Compression
    }

    /// Returns the node that is nearer to snapping than the joint is to failing.
    pub fn weaker_node(&self, face: &Face) -> Option<NodeId> {
        self.span.filter(|(_, span)| span.ratio() > self.worst_on_face(face).ratio()).map(|(node, _)| node)
    }

    fn worst_on_face(&self, face: &Face) -> StressCheck {
        let (load, strength) = (&self.load, &face.strength);
        let crushing = StressCheck::new(Overload::Compression, load.compression, strength.compression);
        match self.residual {
            // The hinge of a mechanism shrinks to an edge, whose stress means nothing.
            Some(residual) if self.gives_way() => residual,
            Some(residual) => crushing.or_worse(residual),
            None => {
                let shear_limit = strength.shear + face.friction() as f32 * self.pressure;
                let pulling = StressCheck::new(Overload::Tension, load.tension, strength.tension);
                let direct = if strength.is_plastic { self.plastic(face) } else { crushing.or_worse(pulling) };
                direct.or_worse(StressCheck::new(Overload::Shear, load.shear, shear_limit))
            }
        }
    }

    /// Returns the even stress that would bear the force and the moment, as on a rectangle that has yielded through.
    fn plastic(&self, face: &Face) -> StressCheck {
        let (strength, hardening) = (&face.strength, if face.softness > 1.0 { HARDENING } else { 1.0 });
        let Load { compression, tension, .. } = self.load;
        let pull = if compression > 0.0 { (tension - compression) / 2.0 } else { tension };
        let axial = if compression >= tension { self.pressure } else { pull };
        let bending = (compression.max(tension) - axial).max(0.0) / 3.0;
        let stress = bending + (bending * bending + axial * axial).sqrt();
        if self.pressure > stress * SQUASHED_SHARE {
            StressCheck::new(Overload::Compression, stress, strength.compression)
        } else {
            StressCheck::new(Overload::Tension, stress, strength.tension.min(strength.compression) * hardening)
        }
    }
}
