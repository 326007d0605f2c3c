//! Takes rapier's steps one at a time, with Topple's work around each.
//!
//! `bevy_rapier3d`'s system can take several steps in one run, and has no place for a call between them. So the plugin
//! takes that system out of its schedule, and runs it from here, once for each step.

use crate::client::ToppleClient;
use crate::messages::{ToppleError, ToppleEvent};
use crate::physics::TopplePhysics;
use crate::timestep::Steps;
use crate::topple::Topple;
use crate::{building, scene, viewers};
use bevy::ecs::schedule::{InternedSystemSet, ScheduleLabel};
use bevy::ecs::system::{RegisteredSystemError, SystemParamItem};
use bevy::prelude::*;
use bevy_rapier3d::plugin::systems::step_simulation;
use bevy_rapier3d::prelude::*;

/// Runs just before each of the simulation's steps, substeps included.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct BeforeStep;

/// Runs just after each of the simulation's steps, substeps included. Record or replicate the step here.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AfterStep;

/// `bevy_rapier3d`'s system for the game's type of hooks.
#[derive(Resource, Clone, Copy)]
pub struct RapierStep {
    pub set: InternedSystemSet,
    run: fn(&mut World),
}

impl RapierStep {
    pub fn with_hooks<Hooks>() -> Self
    where
        Hooks: 'static + BevyPhysicsHooks,
        for<'w, 's> SystemParamItem<'w, 's, Hooks>: BevyPhysicsHooks,
    {
        Self {
            set: step_simulation::<Hooks>.into_system_set().intern(),
            run: |world| run(world, step_simulation::<Hooks>),
        }
    }

    /// Has the system take one step of this length, whatever the game's mode is.
    fn run_for(self, world: &mut World, step_secs: f32) {
        let set_mode = |world: &mut World, mode| {
            std::mem::replace(world.resource_mut::<TimestepMode>().bypass_change_detection(), mode)
        };
        let games_mode = set_mode(world, TimestepMode::Fixed { dt: step_secs, substeps: 1 });
        (self.run)(world);
        set_mode(world, games_mode);
    }
}

/// Runs a system, unless there is no rapier context for it.
pub fn run<Marker>(world: &mut World, system: impl IntoSystem<(), (), Marker> + 'static) {
    match world.run_system_cached(system) {
        Ok(()) | Err(RegisteredSystemError::Skipped(_)) => {}
        Err(error) => error!("{error}"),
    }
}

/// Stands in for `bevy_rapier3d`'s system.
pub fn simulate(world: &mut World) {
    // The game may have put another `Destruction` in the resource.
    world.resource_mut::<Topple>().name_entities_to_rapier();
    run(world, building::follow_assets);
    run(world, scene::apply_waiting_settings);
    run(world, viewers::follow);

    let rapier = *world.resource::<RapierStep>();
    let Ok(Some(steps)) = world.run_system_cached(plan) else {
        // Topple's context is paused, but the game may have others.
        return (rapier.run)(world);
    };
    for tick in 1..=steps.ticks {
        if tick == steps.ticks && steps.display_lag_secs.is_some() {
            run(world, start_interpolation);
        }
        for _ in 0..steps.substeps {
            world.run_schedule(BeforeStep);
            run(world, before_step);
            rapier.run_for(world, steps.substep_secs);
            run(world, after_step);
            world.run_schedule(AfterStep);
        }
    }
    if steps.ticks == 0 {
        // Even with no time, colliders follow the bodies that the game has moved.
        rapier.run_for(world, 0.0);
    }
    if let Err(error) = world.run_system_cached_with(finish, steps) {
        error!("{error}");
    }
}

/// Returns the steps to take, and tells the context their length. There are none while it is paused.
fn plan(
    mode: Res<TimestepMode>,
    time: Res<Time>,
    context: Single<
        (&RapierConfiguration, &SimulationToRenderTime, &mut RapierContextSimulation),
        With<DefaultRapierContext>,
    >,
    mut topple: ResMut<Topple>,
) -> Option<Steps> {
    let (configuration, lead, mut simulation) = context.into_inner();
    if !configuration.physics_pipeline_active || configuration.simulation_mode != SimulationMode::Full {
        return None;
    }
    let steps = Steps::new(*mode, time.delta_secs(), lead.diff);
    if steps.ticks > 0 {
        simulation.integration_parameters.dt = steps.substep_secs;
        // What the game reads between steps must be where the step left it.
        topple.set_display_lag(0.0);
    }
    Some(steps)
}

/// Notes where the game's interpolated bodies are before the frame's last tick.
fn start_interpolation(
    contexts: Query<&RapierRigidBodySet>,
    mut bodies: Query<(&RapierRigidBodyHandle, &RapierContextEntityLink, &mut TransformInterpolation)>,
) {
    for (handle, context, mut interpolation) in &mut bodies {
        if let Some(body) = contexts.get(context.0).ok().and_then(|set| set.bodies.get(handle.0)) {
            *interpolation = TransformInterpolation { start: Some(*body.position()), end: None };
        }
    }
}

fn before_step(
    mut topple: ResMut<Topple>,
    mut physics: TopplePhysics,
    client: Option<ResMut<ToppleClient>>,
    mut errors: MessageWriter<ToppleError>,
) {
    let Some(mut client) = client else { return topple.before_step(physics.lend()) };
    if let Some(error) = client.begin_step(physics.lend(), &mut topple) {
        errors.write(error.logged());
    }
}

fn after_step(mut topple: ResMut<Topple>, mut physics: TopplePhysics, mut messages: MessageWriter<ToppleEvent>) {
    topple.after_step(physics.lend());
    let physics = physics.lend();
    messages.write_batch(topple.events().iter().map(|&event| ToppleEvent::new(event, &topple, physics.bodies)));
}

/// Leaves each running context as `bevy_rapier3d`'s own loop would have.
fn finish(
    In(steps): In<Steps>,
    mut contexts: Query<(&RapierConfiguration, &mut SimulationToRenderTime, &mut RapierContextSimulation)>,
    mut topple: ResMut<Topple>,
) {
    for (configuration, mut lead, mut simulation) in &mut contexts {
        if configuration.physics_pipeline_active {
            lead.diff = steps.frame_lead_secs;
            simulation.integration_parameters.dt = steps.tick_secs;
        }
    }
    if let Some(lag_secs) = steps.display_lag_secs {
        topple.set_display_lag(lag_secs);
    }
}
