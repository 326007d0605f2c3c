//! The tests, searches and comparisons that the user has started. None of them is saved.

use crate::analysis::trials::{self, Tested, Tuned, Variant, Varied};
use crate::jobs::{Job, Progress};
use std::sync::Arc;
use topple_sim::design::{Invalid, Scenario};
use topple_sim::{Name, STEP_SECS, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrialKind {
    Tests,
    Tuning,
    Lifecycles,
}

/// One kind of trial: its job, and the result of the last one that ended.
pub struct Trial<T> {
    job: Job<Result<T, Invalid>>,
    pub result: Option<Result<T, String>>,
    /// The scene that the trial was last started on.
    scene: Option<Arc<Scene>>,
}

impl<T> Default for Trial<T> {
    fn default() -> Self {
        Self { job: Job::default(), result: None, scene: None }
    }
}

impl<T: Send + 'static> Trial<T> {
    pub fn progress(&self) -> Option<&Progress> {
        self.job.progress()
    }

    /// Returns whether the project has been edited since the trial was started.
    pub fn is_stale(&self, scene: &Arc<Scene>) -> bool {
        self.scene.as_ref().is_some_and(|then| !Arc::ptr_eq(then, scene))
    }

    fn start(
        &mut self,
        scene: &Arc<Scene>,
        work: impl FnOnce(&Scene, &Progress) -> Result<T, Invalid> + Send + 'static,
    ) {
        let scene = self.scene.insert(scene.clone()).clone();
        self.result = None;
        self.job.start(move |progress| work(&scene, progress));
    }

    fn poll(&mut self) {
        match self.job.poll() {
            Some(Ok(result)) => self.result = Some(result.map_err(|invalid| invalid.to_string())),
            Some(Err(crash)) => self.result = Some(Err(crash.to_string())),
            None => {}
        }
    }
}

pub struct Trials {
    pub tests: Trial<Vec<Tested>>,
    pub tuning: Trial<Tuned>,
    pub lifecycles: Trial<Vec<Variant>>,
    /// The parameters that the next search will vary.
    pub varied: Vec<Varied>,
    /// The next search must pass every test, and not only the timeline.
    pub tunes_for_all: bool,
    /// Tests and searches use at least this many seeds.
    pub seeds: u32,
}

impl Default for Trials {
    fn default() -> Self {
        let (tests, tuning, lifecycles) = Default::default();
        Self { tests, tuning, lifecycles, varied: Vec::new(), tunes_for_all: false, seeds: 3 }
    }
}

impl Trials {
    /// Returns the scenarios that expect anything. The timeline is among them if no saved scenario equals it.
    pub fn testable(scene: &Scene, timeline: &Scenario) -> Vec<(Name, Scenario)> {
        let mut all: Vec<_> = scene.scenarios.iter().map(|(name, scenario)| (name.clone(), scenario.clone())).collect();
        if all.iter().all(|(_, scenario)| scenario != timeline) {
            all.push(("the timeline".into(), timeline.clone()));
        }
        all.retain(|(_, scenario)| !scenario.expect.is_empty());
        all
    }

    /// Returns the scenarios that the next search must pass.
    pub fn goals(&self, scene: &Scene, timeline: &Scenario) -> Vec<(Name, Scenario)> {
        let mut goals = Self::testable(scene, timeline);
        if !self.tunes_for_all {
            goals.retain(|(_, scenario)| scenario == timeline);
            goals.truncate(1);
        }
        goals
    }

    pub fn start(&mut self, kind: TrialKind, scene: &Arc<Scene>, timeline: Arc<Scenario>) {
        match kind {
            TrialKind::Tests => {
                let mut scenarios = Self::testable(scene, &timeline);
                for (_, scenario) in &mut scenarios {
                    scenario.seeds = scenario.seeds.max(self.seeds);
                }
                self.tests
                    .start(scene, move |scene, progress| trials::test(scene, &scenarios, (None, STEP_SECS), progress));
            }
            TrialKind::Tuning => {
                let (goals, varied) = (self.goals(scene, &timeline), self.varied.clone());
                let seeds = goals.iter().map(|(_, goal)| goal.seeds).fold(self.seeds, u32::max);
                self.tuning.start(scene, move |scene, progress| trials::tune(scene, &goals, varied, seeds, progress));
            }
            TrialKind::Lifecycles => {
                self.lifecycles
                    .start(scene, move |scene, progress| trials::compare_lifecycles(scene, &timeline, progress));
            }
        }
    }

    pub fn cancel(&mut self, kind: TrialKind) {
        match kind {
            TrialKind::Tests => self.tests.job.cancel(),
            TrialKind::Tuning => self.tuning.job.cancel(),
            TrialKind::Lifecycles => self.lifecycles.job.cancel(),
        }
    }

    pub fn poll(&mut self) {
        self.tests.poll();
        self.tuning.poll();
        self.lifecycles.poll();
    }

    pub fn is_busy(&self) -> bool {
        self.tests.job.is_running() || self.tuning.job.is_running() || self.lifecycles.job.is_running()
    }
}
