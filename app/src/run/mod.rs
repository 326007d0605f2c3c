//! The editor's simulation: derived from the document, and thrown away at will.
//!
//! It runs on a thread of its own. This side keeps the script and the clock, and shows the newest snapshot.

mod adapter;
mod clock;
mod figures;
mod player;
mod script;
mod simulation;
mod worker;

pub use adapter::AdapterDebris;
pub use figures::{Before, Figures, mean_height};
pub(crate) use player::Player;
pub(crate) use script::Script;

use crate::project::edits::Terrain;
use script::Difference;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use topple_sim::capture::{Capture, Setup, Step};
use topple_sim::design::{Invalid, Project, Scenario};
use topple_sim::math::Vec3;
use topple_sim::text::FieldPath;
use topple_sim::{BuildingId, Destruction, Name, Runner, Scene};
use topple_view::Effects;
use worker::{Request, Worker};

/// The clock gets no more steps ahead of what is shown. Past that the run slows down, and the interface does not.
const LEAD_STEPS: u64 = 15;
/// After this many steps in which nothing moves, the run need not be shown at every step.
const QUIET_STEPS: u32 = 60;

pub struct Run {
    /// The scene and the runner are those that are shown.
    pub scene: Arc<Scene>,
    pub runner: Runner,
    pub effects: Effects,
    /// There is a record of every step so far, ahead of the playhead too.
    pub records: Vec<Arc<Step>>,
    /// The epoch changes whenever the run is given another script. No two runs share one.
    pub epoch: u64,
    pub is_playing: bool,
    /// This many seconds of the run pass in each real second.
    pub speed: f32,
    /// An edit plays the timeline again up to the playhead.
    pub replays: bool,
    /// Why cosmetic debris is not simulated on the graphics card, although that was asked for.
    pub gpu_error: Option<String>,
    /// The run that is shown began with this scene.
    first_scene: Arc<Scene>,
    /// The camera was here when it was last offered as the viewer.
    last_eye: Option<Vec3>,
    before: Option<Before>,
    /// The edits that follow are part of the one that made `before`.
    holds_before: bool,
    script: Script,
    /// The version of the newest script.
    sent_version: u64,
    /// The version of the newest script that the worker has answered.
    answered_version: u64,
    /// The playhead counts steps. It is between two of them only in slow motion.
    playhead: f64,
    /// What was fired has been played once this step is shown.
    awaited_step: u64,
    quiet_steps: u32,
    /// What is shown has only the recorded poses of its step.
    is_preview: bool,
    worker: Worker,
}

fn next_version() -> u64 {
    static VERSIONS: AtomicU64 = AtomicU64::new(1);
    VERSIONS.fetch_add(1, Ordering::Relaxed)
}

impl Run {
    /// Makes an empty run. `wake` is called from another thread when there is something new to show.
    pub fn new(wake: impl Fn() + Send + 'static) -> Result<Self, Invalid> {
        let script = Script::default();
        Ok(Self {
            scene: script.scene.clone(),
            runner: simulation::Simulation::start(&script)?.look(&script)?,
            effects: Effects::default(),
            records: Vec::new(),
            epoch: 0,
            is_playing: false,
            speed: 1.0,
            replays: true,
            gpu_error: None,
            first_scene: script.scene.clone(),
            last_eye: None,
            before: None,
            holds_before: false,
            script,
            sent_version: 0,
            answered_version: 0,
            playhead: 0.0,
            awaited_step: 0,
            quiet_steps: 0,
            is_preview: false,
            worker: Worker::new(wake),
        })
    }

    pub fn destruction(&self) -> &Destruction {
        self.runner.destruction()
    }

    /// The kind of building that an instance is. Nothing for one of a capture, which is not the document's.
    pub fn name_of(&self, building: BuildingId) -> Option<&Name> {
        self.runner
            .placed()
            .contains(&building)
            .then(|| self.destruction().building(building).map(|found| found.name()))?
    }

    /// The newest that it has been given, which may not be shown yet.
    pub fn latest_scene(&self) -> &Arc<Scene> {
        self.script.latest_scene()
    }

    /// Returns the scenario that the run has been asked to play.
    pub fn scenario(&self) -> &Scenario {
        &self.script.scenario
    }

    /// The capture that is played in place of the project.
    pub fn recording(&self) -> Option<&Arc<Capture>> {
        self.script.recording.as_ref()
    }

    /// Returns the project whose ground and scenery are drawn, and the scenario whose actors are.
    pub fn setting(&self) -> (Option<&Project>, Option<&Scenario>) {
        match self.recording() {
            Some(capture) => capture.setup.as_ref().map(|setup| (&setup.scene.project, &setup.scenario)).unzip(),
            None => (Some(&self.scene.project), Some(self.scenario())),
        }
    }

