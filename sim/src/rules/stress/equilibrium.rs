//! The search for the motions that balance the loads, in stages that can be spread over steps.
//!
//! Without cracks it is one linear solve. With them it is Newton's method: damped at first, while
//! it is not known which cracks open, and with a line search.

use super::Mode;
use super::crack::RESIDUAL_STIFFNESS;
use super::equations::{CRACK_WORK, Equations};
use super::joint_stress::JointStress;
use super::linear::{ConjugateGradients, Multigrid};
use super::loads::Loads;
use super::spatial::{self, Vec6};
use super::structure::Structure;

/// The error that is accepted, as a share of the answer, both measured by the root of their energy.
const TOLERANCE: f64 = 5e-3;
const ELASTIC_TOLERANCE: f64 = 1e-6;
/// The error is compared with the energy of this many average joints at most, so that a small
/// change to a large structure is still solved.
const JOINTS_COMPARED: f64 = 5000.0;
/// A Newton step is tried once its error has fallen to this share.
const ROUGH_TOLERANCE: f64 = 0.07;
/// The cracks together may be this far from balance, measured as [`TOLERANCE`] is.
const CRACK_TOLERANCE: f64 = 0.01;
/// This tolerance for the cracks applies once half of the Newton steps are spent, as happens on the very edge of a
/// mechanism.
const LATE_CRACK_TOLERANCE: f64 = 0.04;
const FIRST_DAMPING: f64 = 0.01;
/// The damping eases whenever the line search takes this much of a step.
const GOOD_LENGTH: f64 = 0.4;
/// A mechanism is followed for this many Newton steps at most, to find all the cracks that it opens.
const MECHANISM_STEPS: u32 = 16;
const MOST_ROUGH_ITERATIONS: u32 = 60;
const MOST_ITERATIONS: u32 = 2000;
const MOST_NEWTON_STEPS: u32 = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Prepare,
    Linearise,
    Build,
    Iterate,
    Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Converged,
    /// Cracks go on opening with nothing to stop them, so there is no balance to be found.
    Mechanism,
    GaveUp,
}

#[derive(Clone, Default)]
pub struct Equilibrium {
    pub equations: Equations,
    pub motions: Vec<Vec6>,
    /// The motions from which this search began.
    start: Vec<Vec6>,
    stage: Stage,
    has_active_set: bool,
    multigrid: Option<Multigrid>,
    gradients: ConjugateGradients,
    damping: f64,
    newton_steps: u32,
    /// The linear solve stops at [`ROUGH_TOLERANCE`].
    is_rough: bool,
    /// The cracks that were giving way after the last Newton step.
    giving_way: Vec<usize>,
}

impl Equilibrium {
    pub fn restart(&mut self) {
        self.stage = Stage::Prepare;
    }

    pub fn restart_with_new_active_set(&mut self) {
        self.stage = Stage::Prepare;
        self.has_active_set = false;
        self.multigrid = None;
    }

    /// Frees all but the motions, from which the next search starts.
    pub fn free_workspace(&mut self) {
        *self = Self { motions: std::mem::take(&mut self.motions), ..Self::default() };
    }

    /// Goes back to the motions that the search began with, because those of a mechanism are no start for the next
    /// search.
    pub fn discard_motions(&mut self) {
        self.motions.clone_from(&self.start);
    }

    /// Runs one stage, and adds its cost to `work`.
    #[inline(always)]
    pub fn advance(&mut self, structure: &Structure, loads: &Loads, mode: Mode, work: &mut u64) -> Option<Termination> {
        match self.stage {
            Stage::Prepare => return self.prepare(structure, loads, mode, work),
            Stage::Linearise => self.linearise(structure, work),
            Stage::Build => self.build(structure, work),
            Stage::Iterate => self.iterate(structure, mode, work),
            Stage::Step => return self.step(structure, mode, work),
        }
        None
    }

    fn prepare(&mut self, structure: &Structure, loads: &Loads, mode: Mode, work: &mut u64) -> Option<Termination> {
        if !self.has_active_set {
            self.has_active_set = true;
            self.equations.set_active_set(structure, mode != Mode::Elastic);
            *work += structure.springs.len() as u64;
        }
        self.equations.set_loads(structure, loads);
        *work += (structure.nodes.len() + loads.points.len()) as u64;
        self.motions.resize(structure.nodes.len(), spatial::ZERO);
        let is_unloaded = self.equations.is_unloaded();
        if is_unloaded {
            self.motions.fill(spatial::ZERO);
        }
        self.start.clone_from(&self.motions);
        self.giving_way.clear();
        self.stage = Stage::Linearise;
        self.damping = FIRST_DAMPING;
        self.newton_steps = 0;
        is_unloaded.then_some(Termination::Converged)
    }

    fn linearise(&mut self, structure: &Structure, work: &mut u64) {
        let unbalanced = self.gradients.restart(structure.nodes.len());
        self.equations.linearise(structure, &self.motions, self.damping, unbalanced);
        *work += (self.equations.sound.len() + structure.nodes.len()) as u64 + 2 * self.crack_work();
        self.is_rough = !self.equations.cracks.is_empty();
        if self.is_rough {
            self.multigrid = None;
        }
        let is_built = self.multigrid.as_ref().is_some_and(Multigrid::is_complete);
        self.stage = if is_built { Stage::Iterate } else { Stage::Build };
    }

