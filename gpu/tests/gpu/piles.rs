//! Hundreds of bodies that are dropped in a heap.

use crate::adapter::has_adapter;
use crate::rig::*;
use glam::Vec3;
use topple_gpu::solver::BodyState;
use topple_sim::math::Pose;
use topple_sim::rapier3d::parry::query::contact;
use topple_sim::rapier3d::prelude::{ColliderBuilder, MassProperties, PhysicsWorld, RigidBodyBuilder, SharedShape};

const BODIES: u32 = 256;

fn pile(kind: Kind) -> Rig {
    let mut rig = Rig::on_ground();
    heap(kind, BODIES).for_each(|(def, _)| _ = rig.add(def));
    rig
}

fn shapes(kind: Kind) -> Vec<SharedShape> {
    heap(kind, BODIES).map(|(_, corners)| SharedShape::convex_hull(&corners).expect("a hull")).collect()
}

fn pose_of(state: &BodyState) -> Pose {
    Pose::from_parts(state.position, state.rotation)
}

/// Returns how deep each body is in the ground or in any other, as parry finds it, from the least to the most.
fn depths(kind: Kind, states: &[BodyState]) -> Vec<f32> {
    let bodies: Vec<_> = states.iter().map(pose_of).zip(shapes(kind)).collect();
    let depth = |(index, (pose, shape)): (usize, &(Pose, SharedShape))| {
        let near = bodies[..index].iter().filter(|(other, _)| other.translation.distance(pose.translation) < 0.5);
        let contacts = near.filter_map(|(at, other)| contact(pose, &**shape, at, &**other, 0.0).ok()?);
        contacts.map(|contact| -contact.dist).fold(-shape.compute_aabb(pose).mins.y, f32::max)
    };
    let mut depths: Vec<f32> = bodies.iter().enumerate().map(depth).collect();
    depths.sort_by(f32::total_cmp);
    depths
}

#[test]
fn a_pile_rests_within_five_seconds_and_neither_sinks_nor_creeps() {
    if !has_adapter() {
        return;
    }
    for kind in Kind::EACH {
        let mut rig = pile(kind);
        assert_eq!(rig.run(5.0).awake(), 0, "{kind:?}");
        let rested = rig.states();
        let depths = depths(kind, &rested);
        let (most, deepest) = (depths[depths.len() * 95 / 100], depths[depths.len() - 1]);
        assert!(most < 0.004 && deepest < 0.02, "{kind:?} overlap by {most}, and by {deepest} at worst");

        // Sleep would hide creep, so the pile is kept awake.
        for _ in 0..30 {
            rig.bodies.iter().for_each(|&(slot, _)| rig.solver.push(slot, Vec3::ZERO, Vec3::ZERO));
            rig.run(0.1);
        }
        // A few that slept on an edge may now tumble, so it is the median that counts.
        let median = |of: fn(Vec3) -> f32| {
            let mut all: Vec<f32> =
                rig.states().iter().zip(&rested).map(|(a, b)| of(a.position - b.position)).collect();
            all.sort_by(f32::total_cmp);
            all[all.len() / 2]
        };
        let (crept, sunk) = (median(Vec3::length), median(|shift| -shift.y));
        assert!(crept < 0.003 && sunk < 0.002, "{kind:?} crept by {crept} and sank by {sunk}");
    }
}

#[test]
fn a_pile_gains_no_energy() {
    if !has_adapter() {
        return;
    }
    for kind in Kind::EACH {
        let mut rig = pile(kind);
        let mut least = rig.run(DT).energy();
        // Bodies that have sunk into each other are eased apart, which lifts them. This is a lift of a millimetre.
        let lift = f64::from(rig.bodies.iter().map(|(_, def)| def.mass * G * 0.001).sum::<f32>());
        for step in 0..240 {
            let energy = rig.run(DT).energy();
            assert!(energy < least + lift, "{kind:?} gained {} J by step {step}, over {lift}", energy - least);
            least = least.min(energy);
        }
    }
}

#[test]
fn a_pile_is_the_same_twice() {
    if !has_adapter() {
        return;
    }
    let [first, second] = [(); 2].map(|()| pile(Kind::Mixed).run(2.0).states());
    assert!(first.iter().any(|state| !state.is_asleep) && first == second);
}

/// Returns the mean height of some centres, and their mean distance from the middle of the heap.
fn outline(centres: impl Iterator<Item = Vec3>) -> [f32; 2] {
    let sum = centres.fold([0.0; 2], |[height, spread], at| [height + at.y, spread + at.with_y(0.0).length()]);
    sum.map(|sum| sum / BODIES as f32)
}

#[test]
fn a_pile_is_as_high_and_as_wide_as_rapier_makes_it() {
    if !has_adapter() {
        return;
    }
    for kind in Kind::EACH {
        let mut world = PhysicsWorld::new();
        let ground = ColliderBuilder::cuboid(200.0, 10.0, 200.0).friction(0.6);
        world.insert(RigidBodyBuilder::fixed().translation(Vec3::NEG_Y * 10.0), ground);
        for ((def, _), shape) in heap(kind, BODIES).zip(shapes(kind)) {
            let mass = MassProperties::new(Vec3::ZERO, def.mass, def.inertia * def.mass);
            let collider = ColliderBuilder::new(shape).friction(def.friction).mass_properties(mass);
            // The solver damps the spin of what touches anything, and most of these do so from the start.
            world.insert(RigidBodyBuilder::dynamic().pose(pose_of(&def.state)).angular_damping(4.0), collider);
        }
        (0..300).for_each(|_| world.step());
        let bodies = world.bodies.iter().map(|(_, body)| body).filter(|body| body.is_dynamic());
        let expected = outline(bodies.map(|body| body.translation()));
        let found = outline(pile(kind).run(5.0).states().iter().map(|state| state.position));
        assert!((0..2).all(|at| (found[at] / expected[at] - 1.0).abs() < 0.2), "{kind:?}: {found:?}, not {expected:?}");
    }
}
