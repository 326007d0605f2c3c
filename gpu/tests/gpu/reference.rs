//! A scalar solver in double precision, by another method: impulses at corners, iterated until they converge.
//!
//! A heap is chaotic, and no two solvers agree on its bodies. So the scene is many bricks that are thrown onto sliding
//! slabs, where every contact is a corner on a top face.

use crate::adapter::has_adapter;
use crate::rig::*;
use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use topple_gpu::solver::BodyDef;

const SECS: f64 = DT as f64;
const ITERATIONS: usize = 200;
/// The solver's own rate, for each second in contact.
const ROLLING_DAMPING: f64 = 4.0;

#[derive(Clone, Copy, Default)]
struct Cuboid {
    half: DVec3,
    inverse_mass: f64,
    inverse_inertia: DVec3,
    position: DVec3,
    rotation: DQuat,
    linear: DVec3,
    angular: DVec3,
}

impl Cuboid {
    fn new(def: &BodyDef, half: Vec3) -> Self {
        Self {
            half: half.into(),
            inverse_mass: def.mass.recip().into(),
            inverse_inertia: (def.inertia * def.mass).recip().into(),
            position: def.state.position.into(),
            rotation: def.state.rotation.as_dquat(),
            linear: def.state.linear.into(),
            angular: def.state.angular.into(),
        }
    }

    fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.linear + self.angular.cross(point - self.position)
    }

    fn push(&mut self, point: DVec3, impulse: DVec3) {
        let axes = DMat3::from_quat(self.rotation);
        self.linear += impulse * self.inverse_mass;
        self.angular += axes * (self.inverse_inertia * (axes.transpose() * (point - self.position).cross(impulse)));
    }

    /// Returns the most that a unit impulse can change a point's velocity by.
    fn compliance_at(&self, point: DVec3) -> f64 {
        self.inverse_mass + self.inverse_inertia.max_element() * point.distance_squared(self.position)
    }
}

struct Contact {
    /// The body whose corner it is. The other is the one below that.
    upper: usize,
    point: DVec3,
    normal: DVec3,
    gap: f64,
    impulse: DVec3,
}

/// Steps a tower whose first member is the ground.
fn step(tower: &mut [Cuboid; 3]) {
    let mut contacts = Vec::new();
    for upper in 1..tower.len() {
        tower[upper].linear.y -= f64::from(G) * SECS;
        let (own, lower) = (tower[upper], tower[upper - 1]);
        let normal = lower.rotation * DVec3::Y;
        for corner in corners_of_box(Vec3::ONE).into_iter().filter(|corner| corner.y < 0.0) {
            let point = own.position + own.rotation * (corner.as_dvec3() * own.half);
            let gap = (point - lower.position).dot(normal) - lower.half.y;
            contacts.push(Contact { upper, point, normal, gap, impulse: DVec3::ZERO });
        }
    }
    for _ in 0..ITERATIONS {
        for Contact { upper, point, normal, gap, impulse } in &mut contacts {
            let [lower, own] = tower.get_disjoint_mut([*upper - 1, *upper]).expect("two bodies");
            let error = own.velocity_at(*point) - lower.velocity_at(*point) + *normal * (gap.max(0.0) / SECS);
            let trial = *impulse - error / (own.compliance_at(*point) + lower.compliance_at(*point));
            let pressing = trial.dot(*normal).max(0.0);
            let new = *normal * pressing + trial.reject_from_normalized(*normal).clamp_length_max(0.6 * pressing);
            own.push(*point, new - *impulse);
            lower.push(*point, *impulse - new);
            *impulse = new;
        }
    }
    for (index, own) in tower.iter_mut().enumerate().skip(1) {
        own.position += own.linear * SECS;
        own.rotation = (DQuat::from_scaled_axis(own.angular * SECS) * own.rotation).normalize();
        if contacts.iter().any(|contact| contact.upper == index && contact.impulse != DVec3::ZERO) {
            own.angular /= 1.0 + ROLLING_DAMPING * SECS;
        }
    }
}

#[test]
fn bricks_that_are_thrown_onto_sliding_slabs_go_where_a_scalar_solver_has_them() {
    if !has_adapter() {
        return;
    }
    let (slab_half, brick_half) = (Vec3::new(1.2, 0.1, 1.2), Vec3::new(0.15, 0.04, 0.1));
    let mut rig = Rig::on_ground();
    let mut tower = |index: u32| {
        let place = Vec3::new((index % 8) as f32, 0.0, (index / 8) as f32) * 6.0;
        let mut slab = BodyDef::cuboid(slab_half, 100.0, place + Vec3::Y * slab_half.y);
        slab.state.linear = noise3(4 * index).with_y(0.0) * 2.0;
        // The bricks weigh from a thousandth of their slabs to as much as they do.
        let mass = 10f32.powf(0.5 + 1.5 * noise(index));
        let mut brick = BodyDef::cuboid(brick_half, mass, place + Vec3::Y * (0.5 + 0.15 * noise(index + 99)));
        brick.state.linear = slab.state.linear + noise3(4 * index + 1);
        brick.state.rotation = Quat::from_scaled_axis(noise3(4 * index + 2) * Vec3::new(0.3, 3.0, 0.3));
        let tower = [Cuboid::default(), Cuboid::new(&slab, slab_half), Cuboid::new(&brick, brick_half)];
        rig.add(slab);
        rig.add(brick);
        tower
    };
    let mut towers: Vec<[Cuboid; 3]> = (0..64).map(&mut tower).collect();
    for number in 0..90 {
        towers.iter_mut().for_each(step);
        let expected = towers.iter().flat_map(|tower| &tower[1..]);
        let states = rig.run(DT).states();
        let mut errors: Vec<f32> =
            states.iter().zip(expected).map(|(found, own)| found.position.distance(own.position.as_vec3())).collect();
        errors.sort_by(f32::total_cmp);
        // Six iterations leave a hard landing unconverged, and a few bricks then slide too far.
        let [median, most, all] = [50, 90, 100].map(|percent| errors[(errors.len() - 1) * percent / 100]);
        assert!(
            median < 0.005 && most < 0.05 && all < 0.4,
            "in step {number}, the errors are {median}, {most} and {all}"
        );
    }
    let moved = rig.bodies.iter().map(|(slot, def)| rig.state(*slot).position.distance(def.state.position));
    assert!(moved.sum::<f32>() > 0.3 * rig.bodies.len() as f32);
}