    #[inline(always)]
    fn build(&mut self, structure: &Structure, work: &mut u64) {
        match &mut self.multigrid {
            Some(multigrid) => multigrid.deepen(work),
            None => self.multigrid = Some(self.equations.multigrid(structure, work)),
        }
        if self.multigrid.as_ref().is_some_and(Multigrid::is_complete) {
            self.stage = Stage::Iterate;
        }
    }

    #[inline(always)]
    fn iterate(&mut self, structure: &Structure, mode: Mode, work: &mut u64) {
        let Self { equations, multigrid: Some(multigrid), gradients, .. } = self else { return self.restart() };
        gradients.iterate(
            #[inline(always)]
            |motions, loads| equations.respond(structure, motions, loads),
            #[inline(always)]
            |loads, motions| multigrid.apply(&equations.active_set.free, loads, motions, work),
        );
        *work += (equations.active_set.bearing.len() * 2 / 3 + structure.nodes.len() / 2) as u64;
        let ConjugateGradients { error, first_error, iterations, .. } = self.gradients;
        let is_rough_enough = self.is_rough
            && (error <= ROUGH_TOLERANCE * ROUGH_TOLERANCE * first_error || iterations >= MOST_ROUGH_ITERATIONS);
        if is_rough_enough || self.is_solved(mode) || !error.is_finite() || iterations >= MOST_ITERATIONS {
            self.stage = Stage::Step;
        }
    }

    fn is_solved(&self, mode: Mode) -> bool {
        let tolerance = if mode == Mode::Elastic { ELASTIC_TOLERANCE } else { TOLERANCE };
        let share = (JOINTS_COMPARED / self.equations.active_set.bearing.len() as f64).min(1.0);
        self.gradients.cautious_error() <= tolerance * tolerance * share * self.energy()
    }

    /// Returns a lower bound on the energy of the answer, which holds even if the step undoes most of the start.
    fn energy(&self) -> f64 {
        let (before, gained) = (self.equations.energy, self.gradients.gained);
        if !self.equations.cracks.is_empty() && before > 0.0 {
            return before;
        }
        let difference = before.sqrt() - gained.sqrt();
        (difference * difference).max(before * 1e-8)
    }

    fn step(&mut self, structure: &Structure, mode: Mode, work: &mut u64) -> Option<Termination> {
        if !(self.gradients.error.is_finite() && self.gradients.gained.is_finite()) {
            self.motions.fill(spatial::ZERO);
            self.start.fill(spatial::ZERO);
            return Some(Termination::GaveUp);
        }
        *work += 2 * self.crack_work() + structure.nodes.len() as u64 / 4;
        let mismatch = self.equations.try_step(structure, &self.gradients.solution);
        // Damping can hide a small mechanism from a test on the sum.
        let is_late = self.newton_steps >= MOST_NEWTON_STEPS / 2;
        let tolerance = if is_late { LATE_CRACK_TOLERANCE } else { CRACK_TOLERANCE };
        let is_close =
            (self.damping <= RESIDUAL_STIFFNESS || is_late) && mismatch.energy <= tolerance * tolerance * self.energy();
        if mismatch.is_slight || is_close {
            if self.is_solved(mode) {
                self.gradients.add_solution(&mut self.motions, 1.0);

                return Some(Termination::Converged);
            }
            if self.is_rough {
                self.is_rough = false;
                self.stage = Stage::Iterate;
                return None;
            }
        }
        let length = self.equations.step_length(structure, self.gradients.gained, work);
        self.gradients.add_solution(&mut self.motions, length);
        let has_run_its_course =
            (self.damping <= RESIDUAL_STIFFNESS && length > GOOD_LENGTH) || self.newton_steps >= MECHANISM_STEPS;
        self.equations.remember_step(structure);
        if length > GOOD_LENGTH {
            self.damping =
                if self.damping > 20.0 * RESIDUAL_STIFFNESS { self.damping / 10.0 } else { RESIDUAL_STIFFNESS };
        }
        self.newton_steps += 1;
        self.stage = Stage::Linearise;
        if self.keeps_giving_way(structure) && has_run_its_course && mode == Mode::Break {
            return Some(Termination::Mechanism);
        }
        let is_stuck = self.gradients.iterations >= MOST_ITERATIONS;
        (is_stuck || self.newton_steps >= MOST_NEWTON_STEPS).then_some(Termination::GaveUp)
    }

    /// Returns whether any crack has given way twice in a row. Every step lowers the energy, so a crack that is wide
    /// open after two in a row is no overshoot.
    fn keeps_giving_way(&mut self, structure: &Structure) -> bool {
        let gives_way =
            |&joint: &usize| JointStress::cracked(structure, &self.equations, joint, &self.motions).gives_way();
        let now: Vec<usize> = self.equations.cracks.iter().map(|tangent| tangent.joint).filter(gives_way).collect();
        let before = std::mem::replace(&mut self.giving_way, now);
        self.giving_way.iter().any(|joint| before.binary_search(joint).is_ok())
    }

    fn crack_work(&self) -> u64 {
        CRACK_WORK * self.equations.cracks.len() as u64
    }
}
