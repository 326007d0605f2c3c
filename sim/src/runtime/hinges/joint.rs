//! One hinge as a rapier joint, whose six motors resist with no more than it can bear.
//!
//! rapier's motors are springs, which would bend the hinge back. So the joint is set up again before each step where
//! its ends now lie, and keeps only the little strain that it took while it was not slipping.

use crate::data::archetype::Pivot;
use crate::data::id::ChunkId;
use crate::data::math::{Pose, Quat, Vec3, rotation_vector};
use crate::data::memory::Allocation;
use crate::rules::building::Instance;
use crate::rules::building::state::Holder;
use crate::rules::yielding::hinge::Hinge;
use crate::runtime::physics::Physics;
use rapier3d::prelude::{GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, RigidBodyHandle};

/// This is high enough that a motor is as rigid as the solver can make it.
const DAMPING: f32 = 1e5;
/// A motor is slipping from this share of its largest force.
const SLIPPING_SHARE: f32 = 0.98;
/// No spring stays stretched by more than this many metres or radians.
const MOST_ELASTIC_STRAIN: f32 = 0.02;
/// Unless its hinge says otherwise, a leaf is torn off by these newtons, and this many times its weight.
const LEAF_STRENGTH: (f32, f32) = (8000.0, 10.0);
/// A leaf's hinge rubs with its weight at this arm, in metres, and so it comes to rest.
pub const RUBBING_ARM: f32 = 0.01;
/// That arm grows by this many metres for each radian a second, as a door's closer and the air would have it.
const DRAG_ARM: f32 = 0.02;
/// A leaf that has been levered off its pin goes back at this rate, per second. Any faster would fling it.
const RETURN_RATE: f32 = 10.0;

#[derive(Clone)]
pub struct Joint {
    handle: ImpulseJointHandle,
    pub bodies: [RigidBodyHandle; 2],
    /// The strain of each spring: three along the hinge's axes, and three about them.
    elastic: [f32; 6],
    /// The point that it turns about, in the intact building's space.
    pivot: Vec3,
    /// The force at the hinge's middle and the moment that the first end last felt, in the space of its pieces.
    pub load: [Vec3; 2],
}

/// Returns how far a leaf can turn each way, in radians: to its hinge's limits, or to what is left of its `wall`.
fn limits(instance: &Instance, pivot: &Pivot, wall: Holder) -> Option<[f32; 2]> {
    let mut limits = pivot.hinge.limits_degrees;
    for stop in instance.archetype.baked.stops_of(pivot.bond).iter().filter(|stop| instance.holder(stop.chunk) == wall)
    {
        let [least, most] = limits.get_or_insert([-180.0, 180.0]);
        if stop.degrees.is_sign_negative() {
            *least = least.max(stop.degrees);
        } else {
            *most = most.min(stop.degrees);
        }
    }
    limits.map(|limits| limits.map(f32::to_radians))
}

impl Joint {
    pub fn new(physics: &mut Physics, bodies: [RigidBodyHandle; 2], hinge: &Hinge, user_data: u128) -> Self {
        let _allocating = Allocation::Rapier.begin();
        let data = GenericJoint { motor_axes: JointAxesMask::all(), user_data, ..GenericJoint::default() };
        let handle = physics.impulse_joints.insert(bodies[0], bodies[1], data, false);
        Self { handle, bodies, elastic: [0.0; 6], pivot: hinge.frame.translation, load: [Vec3::ZERO; 2] }
    }

    /// The game may have removed it, or one of its bodies.
    pub fn exists(&self, physics: &Physics) -> bool {
        physics.impulse_joints.contains(self.handle)
    }

    pub fn is_awake(&self, physics: &Physics) -> bool {
        let mut bodies = self.bodies.iter().filter_map(|&body| physics.bodies.get(body));
        bodies.any(|body| body.is_dynamic() && !body.is_sleeping())
    }

    pub fn remove(self, physics: &mut Physics) {
        Allocation::Rapier.during(|| physics.impulse_joints.remove(self.handle, false));
    }

