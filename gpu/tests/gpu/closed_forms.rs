//! A few bodies, against what mechanics says of them.

use crate::adapter::has_adapter;
use crate::rig::*;
use glam::{Quat, Vec3};
use topple_gpu::solver::{BodyDef, Convex, ObstacleDef, ObstacleKind, ObstacleMotion, Slot};

/// A voxel, a tapered brick and a shard of glass, each with the height of its centre when it lies flat.
fn flat_bodies() -> [(BodyDef, f32); 3] {
    let brick = Vec3::new(0.15, 0.05, 0.1);
    let hull = |corners: &[Vec3], half, mass| BodyDef {
        shape: Convex::hull(corners, 16),
        ..BodyDef::cuboid(half, mass, Vec3::ZERO)
    };
    let mut tapered = corners_of_box(brick);
    tapered.iter_mut().filter(|corner| corner.y > 0.0).for_each(|corner| corner.x *= 0.7);
    [
        (BodyDef::cuboid(VOXEL, 30.0, Vec3::ZERO), VOXEL.y),
        (hull(&tapered, brick, 12.0), brick.y),
        (hull(&shard(0), Vec3::new(0.12, 0.003, 0.07), 0.12), 0.003),
    ]
}

#[test]
fn a_body_falls_freely_and_keeps_its_spin() {
    if !has_adapter() {
        return;
    }
    let mut rig = Rig::empty();
    let mut def = BodyDef::cuboid(VOXEL, 30.0, Vec3::Y * 100.0);
    (def.state.linear, def.state.angular) = (Vec3::new(3.0, 2.0, 0.0), Vec3::Z);
    let slot = rig.add(def);
    let state = rig.run(3.0).state(slot);
    // Each step moves by the velocity at its end, which adds half a step to the fall.
    let expected = Vec3::new(9.0, 106.0 - G * 3.0 * (3.0 + DT) / 2.0, 0.0);
    assert!(state.position.distance(expected) < 0.005, "{state:?}");
    assert!(state.linear.distance(Vec3::new(3.0, 2.0 - G * 3.0, 0.0)) < 0.005, "{state:?}");
    assert!(state.rotation.angle_between(Quat::from_rotation_z(3.0)) < 0.005, "{state:?}");
}

/// Returns how far each of the flat bodies slides in two seconds.
fn slides_on_a_slope(degrees: f32) -> [f32; 3] {
    let (mut rig, tilt) = (Rig::empty(), Quat::from_rotation_z(degrees.to_radians()));
    let mut slope = ObstacleDef::new(Convex::cuboid(Vec3::new(30.0, 1.0, 30.0)), tilt * Vec3::NEG_Y);
    slope.motion.rotation = tilt;
    rig.add_obstacle(&slope);
    for ((mut def, height), lane) in flat_bodies().into_iter().zip(0u8..) {
        (def.state.position, def.state.rotation) = (tilt * Vec3::new(0.0, height, f32::from(lane)), tilt);
        rig.add(def);
    }
    rig.run(2.0);
    [0, 1, 2].map(|index| rig.state(rig.bodies[index].0).position.distance(rig.bodies[index].1.state.position))
}

#[test]
fn a_slope_holds_below_the_angle_of_friction_and_not_above() {
    if !has_adapter() {
        return;
    }
    // A friction of 0.6 holds up to 31°.
    let held = slides_on_a_slope(28.0);
    assert!(held.iter().all(|&metres| metres < 0.005), "{held:?}");
    let (sine, cosine) = 34f32.to_radians().sin_cos();
    let (slid, expected) = (slides_on_a_slope(34.0), G * (sine - 0.6 * cosine) * 2.0 * (2.0 + DT) / 2.0);
    assert!(slid.iter().all(|metres| (metres / expected - 1.0).abs() < 0.05), "{slid:?} and not {expected}");
}

/// Stacks voxels with these masses, from the ground up.
fn stack(rig: &mut Rig, masses: &[f32]) -> Vec<Slot> {
    let place = |level: u8| Vec3::Y * VOXEL.y * f32::from(2 * level + 1);
    masses.iter().zip(0..).map(|(&mass, level)| rig.add(BodyDef::cuboid(VOXEL, mass, place(level)))).collect()
}

