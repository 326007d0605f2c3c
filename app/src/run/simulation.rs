//! A run at one step: all that is needed to go on from there.

use super::AdapterDebris;
use super::script::Script;
use std::sync::Arc;
use topple_sim::capture::{Observer, Playback, Step};
use topple_sim::design::{Invalid, Scenario};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{RunOptions, Runner, Scene};
use topple_view::Effects;

struct Live {
    runner: Runner,
    world: PhysicsWorld,
    observer: Observer,
    /// The one whose tuning is in force.
    scene: Arc<Scene>,
}

impl Clone for Live {
    fn clone(&self) -> Self {
        let world = topple_sim::copy_of(&self.world);
        Self { runner: self.runner.clone(), world, observer: self.observer.clone(), scene: self.scene.clone() }
    }
}

#[derive(Clone)]
enum Source {
    Live(Box<Live>),
    Recorded(Box<Playback>),
}

#[derive(Clone)]
pub struct Simulation {
    source: Source,
    pub effects: Effects,
    /// Nothing has moved for this many steps in a row.
    pub quiet_steps: u32,
}

/// An edit may have taken away what an expectation or an action is about. The rest is still played.
fn playable(scene: &Scene, scenario: &Scenario) -> Scenario {
    let mut playable = scenario.clone();
    playable.expect.retain(|expectation| scene.has(expectation.subject()));
    playable.actions.retain(|action| scene.has(action.subject()));
    playable
}

impl Simulation {
    pub fn start(script: &Script) -> Result<Self, Invalid> {
        let source = match &script.recording {
            Some(capture) => Source::Recorded(Playback::new(capture.clone()).into()),
            None => {
                let (mut world, scenario) = (PhysicsWorld::new(), playable(&script.scene, &script.scenario));
                let runner = Runner::new(&mut world, &script.scene, &scenario, RunOptions::default())?;
                Source::Live(Live { runner, world, observer: Observer::default(), scene: script.scene.clone() }.into())
            }
        };
        Ok(Self { source, effects: Effects::default(), quiet_steps: 0 })
    }

    fn runner(&self) -> &Runner {
        match &self.source {
            Source::Live(live) => &live.runner,
            Source::Recorded(playback) => playback.runner(),
        }
    }

    pub fn steps(&self) -> u64 {
        self.runner().destruction().steps()
    }

    /// About how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        match &self.source {
            Source::Live(live) => live.runner.destruction().snapshot_bytes(&live.world),
            Source::Recorded(playback) => playback.runner().destruction().snapshot_bytes(&PhysicsWorld::new()),
        }
    }

    /// Returns a picture of the run after these next steps. A capture has no need of one, as it is played as quickly.
    pub fn preview(&mut self, steps: &[Arc<Step>]) -> Option<Runner> {
        let Source::Live(live) = &mut self.source else { return None };
        live.runner.preview(steps)
    }

    /// The first step before `horizon` that the script's scenario could send another way.
    pub fn first_difference(&self, script: &Script, horizon: u64) -> Option<u64> {
        let Source::Live(live) = &self.source else { return None };
        live.runner.first_difference(&playable(&script.scene, &script.scenario), horizon)
    }

    /// Takes in a scenario that differs only in steps that are still to come.
    pub fn follow(&mut self, script: &Script) -> Result<(), Invalid> {
        let Source::Live(live) = &mut self.source else { return Ok(()) };
        live.runner.set_scenario(&playable(&script.scene, &script.scenario))
    }

    fn due<'a>(&self, script: &'a Script) -> Option<&'a Arc<Scene>> {
        script.retunes.iter().find(|&&(step, _)| step == self.steps()).map(|(_, scene)| scene)
    }

    /// Returns the record of the step, unless it was played from one. `earlier` is its record if it has been taken before.
    pub fn step(
        &mut self,
        script: &Script,
        adapter: &mut AdapterDebris,
        earlier: Option<&Step>,
    ) -> Result<Option<Step>, Invalid> {
        let due = self.due(script);
        let record = match &mut self.source {
            Source::Live(live) => {
                let Live { runner, world, observer, scene } = &mut **live;
                if let Some(new) = due {
                    runner.retune(&mut *world, scene, new)?;
                    *scene = new.clone();
                }
                runner.step(world);
                match earlier {
                    _ if !script.uses_gpu => {}
                    Some(earlier) => observer.repeat_cosmetic(runner.destruction_mut(), earlier),
                    None => adapter.step(runner.destruction_mut(), world),
                }
                Some(observer.observe(runner.destruction()))
            }
            Source::Recorded(playback) => {
                playback.step();
                None
            }
        };
        let Self { source, effects, quiet_steps } = self;
        let destruction = match source {
            Source::Live(live) => live.runner.destruction(),
            Source::Recorded(playback) => playback.runner().destruction(),
        };
        effects.step(destruction);
        let is_quiet = due.is_none()
            && destruction.moved().is_empty()
            && destruction.events().is_empty()
            && destruction.projectiles().all(|ball| ball.velocity.length() < 0.01);
        *quiet_steps = if is_quiet { quiet_steps.saturating_add(1) } else { 0 };
        Ok(record)
    }

    /// A copy to draw. A change of tuning that the next step will take in already shows in it.
    pub fn look(&mut self, script: &Script) -> Result<Runner, Invalid> {
        let due = self.due(script);
        match &mut self.source {
            Source::Live(live) => {
                let mut copy = live.runner.copy_to_look_at();
                due.map_or(Ok(()), |new| copy.retune(&mut PhysicsWorld::new(), &live.scene, new))?;
                Ok(copy)
            }
            Source::Recorded(playback) => Ok(playback.runner().clone()),
        }
    }
}
