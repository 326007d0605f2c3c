//! A recorded run: its archetypes, and for each step the inputs, events, poses, hash, counters and timings.
//!
//! ```
//! use topple_sim::capture::{Capture, Recorder};
//! use topple_sim::rapier3d::prelude::PhysicsWorld;
//! use topple_sim::{Destruction, Settings};
//!
//! let (mut world, mut destruction) = (PhysicsWorld::new(), Destruction::new(Settings::default())?);
//! let mut recorder = Recorder::new(Vec::new(), "level 1")?;
//! for _ in 0..10 {
//!     destruction.before_step(&mut world);
//!     world.step();
//!     destruction.after_step(&mut world);
//!     recorder.record(&destruction)?;
//! }
//! assert_eq!(Capture::from_bytes(&recorder.finish()?)?.steps.len(), 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod file;
mod observer;
mod playback;
mod preview;
mod rerun;
mod spread;
mod step;

pub use file::Recorder;
pub use observer::Observer;
pub use playback::Playback;
pub use rerun::{Rerun, Unrepeatable};
pub use spread::Spread;
pub use step::{FrameTimes, Step};

use crate::data::design::Scenario;
use crate::data::scene::Scene;
use std::sync::Arc;

/// What a [`Runner`](crate::Runner) was started with. With it, a capture can be run again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The buildings and where they stand.
    pub scene: Scene,
    /// What was played.
    pub scenario: Scenario,
    /// The seed of the run.
    pub seed: u64,
}

impl Setup {
    /// Keeps none of the scene's own scenarios.
    pub fn new(scene: &Scene, scenario: &Scenario, seed: u64) -> Self {
        let scene = Scene { scenarios: Default::default(), ..scene.clone() };
        Self { scene, scenario: scenario.clone(), seed }
    }
}

/// A capture in memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capture {
    /// What was run.
    pub title: String,
    /// The version of `topple-sim` that recorded it.
    pub version: String,
    /// Nothing if a game stood the buildings itself.
    pub setup: Option<Setup>,
    /// In order.
    pub steps: Vec<Arc<Step>>,
    /// The file ended in the middle of a step, which is left out.
    pub is_cut_off: bool,
}

impl Capture {
    /// One with no steps yet.
    pub fn new(title: impl Into<String>, setup: Option<Setup>) -> Self {
        Self { title: title.into(), version: VERSION.into(), setup, steps: Vec::new(), is_cut_off: false }
    }
}

const VERSION: &str = env!("CARGO_PKG_VERSION");
