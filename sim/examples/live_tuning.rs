//! Shoots at the house over and over, and takes in every change to its exported tuning.
//!
//! Export the house to `exported`, and run this with `--features watch`. Then edit `exported/house.tuning.ron`, or
//! turn on File > Export on every save in the editor and move a slider. An argument limits the number of rounds.

use std::time::Duration;
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use topple_sim::{Destruction, LiveTuning, STEP_SECS, Scene, Settings, Shot};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rounds: u32 = std::env::args().nth(1).map_or(Ok(u32::MAX), |rounds| rounds.parse())?;
    let mut world = PhysicsWorld::new();
    let ground = topple_sim::geometry::box_shape(Vec3::new(200.0, 10.0, 200.0));
    world.insert_collider(ColliderBuilder::new(ground).translation(Vec3::NEG_Y * 10.0), None);
    let scene = Scene::read("exported/scene.ron")?;
    let mut destruction = Destruction::new(Settings::of(&scene.project))?;
    let placed = destruction.spawn_scene(&mut world, &scene)?;
    let mut live = LiveTuning::new("exported")?;

    for _ in 0..rounds {
        destruction.queue(Shot::new(Vec3::new(-1.1, 1.6, 10.0), Vec3::new(-1.1, 1.6, 0.0)))?;
        for _ in 0..60 {
            match live.apply(&mut world, &mut destruction) {
                Ok(retuned) => retuned.iter().for_each(|name| println!("Retuned {name}.")),
                Err(mistake) => eprintln!("{mistake}"),
            }
            destruction.before_step(&mut world);
            world.step();
            destruction.after_step(&mut world);
            std::thread::sleep(Duration::from_secs_f32(STEP_SECS));
        }
        println!("The shot broke {} bonds.", destruction.counters().bonds_broken);
        placed.iter().for_each(|&building| destruction.reset(&mut world, building));
    }
    Ok(())
}
