//! A cracked joint: compression on the part of the face that is closed, and friction.
//!
//! A face that slips rides up on its roughness, at the angle of friction. That makes the energy
//! convex, so there is one answer and a line search always finds the way to it.

use super::spatial::{self, Mat6, Vec6};
use super::spring::{Spring, opening_at};
use crate::data::geometry::section::Moments;
use crate::data::math::Vec2;
use std::array::from_fn;

/// A crack keeps this share of its stiffness however it moves. A mechanism then has an answer too: the one in which
/// this residual stiffness carries the load.
pub const RESIDUAL_STIFFNESS: f64 = 1e-6;

pub struct Crack<'a> {
    pub spring: &'a Spring,
    pub outline: &'a [Vec2],
    /// The force for each m² of the outline and each metre of closure.
    pub contact_modulus: f64,
    pub friction: f64,
}

/// The state of a crack at some strain.
pub struct Contact {
    /// The force on the face, without that of the residual stiffness.
    pub force: Vec6,
    pub closed: Moments,
    /// The distance that the face has slipped, in m.
    pub slip: f64,
    /// The slip and the elastic shear together, twist included.
    slide: f64,
}

impl Crack<'_> {
    pub fn contact(&self, strain: &Vec6) -> Contact {
        let stiffness = &self.spring.stiffness;
        let shear = stiffness[1];
        let slide = ((1..4).map(|i| stiffness[i] * strain[i] * strain[i]).sum::<f64>() / shear).sqrt();
        let excess = |contact: &Contact| -self.friction * contact.force[0] - shear * (slide - contact.slip);
        let mut contact = self.pressed(strain, slide, 0.0);
        if excess(&contact) < 0.0 {
            // The excess of friction is convex in the slip, so Newton's method closes in from above.
            contact = self.pressed(strain, slide, slide);
            for _ in 0..12 {
                if excess(&contact) <= 1e-6 * shear * (slide - contact.slip) {
                    break;
                }
                let slip = contact.slip - excess(&contact) / self.slip_stiffness(&contact);
                contact = self.pressed(strain, slide, slip);
            }
        }
        for i in 1..4 {
            contact.force[i] = stiffness[i] * strain[i] * contact.stuck_share();
        }
        contact
    }

    /// Returns the force in the crack, with that of the residual stiffness.
    pub fn force(&self, contact: &Contact, strain: &Vec6) -> Vec6 {
        from_fn(|i| {
            contact.force[i] * (1.0 - RESIDUAL_STIFFNESS) + self.spring.stiffness[i] * strain[i] * RESIDUAL_STIFFNESS
        })
    }

    /// Returns the tangent stiffness, moved `damping` of the way to that of a sound joint.
    pub fn stiffness(&self, contact: &Contact, strain: &Vec6, damping: f64) -> Mat6 {
        let sound = &self.spring.stiffness;
        let mut tangent = self.bearing_stiffness(&contact.closed);
        for i in 1..4 {
            tangent[i][i] = sound[i] * contact.stuck_share();
        }
        if contact.slip > 0.0 {
            let along: Vec6 = from_fn(|i| if (1..4).contains(&i) { sound[i] * strain[i] / contact.slide } else { 0.0 });
            let coupling: Vec6 = from_fn(|i| along[i] + self.friction * tangent[0][i]);
            let (slipped, resistance) = (1.0 - contact.stuck_share(), self.slip_stiffness(contact));
            for (i, column) in tangent.iter_mut().enumerate() {
                spatial::add_scaled(column, &along, along[i] * slipped / sound[1]);
                spatial::add_scaled(column, &coupling, -coupling[i] / resistance);
            }
        }
        let kept = damping.max(RESIDUAL_STIFFNESS);
        from_fn(|i| from_fn(|j| tangent[i][j] * (1.0 - kept) + if i == j { sound[i] * kept } else { 0.0 }))
    }

    fn pressed(&self, strain: &Vec6, slide: f64, slip: f64) -> Contact {
        let mut strain = *strain;
        strain[0] -= self.friction * slip;
        let closed = Moments::clipped(self.outline, |point| -opening_at(&strain, point));
        Contact { force: spatial::times(&self.bearing_stiffness(&closed), &strain), closed, slip, slide }
    }

    fn slip_stiffness(&self, contact: &Contact) -> f64 {
        self.spring.stiffness[1] + self.friction * self.friction * self.contact_modulus * contact.closed.area
    }

    fn bearing_stiffness(&self, closed: &Moments) -> Mat6 {
        let (area, product) = (closed.area * self.contact_modulus, closed.product * self.contact_modulus);
        let (first, second) = (closed.first * self.contact_modulus, closed.second * self.contact_modulus);
        let mut stiffness = spatial::ZERO_MATRIX;
        stiffness[0] = [area, 0.0, 0.0, 0.0, first.y, -first.x];
        stiffness[4] = [first.y, 0.0, 0.0, 0.0, second.y, -product];
        stiffness[5] = [-first.x, 0.0, 0.0, 0.0, -product, second.x];
        stiffness
    }
}

impl Contact {
    fn stuck_share(&self) -> f64 {
        if self.slip > 0.0 { 1.0 - self.slip / self.slide } else { 1.0 }
    }
}
