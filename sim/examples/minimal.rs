//! The least that a game needs. Run `topple export house -o exported` first.

use topple_sim::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use topple_sim::{Blast, Blueprint, Destruction, Event, Settings, Spawn, math::Vec3};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = PhysicsWorld::new();
    let ground = topple_sim::geometry::box_shape(Vec3::new(200.0, 10.0, 200.0));
    world.insert_collider(ColliderBuilder::new(ground).translation(Vec3::NEG_Y * 10.0), None);

    let mut destruction = Destruction::new(Settings::default())?;
    destruction.spawn(&mut world, Spawn::from(&Blueprint::read("exported/house.topple")?))?;
    for x in [-3.5, 0.0, 3.5] {
        destruction.queue(Blast::new(Vec3::new(x, 1.0, 2.8)))?;
    }

    for step in 0..180 {
        destruction.before_step(&mut world);
        world.step();
        destruction.after_step(&mut world);
        if destruction.events().iter().any(|event| matches!(event, Event::Collapsed { .. })) {
            println!("The house came down in step {step}.");
        }
    }
    Ok(())
}
