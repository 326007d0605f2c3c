//! Bakes in the background. The newest request wins.

use crate::document::{BakeCache, BakedScene, Document};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use topple_sim::text::Diagnostic;

type Outcome = Result<BakedScene, Diagnostic>;

#[derive(Default)]
pub struct Baker {
    cache: BakeCache,
    wanted: Option<Document>,
    running: Option<JoinHandle<(BakeCache, Outcome)>>,
}

impl Baker {
    pub fn request(&mut self, document: &Document) {
        self.wanted = Some(document.clone());
    }

    /// The models of the last bake, and the files that they use or lack.
    pub fn model_files(&self) -> BTreeSet<PathBuf> {
        self.cache.model_files().map(Path::to_owned).collect()
    }

    /// Whether the last bakes still hold for this document and its models' files.
    pub fn is_current(&self, document: &Document) -> bool {
        self.cache.covers(document)
    }

    pub fn is_busy(&self) -> bool {
        self.wanted.is_some() || self.running.is_some()
    }

    /// A finished bake, if there is one. During a long gesture it may be a little behind the document.
    pub fn poll(&mut self) -> Option<Outcome> {
        if let Some(finished) = self.running.take_if(|running| running.is_finished()) {
            let crashed =
                |_| (BakeCache::default(), Err(Diagnostic::new("the bake", "it crashed, which is a bug in Topple")));
            let (cache, outcome) = finished.join().unwrap_or_else(crashed);
            self.cache = cache;
            return Some(outcome);
        }
        let document = self.wanted.take_if(|_| self.running.is_none())?;
        if self.cache.covers(&document) {
            return Some(document.bake(&mut self.cache));
        }
        let mut cache = self.cache.clone();
        self.running = Some(std::thread::spawn(move || {
            let outcome = document.bake(&mut cache);
            (cache, outcome)
        }));
        None
    }
}
