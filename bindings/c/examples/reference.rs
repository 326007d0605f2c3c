//! Knocks a house down from plain Rust, and prints the hash that every binding must get from the same calls.
//!
//! The calls: a world with the scene's settings, its ground and scenery, its buildings, three default blasts at
//! (-3.5, 1, 2.8), (0, 1, 2.8) and (3.5, 1, 2.8), one default shot from (0, 2, 12) toward (0, 3, 0), and 300 steps
//! of 1/60 s.

use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Blast, Runner, Scene, Shot};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scene = Scene::read(std::env::args().nth(1).ok_or("give the path of the house's scene.ron")?)?;
    let mut world = PhysicsWorld::new();
    let mut runner = Runner::new(&mut world, &scene, &Default::default(), Default::default())?;
    for x in [-3.5, 0.0, 3.5] {
        runner.destruction_mut().queue(Blast::new(Vec3::new(x, 1.0, 2.8)))?;
    }
    runner.destruction_mut().queue(Shot::new(Vec3::new(0.0, 2.0, 12.0), Vec3::new(0.0, 3.0, 0.0)))?;
    (0..300).for_each(|_| runner.step(&mut world));
    println!("{}", runner.destruction().hash());
    Ok(())
}
