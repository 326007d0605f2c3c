//! The stresses on a joint's face, and how they compare with its strength.

use super::balance::Balance;
use super::crack::TETHER;

use super::six::Six;
use super::spring::{opening_at, torsion_modulus};
use super::structure::{Face, Structure};
use super::{Load, Overload};

/// No limit is less than this many Pa, so that ratios are finite and rounding breaks nothing.
pub const LEAST_LIMIT: f32 = 1.0;
/// A crack gives way once its tether carries this share of what its face does.
const TETHER_SHARE: f64 = 0.01;

/// A stress beside its limit, in Pa.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    pub kind: Overload,
    pub stress: f32,
    pub limit: f32,
}

impl Demand {
    fn new(kind: Overload, stress: f32, limit: f32) -> Self {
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
pub struct Reading {
    pub load: Load,
    /// The mean compression, which friction draws on.
    pressure: f32,
    /// For a crack: the stress that it needs and cannot supply.
    pub tether: Option<Demand>,
}

impl Reading {
    pub fn of_all(structure: &Structure, balance: &Balance, motions: &[Six]) -> Vec<Self> {
        let mut readings = vec![Self::default(); structure.springs.len()];
        for joint in balance.sound.iter().map(|&joint| joint as usize) {
            readings[joint] = Self::sound(structure, joint, motions);
        }
        for joint in balance.cracks.iter().map(|tangent| tangent.joint) {
            readings[joint] = Self::cracked(structure, balance, joint, motions);
        }
        readings
    }

    fn sound(structure: &Structure, joint: usize, motions: &[Six]) -> Self {
        let strain = structure.springs[joint].strain(motions);
        Self::of_face(structure, joint, &strain, &structure.springs[joint].force(&strain))
    }

    pub fn cracked(structure: &Structure, balance: &Balance, joint: usize, motions: &[Six]) -> Self {
        let (crack, face) = (structure.crack(joint), &structure.faces[joint]);
        let mut strain = crack.spring.strain(motions);
        let contact = crack.contact(&strain);
        let held = TETHER * crack.spring.magnitude(&crack.spring.force(&strain));
        let allowed = balance.slight_force(structure, joint) + TETHER_SHARE * contact.force[0].abs();
        strain[0] -= crack.friction * contact.slip;
        let mut reading = Self::of_face(structure, joint, &strain, &contact.force);

        let gap = f64::from(reading.load.tension) * face.area / crack.spring.stiffness[0];
        let kind = if contact.slip > gap { Overload::Shear } else { Overload::Tension };
        reading.tether = Some(Demand::new(kind, (held / face.area) as f32, (allowed / face.area) as f32));
        reading.load.tension = 0.0;
        reading.load.shear /= (contact.closed.area / face.outline_area).max(1e-6) as f32;
        reading
    }

    fn of_face(structure: &Structure, joint: usize, strain: &Six, force: &Six) -> Self {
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
        Self { load, pressure: stress(-force[0] / face.area), tether: None }
    }

    /// Whether it is a crack that has opened or slid for real.
    pub fn gives_way(&self) -> bool {
        self.tether.is_some_and(|tether| tether.ratio() > 1.0)
    }

    pub fn worst(&self, face: &Face) -> Demand {
        let (load, strength) = (&self.load, &face.strength);
        let crushing = Demand::new(Overload::Compression, load.compression, strength.compression);
        match self.tether {
            // The hinge of a mechanism shrinks to an edge, whose stress means nothing.
            Some(tether) if self.gives_way() => tether,
            Some(tether) => crushing.or_worse(tether),
            None => {
                let shear_limit = strength.shear + face.friction() as f32 * self.pressure;
                crushing.or_worse(Demand::new(Overload::Tension, load.tension, strength.tension)).or_worse(Demand::new(
                    Overload::Shear,
                    load.shear,
                    shear_limit,
                ))
            }
        }
    }
}
