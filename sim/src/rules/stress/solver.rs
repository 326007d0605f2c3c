//! The solver as its callers see it: changes go in, and budgeted work brings answers out.

use super::equations::CRACK_WORK;
use super::equilibrium::{Equilibrium, Termination};
use super::joint_stress::JointStress;
use super::loads::Loads;
use super::structure::{Face, State, Structure};
use super::{Failure, Joint, JointId, Load, Mode, Node, NodeId, Outcome, PointLoad, Progress, Strength};
use super::{Utilisation, failures};
use crate::data::math::Vec3;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    Solve,
    CheckStrength,
    Idle,
}

/// The stresses in one building or loose island. Ids that are out of range are ignored.
#[derive(Clone)]
pub(crate) struct Solver {
    structure: Structure,
    loads: Loads,
    mode: Mode,
    task: Task,
    equilibrium: Equilibrium,
    /// The stresses of the last answer that converged.
    stresses: Vec<JointStress>,
    reactions: Vec3,
    has_converged: bool,
    /// The number of answers in a row that have had failures.
    failing_rounds: usize,
}

impl Solver {
    /// Makes a solver without loads, in [`Mode::Break`]. A structure with no fixed node is a loose island.
    pub fn new<'a>(nodes: &[Node], joints: impl Iterator<Item = Joint<'a>>) -> Self {
        Self {
            structure: Structure::new(nodes, joints),
            loads: Loads::default(),
            mode: Mode::Break,
            task: Task::Solve,
            equilibrium: Equilibrium::default(),
            stresses: Vec::new(),
            reactions: Vec3::ZERO,
            has_converged: false,
            failing_rounds: 0,
        }
    }

    /// Has these nodes checked along their length too.
    pub fn with_spans(mut self, spans: Vec<super::Span>) -> Self {
        self.structure.spans = spans;
        self
    }

    pub fn set_mode(&mut self, mode: Mode) {
        if self.mode != mode {
            self.mode = mode;
            self.structure_changed();
        }
    }

    /// Frees what only a search needs. The next one starts from this answer, and sets itself up again.
    pub fn free_workspace(&mut self) {
        self.equilibrium.free_workspace();
    }

    /// Sets the loads. A change restarts the search, so loads that change on every step may never get an answer.
    pub fn set_loads(&mut self, gravity: Vec3, loads: &[PointLoad]) {
        let gravity = if gravity.is_finite() { gravity } else { Vec3::ZERO };
        if self.loads.gravity != gravity || self.loads.points != loads {
            self.loads.gravity = gravity;
            loads.clone_into(&mut self.loads.points);
            self.loads_changed();
        }
    }

    /// Sets the angular velocity of a loose island, in its own frame.
    pub fn set_spin(&mut self, angular_velocity: Vec3) {
        let spin = if angular_velocity.is_finite() { angular_velocity } else { Vec3::ZERO };
        if self.loads.spin != spin {
            self.loads.spin = spin;
            self.loads_changed();
        }
    }

    pub fn set_strength(&mut self, joint: JointId, strength: Strength) {
        let Some(face) = self.structure.faces.get_mut(joint.0 as usize) else { return };
        let friction = face.friction();
        let is_same = face.strength == strength;
        face.strength = strength;
        if is_same || face.state == State::Gone {
            return;
        }
        // A crack's friction decides where the load goes.
        if face.state == State::Cracked && face.friction() != friction {
            self.loads_changed();
        } else if self.task == Task::Idle && self.has_converged {
            self.task = Task::CheckStrength;
        }
    }

    /// Cracks a sound joint, as an impact might.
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

    /// Removes a node and its joints.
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
        if self.structure.nodes.get(node).is_some_and(|node| node.fixed) {
            Arc::make_mut(&mut self.structure.nodes)[node].fixed = false;
            let joints: Vec<_> = self.structure.neighbours(node).collect();
            joints.into_iter().for_each(|(joint, _)| self.structure.set_stiffness(joint));
            self.structure_changed();
        }
    }

    /// Works until there is an answer or `work` is spent, and returns what it spent. It overruns by one stage at most.
    pub fn advance(&mut self, work: u64) -> (Progress, u64) {
        let mut spent = 0;
        while self.task != Task::Idle {
            if spent >= work {
                return (Progress::Working, spent);
            }
            spent += 1;
            let failures = super::simd::run(
                #[inline(always)]
                || self.run_stage(&mut spent),
            );
            if let Some(failures) = failures {
                return (Progress::Settled(failures), spent);
            }
        }
        (Progress::Idle, spent)
    }

    /// Works in this mode until it is idle, however long that takes, and gives the failures found.
    pub fn solve(&mut self, mode: Mode) -> Vec<Failure> {
        self.set_mode(mode);
        let mut failures = Vec::new();
        while let (Progress::Settled(batch), _) = self.advance(u64::MAX) {
            failures.extend(batch);
        }
        failures
    }

    pub fn is_idle(&self) -> bool {
        self.task == Task::Idle
    }

    /// Returns false if the last search found a mechanism or gave up, and so left the loads of the search before it.
    pub fn has_converged(&self) -> bool {
        self.has_converged
    }

    pub fn load(&self, joint: JointId) -> Load {
        self.joint_stress(joint).map(|joint_stress| joint_stress.load).unwrap_or_default()
    }

    pub fn utilisation(&self, joint: JointId) -> Utilisation {
        let worst =
            self.joint_stress(joint).map(|joint_stress| joint_stress.worst(&self.structure.faces[joint.0 as usize]));
        worst.map(|worst| Utilisation { ratio: worst.ratio(), kind: worst.kind }).unwrap_or_default()
    }

    pub fn span_stresses(&self) -> impl Iterator<Item = (NodeId, f32)> {
        self.stresses.iter().filter_map(|joint_stress| joint_stress.span).map(|(node, check)| (node, check.stress))
    }

    /// Returns whether the joint's worst stress would only crack it.
    pub fn would_open(&self, joint: JointId) -> bool {
        self.joint_stress(joint).is_some_and(|stress| stress.would_open(&self.structure.faces[joint.0 as usize]))
    }

    pub fn is_cracked(&self, joint: JointId) -> bool {
        self.state(joint) == State::Cracked
    }

    /// Returns the summed force of the fixed nodes on the others. Their own weight is no part of it.
    pub fn reactions(&self) -> Vec3 {
        self.reactions
    }

    #[inline(always)]
    fn run_stage(&mut self, work: &mut u64) -> Option<Vec<Failure>> {
        let mut unconverged = None;
        if self.task == Task::Solve {
            let termination = self.equilibrium.advance(&self.structure, &self.loads, self.mode, work)?;
            let Equilibrium { equations, motions, .. } = &self.equilibrium;
            let mut stresses = JointStress::of_all(&self.structure, equations, motions);
            match termination {
                Termination::Converged => super::span::check_all(&self.structure, &self.loads, motions, &mut stresses),
                Termination::Mechanism => failures::widen_mechanism(&mut stresses, self.failing_rounds),
                Termination::GaveUp => {}
            }
            *work += 2 * equations.sound.len() as u64 + CRACK_WORK * equations.cracks.len() as u64;
            self.has_converged = termination == Termination::Converged;
            if self.has_converged {
                self.reactions = equations.reactions(&self.structure, motions);
                self.stresses = stresses;
            } else {
                unconverged = Some(stresses);
            }
        }
        self.task = Task::Idle;
        let failures = self.find_failures(unconverged.as_ref().unwrap_or(&self.stresses));
        *work += (self.structure.faces.len() / 2 + 4 * failures.len()) as u64;
        let fails = failures.iter().any(|failure| failure.outcome != Outcome::Softened);
        self.failing_rounds = if failures.is_empty() { 0 } else { self.failing_rounds + usize::from(fails) };
        for failure in &failures {
            match failure.outcome {
                Outcome::Cracked => self.crack_joint(failure.joint),
                Outcome::Softened => self.soften_joint(failure),
                Outcome::Gone if self.mode == Mode::Break => self.remove_joint(failure.joint),
                Outcome::Gone => {}
            }
        }
        let mut joints = unconverged.as_ref().unwrap_or(&self.stresses).iter().zip(&self.structure.faces);
        if joints.any(|(joint_stress, face)| joint_stress.gives_way() && face.state != State::Gone) {
            self.equilibrium.discard_motions();
        }
        Some(failures)
    }

    fn find_failures(&self, stresses: &[JointStress]) -> Vec<Failure> {
        if self.mode == Mode::Elastic {
            return Vec::new();
        }
        let mut overloaded = failures::overloaded(&self.structure, stresses, self.has_converged);
        failures::soften_plastic(&self.structure, stresses, &mut overloaded);
        let softened: Vec<_> = overloaded.extract_if(.., |failure| failure.outcome == Outcome::Softened).collect();
        if self.mode == Mode::Report {
            let cracks = |failure: &Failure| failure.outcome == Outcome::Cracked;
            let is_mechanism = overloaded.iter().any(|failure| self.face_of(failure).softness > 1.0);
            if !overloaded.iter().any(cracks) && (softened.is_empty() || is_mechanism) {
                return overloaded;
            }
            overloaded.retain(cracks);
        }
        [failures::batch(&self.structure, stresses, overloaded, self.failing_rounds), softened].concat()
    }

    fn face_of(&self, failure: &Failure) -> &Face {
        &self.structure.faces[failure.joint.0 as usize]
    }

    fn soften_joint(&mut self, failure: &Failure) {
        let joint = failure.joint.0 as usize;
        self.structure.faces[joint].softness = failures::softened(failure, self.face_of(failure).softness);
        self.structure.set_stiffness(joint);
        self.structure_changed();
    }

    fn joint_stress(&self, joint: JointId) -> Option<&JointStress> {
        if self.state(joint) == State::Gone { None } else { self.stresses.get(joint.0 as usize) }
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
        self.equilibrium.restart_with_new_active_set();
    }
}
