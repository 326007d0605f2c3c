//! Adds Topple to an app.

use crate::messages::{ToppleError, ToppleEvent};
use crate::step::{AfterStep, BeforeStep, RapierStep};
use crate::topple::{Topple, Unowned};
use crate::{assets, scene, step};
use bevy::ecs::schedule::ScheduleCleanupPolicy;
use bevy::ecs::system::SystemParamItem;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{BevyPhysicsHooks, NoUserData, PhysicsSet};
use topple_sim::{Destruction, Settings};

/// Runs Topple in the default rapier context. Add it after Bevy's own plugins, and beside `RapierPhysicsPlugin`.
///
/// It steps in `PhysicsSet::StepSimulation`, in whichever schedule rapier does.
pub struct TopplePlugin {
    rapier_step: RapierStep,
}

impl Default for TopplePlugin {
    fn default() -> Self {
        Self::with_hooks::<NoUserData>()
    }
}

impl TopplePlugin {
    /// Makes the plugin for a game that has `RapierPhysicsPlugin::<Hooks>`.
    pub fn with_hooks<Hooks>() -> Self
    where
        Hooks: 'static + BevyPhysicsHooks,
        for<'w, 's> SystemParamItem<'w, 's, Hooks>: BevyPhysicsHooks,
    {
        Self { rapier_step: RapierStep::with_hooks::<Hooks>() }
    }
}

impl Plugin for TopplePlugin {
    fn build(&self, app: &mut App) {
        // A server with `MinimalPlugins` has no assets yet.
        if !app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(AssetPlugin::default());
        }
        let destruction = Destruction::new(Settings::default()).expect("the default settings are in range");
        let unowned = app.world_mut().spawn(Unowned).id();
        app.insert_resource(Topple::new(destruction, unowned))
            .insert_resource(self.rapier_step)
            .init_resource::<scene::WaitingSettings>()
            .add_message::<ToppleEvent>()
            .add_message::<ToppleError>()
            .init_schedule(BeforeStep)
            .init_schedule(AfterStep)
            .add_plugins(assets::plugin)
            .add_systems(PostStartup, replace_rapier_step);
        #[cfg(feature = "draw")]
        app.add_plugins(crate::draw::plugin);
    }
}

/// This waits until after startup because it initialises the schedule's systems, which may need what startup makes.
fn replace_rapier_step(world: &mut World) {
    let rapier_step = world.resource::<RapierStep>().set;
    let mut schedules = world.resource::<Schedules>().iter().map(|(_, schedule)| schedule);
    let found = schedules.find(|schedule| schedule.graph().system_sets.get_key(rapier_step).is_some());
    let label = found.map(Schedule::label);
    drop(schedules);
    let is_replaced = label.is_some_and(|label| {
        world.schedule_scope(label, |world, schedule| {
            let removed = schedule.remove_systems_in_set(rapier_step, world, ScheduleCleanupPolicy::RemoveSystemsOnly);
            let is_removed = removed.is_ok_and(|count| count > 0);
            if is_removed {
                // A scene's scenery must be in rapier's world before its buildings look for it.
                schedule.add_systems(scene::follow_assets.before(PhysicsSet::SyncBackend));
                schedule.add_systems(step::simulate.in_set(PhysicsSet::StepSimulation));
            }
            is_removed
        })
    });
    if !is_replaced {
        world.write_message(ToppleError::NoRapierStep.logged());
    }
}
