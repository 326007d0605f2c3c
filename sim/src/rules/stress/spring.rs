//! A sound joint: six springs at the centre of a face.
//!
//! Strains and forces are in the joint's own axes, in this order: opening, sliding along x and y,
//! twist, and bending about x and y.

use super::spatial::{self, Mat6, Vec6};
use crate::data::math::{DVec2, DVec3};
use std::array::from_fn;

#[derive(Clone, Debug)]
pub struct Spring {
    pub nodes: [u32; 2],
    /// The arm from each node's centre to the face's.
    pub arms: [DVec3; 2],
    /// The normal, and the section's x and y.
    pub axes: [DVec3; 3],
    pub stiffness: Vec6,
}

/// Returns how far a point of the face has opened.
pub fn opening_at(strain: &Vec6, point: DVec2) -> f64 {
    strain[0] + strain[4] * point.y - strain[5] * point.x
}

/// Returns Saint-Venant's torsion constant, A⁴ / 40 Ip: within about a tenth for squares and strips alike.
pub fn torsion_constant(area: f64, spread: DVec2) -> f64 {
    area * area * area / (40.0 * (spread.x + spread.y))
}

/// Returns torque over peak shear stress, for the rectangle with the same area and proportions.
pub fn torsion_modulus(area: f64, spread: DVec2) -> f64 {
    let aspect = (spread.min_element() / spread.max_element()).sqrt();
    area * (area * aspect).sqrt() / (3.0 + 1.8 * aspect)
}

impl Spring {
    #[inline]
    pub fn ends(&self) -> [usize; 2] {
        [self.nodes[0] as usize, self.nodes[1] as usize]
    }

    #[inline(always)]
    pub fn strain(&self, motions: &[Vec6]) -> Vec6 {
        let [first, second] = self.ends();
        let mut apart = spatial::motion_at(&motions[second], self.arms[1]);
        spatial::add_scaled(&mut apart, &spatial::motion_at(&motions[first], self.arms[0]), -1.0);
        let (shift, turn) = spatial::split(&apart);
        let [normal, x, y] = self.axes;
        [shift.dot(normal), shift.dot(x), shift.dot(y), turn.dot(normal), turn.dot(x), turn.dot(y)]
    }

    #[inline]
    pub fn force(&self, strain: &Vec6) -> Vec6 {
        from_fn(|i| self.stiffness[i] * strain[i])
    }

    /// Returns twice the energy that a sound joint stores under this force.
    pub fn energy(&self, force: &Vec6) -> f64 {
        spatial::dot(force, &from_fn(|i| force[i] / self.stiffness[i]))
    }

    /// Returns the plain pull that stores as much energy as this force, in N.
    pub fn magnitude(&self, force: &Vec6) -> f64 {
        (self.energy(force) * self.stiffness[0]).sqrt()
    }

    #[inline]
    pub fn to_world(&self, force: &Vec6) -> Vec6 {
        let [normal, x, y] = self.axes;
        spatial::join(normal * force[0] + x * force[1] + y * force[2], normal * force[3] + x * force[4] + y * force[5])
    }

    /// Adds the loads that would keep this force in the joint.
    #[inline(always)]
    pub fn add_holding_loads(&self, force: &Vec6, loads: &mut [Vec6]) {
        let ([first, second], force) = (self.ends(), self.to_world(force));
        spatial::add_scaled(&mut loads[first], &spatial::force_from(&force, self.arms[0]), -1.0);
        spatial::add_scaled(&mut loads[second], &spatial::force_from(&force, self.arms[1]), 1.0);
    }

    /// Returns the stiffness at the face's centre, in the structure's axes.
    #[inline(always)]
    pub fn world_stiffness(&self) -> Mat6 {
        let [normal, x, y] = self.axes;
        let column = |k: &[f64], i: usize| normal * (k[0] * normal[i]) + x * (k[1] * x[i]) + y * (k[2] * y[i]);
        let shift = |i| spatial::join(column(&self.stiffness[..3], i), DVec3::ZERO);
        let turn = |i| spatial::join(DVec3::ZERO, column(&self.stiffness[3..], i));
        [shift(0), shift(1), shift(2), turn(0), turn(1), turn(2)]
    }

    /// Turns any symmetric stiffness from the joint's own axes into the structure's.
    pub fn stiffness_to_world(&self, local: &Mat6) -> Mat6 {
        let half = spatial::transposed(&from_fn(|i| self.to_world(&local[i])));
        from_fn(|i| self.to_world(&half[i]))
    }
}
