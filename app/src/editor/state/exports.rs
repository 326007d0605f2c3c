//! The export that is under way, and what was found in the last one.

use crate::jobs::Job;
use std::sync::Arc;
use topple_sim::Scene;
use topple_sim::design::Invalid;
use topple_sim::text::Diagnostic;

pub struct Written {
    pub scene: Arc<Scene>,
    pub news: String,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Exports {
    pub writing: Job<Result<Written, Diagnostic>>,
    pub checking: Job<Result<Vec<Diagnostic>, Invalid>>,
    /// These warnings are about the last export.
    pub warnings: Vec<Diagnostic>,
    /// This mirrors the preference to export on every save.
    pub is_on_save: bool,
    /// This mirrors the preference to export `.glb` files.
    pub has_glb: bool,
}

impl Exports {
    pub fn is_busy(&self) -> bool {
        self.writing.is_running() || self.checking.is_running()
    }
}

impl Drop for Exports {
    /// Saving and quitting at once still exports.
    fn drop(&mut self) {
        self.writing.wait();
    }
}
