//! Rays, sweeps and removal.

use crate::scenes::*;
use topple_sim::design::Scenery;
use topple_sim::math::Vec3;
use topple_sim::{Damage, PieceState, Ray, Shot, Sweep};

/// Walls of 3 x 3 chunks, with faces at z = 0, -2, -4 and so on.
fn walls(material: &str, count: u8) -> topple_sim::design::Building {
    let faces = (0..count).map(|index| f32::from(index) * -2.0);
    building(faces.map(|z| cubes(material, [0.0, 0.0, z - 0.3], [3.0, 3.0, z])))
}

fn ray(energy: f32) -> Ray {
    let mut ray = Ray::new(at(1.5, 1.5, 5.0), at(1.5, 1.5, 4.0));
    ray.energy = energy;
    ray
}

fn arm(mass: f32) -> Sweep {
    let mut arm = Sweep::new([at(1.5, 1.45, 1.0), at(1.5, 1.55, 1.0)], Vec3::NEG_Z * 12.0);
    (arm.radius, arm.speed, arm.mass) = (0.2, 10.0, mass);
    arm
}

#[test]
fn a_ray_breaks_the_first_chunk_on_its_line_if_it_has_the_energy() {
    let threshold = physical("concrete").break_energy();
    assert_eq!(Yard::new(&walls("concrete", 2)).damage(ray(threshold * 0.95)).step().fixed(), 1.0);
    let mut yard = Yard::new(&walls("concrete", 2));
    assert_near(yard.damage(ray(threshold * 1.05)).step().fixed(), 17.0 / 18.0, 1e-5);
    assert!(yard.chunk_at(at(1.5, 1.5, 0.0)).velocity.z < 0.0);
}

#[test]
fn scenery_shields_a_wall_from_rays_and_shots() {
    let shield = Scenery::cuboid(at(0.0, 0.0, 0.1), at(3.0, 3.0, 0.2));
    for damage in [Damage::from(ray(1e6)), Shot::new(at(1.5, 1.5, 0.6), at(1.5, 1.5, 0.0)).into()] {
        for steps_before in [0.0, 0.1] {
            let mut yard = Yard::with(&baked(&walls("concrete", 1)), 0, |project| project.scenery.push(shield.clone()));
            assert_eq!(yard.run(steps_before).damage(damage).run(0.3).fixed(), 1.0, "{damage:?} at {steps_before} s");
        }
    }
}

#[test]
fn a_cast_ray_names_the_point_the_normal_and_the_piece() {
    let yard = Yard::new(&walls("concrete", 2));
    let hit = yard.destruction().cast_ray(at(2.5, 0.5, -9.0), at(2.5, 0.5, 9.0)).unwrap();
    assert!(hit.at.abs_diff_eq(at(2.5, 0.5, -2.3), 1e-4) && hit.normal.abs_diff_eq(Vec3::NEG_Z, 1e-5));
    assert_eq!(hit.piece, yard.chunk_at(hit.at).id);
    assert!(yard.destruction().cast_ray(at(2.5, 0.5, -9.0), at(2.5, 0.5, -2.4)).is_none());
}

#[test]
fn a_sweep_goes_through_walls_until_its_energy_is_spent() {
    // Each wall takes 8 kJ to break, and then has a 720 kg chunk to be brought up to speed.
    for (mass, holes) in [(100.0, 0), (250.0, 1), (1000.0, 3), (50_000.0, 5)] {
        let mut yard = Yard::new(&walls("concrete", 5));
        yard.damage(arm(mass)).step();
        let is_holed = |wall: &u8| yard.chunk_at(at(1.5, 1.5, f32::from(*wall) * -2.0)).state != PieceState::Standing;
        assert_eq!((0..5).filter(is_holed).collect::<Vec<_>>(), (0..holes).collect::<Vec<_>>(), "{mass} kg");
    }
}

#[test]
fn remove_makes_dust_of_the_chunks_whose_centres_it_takes_and_pushes_nothing() {
    let mut yard = Yard::new(&walls("concrete", 1));
    yard.damage(Damage::Remove(region([-1.0, 0.9, -1.0], [4.0, 2.1, 1.0]))).run(0.2);
    assert_near(yard.destruction().counters().dust_volume, 0.9, 1e-5);
    let counts = [PieceState::Standing, PieceState::Dust, PieceState::Moving].map(|state| yard.pieces(state).count());
    assert_eq!(counts, [3, 3, 3]);
    for piece in yard.pieces(PieceState::Moving) {
        assert!(piece.velocity.abs_diff_eq(Vec3::NEG_Y * GRAVITY * 0.2, 0.01), "{}", piece.velocity);
    }
}

#[test]
fn damage_that_makes_no_sense_is_refused() {
    let mut yard = Yard::new(&walls("concrete", 1));
    let nonsense: [Damage; 4] = [
        ray(f32::NAN).into(),
        arm(0.0).into(),
        Shot::new(Vec3::Y, Vec3::Y).into(),
        Ray::new(Vec3::INFINITY, Vec3::Y).into(),
    ];
    assert!(nonsense.into_iter().all(|damage| yard.runner.destruction_mut().queue(damage).is_err()));
    assert!(yard.step().building().is_intact());
}
