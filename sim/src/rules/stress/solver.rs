//! The solver as its callers see it: changes go in, and budgeted work brings answers out.

use super::balance::CRACK_WORK;
use super::equilibrium::{Ending, Equilibrium};
use super::loads::Loads;
use super::reading::Reading;
use super::structure::{State, Structure};
use super::{Failure, Joint, JointId, Load, Mode, Node, NodeId, Outcome, PointLoad, Progress, Strength};
use super::{Utilisation, verdict};
use crate::data::math::Vec3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    Solve,
    Judge,
    Rest,
}

/// The stresses in one building or loose island. Ids that are out of range are ignored.
#[derive(Clone)]
pub(crate) struct Solver {
    structure: Structure,
    loads: Loads,
    mode: Mode,
    task: Task,
    equilibrium: Equilibrium,
    /// Of the last answer that converged.
    readings: Vec<Reading>,
    reactions: Vec3,
    has_converged: bool,
    /// How many answers in a row have had failures.
    failing_rounds: usize,
}

impl Solver {
    /// With no fixed node, it is a loose island. It starts without loads, in [`Mode::Break`].
    pub fn new<'a>(nodes: &[Node], joints: impl Iterator<Item = Joint<'a>>) -> Self {
        Self {
            structure: Structure::new(nodes, joints),
            loads: Loads::default(),
            mode: Mode::Break,
            task: Task::Solve,
            equilibrium: Equilibrium::default(),
            readings: Vec::new(),
            reactions: Vec3::ZERO,
            has_converged: false,
            failing_rounds: 0,
        }
    }

    pub fn set_mode(&mut self, mode: Mode) {
        if std::mem::replace(&mut self.mode, mode) != mode {
            self.structure_changed();
        }
    }

    /// Frees what only a search needs. The next one starts from this answer, and sets itself up again.
    pub fn shelve(&mut self) {
        self.task = Task::Solve;
        self.equilibrium.free_workspace();
    }

    /// A change restarts the search, so loads that change on every step may never get an answer.
    pub fn set_loads(&mut self, gravity: Vec3, loads: &[PointLoad]) {
        let gravity = if gravity.is_finite() { gravity } else { Vec3::ZERO };
        if self.loads.gravity != gravity || self.loads.points != loads {
            self.loads.gravity = gravity;
            loads.clone_into(&mut self.loads.points);
            self.loads_changed();
        }
    }

    /// The angular velocity of a loose island, in its own frame.
    pub fn set_spin(&mut self, angular_velocity: Vec3) {
        let spin = if angular_velocity.is_finite() { angular_velocity } else { Vec3::ZERO };
        if std::mem::replace(&mut self.loads.spin, spin) != spin {
            self.loads_changed();
        }
    }

    pub fn set_strength(&mut self, joint: JointId, strength: Strength) {
        let Some(face) = self.structure.faces.get_mut(joint.0 as usize) else { return };
        let friction = face.friction();
        if std::mem::replace(&mut face.strength, strength) == strength || face.state == State::Gone {
            return;
        }
        // A crack's friction decides where the load goes.
        if face.state == State::Cracked && face.friction() != friction {
            self.loads_changed();
        } else if self.task == Task::Rest && self.has_converged {
            self.task = Task::Judge;
        }
    }

    /// Cracks a sound joint, as a blow might.
    pub fn crack_joint(&mut self, joint: JointId) {
        if self.state(joint) == State::Sound {
            self.set_state(joint, State::Cracked);
        }
    }

    pub fn remove_joint(&mut self, joint: JointId) {
        if self.state(joint) != State::Gone {
            self.set_state(joint, State::Gone);
        }
    }

    /// Removes its joints too.
    pub fn remove_node(&mut self, node: NodeId) {
        let node = node.0 as usize;
        if self.structure.removed.get(node) == Some(&false) {
            self.structure.removed[node] = true;
            for (joint, _) in self.structure.joints_of.edges(node) {
                self.structure.faces[joint].state = State::Gone;
            }
            self.structure_changed();
        }
    }

    /// Frees a fixed node.
    pub fn release(&mut self, node: NodeId) {
        let node = node.0 as usize;
        if self.structure.nodes.get_mut(node).is_some_and(|node| std::mem::take(&mut node.fixed)) {
            let joints: Vec<_> = self.structure.neighbours(node).collect();
            joints.into_iter().for_each(|(joint, _)| self.structure.set_stiffness(joint));
            self.structure_changed();
        }
    }

    /// Works until there is an answer or `work` is spent. It overruns by one stage at most.
    pub fn advance(&mut self, work: &mut u64) -> Progress {
        while self.task != Task::Rest {
            if *work == 0 {
                return Progress::Working;
            }
            let mut spent = 1;
            let failures = super::widest::run(
                #[inline(always)]
                || self.run_stage(&mut spent),
            );
            *work = work.saturating_sub(spent);
            if let Some(failures) = failures {
                return Progress::Settled(failures);
            }
        }
        Progress::Idle
    }

    /// Works in this mode until it is idle, however long that takes, and gives the failures found.
    pub fn solve(&mut self, mode: Mode) -> Vec<Failure> {
        self.set_mode(mode);
        let (mut failures, mut work) = (Vec::new(), u64::MAX);
        while let Progress::Settled(batch) = self.advance(&mut work) {
            failures.extend(batch);
        }
        failures
    }

    pub fn is_idle(&self) -> bool {
        self.task == Task::Rest
    }

    /// False if the last search found a mechanism or gave up, and left the loads of the one before.
    pub fn has_converged(&self) -> bool {
        self.has_converged
    }

    pub fn load(&self, joint: JointId) -> Load {
        self.reading(joint).map(|reading| reading.load).unwrap_or_default()
    }

    pub fn utilisation(&self, joint: JointId) -> Utilisation {
        let worst = self.reading(joint).map(|reading| reading.worst(&self.structure.faces[joint.0 as usize]));
        worst.map(|worst| Utilisation { ratio: worst.ratio(), kind: worst.kind }).unwrap_or_default()
    }

    pub fn is_cracked(&self, joint: JointId) -> bool {
        self.state(joint) == State::Cracked
    }

    /// The summed force of the fixed nodes on the others. Their own weight is no part of it.
    pub fn reactions(&self) -> Vec3 {
        self.reactions
    }

    #[inline(always)]
    fn run_stage(&mut self, work: &mut u64) -> Option<Vec<Failure>> {
        let mut unconverged = None;
        if self.task == Task::Solve {
            let ending = self.equilibrium.advance(&self.structure, &self.loads, self.mode, work)?;
            let Equilibrium { balance, motions, .. } = &self.equilibrium;
            let readings = Reading::of_all(&self.structure, balance, motions);
            *work += 2 * balance.sound.len() as u64 + CRACK_WORK * balance.cracks.len() as u64;
            self.has_converged = ending == Ending::Converged;
            if self.has_converged {
                self.reactions = balance.reactions(&self.structure, motions);
            }
            if self.has_converged { self.readings = readings } else { unconverged = Some(readings) }
        }
        self.task = Task::Rest;
        let failures = self.judge(unconverged.as_ref().unwrap_or(&self.readings));
        *work += (self.structure.faces.len() / 2 + 4 * failures.len()) as u64;
        self.failing_rounds = if failures.is_empty() { 0 } else { self.failing_rounds + 1 };
        for failure in &failures {
            match failure.outcome {
                Outcome::Cracked => self.crack_joint(failure.joint),
                Outcome::Gone if self.mode == Mode::Break => self.remove_joint(failure.joint),
                Outcome::Gone => {}
            }
        }
        let mut joints = unconverged.as_ref().unwrap_or(&self.readings).iter().zip(&self.structure.faces);
        if joints.any(|(reading, face)| reading.gives_way() && face.state != State::Gone) {
            self.equilibrium.discard_motions();
        }
        Some(failures)
    }

    fn judge(&self, readings: &[Reading]) -> Vec<Failure> {
        if self.mode == Mode::Elastic {
            return Vec::new();
        }
        let mut overloaded = verdict::overloaded(&self.structure, readings, self.has_converged);
        if self.mode == Mode::Report {
            let cracks = |failure: &Failure| failure.outcome == Outcome::Cracked;
            if !overloaded.iter().any(cracks) {
                return overloaded;
            }
            overloaded.retain(cracks);
        }
        verdict::batch(&self.structure, readings, overloaded, self.failing_rounds)
    }

    fn reading(&self, joint: JointId) -> Option<&Reading> {
        self.readings.get(joint.0 as usize).filter(|_| self.state(joint) != State::Gone)
    }

    fn state(&self, joint: JointId) -> State {
        self.structure.faces.get(joint.0 as usize).map_or(State::Gone, |face| face.state)
    }

    fn set_state(&mut self, joint: JointId, state: State) {
        self.structure.faces[joint.0 as usize].state = state;
        self.structure_changed();
    }

    fn loads_changed(&mut self) {
        self.task = Task::Solve;
        self.equilibrium.restart();
    }

    fn structure_changed(&mut self) {
        self.task = Task::Solve;
        self.equilibrium.restart_with_new_layout();
    }
}
