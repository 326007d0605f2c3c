//! The game's own bodies are judged by the energy of their contacts.

use crate::scenes::*;
use topple_sim::Event;
use topple_sim::design::Layout;
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};

/// Sends a box along -z, at a wall, at a steady height.
fn drive(yard: &mut Yard, body: RigidBodyBuilder, half: Vec3, mass: f32, speed: f32) -> RigidBodyHandle {
    let body = body.translation(at(0.0, 1.5, half.z + 0.8)).linvel(Vec3::NEG_Z * speed).gravity_scale(0.0);
    let body = yard.world.bodies.insert(body.ccd_enabled(true));
    let collider = ColliderBuilder::cuboid(half.x, half.y, half.z).mass(mass);
    yard.world.colliders.insert_with_parent(collider, body, &mut yard.world.bodies);
    body
}

fn fallen_mass(yard: &Yard) -> f32 {
    let archetype = yard.building().archetype();
    (archetype.mass(archetype.tuning()) * (1.0 - yard.fixed())) as f32
}

const TRUCK: Vec3 = Vec3::new(1.1, 1.0, 2.5);

#[test]
fn a_fast_pebble_does_nothing_and_a_slow_slab_a_lot() {
    let mut yard = Yard::new(&wall("concrete"));
    drive(&mut yard, RigidBodyBuilder::dynamic(), Vec3::splat(0.03), 0.5, 60.0);
    assert!(yard.run(0.5).building().is_intact());
    drive(&mut yard, RigidBodyBuilder::dynamic(), at(1.0, 0.2, 4.0), 15_000.0, 3.0);
    assert!(yard.run(1.0).fixed() < 0.98, "{}", yard.fixed());
}

#[test]
fn a_truck_drives_through_a_wall_and_slows_by_what_it_broke() {
    let speeds = ["glass", "wood", "brick", "concrete"].map(|material| {
        let mut yard = Yard::new(&wall(material));
        let truck = drive(&mut yard, RigidBodyBuilder::dynamic(), TRUCK, 8000.0, 15.0);
        let speed = -yard.run(0.3).world.bodies[truck].linvel().z;
        // It shares its momentum with what it broke, and pays for the breaks on top of that.
        let shared = 15.0 * 8000.0 / (8000.0 + fallen_mass(&yard));
        assert!(speed > shared * 0.65, "{material}: {speed} of {shared} m/s");
        let place = yard.run(2.0).world.bodies[truck].translation();
        assert!(place.z < -TRUCK.z, "{material}: at {place}");
        speed
    });
    let [glass, wood, brick, concrete] = speeds;
    assert!(15.0 > glass && glass > wood && wood > brick && brick > concrete, "{speeds:?}");
}

#[test]
fn a_truck_that_only_rolls_up_to_a_wall_is_stopped() {
    let mut yard = Yard::new(&wall("concrete"));
    let truck = drive(&mut yard, RigidBodyBuilder::dynamic(), TRUCK, 8000.0, 0.9);
    assert!(yard.run(1.5).building().is_intact());
    assert!(yard.world.bodies[truck].linvel().z > -0.01);
}

#[test]
fn a_kinematic_body_that_lands_on_many_points_shares_its_energy_among_them() {
    // That is 6 kJ, which cracks concrete. A quarter of it does nothing.
    let (mass, speed) = (750.0, 4.0);
    let does_damage = |feet: &[f32]| {
        let slab = block("concrete", [-2.0, 0.0, -0.15], [2.0, 3.0, 0.15]).with_layout(Layout::Whole);
        let mut yard = Yard::new(&building([slab]));
        let body = RigidBodyBuilder::kinematic_velocity_based().translation(at(0.0, 1.5, 0.5));
        let body = yard.world.bodies.insert(body.linvel(Vec3::NEG_Z * speed));
        for &x in feet {
            let foot = ColliderBuilder::ball(0.1).translation(Vec3::X * x).mass(mass / feet.len() as f32);
            yard.world.colliders.insert_with_parent(foot, body, &mut yard.world.bodies);
        }
        !yard.run(0.12).building().is_intact()
    };
    assert!(does_damage(&[0.0]) && !does_damage(&[-1.5, -0.5, 0.5, 1.5]));
}

#[test]
fn a_kinematic_body_breaks_through_and_is_told_about_the_impulse_that_a_dynamic_one_is_given() {
    for material in ["concrete", "brick", "glass"] {
        let mut yard = Yard::new(&wall(material));
        let truck = drive(&mut yard, RigidBodyBuilder::kinematic_velocity_based(), TRUCK, 50_000.0, 10.0);
        yard.run(0.8);
        let impulse = |event: &Event| match *event {
            Event::Resisted { body, impulse, .. } if body == truck => impulse,
            _ => Vec3::ZERO,
        };
        let impulse: Vec3 = yard.events.iter().map(impulse).sum();
        let mut twin = Yard::new(&wall(material));
        let dynamic = drive(&mut twin, RigidBodyBuilder::dynamic(), TRUCK, 50_000.0, 10.0);
        let given = 50_000.0 * (10.0 + twin.run(0.3).world.bodies[dynamic].linvel().z);
        assert!((0.7..1.3).contains(&(impulse.z / given)), "{material}: told {impulse}, given {given}");
        let is_in_its_path = |centre: Vec3| centre.x.abs() < TRUCK.x && (centre.y - 1.5).abs() < TRUCK.y;
        let left = yard.pieces(topple_sim::PieceState::Standing).filter(|piece| is_in_its_path(piece.centre()));
        assert_eq!(left.count(), 0, "{material}");
    }
}
