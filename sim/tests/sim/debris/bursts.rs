//! Nothing takes energy back from debris, and the monitor reports any that comes from nowhere.

use super::*;

const HEIGHT: f32 = 20.0;

/// A cube in the air, and its body.
fn falling(others: impl IntoIterator<Item = Part>) -> (Yard, RigidBodyHandle) {
    let mut yard = Yard::new(&building([cube_at(Vec3::Y * HEIGHT)].into_iter().chain(others)));
    yard.step();
    let cube = nearest_body(&yard, Vec3::Y * HEIGHT);
    (yard, cube)
}

fn nearest_body(yard: &Yard, point: Vec3) -> RigidBodyHandle {
    let distance = |(_, body): &(RigidBodyHandle, &RigidBody)| body.translation().distance(point);
    yard.world.bodies.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("there is a body").0
}

#[test]
fn a_piece_that_is_flung_within_the_step_keeps_its_speed_and_is_reported() {
    let (mut yard, cube) = falling([]);
    yard.runner.before_step(&mut yard.world);
    yard.world.step();
    yard.world.bodies[cube].set_linvel(Vec3::X * 12.0, true);
    yard.runner.after_step(&mut yard.world);
    assert_eq!(yard.world.bodies[cube].linvel().x, 12.0);
    let faults: Vec<_> = yard.destruction().violations().iter().map(|violation| violation.fault).collect();
    assert!(matches!(faults[..], [topple_sim::Fault::EnergyFromNowhere { .. }]), "{faults:?}");
}

#[test]
fn a_piece_that_is_struck_by_a_body_of_the_game_keeps_its_speed() {
    let (mut yard, cube) = falling([]);
    let ram = RigidBodyBuilder::kinematic_velocity_based().translation(at(-1.1, HEIGHT, 0.0)).linvel(Vec3::X * 6.0);
    let ram = yard.world.bodies.insert(ram);
    yard.world.colliders.insert_with_parent(ColliderBuilder::cuboid(1.0, 2.0, 2.0), ram, &mut yard.world.bodies);
    let speeds = [(); 4].map(|()| yard.step().world.bodies[cube].linvel().x);
    assert!(speeds.iter().find(|&&speed| speed > 0.1).is_some_and(|&speed| speed > 5.9), "{speeds:?}");
}

#[test]
fn a_piece_that_the_game_pushes_with_a_force_keeps_its_speed() {
    let (mut yard, cube) = falling([]);
    let force = Vec3::X * yard.world.bodies[cube].mass() * 6.0 * 60.0;
    yard.world.bodies[cube].add_force(force, true);
    yard.runner.step(&mut yard.world);
    assert_near(yard.world.bodies[cube].linvel().x, 6.0, 0.05);
}
