//! Long work that the user has asked for, and what is kept to compare with. None of it is saved.

use crate::trials::{self, Progress, Search, Tested, Variant, Varied};
use std::sync::Arc;
use std::thread::JoinHandle;
use topple_sim::capture::Capture;
use topple_sim::design::{Invalid, Platform, Project, Scenario};
use topple_sim::{Name, Scene};

type Thread<T> = JoinHandle<Result<T, String>>;

/// Work in the background. Starting it again, or dropping it, cancels what was running.
pub struct Job<T> {
    running: Option<(Arc<Progress>, Thread<T>)>,
    /// Of the last run that ended, with the scene that it was of.
    pub result: Option<Result<T, String>>,
    scene: Option<Arc<Scene>>,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { running: None, result: None, scene: None }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<T> Job<T> {
    pub fn cancel(&mut self) {
        self.running.take().into_iter().for_each(|(progress, _)| progress.cancel());
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.running.as_ref().map(|(progress, _)| &**progress)
    }

    /// The project has been edited since it was started.
    pub fn is_stale(&self, scene: &Arc<Scene>) -> bool {
        self.scene.as_ref().is_some_and(|then| !Arc::ptr_eq(then, scene))
    }

    /// Blocks until it ends.
    pub(crate) fn wait(&mut self) {
        self.running.take().into_iter().for_each(|(_, thread)| drop(thread.join()));
    }

    /// Its result, once.
    pub(crate) fn take(&mut self) -> Option<Result<T, String>> {
        self.poll();
        self.result.take()
    }

    fn poll(&mut self) {
        if let Some((_, thread)) = self.running.take_if(|(_, thread)| thread.is_finished()) {
            self.result = Some(thread.join().unwrap_or_else(|_| Err("it crashed, which is a bug in Topple".into())));
        }
    }
}

impl<T: Send + 'static> Job<T> {
    pub(crate) fn start(
        &mut self,
        scene: &Arc<Scene>,
        work: impl FnOnce(&Scene, &Progress) -> Result<T, Invalid> + Send + 'static,
    ) {
        self.cancel();
        let progress = Arc::<Progress>::default();
        let (scene, theirs) = (self.scene.insert(scene.clone()).clone(), progress.clone());
        let thread = std::thread::spawn(move || {
            // A pool of its own, or the viewport's physics would queue behind it.
            let pool = rayon::ThreadPoolBuilder::new().build().map_err(|error| error.to_string())?;
            pool.install(|| work(&scene, &theirs)).map_err(|invalid| invalid.to_string())
        });
        (self.running, self.result) = (Some((progress, thread)), None);
    }
}

/// A search, with what was asked of it.
pub struct Tuned {
    pub varied: Vec<Varied>,
    pub scenario: Arc<Scenario>,
    pub search: Search,
}

pub struct Lab {
    pub tests: Job<Vec<Tested>>,
    pub tuning: Job<Tuned>,
    pub variants: Job<Vec<Variant>>,
    pub exports: super::exports::Exports,
    /// What the next search will vary, and with how many seeds.
    pub varied: Vec<Varied>,
    pub seeds: u32,
    /// The capture that the profiler compares with.
    pub baseline: Option<Arc<Capture>>,
    /// Whose budgets are drawn. Nothing for the first.
    pub platform: Option<Name>,
}

impl Default for Lab {
    fn default() -> Self {
        let (tests, tuning, variants, exports) = Default::default();
        Self { tests, tuning, variants, exports, varied: Vec::new(), seeds: 3, baseline: None, platform: None }
    }
}

impl Lab {
    pub fn poll(&mut self) {
        self.tests.poll();
        self.tuning.poll();
        self.variants.poll();
    }

    pub fn is_busy(&self) -> bool {
        self.tests.progress().or(self.tuning.progress()).or(self.variants.progress()).is_some()
            || self.exports.is_busy()
    }

    pub fn test(&mut self, scene: &Arc<Scene>, scenarios: Vec<(Name, Scenario)>) {
        let least = self.seeds;
        let with_seeds = move |(name, mut scenario): (Name, Scenario)| {
            scenario.seeds = scenario.seeds.max(least);
            (name, scenario)
        };
        let scenarios: Vec<_> = scenarios.into_iter().map(with_seeds).collect();
        self.tests.start(scene, move |scene, progress| {
            trials::test(scene, &scenarios, (None, topple_sim::STEP_SECS), progress)
        });
    }

    pub fn tune(&mut self, scene: &Arc<Scene>, scenario: Arc<Scenario>) {
        let (varied, seeds) = (self.varied.clone(), self.seeds.max(scenario.seeds));
        self.tuning.start(scene, move |scene, progress| {
            trials::tune(scene, &scenario, &varied, seeds, progress).map(|search| Tuned { varied, scenario, search })
        });
    }

    pub fn compare_lifecycles(&mut self, scene: &Arc<Scene>, scenario: Arc<Scenario>) {
        self.variants.start(scene, move |scene, progress| trials::compare_lifecycles(scene, &scenario, progress));
    }

    /// The built-in ones, then the project's own.
    pub fn platforms(project: &Project) -> Vec<(Name, Platform)> {
        let built_in = Platform::built_in();
        let own = project.platforms.iter().filter(|(name, _)| built_in.iter().all(|(known, _)| known != *name));
        let own: Vec<_> = own.map(|(name, platform)| (name.clone(), *platform)).collect();
        let replaced =
            |(name, usual): (Name, Platform)| (name.clone(), project.platforms.get(&name).copied().unwrap_or(usual));
        built_in.into_iter().map(replaced).chain(own).collect()
    }

    pub fn chosen_platform(&self, project: &Project) -> (Name, Platform) {
        let mut all = Self::platforms(project);
        all.swap_remove(all.iter().position(|(name, _)| Some(name) == self.platform.as_ref()).unwrap_or(0))
    }
}
