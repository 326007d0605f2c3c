//! Energy that rapier's solver makes up is taken back, and energy that something gave is not.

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

/// A step in which the body's velocity changes behind Topple's back, as it does in a burst.
fn burst(yard: &mut Yard, body: RigidBodyHandle) {
    yard.runner.before_step(&mut yard.world);
    yard.world.step();
    yard.world.bodies[body].set_linvel(Vec3::X * 12.0, true);
    yard.world.bodies[body].set_angvel(Vec3::Z * 15.0, true);
    yard.runner.after_step(&mut yard.world);
    assert_eq!(yard.destruction().violations(), []);
}

#[test]
fn a_piece_that_is_flung_by_nothing_is_left_with_the_energy_that_it_had() {
    let (mut yard, cube) = falling([]);
    yard.world.bodies[cube].set_linvel(Vec3::Z * 3.0, true);
    burst(&mut yard, cube);
    let cube = &yard.world.bodies[cube];
    assert_near(cube.kinetic_energy() / cube.mass(), 3.0 * 3.0 / 2.0, 0.3);
}

#[test]
fn a_piece_that_is_struck_by_another_keeps_its_speed_while_a_third_bursts() {
    let hammer_at = at(-1.3, HEIGHT - 0.3, -0.3);
    let (mut yard, cube) = falling([whole(hammer_at.into(), (hammer_at + 1.2).into()), cube_at(at(0.0, HEIGHT, 9.0))]);
    let (hammer, third) = (nearest_body(&yard, hammer_at), nearest_body(&yard, at(0.0, HEIGHT, 9.0)));
    yard.world.bodies[hammer].set_linvel(Vec3::X * 6.0, true);
    (0..4).for_each(|_| burst(&mut yard, third));
    assert!(yard.world.bodies[third].linvel().length() < 2.0);
    assert!(yard.world.bodies[cube].linvel().x > 6.0 * 8.0 / 9.0 - 0.1, "{}", yard.world.bodies[cube].linvel());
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
