use super::{Simulation, change, draw, picture, scene};
use crate::support::yard;
use topple_sim::design::Region;
use topple_sim::math::Vec3;
use topple_sim::{Damage, Shot};
use topple_view::Effects;

const MUZZLE: Vec3 = Vec3::new(0.2, 1.4, 6.0);

fn shot() -> Shot {
    Shot::new(MUZZLE, MUZZLE.with_z(0.0))
}

#[test]
fn dust_rises_at_the_wall_and_not_at_the_muzzle_and_clears() {
    let scene = scene(yard::folder().path("yard"));
    let mut simulation = Simulation::new(&scene);
    assert!(simulation.step(5).effects.is_clear());
    assert_eq!(simulation.damage(shot()).step(5).effects.puffs().count(), 0);
    let puffs: Vec<_> = simulation.step(15).effects.puffs().collect();
    assert!(!puffs.is_empty() && puffs.iter().all(|puff| puff.at.z < 1.0), "{puffs:?}");
    assert!(simulation.step(900).effects.is_clear());
}

#[test]
fn dust_ages_with_the_world_s_time_at_any_rate_and_not_while_it_is_paused() {
    let scene = scene(yard::folder().path("yard"));
    let region = Region::Box { min: Vec3::new(0.5, 1.5, -1.0), max: Vec3::splat(3.0) };
    let ticks_in_a_second = |steps: usize, step_secs: f32| {
        let mut simulation = Simulation::new(&scene);
        let before = simulation.damage(Damage::Remove(region)).step(2).effects.tick();
        simulation.world.integration_parameters.dt = step_secs;
        let Simulation { world, runner, effects, .. } = &mut simulation;
        for _ in 0..steps {
            runner.destruction_mut().before_step(&mut *world);
            world.step();
            runner.destruction_mut().after_step(&mut *world);
            effects.step(runner.destruction());
        }
        effects.tick() - before
    };
    assert_eq!([30, 60, 144].map(|rate| ticks_in_a_second(rate, 1.0 / rate as f32)), [60; 3]);
    assert_eq!(ticks_in_a_second(60, 0.0), 0);
}

#[test]
fn dust_grows_with_the_volume() {
    let scene = scene(yard::folder().path("yard"));
    let [chunk, corner] = [0.5, 1.5].map(|side| {
        let region = Region::Box { min: Vec3::new(2.0 - side, 3.0 - side, -1.0), max: Vec3::splat(3.0) };
        let mut simulation = Simulation::new(&scene);
        simulation.damage(Damage::Remove(region)).step(30).effects.puffs().map(|puff| puff.radius).fold(0.0, f32::max)
    });
    assert!(chunk > 0.3 && corner > 1.4 * chunk, "{chunk} and {corner}");
}

#[test]
fn a_collapse_raises_few_clouds_and_stays_in_view() {
    let Some(mut picture) = picture() else { return };
    let scene = scene("house");
    let mut simulation = Simulation::new(&scene);
    let ground_storey = Region::Box { min: Vec3::new(-9.0, 0.0, -9.0), max: Vec3::new(9.0, 2.5, 9.0) };
    simulation.damage(Damage::Remove(ground_storey));
    let mut most = 0.0_f32;
    for _ in 0..5 {
        assert!(simulation.step(25).effects.puffs().count() <= 20);
        let dusty = draw(&mut picture, &simulation.request());
        let bare = draw(&mut picture, &simulation.request().with_effects(&Effects::default()));
        most = most.max(change(&dusty, &bare));
    }
    assert!((0.005..0.25).contains(&most), "effects change {most} of the picture");
}

#[test]
fn a_hit_shakes_a_near_camera_more_than_a_far_one_and_then_stops() {
    let scene = scene(yard::folder().path("yard"));
    let mut simulation = Simulation::new(&scene);
    simulation.damage(shot());
    let mut radians = [0.0_f32; 2];
    for _ in 0..30 {
        for (most, distance) in radians.iter_mut().zip([8.0, 200.0]) {
            let camera = simulation.camera.with_distance(distance);
            *most = most.max(simulation.effects.shaken(camera).target.distance(camera.target) / distance);
        }
        simulation.step(1);
    }
    assert!(radians[0] > 1e-3 && radians[0] > 5.0 * radians[1], "{radians:?}");
    simulation.step(900);
    assert_eq!(simulation.effects.shaken(simulation.camera), simulation.camera);
}

#[test]
fn particles_follow_the_effects_back_in_time_and_go_when_they_are_cleared() {
    let Some(mut picture) = picture() else { return };
    let scene = scene(yard::folder().path("yard"));
    let mut simulation = Simulation::new(&scene);
    let early = simulation.damage(shot()).step(12).effects.clone();
    let mut particles = |simulation: &Simulation, effects| {
        draw(&mut picture, &simulation.request().with_effects(effects));
        picture.cost().particles
    };
    let late =
        simulation.damage(Shot::new(Vec3::new(-1.2, 2.4, 3.0), Vec3::new(-1.2, 2.4, 0.0))).step(40).effects.clone();
    let cleared = Effects::default();
    let counts = [&early, &late, &early, &late, &late, &cleared].map(|effects| particles(&simulation, effects));
    let [few, more, ..] = counts;
    assert!(few > 0 && more > few);
    assert_eq!(counts, [few, more, few, more, more, 0]);
}
