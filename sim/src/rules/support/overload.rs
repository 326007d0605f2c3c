//! `Stress`: what follows from the solver's answer.

use super::network::{BrokenBond, Network};
use crate::data::math::{Pose, Vec3};
use crate::rules::building::Instance;
use crate::rules::commands::{Clearance, FractureBatch, FractureCommand};
use crate::rules::stress::Mode;
use crate::rules::yielding;
use std::sync::Arc;

/// The answer for an untouched building is found under this gravity, and shared.
pub const EARTH_GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// A crushed chunk is cleared away to this many times its own distance from the bond.
const CRUSHED_REACH: f32 = 1.2;

/// Gravities that differ by less than this share are the same.
const SAME_GRAVITY: f32 = 0.002;

pub fn is_earthly(gravity: Vec3) -> bool {
    gravity.distance(EARTH_GRAVITY) <= EARTH_GRAVITY.length() * SAME_GRAVITY
}

/// The answer for a building that nothing has touched.
pub struct AtRest {
    pub network: Option<Network>,
    pub failures: Vec<BrokenBond>,
    /// The highest of its stresses, as a share of the strength there.
    utilisation: f32,
}

impl AtRest {
    pub fn of(instance: &Instance) -> Self {
        let mut network = Network::standing(instance);
        network.set_loads(instance.pose.inverse_transform_vector(EARTH_GRAVITY), std::iter::empty());
        let failures = network.solver.solve(Mode::Report);
        network.solver.free_workspace();
        let utilisation =
            network.joints().map(|(joint, _)| network.solver.utilisation(joint).ratio).fold(0.0, f32::max);
        Self { failures: network.breaks(&failures), utilisation, network: Some(network) }
    }

    /// Returns the answer for an untouched, upright instance on its own anchors, which its archetype remembers.
    pub fn of_archetype(instance: &Instance) -> Arc<Self> {
        let untouched =
            || Instance::new(instance.archetype.clone(), Pose::IDENTITY, instance.tuned.clone(), Vec::new());
        instance.archetype.lazy.stress_at_rest.get_or_make(&instance.tuned, || Self::of(&untouched()))
    }

    pub fn without_network(&self) -> Self {
        Self { network: None, failures: self.failures.clone(), utilisation: self.utilisation }
    }

    /// Whether it is sure to stand under this gravity. If not, the solver must look at it in its world.
    pub fn stands_under(&self, gravity: Vec3) -> bool {
        let is_vertical = gravity.with_y(0.0).length() <= gravity.length() * SAME_GRAVITY;
        let weight = gravity.y / EARTH_GRAVITY.y;
        self.failures.is_empty() && is_vertical && (is_earthly(gravity) || self.utilisation * weight <= 1.0)
    }
}

/// Breaks overloaded bonds, of which the first is the worst, and shatters the chunks that are crushed.
pub fn break_bonds(instance: &Instance, breaks: &[BrokenBond]) -> FractureBatch {
    let mut batch = FractureBatch::blaming(breaks[0].reason(), instance.state.causes.latest());
    let mut cleared = Vec::new();
    for broken in breaks {
        let yields =
            broken.still_bears || yielding::ductility(instance, &instance.archetype.bonds()[broken.bond]) > 0.0;
        batch.push(if yields {
            FractureCommand::YieldBond(broken.bond)
        } else {
            FractureCommand::break_bond(broken.bond)
        });
        if let Some(chunk) = broken.snapped {
            batch.push(FractureCommand::Shatter { chunk, at: instance.archetype.chunks()[chunk].solid.centre });
        }
        // A crushed bond that only let go would leave the load sitting where it was.
        if let Some(chunk) = broken.crushed_chunk(instance) {
            let at = instance.archetype.bonds()[broken.bond].centre;
            batch.push(FractureCommand::Shatter { chunk, at });
            cleared.push((at, instance.archetype.chunks()[chunk].solid.centre.distance(at) * CRUSHED_REACH));
        }
    }
    batch.clearance = Clearance::Spheres(cleared);
    batch
}
