//! The equations of balance, made linear about the present motions.

use super::linear::{GROUND, Graph, Link, Multigrid};
use super::loads::Loads;
use super::spatial::{self, Mat6, Vec6};
use super::structure::{ActiveSet, State, Structure};
use crate::data::math::{DVec3, Vec3};
use std::array::from_fn;

/// The work of finding the state of one crack.
pub const CRACK_WORK: u64 = 8;
/// A force is slight if it is less than this share of the load on a joint's lighter chunk.
const SLIGHT: f64 = 0.05;
/// A crack keeps this share of its stiffness in the preconditioner, which works in single precision.
const ROUNDING_MARGIN: f64 = 1e-6;

/// A crack, made linear.
#[derive(Clone, Default)]
pub struct Tangent {
    pub joint: usize,
    strain: Vec6,
    force: Vec6,
    stiffness: Mat6,
    /// The strain that the step under trial adds.
    step: Vec6,
    /// The stiffness that the crack showed in recent trial steps, and that the tangent does not foresee.
    memory: Mat6,
}

#[derive(Clone, Default)]
pub struct Equations {
    pub active_set: ActiveSet,
    pub sound: Vec<u32>,
    pub cracks: Vec<Tangent>,
    /// Twice the energy that the joints' forces would store if all were sound.
    pub energy: f64,
    loads: Vec<Vec6>,
    /// The mean load for each kilogram: gravity, for a building at rest.
    acceleration: f64,
}

/// How far the cracks' true forces after a step are from those that the step assumed.
pub struct Mismatch {
    /// Whether the mismatch is slight at every crack.
    pub is_slight: bool,
    /// The energy of the mismatch, summed as [`Equations::energy`] is.
    pub energy: f64,
}

impl Equations {
    pub fn set_active_set(&mut self, structure: &Structure, has_cracks: bool) {
        self.active_set = structure.active_set();
        self.sound.clear();
        self.cracks.clear();
        for &joint in &self.active_set.bearing {
            if has_cracks && structure.faces[joint as usize].state == State::Cracked {
                self.cracks.push(Tangent { joint: joint as usize, ..Tangent::default() });
            } else {
                self.sound.push(joint);
            }
        }
    }

    pub fn set_loads(&mut self, structure: &Structure, loads: &Loads) {
        self.loads = loads.on_nodes(structure, &self.active_set);
        let free = || self.active_set.free.iter().map(|&node| node as usize);
        let force: f64 = free().map(|node| spatial::split(&self.loads[node]).0.length()).sum();
        self.acceleration = force / free().map(|node| f64::from(structure.nodes[node].mass)).sum::<f64>().max(1e-9);
    }

    pub fn is_unloaded(&self) -> bool {
        self.active_set.free.iter().all(|&node| self.loads[node as usize] == spatial::ZERO)
    }

    /// Returns a force that is too small to matter at this joint, in N.
    pub fn slight_force(&self, structure: &Structure, joint: usize) -> f64 {
        let ends = structure.springs[joint].ends().map(|node| &structure.nodes[node]);
        let mass = ends.iter().filter(|node| !node.fixed).map(|node| node.mass).fold(f32::MAX, f32::min);
        (SLIGHT * self.acceleration * f64::from(mass)).max(1e-6)
    }

    /// Writes the loads that the joints do not yet hold.
    pub fn linearise(&mut self, structure: &Structure, motions: &[Vec6], damping: f64, unbalanced: &mut [Vec6]) {
        unbalanced.copy_from_slice(&self.loads);
        self.energy = 0.0;
        for spring in self.sound.iter().map(|&joint| &structure.springs[joint as usize]) {
            let strain = spring.strain(motions);
            let force = spring.force(&strain);
            self.energy += spatial::dot(&force, &strain);
            spring.add_holding_loads(&from_fn(|i| -force[i]), unbalanced);
        }
        for tangent in &mut self.cracks {
            let crack = structure.crack(tangent.joint);
            tangent.strain = crack.spring.strain(motions);
            let contact = crack.contact(&tangent.strain);
            tangent.force = crack.force(&contact, &tangent.strain);
            tangent.stiffness = crack.stiffness(&contact, &tangent.strain, damping);
            spatial::add_matrix(&mut tangent.stiffness, &tangent.memory, 1.0);
            self.energy += crack.spring.energy(&tangent.force);
            crack.spring.add_holding_loads(&from_fn(|i| -tangent.force[i]), unbalanced);
        }
    }

    /// Adds the loads that hold these motions, and returns the product of the two.
    #[inline(always)]
    pub fn respond(&self, structure: &Structure, motions: &[Vec6], loads: &mut [Vec6]) -> f64 {
        let (mut energy, springs) = (0.0, &structure.springs[..]);
        for spring in self.sound.iter().map(|&joint| &springs[joint as usize]) {
            let strain = spring.strain(motions);
            let force = spring.force(&strain);
            energy += spatial::dot(&force, &strain);
            spring.add_holding_loads(&force, loads);
        }
        for tangent in &self.cracks {
            let spring = &structure.springs[tangent.joint];
            let strain = spring.strain(motions);
            let force = spatial::times(&tangent.stiffness, &strain);
            energy += spatial::dot(&force, &strain);
            spring.add_holding_loads(&force, loads);
        }
        energy
    }

