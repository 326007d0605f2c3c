//! One scenario under each way of dealing with debris.

use super::play;
use crate::jobs::Progress;
use std::time::Duration;
use topple_sim::capture::Spread;
use topple_sim::design::{Invalid, LifecycleChange, Policy, Preset, ProxyShape, Scenario};
use topple_sim::{Counters, Scene};

pub struct Variant {
    pub name: &'static str,
    pub times: Spread,
    pub total: Duration,
    /// The counters are those at the end of the run.
    pub counters: Counters,
    pub colliders: usize,
}

fn lifecycles() -> [(&'static str, LifecycleChange); 5] {
    let of = |preset, proxy: Option<ProxyShape>| {
        let mut change = LifecycleChange::default();
        let policy = proxy.map(|_| Policy::Disable);
        change.preset = Some(preset);
        change.policy = policy;
        change.island_policy = policy;
        change.proxy = proxy;
        change
    };
    [
        ("None", of(Preset::Physical, None)),
        ("Sleep", of(Preset::Dormant, None)),
        ("Disable", of(Preset::Dormant, Some(ProxyShape::Nothing))),
        ("Box proxies", of(Preset::Dormant, Some(ProxyShape::Box))),
        ("Hull proxies", of(Preset::Dormant, Some(ProxyShape::Hull))),
    ]
}

/// The project as it is comes first. They run one after another, so that their timings do not disturb each other.
pub fn compare_lifecycles(scene: &Scene, scenario: &Scenario, progress: &Progress) -> Result<Vec<Variant>, Invalid> {
    let run = |(name, lifecycle): (&'static str, Option<LifecycleChange>)| {
        let (mut scene, mut times) = (scene.clone(), Vec::new());
        for placement in &mut scene.project.placed {
            placement.overrides.lifecycle = lifecycle.unwrap_or(placement.overrides.lifecycle);
        }
        let (runner, world) = play((&scene, scenario), super::Conditions::default(), progress, |runner| {
            times.push(runner.destruction().timings().total());
            true
        })?;
        let colliders = world.colliders.iter_enabled().count();
        Ok(Variant {
            name,
            total: times.iter().sum(),
            times: times.into_iter().collect(),
            counters: *runner.destruction().counters(),
            colliders,
        })
    };
    let variants = lifecycles().map(|(name, lifecycle)| (name, Some(lifecycle)));
    [("As it is", None)].into_iter().chain(variants).map(run).collect()
}
