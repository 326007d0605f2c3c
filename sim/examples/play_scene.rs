//! Plays an exported scene in a rapier world of its own, as a game would, and prints the hash that
//! `topple run` prints.
//!
//! ```text
//! topple export house -o exported
//! cargo run -p topple-sim --example play_scene -- exported/scene.ron demolition
//! ```

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use topple_sim::rapier3d::prelude::*;
use topple_sim::{Physics, RunOptions, Runner, Scene, StateHash};

const GRAVITY: Vector = Vector::new(0.0, -9.81, 0.0);

/// The game's own physics. A game that holds a `PhysicsWorld` passes `&mut world` instead.
#[derive(Default)]
struct World {
    parameters: IntegrationParameters,
    pipeline: PhysicsPipeline,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    impulse_joints: ImpulseJointSet,
    multibody_joints: MultibodyJointSet,
    soft_bodies: SoftBodySet,
    ccd_solver: CCDSolver,
}

impl World {
    /// What Topple borrows, for one call at a time.
    fn lend(&mut self) -> Physics<'_> {
        Physics {
            gravity: GRAVITY,
            integration_parameters: &self.parameters,
            islands: &mut self.islands,
            broad_phase: &self.broad_phase,
            narrow_phase: &self.narrow_phase,
            bodies: &mut self.bodies,
            colliders: &mut self.colliders,
            impulse_joints: &mut self.impulse_joints,
            multibody_joints: &mut self.multibody_joints,
            soft_bodies: &mut self.soft_bodies,
        }
    }

    fn step(&mut self) {
        let (hooks, events) = ((), ());
        self.pipeline.step(
            GRAVITY,
            &self.parameters,
            &mut self.islands,
            &mut self.broad_phase,
            &mut self.narrow_phase,
            &mut self.bodies,
            &mut self.colliders,
            &mut self.impulse_joints,
            &mut self.multibody_joints,
            &mut self.soft_bodies,
            &mut self.ccd_solver,
            &hooks,
            &events,
        );
    }
}

/// The hash at the end of the scenario.
pub fn play(scene_file: &Path, scenario: &str) -> Result<StateHash, Box<dyn Error>> {
    let scene = Scene::read(scene_file)?;
    let scenario = scene.scenarios.get(&scenario.into()).ok_or(format!("the scene has no scenario `{scenario}`"))?;

    let mut world = World::default();
    let mut runner = Runner::new(world.lend(), &scene, scenario, RunOptions::default())?;
    while !runner.is_finished() {
        runner.before_step(world.lend());
        world.step();
        runner.after_step(world.lend());
        // Here a game draws `runner.destruction().moved()`, and plays sounds for its `events()`.
    }
    Ok(runner.destruction().hash())
}

fn main() -> ExitCode {
    let played = match &std::env::args().collect::<Vec<_>>()[..] {
        [_, scene_file, scenario] => play(Path::new(scene_file), scenario),
        _ => Err("usage: play_scene SCENE.ron SCENARIO".into()),
    };
    match played {
        Ok(hash) => {
            println!("{hash}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}
