//! Which of the overloaded joints fail in this round.

use super::joint_stress::{JointStress, LEAST_LIMIT};
use super::structure::{State, Structure};
use super::{Failure, JointId, Outcome};

/// In each round of an unbroken run of failures, joints fail down to this share of the worst
/// overload.
const SHARES: [f32; 8] = [0.8, 0.6, 0.4, 0.25, 0.15, 0.1, 0.05, 0.02];
/// After this many rounds, a crack that gives way goes even if it is in line with a wider one.
const CAREFUL_ROUNDS: usize = 3;
/// Joints are in line if the cosine between their normals is above this.
const IN_LINE: f64 = 0.5;

/// Plastic joints make a mechanism once one is this soft, has visibly given, and is still overloaded.
const MECHANISM_SOFTNESS: f32 = 12.0;
/// Its hinges are those that have got this share of the way.
const HINGE_SHARE: f32 = 0.3;
/// A plastic joint is softened by this many times its overload, which is what makes a slight one end in few rounds.
const SOFTENING: f32 = 2.0;
const MOST_OVERLOAD: f32 = 10.0;

fn share_in(round: usize) -> f32 {
    SHARES[round.min(SHARES.len() - 1)]
}

/// Lets more of a mechanism's cracks give way, the longer that the run of failures has lasted.
///
/// Each answer follows a mechanism only a little way. A wall that cannot stand would else stay up for many seconds,
/// while it lost a few cracks in each round.
pub fn widen_mechanism(stresses: &mut [JointStress], round: usize) {
    if let Some(late) = round.checked_sub(SHARES.len()) {
        stresses.iter_mut().for_each(|stress| stress.loosen(share_in(late)));
    }
}

/// Returns every overloaded joint, worst first. If the stresses have not converged, it returns only cracks that give
/// way.
pub fn overloaded(structure: &Structure, stresses: &[JointStress], has_converged: bool) -> Vec<Failure> {
    let is_mechanism = stresses.iter().any(JointStress::gives_way);
    let mut failures = Vec::new();
    for ((joint_stress, face), joint) in stresses.iter().zip(&structure.faces).zip(0..) {
        // A mechanism grinds its hinges, which may well hold once it has fallen away.
        let counts = joint_stress.gives_way() || (has_converged && !(is_mechanism && joint_stress.residual.is_some()));
        let worst = joint_stress.worst(face);
        if counts && worst.ratio() > 1.0 && face.state != State::Gone {
            let snapped = joint_stress.weaker_node(face);
            let outcome = if joint_stress.would_open(face) { Outcome::Cracked } else { Outcome::Gone };
            let (kind, stress, limit) = (worst.kind, worst.stress, worst.limit);
            failures.push(Failure { joint: JointId(joint), outcome, snapped, kind, stress, limit });
        }
    }
    failures.sort_by(|a, b| ratio(b).total_cmp(&ratio(a)));
    failures
}

/// Turns the failures of plastic joints into softenings, unless those joints have become a mechanism.
///
/// This is elastic compensation: a frame that has another path for its load finds it, and stands up to its plastic
/// collapse load. In one that has none, the hinges of the collapse soften without end.
pub fn soften_plastic(structure: &Structure, stresses: &[JointStress], overloaded: &mut [Failure]) {
    // Softness alone says little, as a short tie is many times past its yield when it has slipped by a hair.
    let progress = |failure: &Failure| {
        let (face, stress) = (&structure.faces[failure.joint.0 as usize], &stresses[failure.joint.0 as usize]);
        let is_plastic = face.strength.is_plastic && failure.snapped.is_none();
        is_plastic.then(|| (face.softness / MECHANISM_SOFTNESS).min(stress.deformation))
    };
    let is_mechanism = overloaded.iter().filter_map(progress).any(|progress| progress >= 1.0);
    for failure in overloaded {
        if progress(failure).is_some_and(|progress| !is_mechanism || progress < HINGE_SHARE) {
            failure.outcome = Outcome::Softened;
        }
    }
}

/// Returns the softness of a joint after this failure, given what it was.
pub fn softened(failure: &Failure, softness: f32) -> f32 {
    softness * SOFTENING * ratio(failure).min(MOST_OVERLOAD)
}

/// Picks the joints of `overloaded` that fail now, given how many rounds in a row have had failures.
pub fn batch(
    structure: &Structure,
    stresses: &[JointStress],
    mut overloaded: Vec<Failure>,
    round: usize,
) -> Vec<Failure> {
    // Dry joints were never holding, so what else is overloaded shows only once they have opened.
    let is_dry = |failure: &Failure| failure.outcome == Outcome::Cracked && failure.limit <= LEAST_LIMIT;
    let gives_way = |failure: &Failure| stresses[failure.joint.0 as usize].gives_way();
    if round < CAREFUL_ROUNDS && overloaded.iter().any(is_dry) {
        overloaded.retain(|failure| failure.outcome == Outcome::Cracked || gives_way(failure));
        return overloaded;
    }
    let worst = overloaded.iter().find(|failure| !gives_way(failure)).map_or(0.0, ratio);
    let least = worst * share_in(round);
    overloaded.retain(|failure| gives_way(failure) || ratio(failure) >= least);

    let mut waiting = vec![false; stresses.len()];
    overloaded.iter().for_each(|failure| waiting[failure.joint.0 as usize] = true);
    overloaded.retain(|failure| {
        let joint = failure.joint.0 as usize;
        let fails = std::mem::take(&mut waiting[joint]);
        if fails {
            spare_in_line(structure, joint, &mut waiting);
        }
        // A crack breaks nothing off, so there is no need to find them one by one for long.
        fails || (failure.outcome == Outcome::Cracked && round > 0) || (gives_way(failure) && round >= CAREFUL_ROUNDS)
    });
    overloaded
}

fn ratio(failure: &Failure) -> f32 {
    failure.stress / failure.limit
}

/// Spares the waiting joints that are in line with a failing one. Joints in line with a failing one carry the same
/// load, and its failure relieves them. Those beside it share the load, and are left to fail with it.
fn spare_in_line(structure: &Structure, failing: usize, waiting: &mut [bool]) {
    let spring = &structure.springs[failing];
    for (start, onwards) in spring.ends().into_iter().zip([-spring.axes[0], spring.axes[0]]) {
        let mut reached = vec![start];
        while let Some(node) = reached.pop() {
            for (joint, other) in structure.neighbours(node) {
                let next = &structure.springs[joint];
                let outwards = if next.ends()[0] == node { next.axes[0] } else { -next.axes[0] };
                if outwards.dot(onwards) > IN_LINE && waiting[joint] {
                    waiting[joint] = false;
                    reached.push(other);
                }
            }
        }
    }
}
