//! What sleeps on rubble stays on top of it, whatever becomes of the rubble's body.

use super::*;

/// Lays one of the game's crates on the cube that lies at the origin, and returns it once it sleeps.
fn sleeping_crate(yard: &mut Yard) -> RigidBodyHandle {
    let body = yard.world.bodies.insert(RigidBodyBuilder::dynamic().translation(at(0.3, CUBE + 0.1, 0.3)));
    let collider = ColliderBuilder::cuboid(0.1, 0.1, 0.1).density(20.0);
    yard.world.colliders.insert_with_parent(collider, body, &mut yard.world.bodies);
    assert!((0..120).any(|_| yard.step().world.bodies[body].is_sleeping()));
    body
}

/// Returns how far a body has sunk at most in this many steps.
fn sinking(yard: &mut Yard, body: RigidBodyHandle, steps: usize) -> f32 {
    let start = yard.world.bodies[body].translation().y;
    (0..steps).map(|_| start - yard.step().world.bodies[body].translation().y).fold(0.0, f32::max)
}

#[test]
fn frozen_debris_is_not_among_the_bodies_that_rapier_moves() {
    // A small pool freezes what lies still, and this lifecycle never takes it away.
    let mut yard = Yard::with(&baked(&loose_cubes(0.3)), 0, |project| {
        project.lifecycle = lifecycle("preset: Dormant");
        project.budgets.bodies = 12;
    });
    assert!(census(yard.run(4.0))[2] >= 4);
    assert_eq!(yard.world.islands.active_bodies().count(), 0);
}

#[test]
fn a_crate_that_fell_asleep_on_frozen_debris_does_not_sink_when_it_wakes() {
    let mut yard = Yard::with(&baked(&building([cube_at(Vec3::Y * 0.3)])), 0, |project| {
        project.lifecycle = lifecycle("preset: Dormant");
        project.budgets.bodies = 1;
    });
    assert_eq!(census(yard.run(3.0))[2], 1);
    let body = sleeping_crate(&mut yard);
    yard.run(0.2).world.bodies[body].wake_up(true);
    let sunk = sinking(&mut yard, body, 20);
    assert!(sunk < 0.005, "{sunk} m");
}

#[test]
fn a_crate_that_sleeps_on_debris_does_not_sink_when_that_merges() {
    let mut yard = Yard::with(&baked(&building([cube_at(Vec3::Y * 0.3)])), 0, |project| {
        project.lifecycle = lifecycle("merge_seconds: 6");
        project.budgets.bodies = 1;
    });
    let body = sleeping_crate(yard.run(2.0));
    assert_eq!(yard.destruction().counters().merged, 0);
    let sunk = sinking(&mut yard, body, 360);
    assert!(sunk < 0.005 && yard.destruction().counters().merged == 1, "{sunk} m");
}
