//! The search for values that pass some scenarios, and what those values do to the others.

use super::{Conditions, Search, Varied, cores, play};
use crate::analysis::describe;
use crate::jobs::Progress;
use topple_sim::design::{Invalid, Scenario};
use topple_sim::{Name, Scene, Verdict};

/// A finished search, with what it was asked to vary.
pub struct Tuned {
    pub varied: Vec<Varied>,
    pub search: Search,
    /// The expectation that the most values failed, in words.
    pub commonest_failure: String,
    pub broken: Vec<Broken>,
}

/// A scenario outside the goal that passes as the scene is, and fails with the values that were found.
pub struct Broken {
    pub scenario: Name,
    pub expectation: String,
}

fn with_values(scene: &Scene, varied: &[Varied], values: &[f32]) -> Scene {
    let mut scene = scene.clone();
    varied.iter().zip(values).for_each(|(varied, &value)| varied.parameter.set(&mut scene, value));
    scene
}

/// Returns the place of the first expectation that fails with any of these many seeds.
fn first_failure(
    scene: &Scene,
    scenario: &Scenario,
    seeds: u32,
    progress: &Progress,
) -> Result<Option<usize>, Invalid> {
    for seed in 0..seeds {
        let conditions = Conditions { seed: seed.into(), ..Conditions::default() };
        let (runner, _) = play((scene, scenario), conditions, progress, |runner| runner.verdict().is_none())?;
        // Only a run that was cancelled has no verdict.
        if let Some(expectation) = runner.verdict().map_or(Some(0), Verdict::failure) {
            return Ok(Some(expectation));
        }
    }
    Ok(None)
}

/// Looks for the values at which every goal passes with each of these many seeds. Each starts from the intact scene.
pub fn tune(
    scene: &Scene,
    goals: &[(Name, Scenario)],
    varied: Vec<Varied>,
    seeds: u32,
    progress: &Progress,
) -> Result<Tuned, Invalid> {
    // The goals' expectations are numbered as one list.
    let fails = |values: &[f32]| {
        let (scene, mut earlier) = (with_values(scene, &varied, values), 0);
        for (_, scenario) in goals {
            if let Some(place) = first_failure(&scene, scenario, seeds, progress)? {
                return Ok(Some(earlier + place));
            }
            earlier += scenario.expect.len();
        }
        Ok::<_, Invalid>(None)
    };
    let search = Search::run(varied.iter().map(|varied| varied.range.clone()).collect(), fails)?;

    let mut expectations = goals.iter().flat_map(|(name, goal)| goal.expect.iter().map(move |own| (name, own)));
    let commonest_failure = match search.commonest_failure().and_then(|place| expectations.nth(place)) {
        Some((name, expectation)) if goals.len() > 1 => format!("{}, in {name}", describe::expectation(expectation)),
        Some((_, expectation)) => describe::expectation(expectation),
        None => String::new(),
    };
    let broken = match &search.middle {
        Some(middle) => broken_by(&with_values(scene, &varied, middle), scene, goals, progress)?,
        None => Vec::new(),
    };
    Ok(Tuned { varied, search, commonest_failure, broken })
}

fn broken_by(
    tuned: &Scene,
    original: &Scene,
    goals: &[(Name, Scenario)],
    progress: &Progress,
) -> Result<Vec<Broken>, Invalid> {
    let is_other = |scenario: &Scenario| !scenario.expect.is_empty() && goals.iter().all(|(_, goal)| goal != scenario);
    let others: Vec<_> = original.scenarios.iter().filter(|(_, scenario)| is_other(scenario)).collect();
    let checked = cores::map(&others, |&(name, scenario)| {
        let Some(place) = first_failure(tuned, scenario, scenario.seeds, progress)? else { return Ok(None) };
        let passed_before = first_failure(original, scenario, scenario.seeds, progress)?.is_none();
        let expectation = describe::expectation(&scenario.expect[place]);
        Ok(passed_before.then(|| Broken { scenario: name.clone(), expectation }))
    });
    checked.into_iter().filter_map(Result::transpose).collect()
}
