//! Bending within a long node, which the joints at its ends cannot show.
//!
//! The node is rigid to the solver, so its joints do not share its load as those of a real beam would. Each stretch
//! between two supports is therefore checked by itself, as a beam with fixed ends, and each overhang as a cantilever.

use super::joint_stress::{JointStress, StressCheck};
use super::loads::Loads;
use super::model::{NodeId, Span};
use super::spatial::{self, Vec6};
use super::structure::{State, Structure};
use crate::data::math::Vec3;
use crate::data::state::Overload;

/// Fixed ends take the largest moment of an evenly loaded span from wL²/8 to wL²/12.
const FIXED_ENDS: f32 = 2.0 / 3.0;

/// A force on the node, spread between two places along its axis.
struct Force {
    from: f32,
    to: f32,
    newtons: Vec3,
    joint: Option<usize>,
}

/// Notes each span's worst stress on the joint that supports it there.
pub fn check_all(structure: &Structure, loads: &Loads, motions: &[Vec6], stresses: &mut [JointStress]) {
    for span in &structure.spans {
        let node = span.node.0 as usize;
        if structure.removed[node] || structure.nodes[node].fixed {
            continue;
        }
        let Some((joint, stress)) = worst_stress(span, &forces_on(span, structure, loads, motions)) else { continue };
        let check = StressCheck::new(Overload::Tension, stress, span.strength);
        if stresses[joint].span.is_none_or(|(_, known)| check.ratio() > known.ratio()) {
            stresses[joint].span = Some((NodeId(node as u32), check));
        }
    }
}

/// Returns the forces of the node's joints and loads, in order along its axis.
fn forces_on(span: &Span, structure: &Structure, loads: &Loads, motions: &[Vec6]) -> Vec<Force> {
    let node = span.node.0 as usize;
    let of_joint = |(joint, _): (usize, usize)| {
        let spring = &structure.springs[joint];
        let strain = spring.strain(motions);
        let is_sound = structure.faces[joint].state == State::Sound;
        let force = if is_sound { spring.force(&strain) } else { structure.crack(joint).contact(&strain).force };
        let (end, sign) = if spring.ends()[0] == node { (0, 1.0) } else { (1, -1.0) };
        let places = structure.outline(joint).iter().map(|corner| {
            let offset = spring.axes[1] * f64::from(corner.x) + spring.axes[2] * f64::from(corner.y);
            (spring.arms[end] + offset).as_vec3().dot(span.axis)
        });
        let (from, to) = places.fold((f32::MAX, f32::MIN), |(from, to), place| (from.min(place), to.max(place)));
        Force { from, to, newtons: spatial::split(&spring.to_world(&force)).0.as_vec3() * sign, joint: Some(joint) }
    };
    let points = loads.points.iter().filter(|point| point.node == span.node).map(|point| {
        let place = (point.at - structure.nodes[node].centre).dot(span.axis);
        Force { from: place, to: place, newtons: point.force, joint: None }
    });
    let mut forces: Vec<Force> = structure.neighbours(node).map(of_joint).chain(points).collect();
    forces.sort_by(|a, b| a.from.total_cmp(&b.from));
    forces
}

/// Returns the largest bending stress, in Pa, with a joint of the node to report it on.
fn worst_stress(span: &Span, forces: &[Force]) -> Option<(usize, f32)> {
    // Whatever the forces leave over is the node's own weight, or its inertia.
    let own = -forces.iter().map(|force| force.newtons).sum::<Vec3>().reject_from_normalized(span.axis);
    let (down, per_metre) = (own.try_normalize()?, own.length() / span.length);
    let loads_between = |from: f32, to: f32| {
        let loads = forces.iter().map(move |force| (force.from.midpoint(force.to), force.newtons.dot(down)));
        loads.filter(move |&(place, newtons)| newtons > 0.0 && (from..=to).contains(&place))
    };
    let cantilever = |root: f32, tip: f32| {
        let points = loads_between(root.min(tip), root.max(tip)).map(|(place, newtons)| newtons * (place - root).abs());
        per_metre * (tip - root) * (tip - root) / 2.0 + points.sum::<f32>()
    };
    let beam = |from: f32, to: f32| {
        let points = loads_between(from, to).map(|(place, newtons)| newtons * (place - from).min(to - place) / 2.0);
        (per_metre * (to - from) * (to - from) / 8.0 + points.sum::<f32>()) * FIXED_ENDS
    };
    let half = span.length / 2.0;
    let mut supports = forces.iter().filter(|force| force.newtons.dot(down) < 0.0);
    let first = supports.next()?;
    let (mut moment, mut supported_to) = (cantilever(first.from.max(-half), -half), first.to);
    for support in supports {
        if support.from > supported_to {
            moment = moment.max(beam(supported_to, support.from));
        }
        supported_to = supported_to.max(support.to);
    }
    moment = moment.max(cantilever(supported_to.min(half), half));
    let per_moment: f32 = span.depths.iter().map(|depth| depth.dot(down).abs() / depth.length_squared()).sum();
    let joint = first.joint.or_else(|| forces.iter().find_map(|force| force.joint))?;
    Some((joint, moment * per_moment * 6.0 / span.area))
}