#[track_caller]
fn assert_in_place(rig: &Rig, metres: f32) {
    for (slot, def) in &rig.bodies {
        let state = rig.state(*slot);
        assert!(state.is_asleep && state.position.distance(def.state.position) < metres, "{slot:?}: {state:?}");
    }
}

#[test]
fn a_stack_of_twenty_stands_and_sleeps() {
    if !has_adapter() {
        return;
    }
    let mut rig = Rig::on_ground();
    stack(&mut rig, &[30.0; 20]);
    assert_in_place(rig.run(3.0), 0.01);
}

#[test]
fn a_body_bears_one_that_is_a_thousand_times_heavier() {
    if !has_adapter() {
        return;
    }
    let mut rig = Rig::on_ground();
    stack(&mut rig, &[1.0, 1000.0]);
    assert_in_place(rig.run(2.0), 0.003);
}

#[test]
fn a_thin_shard_under_a_heavy_block_stays_between_it_and_the_ground() {
    if !has_adapter() {
        return;
    }
    let mut rig = Rig::on_ground();
    let [.., (mut shard, height)] = flat_bodies();
    shard.state.position.y = height;
    rig.add(shard);
    rig.add(BodyDef::cuboid(Vec3::splat(0.04), 120.0, Vec3::Y * (2.0 * height + 0.04)));
    assert_in_place(rig.run(2.0), 0.003);
}

#[test]
fn nothing_goes_through_a_thin_floor_at_top_speed() {
    if !has_adapter() {
        return;
    }
    let mut rig = Rig::empty();
    rig.add_obstacle(&ObstacleDef::new(Convex::cuboid(Vec3::new(40.0, 0.01, 40.0)), Vec3::NEG_Y * 0.01));
    for (index, (mut def, _)) in (0..60).zip(flat_bodies().into_iter().cycle()) {
        def.state.position = Vec3::new(index as f32 - 30.0, 2.0 + noise(index), 0.0);
        def.state.rotation = Quat::from_scaled_axis(noise3(index) * 3.0);
        def.state.linear = Vec3::NEG_Y * rig.step.top_speed;
        rig.add(def);
    }
    for state in rig.run(4.0).states() {
        assert!(state.is_asleep && (0.0..0.2).contains(&state.position.y), "{state:?}");
    }
}

#[test]
fn sleepers_fall_when_their_support_goes_and_others_sleep_on() {
    if !has_adapter() {
        return;
    }
    let mut rig = Rig::on_ground();
    let table = rig.add_obstacle(&ObstacleDef::new(Convex::cuboid(Vec3::splat(0.5)), Vec3::Y * 0.5));
    let [lower, upper] = [1.125, 1.375].map(|y| rig.add(BodyDef::cuboid(VOXEL, 30.0, Vec3::Y * y)));
    let aside = rig.add(BodyDef::cuboid(VOXEL, 30.0, Vec3::new(3.0, 0.125, 0.0)));
    assert_eq!(rig.run(1.0).awake(), 0);
    rig.remove_obstacle(table);
    rig.run(0.1);
    assert_eq!([lower, upper, aside].map(|slot| rig.state(slot).is_asleep), [false, false, true]);
    assert!(rig.run(3.0).states().iter().all(|state| state.is_asleep && state.position.y < 0.4), "{:?}", rig.states());
}

#[test]
fn a_moving_obstacle_wakes_a_body_and_pushes_it_along() {
    if !has_adapter() {
        return;
    }
    let mut rig = Rig::on_ground();
    let slot = rig.add(BodyDef::cuboid(VOXEL, 30.0, Vec3::Y * VOXEL.y));
    let start = Vec3::new(-1.625, 0.5, 0.0);
    let blade = ObstacleDef { kind: ObstacleKind::Moving, ..ObstacleDef::new(Convex::cuboid(Vec3::splat(0.5)), start) };
    let blade = rig.add_obstacle(&blade);
    assert_eq!(rig.run(1.0).awake(), 0);
    for step in 0..180u8 {
        let position = start + Vec3::X * DT * f32::from(step);
        rig.solver.move_obstacle(blade, ObstacleMotion { position, linear: Vec3::X, ..ObstacleMotion::default() });
        rig.run(DT);
    }
    let state = rig.state(slot);
    assert!((state.position.x - 2.0).abs() < 0.02 && (state.linear.x - 1.0).abs() < 0.05, "{state:?}");
}
