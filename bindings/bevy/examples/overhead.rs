//! Plays the damage of a scenario with no window, and prints what the plugin adds to a step.
//!
//! ```text
//! topple export office -o exported
//! cargo run --release --example overhead -- exported topple
//! ```
//!
//! The simulation and rapier time their own work. The rest of `PhysicsSet::StepSimulation` is counted as the plugin's.

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use std::time::{Duration, Instant};
use topple_bevy::sim::{Phase, STEP_SECS};
use topple_bevy::{Topple, TopplePlugin, ToppleScene, ToppleSceneAsset};

#[derive(Resource, Default)]
struct Clock {
    started: Option<Instant>,
    whole: Duration,
    simulation: Duration,
}

fn start_clock(mut clock: ResMut<Clock>) {
    clock.started = Some(Instant::now());
}

fn stop_clock(mut clock: ResMut<Clock>, topple: Res<Topple>, rapier: Single<&RapierContextSimulation>) {
    let elapsed = clock.started.map(|started| started.elapsed()).unwrap_or_default();
    clock.whole += elapsed;
    // The simulation's time for the physics includes the plugin's call to it, so rapier's own is taken in its place.
    clock.simulation += topple.timings().total() - topple.timings()[Phase::Physics];
    clock.simulation += Duration::from_secs_f64(rapier.step_stats().step_time_ms / 1000.0);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, folder, scenario] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: overhead FOLDER SCENARIO".into());
    };
    let file_path = std::path::absolute(folder)?.display().to_string();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin { file_path, ..default() }))
        .add_plugins((RapierPhysicsPlugin::<NoUserData>::default(), TopplePlugin::default()))
        .insert_resource(TimestepMode::Fixed { dt: STEP_SECS, substeps: 1 })
        .init_resource::<Clock>()
        .add_systems(PostUpdate, start_clock.after(PhysicsSet::SyncBackend).before(PhysicsSet::StepSimulation))
        .add_systems(PostUpdate, stop_clock.after(PhysicsSet::StepSimulation).before(PhysicsSet::Writeback));
    // Handing the clock's systems to other threads would take longer than what they measure.
    app.edit_schedule(PostUpdate, |schedule| {
        schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
    });

    let handle: Handle<ToppleSceneAsset> = app.world().resource::<AssetServer>().load("scene.ron");
    app.world_mut().spawn(ToppleScene::new(handle.clone()));
    while app.world().resource::<Topple>().buildings().next().is_none() {
        if let LoadState::Failed(error) = app.world().resource::<AssetServer>().load_state(&handle) {
            return Err(error.to_string().into());
        }
        app.update();
    }
    let asset = app.world().resource::<Assets<ToppleSceneAsset>>().get(&handle).ok_or("the scene has gone")?;
    let scenario = asset.scene().scenarios.get(&scenario.as_str().into()).ok_or("there is no such scenario")?.clone();

    app.insert_resource(Clock::default());
    let step_at = |seconds: f32| (seconds / STEP_SECS).round() as u32;
    let steps = step_at(scenario.seconds);
    for step in 0..steps {
        let due = scenario.actions.iter().filter(|action| step_at(action.time()) == step);
        for damage in due.filter_map(|action| action.damage()) {
            app.world_mut().resource_mut::<Topple>().queue(damage)?;
        }
        app.update();
    }
    let Clock { whole, simulation, .. } = *app.world().resource::<Clock>();
    let added = whole.saturating_sub(simulation);
    println!("Topple and rapier: {:.2?} a step, over {steps} steps", simulation / steps);
    println!("The plugin: {:.2?} a step, which adds {:.1}%", added / steps, 100.0 * added.div_duration_f64(simulation));
    Ok(())
}
