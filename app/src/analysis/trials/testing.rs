//! Scenarios as tests.

use super::{Conditions, cores, play};
use crate::analysis::describe;
use crate::jobs::Progress;
use std::time::Instant;
use topple_sim::design::{Invalid, Scenario};
use topple_sim::{Name, Outcome, Scene};

/// Records how one scenario fared.
pub struct Tested {
    pub name: Name,
    pub checks: Vec<Checked>,
    pub violations: Vec<String>,
    /// The time that its runs took together.
    pub seconds: f64,
}

/// Records how one expectation fared, with each seed in order.
pub struct Checked {
    pub outcomes: Vec<Outcome>,
}

impl Checked {
    pub fn passed(&self) -> bool {
        self.outcomes.iter().all(|outcome| outcome.passed)
    }

    /// Says what was expected.
    pub fn title(&self) -> String {
        self.outcomes.first().map(|outcome| describe::expectation(&outcome.expectation)).unwrap_or_default()
    }

    /// Says what was expected and what was found, by the first seed that failed if any did.
    pub fn describe(&self) -> String {
        let failed = || self.outcomes.iter().enumerate().filter(|(_, outcome)| !outcome.passed);
        let Some((seed, shown)) = failed().next().or(self.outcomes.iter().enumerate().next()) else {
            return String::new();
        };
        match (self.outcomes.len(), failed().count()) {
            (1, _) => describe::outcome(shown),
            (seeds, 0) => format!("{} with seed 0, and all {seeds} seeds pass", describe::outcome(shown)),
            (seeds, failures) => {
                format!("{} with seed {seed}, and {failures} of {seeds} seeds fail", describe::outcome(shown))
            }
        }
    }
}

/// `seeds` replaces each scenario's own number.
pub fn test(
    scene: &Scene,
    scenarios: &[(Name, Scenario)],
    (seeds, step_secs): (Option<u32>, f32),
    progress: &Progress,
) -> Result<Vec<Tested>, Invalid> {
    let seeds_of = |scenario: &Scenario| seeds.unwrap_or(scenario.seeds);
    let run = |&(scenario, seed): &(&Scenario, u32)| {
        let started = Instant::now();
        let (runner, _) =
            play((scene, scenario), Conditions { seed: seed.into(), monitor: true, step_secs }, progress, |_| true)?;
        let with = if seeds_of(scenario) > 1 { format!("seed {seed}, ") } else { String::new() };
        let violations = runner.destruction().violations().iter();
        let violations: Vec<String> =
            violations.map(|each| format!("{with}{}", describe::violation(each, &runner))).collect();
        Ok((runner.outcomes().to_vec(), violations, started.elapsed().as_secs_f64()))
    };
    let plan = scenarios.iter().flat_map(|(_, scenario)| (0..seeds_of(scenario)).map(move |seed| (scenario, seed)));
    let mut all = cores::map(&plan.collect::<Vec<_>>(), run).into_iter();
    let test_one = |(name, scenario): &(Name, Scenario)| {
        let runs = all.by_ref().take(seeds_of(scenario) as usize).collect::<Result<Vec<_>, Invalid>>()?;
        let outcomes =
            |index| runs.iter().flat_map(|(outcomes, ..)| outcomes).filter(move |outcome| outcome.index == index);
        Ok(Tested {
            name: name.clone(),
            checks: (0..scenario.expect.len())
                .map(|index| Checked { outcomes: outcomes(index).cloned().collect() })
                .collect(),
            violations: runs.iter().flat_map(|(_, violations, _)| violations).cloned().collect(),
            seconds: runs.iter().map(|(.., seconds)| seconds).sum(),
        })
    };
    scenarios.iter().map(test_one).collect()
}