    pub fn terrain(&self) -> Terrain<'_> {
        let ground = self.setting().0.map_or_else(|| Project::default().ground, |project| project.ground);
        Terrain { ground, scenery: self.runner.obstacles() }
    }

    /// The step that is wanted. What is shown may be behind it.
    pub fn step(&self) -> u64 {
        self.playhead.ceil() as u64
    }

    /// The time that is shown, in seconds.
    pub fn seconds(&self) -> f32 {
        self.runner.elapsed_secs() - self.lag_secs()
    }

    fn lag_secs(&self) -> f32 {
        let lag = if self.is_playing { self.destruction().steps() as f64 - self.playhead } else { 0.0 };
        lag.clamp(0.0, 1.0) as f32 * self.runner.step_secs()
    }

    /// Returns whether what is shown is behind what was asked for.
    pub fn is_busy(&self) -> bool {
        let shown = self.destruction().steps();
        let is_behind = if self.is_playing { shown < self.awaited_step } else { shown != self.step() };
        self.sent_version != self.answered_version
            || (self.sent_version == self.epoch && (is_behind || self.is_preview))
    }

    /// The step that a replay or a jump has got to, while one is going on.
    pub fn progress(&self) -> Option<u64> {
        self.is_busy().then(|| self.worker.reached())
    }

    /// The result that the last edit replaced, while the playhead is where it was then.
    pub fn before(&self) -> Option<&Before> {
        self.before
            .as_ref()
            .filter(|before| self.replays && before.runner.destruction().steps() == self.destruction().steps())
    }

    /// Captures all of the run so far.
    pub fn capture(&self, title: String) -> Capture {
        let setup = Setup::new(&self.first_scene, self.runner.scenario(), 0);
        let mut capture =
            self.recording().map_or_else(|| Capture::new(title, Some(setup)), |capture| Capture::clone(capture));
        capture.steps.clone_from(&self.records);
        capture
    }

    fn send_script(&mut self) {
        self.sent_version = next_version();
        self.worker.ask(Request::Script(self.sent_version, self.script.clone()));
        self.go_to(self.step());
    }

    pub fn go_to(&mut self, step: u64) {
        let step = self.recording().map_or(step, |capture| step.min(capture.steps.len() as u64));
        self.playhead = step as f64;
        self.awaited_step = step;
        self.worker.ask(Request::GoTo { step, is_playing: self.is_playing });
    }

    /// Pauses the run at a step.
    pub fn scrub_to(&mut self, step: u64) {
        self.is_playing = false;
        self.go_to(step);
    }

    /// Goes back to the start and pauses, with the newest tuning throughout. The timeline stays.
    pub fn reset(&mut self) {
        self.script.retune(0, self.latest_scene().clone());
        self.is_playing = false;
        self.playhead = 0.0;
        self.send_script();
    }

    /// Starts again with another scenario.
    pub fn load(&mut self, scenario: Arc<Scenario>) {
        self.script.scenario = scenario;
        self.watch(None);
    }

    /// Plays a capture in place of the project, or the project again.
    pub fn watch(&mut self, capture: Option<Arc<Capture>>) {
        self.script.recording = capture;
        self.reset();
    }

    /// Says whether cosmetic debris is simulated on the graphics card. A change plays the run again up to the playhead.
    pub fn set_gpu_debris(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.script.uses_gpu, is_on) != is_on && self.sent_version != 0 {
            self.send_script();
        }
    }

    /// Takes in the document's newest bake.
    pub fn update(&mut self, scene: Scene) {
        let (old, scene) = (self.latest_scene().clone(), Arc::new(scene));
        let difference = script::difference(&old, &scene);
        if self.recording().is_some() {
            self.script.retune(0, scene);
        } else if self.replays && difference != Difference::Nothing {
            self.keep_before();
            self.script.retune(0, scene);
        } else if difference == Difference::Structure {
            self.script.retune(0, scene);
            self.is_playing = false;
            self.playhead = 0.0;
        } else {
            self.script.retune(self.step(), scene);
        }
        self.send_script();
    }

    fn keep_before(&mut self) {
        if std::mem::take(&mut self.is_playing) {
            self.playhead = self.destruction().steps() as f64;
        }
        if !std::mem::replace(&mut self.holds_before, true) {
            let figures = Figures::of(&self.runner, &self.records);
            self.before = (self.step() > 0).then(|| Before { runner: self.runner.clone(), figures });
        }
    }

    /// Lets the next edit keep a new result to compare with. Call it when no pointer button is down and no bake is
    /// awaited.
    pub fn end_gesture(&mut self) {
        self.holds_before &= self.is_busy();
    }

    /// Takes in the timeline. What has been played is played again from the first step that a change touches.
    pub fn follow(&mut self, scenario: &Arc<Scenario>) {
        // Expectations and the scenario's length change no piece's path, so there is no earlier result to show.
        let old = &self.script.scenario;
        let plays_otherwise =
            !Arc::ptr_eq(scenario, old) && (scenario.actions != old.actions || scenario.actors != old.actors);
        if self.replays && plays_otherwise {
            self.keep_before();
        }
        self.follow_unannounced(scenario);
    }

    /// Takes in the timeline as [`follow`](Self::follow) does, but keeps no earlier result to compare with.
    pub fn follow_unannounced(&mut self, scenario: &Arc<Scenario>) {
        if !Arc::ptr_eq(scenario, &self.script.scenario) {
            self.script.scenario = scenario.clone();
            self.send_script();
        }
    }

    pub fn check_can_fire(&self) -> Result<(), Invalid> {
        match self.recording() {
            Some(_) => Err(Invalid::new(FieldPath::root(), "a capture cannot be fired at; close it first")),
            None => Ok(()),
        }
    }

    /// Plays on with a scenario that has a new action at the playhead.
    pub fn fire(&mut self, scenario: Arc<Scenario>) {
        let step = self.step();
        self.script.scenario = scenario;
        if self.script.retunes.last().is_some_and(|&(from, _)| from > step) {
            self.script.retune(step, self.latest_scene().clone());
        }
        self.is_playing = true;
        self.send_script();
        self.awaited_step = step + 1;
    }

    /// Notes where the camera is, and returns whether to record it as the viewer.
    /// What was recorded before a rewind stays until the camera moves.
    pub fn offer_viewer(&mut self, eye: Vec3) -> bool {
        let has_moved = self.last_eye.replace(eye) != Some(eye);
        self.is_playing && self.recording().is_none() && (has_moved || self.step() >= self.records.len() as u64)
    }
}