    /// Sets it up for the coming step, given the poses of the hinge's ends.
    pub fn aim(&mut self, physics: &mut Physics, instance: &Instance, hinge: &Hinge, ends: [Pose; 2]) {
        if let Some(pivot) = &hinge.pivot {
            return self.aim_leaf(physics, instance, (hinge, pivot), ends);
        }
        let turn = rotation_vector(ends[0].rotation.inverse() * ends[1].rotation);
        self.pivot = hinge.pivot(instance, turn);
        let at = ends[0].transform_point(self.pivot).midpoint(ends[1].transform_point(self.pivot));
        let frame = Pose::from_parts(at, ends[0].rotation * hinge.frame.rotation);
        let [first, second] = self.bodies.map(|body| physics.bodies[body].position().inv_mul(&frame));
        let pressed = -self.load[0].dot(hinge.frame.rotation * Vec3::X);
        let capacity = hinge.capacity(turn.length(), pressed);
        // A motor has one limit for both ways, so it gets that of the way in which it was last loaded.
        let is_pressed = pressed > 0.0 || self.load[0] == Vec3::ZERO;
        let direct = if is_pressed { capacity.push } else { capacity.pull };
        let limits = [[direct, capacity.shear, capacity.shear], capacity.moments.to_array()];
        let stiffness = DAMPING / physics.step_secs();
        let _allocating = Allocation::Rapier.begin();
        let Some(joint) = physics.impulse_joints.get_mut(self.handle, false) else { return };
        joint.data.local_frame1 = first;
        joint.data.local_frame2 = second;
        for ((motor, strain), &limit) in joint.data.motors.iter_mut().zip(self.elastic).zip(limits.as_flattened()) {
            motor.target_pos = -strain;
            motor.stiffness = stiffness;
            motor.damping = DAMPING;
            // A force of exactly nothing could not say which way it is loaded.
            motor.max_force = limit.max(1.0);
        }
    }

    /// A leaf's joint stays where it was built, and pulls the leaf back there with no more than its breaking force.
    fn aim_leaf(&self, physics: &mut Physics, instance: &Instance, (hinge, pivot): (&Hinge, &Pivot), ends: [Pose; 2]) {
        let frame = Pose::from_parts(pivot.hinge.at, Quat::from_rotation_arc(Vec3::X, pivot.hinge.axis));
        let [first, second] =
            [0, 1].map(|end| physics.bodies[self.bodies[end]].position().inv_mul(&(ends[end] * frame)));
        let mass = |chunk: ChunkId| instance.archetype.chunks()[chunk].solid.volume * instance.material(chunk).density;
        let weight = pivot.leaf.iter().map(mass).sum::<f32>() * physics.gravity.length();
        let own = super::latches::own_chunk(&instance.archetype, pivot);
        let strength = pivot.hinge.breaking_force.unwrap_or(LEAF_STRENGTH.0 + LEAF_STRENGTH.1 * weight);
        let strength = if instance.is_protected(own) { f32::MAX } else { strength };
        let locked = JointAxesMask::ANG_Y | JointAxesMask::ANG_Z;
        let [spin_a, spin_b] = self.bodies.map(|body| physics.bodies[body].angvel());
        let rubbing = weight * (RUBBING_ARM + DRAG_ARM * spin_a.distance(spin_b));
        let _allocating = Allocation::Rapier.begin();
        let Some(joint) = physics.impulse_joints.get_mut(self.handle, false) else { return };
        let data = &mut joint.data;
        (data.local_frame1, data.local_frame2, data.locked_axes, data.motor_axes) = (first, second, locked, !locked);
        for axis in [JointAxis::LinX, JointAxis::LinY, JointAxis::LinZ] {
            data.set_motor(axis, 0.0, 0.0, DAMPING * RETURN_RATE, DAMPING).set_motor_max_force(axis, strength);
        }
        data.set_motor_velocity(JointAxis::AngX, 0.0, DAMPING).set_motor_max_force(JointAxis::AngX, rubbing);
        let is_leaf_second = instance.holder(own) == hinge.ends[1];
        data.limit_axes = JointAxesMask::empty();
        if let Some([least, most]) = limits(instance, pivot, hinge.ends[usize::from(!is_leaf_second)]) {
            data.set_limits(JointAxis::AngX, if is_leaf_second { [least, most] } else { [-most, -least] });
        }
    }

    /// Reads what the step did to it.
    pub fn read(&mut self, physics: &Physics, hinge: &Hinge) {
        let Some(joint) = physics.impulse_joints.get(self.handle) else { return };
        let [first, second] = self.bodies.map(|body| *physics.bodies[body].position());
        let moved = (first * joint.data.local_frame1).inv_mul(&(second * joint.data.local_frame2));
        let moved = [moved.translation.to_array(), rotation_vector(moved.rotation).to_array()];
        let substep_secs = physics.step_secs() / physics.integration_parameters.num_solver_iterations as f32;
        let forces = joint.data.motors.map(|motor| motor.impulse / substep_secs);
        for (axis, strain) in self.elastic.iter_mut().enumerate() {
            let is_slipping = forces[axis].abs() >= joint.data.motors[axis].max_force * SLIPPING_SHARE;
            let most = if is_slipping { strain.abs() } else { MOST_ELASTIC_STRAIN };
            *strain = (*strain + moved.as_flattened()[axis]).clamp(-most, most);
        }
        let axes = hinge.pivot.map_or(hinge.frame.rotation, |pivot| Quat::from_rotation_arc(Vec3::X, pivot.hinge.axis));
        let [force, moment] = [0, 3].map(|first| axes * Vec3::from_slice(&forces[first..]));
        self.load = [force, moment + (self.pivot - hinge.frame.translation).cross(force)];
    }
}
