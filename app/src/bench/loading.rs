//! Standing buildings in a world, and standing them again.

use super::kit::sample::{Failure, Sample, Step, timed};
use std::sync::Arc;
use topple_sim::design::Scenario;
use topple_sim::math::{Pose, Vec3};
use topple_sim::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, SharedShape};
use topple_sim::{Archetype, Destruction, RunOptions, Runner, Scene, Settings, Spawn};

pub const OFFICES: u32 = 300;

fn plots() -> impl Iterator<Item = Vec3> {
    (0..OFFICES).map(|plot| Vec3::new((plot % 20) as f32, 0.0, (plot / 20) as f32) * 30.0)
}

/// Times the spawning of the offices and the first step, in which rapier takes the colliders in.
pub fn spawn(archetype: &Arc<Archetype>) -> Result<Sample, Failure> {
    Sample::of_job(|| {
        let (mut world, mut destruction) = (PhysicsWorld::new(), Destruction::new(Settings::default())?);
        for at in plots() {
            let mut spawn = Spawn::new(archetype.clone());
            spawn.pose = Pose::from_translation(at);
            destruction.spawn(&mut world, spawn)?;
        }
        destruction.before_step(&mut world);
        world.step();
        destruction.after_step(&mut world);
        Ok::<_, Failure>((world, destruction))
    })
}

/// Times what is done once for an archetype: reading its file, making its shape, and solving its stress at rest.
pub fn load(bytes: &[u8]) -> Result<Sample, Failure> {
    Sample::of_job(|| {
        let (mut world, mut destruction) = (PhysicsWorld::new(), Destruction::new(Settings::default())?);
        destruction.spawn(&mut world, Spawn::new(Archetype::from_bytes(bytes)?.into()))?;
        Ok::<_, Failure>((world, destruction))
    })
}

/// Times what [`spawn`] would cost with a fixed collider for every chunk. The shared shapes are made beforehand.
pub fn spawn_every_chunk(archetype: &Archetype) -> Result<Sample, Failure> {
    let hulls = archetype.chunks().iter().map(|chunk| SharedShape::convex_hull(chunk.solid.hull().vertices()));
    let shapes: Vec<SharedShape> = hulls.flatten().collect();
    Sample::of_job(|| {
        let mut world = PhysicsWorld::new();
        for (at, shape) in plots().flat_map(|at| shapes.iter().map(move |shape| (at, shape))) {
            world.colliders.insert(ColliderBuilder::new(shape.clone()).translation(at));
        }
        world.step();
        Ok::<_, Failure>(world)
    })
}

/// Times a reset of every building at the end of a scenario, and the step after it.
pub fn reset(scene: &Scene, scenario: &Scenario) -> Result<Sample, Failure> {
    let (mut world, mut options) = (PhysicsWorld::new(), RunOptions::default());
    options.monitor = false;
    let mut runner = Runner::new(&mut world, scene, scenario, options)?;
    while !runner.is_finished() {
        runner.step(&mut world);
    }
    let ((), time) = timed(|| {
        runner.placed().to_vec().into_iter().for_each(|id| runner.destruction_mut().reset(&mut world, id));
        runner.step(&mut world);
    });
    Ok(Sample::of_steps([Step::of(time)]))
}
