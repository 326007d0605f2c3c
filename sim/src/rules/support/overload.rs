//! `Stress`: what follows from the solver's answer.

use super::network::{BrokenBond, Network};
use crate::data::math::Vec3;
use crate::rules::building::Instance;
use crate::rules::commands::{Clearance, FractureBatch, FractureCommand};
use crate::rules::yielding;
use crate::rules::stress::Mode;

/// What holds for every untouched building. The game's own gravity takes over once one is active.
pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// A crushed chunk is cleared away to this many times its own distance from the bond.
const CRUSHED_REACH: f32 = 1.2;

/// The answer for a building that nothing has touched.
pub struct AtRest {
    pub network: Network,
    pub failures: Vec<BrokenBond>,
}

impl AtRest {
    pub fn of(instance: &Instance) -> Self {
        let mut network = Network::standing(instance);
        network.set_loads(instance.pose.inverse_transform_vector(GRAVITY), std::iter::empty());
        let failures = network.solver.solve(Mode::Report);
        network.solver.free_workspace();
        Self { failures: network.breaks(&failures), network }
    }
}

/// Breaks overloaded bonds, of which the first is the worst, and shatters the chunks that are crushed.
pub fn break_bonds(instance: &Instance, breaks: &[BrokenBond]) -> FractureBatch {
    let mut batch = FractureBatch::blaming(breaks[0].reason(), instance.state.causes.latest());
    let mut cleared = Vec::new();
    for broken in breaks {
        let yields = broken.still_bears || yielding::ductility(instance, &instance.archetype.bonds()[broken.bond]) > 0.0;
        batch.push(if yields { FractureCommand::YieldBond(broken.bond) } else { FractureCommand::break_bond(broken.bond) });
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