    /// Starts a preconditioner for [`Self::respond`].
    #[inline(always)]
    pub fn multigrid(&self, structure: &Structure, work: &mut u64) -> Multigrid {
        let mut bodies = vec![GROUND; structure.nodes.len()];
        self.active_set.free.iter().zip(0..).for_each(|(&node, body)| bodies[node as usize] = body);
        let parts = |link: usize| match link.checked_sub(self.sound.len()) {
            None => (&structure.springs[self.sound[link] as usize], None),
            Some(crack) => (&structure.springs[self.cracks[crack].joint], Some(&self.cracks[crack].stiffness)),
        };
        let link = |link: usize| {
            let (spring, tangent) = parts(link);
            let [first, second] = spring.ends().map(|node| bodies[node]);
            let share = tangent.map_or(1.0, |tangent| weakest_share(tangent, &spring.stiffness));
            Link { ends: [first.min(second), first.max(second)], weight: spring.stiffness[0] * share }
        };
        let stiffness = |link: usize| {
            let (spring, tangent) = parts(link);
            let at_face = tangent.map_or_else(
                || spring.world_stiffness(),
                |&(mut local)| {
                    (0..6).for_each(|i| local[i][i] += spring.stiffness[i] * ROUNDING_MARGIN);
                    spring.stiffness_to_world(&local)
                },
            );
            let [first, second] = spring.ends().map(|node| bodies[node]);
            spatial::stiffness_from(&at_face, spring.arms[usize::from(second < first)])
        };
        let graph = Graph {
            centres: self
                .active_set
                .free
                .iter()
                .map(|&node| structure.nodes[node as usize].centre.as_dvec3())
                .collect(),
            links: (0..self.active_set.bearing.len()).map(link).collect(),
        };
        *work += CRACK_WORK * self.cracks.len() as u64;
        Multigrid::new(&graph, stiffness, work)
    }

    /// Takes `step` as the step under trial.
    pub fn try_step(&mut self, structure: &Structure, step: &[Vec6]) -> Mismatch {
        self.cracks.iter_mut().for_each(|tangent| tangent.step = structure.springs[tangent.joint].strain(step));
        let mut mismatch = Mismatch { is_slight: true, energy: 0.0 };
        for tangent in &self.cracks {
            let (spring, (force, excess)) = (&structure.springs[tangent.joint], tangent.force_at(structure, 1.0));
            let allowed = 0.01 * spring.magnitude(&force) + 0.3 * self.slight_force(structure, tangent.joint);
            mismatch.is_slight &= spring.magnitude(&excess) <= allowed;
            mismatch.energy += spring.energy(&excess);
        }
        mismatch
    }

    /// Remembers the stiffness that the step under trial met. A crack that the step under trial would slam shut resists
    /// that direction for the next few steps. Otherwise the line search stops just short of it, again and again.
    pub fn remember_step(&mut self, structure: &Structure) {
        for tangent in &mut self.cracks {
            let excess = tangent.force_at(structure, 1.0).1;
            let resistance = spatial::dot(&excess, &tangent.step);
            let energy = resistance.max(structure.springs[tangent.joint].energy(&excess));
            let scale = if resistance > 0.0 { 1.0 / energy } else { 0.0 };
            tangent.memory = from_fn(|i| from_fn(|j| tangent.memory[i][j] / 2.0 + excess[i] * excess[j] * scale));
        }
    }

    /// Returns the share of the step under trial that leaves least energy. `gained` is the step's own energy.
    pub fn step_length(&self, structure: &Structure, gained: f64, work: &mut u64) -> f64 {
        let mut slope = |length: f64| {
            *work += CRACK_WORK * self.cracks.len() as u64;
            let excess = |tangent: &Tangent| spatial::dot(&tangent.force_at(structure, length).1, &tangent.step);
            (length - 1.0) * gained + self.cracks.iter().map(excess).sum::<f64>()
        };
        let (mut short, mut long, mut length) = (0.0, f64::INFINITY, 1.0);
        for _ in 0..10 {
            let slope = slope(length);
            if slope.abs() <= 0.2 * gained || (slope < 0.0 && length >= 4.0) {
                return length;
            }
            if slope < 0.0 {
                short = length;
            } else {
                long = length;
            }
            length = if short == 0.0 { long / 3.0 } else { (short * long).sqrt().min(2.0 * short) };
        }
        short
    }

    /// Returns the summed force of the fixed nodes on the rest.
    pub fn reactions(&self, structure: &Structure, motions: &[Vec6]) -> Vec3 {
        let on_free_end = |joint: usize, is_cracked: bool| {
            let spring = &structure.springs[joint];
            let end = spring.ends().iter().position(|&node| structure.nodes[node].fixed)?;
            let (strain, crack) = (spring.strain(motions), structure.crack(joint));
            let force = if is_cracked { crack.force(&crack.contact(&strain), &strain) } else { spring.force(&strain) };
            Some(spatial::split(&spring.to_world(&force)).0 * if end == 0 { -1.0 } else { 1.0 })
        };
        let sound = self.sound.iter().filter_map(|&joint| on_free_end(joint as usize, false));
        let cracked = self.cracks.iter().filter_map(|tangent| on_free_end(tangent.joint, true));
        sound.chain(cracked).sum::<DVec3>().as_vec3()
    }
}

impl Tangent {
    /// Returns the true force after this much of the step, and how far it exceeds the linear one.
    fn force_at(&self, structure: &Structure, length: f64) -> (Vec6, Vec6) {
        let (crack, strain) = (structure.crack(self.joint), from_fn(|i| self.strain[i] + self.step[i] * length));
        let (force, change) =
            (crack.force(&crack.contact(&strain), &strain), spatial::times(&self.stiffness, &self.step));
        (force, from_fn(|i| force[i] - self.force[i] - change[i] * length))
    }
}

/// Returns roughly the share of its stiffness that a crack has kept, so that aggregates part at open cracks.
fn weakest_share(tangent: &Mat6, sound: &Vec6) -> f64 {
    (0..6).map(|i| tangent[i][i] / sound[i]).fold(1.0, f64::min)
}
