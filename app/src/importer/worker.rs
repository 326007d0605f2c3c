//! Reads and bakes a model in the background. A new plan cancels the bake of the last.

use crate::import::{Opened, Plan};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use topple_sim::design::MaterialLibrary;
use topple_sim::text::Diagnostic;
use topple_sim::{Bake, Oven, Progress};

pub enum Done {
    Read(Box<Opened>),
    Baked(Box<Bake>),
}

type Outcome = Result<Done, Diagnostic>;

#[derive(Default)]
pub struct Worker {
    oven: Oven,
    progress: Arc<Progress>,
    running: Option<JoinHandle<(Oven, Outcome)>>,
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Worker {
    fn start(&mut self, work: impl FnOnce(&mut Oven, &Progress) -> Outcome + Send + 'static) {
        std::mem::take(&mut self.progress).cancel();
        let (mut oven, progress) = (self.oven.clone(), self.progress.clone());
        self.running = Some(std::thread::spawn(move || {
            let outcome = work(&mut oven, &progress);
            (oven, outcome)
        }));
    }

    pub fn read(&mut self, path: PathBuf) {
        self.start(move |_, _| Opened::read(&path).map(|opened| Done::Read(opened.into())));
    }

    pub fn bake(&mut self, opened: Arc<Opened>, plan: Plan, library: MaterialLibrary) {
        self.start(move |oven, progress| {
            opened.bake(&plan, &library, oven, progress).map(|bake| Done::Baked(bake.into()))
        });
    }

    /// From 0 to 1, while there is work.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|_| self.progress.share())
    }

    pub fn poll(&mut self) -> Option<Outcome> {
        let crashed = |_| (Oven::default(), Err(Diagnostic::new("the import", "it crashed, which is a bug in Topple")));
        let (oven, outcome) = self.running.take_if(|running| running.is_finished())?.join().unwrap_or_else(crashed);
        self.oven = oven;
        Some(outcome)
    }
}
