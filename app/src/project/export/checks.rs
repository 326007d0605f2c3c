//! What a designer should know before a game gets the files.

use crate::analysis::describe;
use crate::analysis::trials::{Conditions, cores, play};
use crate::jobs::Progress;
use std::collections::BTreeMap;
use topple_sim::design::{Invalid, Scenario};
use topple_sim::text::Diagnostic;
use topple_sim::{Name, Scene};

/// A building that stands for this many seconds, untouched, stands.
const STANDING_SECS: f32 = 2.0;

/// The buildings that do not stand, and the scenarios that fail with seed 0.
pub fn check(scene: &Scene, progress: &Progress) -> Result<Vec<Diagnostic>, Invalid> {
    let mut warnings = standing(scene, progress)?;
    let tests: Vec<_> = scene.scenarios.iter().filter(|(_, scenario)| !scenario.expect.is_empty()).collect();
    let run = |&(name, scenario): &(&Name, &Scenario)| -> Result<_, Invalid> {
        let (runner, _) =
            play((scene, scenario), Conditions::default(), progress, |runner| runner.verdict().is_none())?;
        let failure = |index: usize| {
            let outcome = runner.outcomes().iter().find(|outcome| outcome.index == index);
            let what = outcome.map_or_else(|| describe::expectation(&scenario.expect[index]), describe::outcome);
            Diagnostic::new(format!("scenario `{name}`"), format!("it misses an expectation: {what}"))
        };
        Ok(runner.verdict().and_then(topple_sim::Verdict::failure).map(failure))
    };
    for failure in cores::map(&tests, run) {
        warnings.extend(failure?);
    }
    Ok(warnings)
}

/// A placed building is tried where it stands, as scenery may hold it.
fn standing(scene: &Scene, progress: &Progress) -> Result<Vec<Diagnostic>, Invalid> {
    let is_unplaced = |name: &Name| scene.project.placed.iter().all(|placement| placement.building != *name);
    let unplaced = scene.buildings.iter().filter(|(name, _)| is_unplaced(name));
    let alone: Vec<Scene> = unplaced.map(|(name, blueprint)| Scene::of(name.clone(), blueprint.clone())).collect();
    let (mut untouched, mut least) = (Scenario::default(), BTreeMap::new());
    untouched.seconds = STANDING_SECS;
    for scene in [scene].into_iter().chain(&alone) {
        let (runner, _) = play((scene, &untouched), Conditions::default(), progress, |_| true)?;
        for building in runner.destruction().buildings().filter(|building| building.standing() < 1.0) {
            if !scene.buildings[building.name()].tuning.prop {
                let known = least.entry(building.name().clone()).or_insert(1.0);
                *known = building.standing().min(*known);
            }
        }
    }
    let warning = |(name, share): (Name, f64)| {
        let cause = format!("it does not stand: {:.1}% of it falls untouched", (100.0 - share * 100.0).max(0.1));
        Diagnostic::new(format!("building `{name}`"), cause)
    };
    Ok(least.into_iter().map(warning).collect())
}
