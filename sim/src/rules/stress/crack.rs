//! A cracked joint: compression on the part of the face that is closed, and friction.
//!
//! A face that slips rides up on its roughness, at the angle of friction. That makes the energy
//! convex, so there is one answer and a line search always finds the way to it.

use super::six::{self, Matrix, Six};
use super::spring::{Spring, opening_at};
use crate::data::geometry::section::Moments;
use crate::data::math::Vec2;
use std::array::from_fn;

/// The share of its stiffness that a crack keeps however it moves. A mechanism then has an answer
/// too: the one in which these tethers carry the load.
pub const TETHER: f64 = 1e-6;

pub struct Crack<'a> {
    pub spring: &'a Spring,
    pub outline: &'a [Vec2],
    /// Force for each m² of the outline and each metre of closure.
    pub bedding: f64,
    pub friction: f64,
}

/// The state of a crack at some strain.
pub struct Contact {
    /// Without the tether's.
    pub force: Six,
    pub closed: Moments,
    /// How far it has slipped, in m.
    pub slip: f64,
    /// Slip and elastic shear together, twist included.
    slide: f64,
}

impl Crack<'_> {
    pub fn contact(&self, strain: &Six) -> Contact {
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

    /// With the tether's.
    pub fn force(&self, contact: &Contact, strain: &Six) -> Six {
        from_fn(|i| contact.force[i] * (1.0 - TETHER) + self.spring.stiffness[i] * strain[i] * TETHER)
    }

    /// The tangent stiffness, moved `damping` of the way to that of a sound joint.
    pub fn stiffness(&self, contact: &Contact, strain: &Six, damping: f64) -> Matrix {
        let sound = &self.spring.stiffness;
        let mut tangent = self.bearing_stiffness(&contact.closed);
        for i in 1..4 {
            tangent[i][i] = sound[i] * contact.stuck_share();
        }
        if contact.slip > 0.0 {
            let along: Six = from_fn(|i| if (1..4).contains(&i) { sound[i] * strain[i] / contact.slide } else { 0.0 });
            let coupling: Six = from_fn(|i| along[i] + self.friction * tangent[0][i]);
            let (slipped, resistance) = (1.0 - contact.stuck_share(), self.slip_stiffness(contact));
            for (i, column) in tangent.iter_mut().enumerate() {
                six::add_scaled(column, &along, along[i] * slipped / sound[1]);
                six::add_scaled(column, &coupling, -coupling[i] / resistance);
            }
        }
        let kept = damping.max(TETHER);
        from_fn(|i| from_fn(|j| tangent[i][j] * (1.0 - kept) + if i == j { sound[i] * kept } else { 0.0 }))
    }

    fn pressed(&self, strain: &Six, slide: f64, slip: f64) -> Contact {
        let mut strain = *strain;
        strain[0] -= self.friction * slip;
        let closed = Moments::clipped(self.outline, |point| -opening_at(&strain, point));
        Contact { force: six::times(&self.bearing_stiffness(&closed), &strain), closed, slip, slide }
    }

    fn slip_stiffness(&self, contact: &Contact) -> f64 {
        self.spring.stiffness[1] + self.friction * self.friction * self.bedding * contact.closed.area
    }

    fn bearing_stiffness(&self, closed: &Moments) -> Matrix {
        let (area, product) = (closed.area * self.bedding, closed.product * self.bedding);
        let (first, second) = (closed.first * self.bedding, closed.second * self.bedding);
        let mut stiffness = six::ZERO_MATRIX;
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
