//! Plays a scenario, saves the damage to `ruins.save`, and loads that into a world that has seen none of it.
//!
//! Run `topple export house -o exported` first.

use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{RunOptions, Runner, Save, Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scene = Scene::read("exported/scene.ron")?;
    let scenario = scene.scenarios.values().next().ok_or("the scene has no scenario")?;
    let mut world = PhysicsWorld::new();
    let mut before = Runner::new(&mut world, &scene, scenario, RunOptions::default())?;
    while !before.is_finished() {
        before.step(&mut world);
    }
    let bytes = before.destruction().save().to_bytes();
    std::fs::write("ruins.save", &bytes)?;
    println!("Saved {} bytes with {:.1}% standing.", bytes.len(), before.standing() * 100.0);

    // Another day, or another player's machine: stand the buildings as usual, then load.
    let mut world = PhysicsWorld::new();
    let mut after = Runner::new(&mut world, &scene, &Default::default(), RunOptions::default())?;
    after.destruction_mut().load(&mut world, &Save::from_bytes(&std::fs::read("ruins.save")?)?)?;
    after.step(&mut world);
    println!("Loaded with {:.1}% standing.", after.standing() * 100.0);
    Ok(())
}
