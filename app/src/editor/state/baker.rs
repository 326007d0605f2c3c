//! Keeps the scene's bake up to date with the document, in the background.

use crate::jobs::Job;
use crate::project::document::{BakeCache, BakedScene, Document};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use topple_sim::text::Diagnostic;

type Outcome = Result<BakedScene, Diagnostic>;

#[derive(Default)]
pub struct Baker {
    cache: BakeCache,
    /// The newest document, until its bake starts.
    wanted: Option<Document>,
    /// The document that the job is baking.
    baking: Option<Document>,
    /// A cancelled bake has no outcome, but still hands back its cache for the next one.
    job: Job<(BakeCache, Option<Outcome>)>,
}

impl Baker {
    pub fn request(&mut self, document: &Document) {
        self.wanted = Some(document.clone());
    }

    /// Returns the models of the last bake, and the files that they use or lack.
    pub fn model_files(&self) -> BTreeSet<PathBuf> {
        self.cache.model_files().map(Path::to_owned).collect()
    }

    /// Returns whether the last bakes still hold for this document and its models' files.
    pub fn is_current(&self, document: &Document) -> bool {
        self.cache.covers(document)
    }

    pub fn is_busy(&self) -> bool {
        self.wanted.is_some() || self.job.is_running()
    }

    /// Returns a bake that has just finished, and starts or cancels work as needed.
    ///
    /// A drag makes every bake stale within a frame. Bakes are left to finish during one, or it would show nothing.
    pub fn poll(&mut self, is_dragging: bool) -> Option<Outcome> {
        if let Some(finished) = self.job.poll() {
            let (cache, outcome) = finished.unwrap_or_else(|crash| {
                (BakeCache::default(), Some(Err(Diagnostic::new("the bake", crash.to_string()))))
            });
            self.cache = cache;
            self.baking = None;
            if outcome.is_some() {
                return outcome;
            }
        }
        if let Some(progress) = self.job.progress() {
            if !is_dragging && self.cache.is_bake_stale(self.baking.as_ref()?, self.wanted.as_ref()?) {
                progress.cancel();
            }
            return None;
        }

        let document = self.wanted.take()?;
        if self.cache.covers(&document) {
            return Some(document.bake(&mut self.cache));
        }
        let mut cache = self.cache.clone();
        self.baking = Some(document.clone());
        self.job.start(move |progress| {
            let outcome = document.bake_with_progress(&mut cache, progress.bake());
            (cache, (!progress.is_cancelled()).then_some(outcome))
        });
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::{Duration, Instant};
    use topple_sim::design::{Building, Layout, Rule};

    /// A slab of `cells` by `cells` chunks, whose bake takes longer the more there are.
    fn slab(cells: u16, change: impl FnOnce(&mut Building)) -> Document {
        let mut document = Document::open(Path::new("five-walls")).unwrap();
        document.scenarios.clear();
        document.project.edit().placed.clear();
        let (name, mut file) = document.buildings.pop_first().unwrap();
        *file.edit() = crate::project::edits::buildings::plot();
        file.edit().parts[0].layout = Some(Layout::Grid { cell: 8.0 / f32::from(cells) });
        change(file.edit());
        document.buildings = [(name, file)].into();
        document
    }

    fn chunks(outcome: Outcome) -> usize {
        outcome.unwrap().scene.buildings.values().next().unwrap().archetype.chunks().len()
    }

    /// Starts a slow bake, asks for `next`, and returns the number of chunks in each scene that is handed over.
    fn shown_after(next: &Document, is_dragging: bool) -> Vec<usize> {
        let mut baker = Baker::default();
        baker.request(&slab(64, |_| {}));
        assert!(baker.poll(is_dragging).is_none());
        baker.request(next);
        let mut shown = Vec::new();
        while baker.is_busy() {
            shown.extend(baker.poll(is_dragging).map(chunks));
            std::thread::sleep(Duration::from_millis(1));
        }
        shown
    }

    #[test]
    fn a_stale_bake_is_cancelled_unless_a_drag_is_going_on() {
        let coarse = slab(4, |_| {});
        assert_eq!(shown_after(&coarse, false), [12]);
        assert!(matches!(shown_after(&coarse, true)[..], [(3000..), 12]));
    }

    #[test]
    fn a_change_of_tuning_does_not_cancel_the_cutting() {
        let retuned = slab(64, |building| building.support = vec![Rule::Upward]);
        assert!(matches!(shown_after(&retuned, false)[..], [(3000..), (3000..)]));
    }

    #[test]
    fn a_drag_that_edits_in_every_frame_keeps_showing_results() {
        let (mut baker, mut shown, started) = (Baker::default(), 0, Instant::now());
        let mut document = slab(16, |_| {});
        while shown < 3 {
            assert!(started.elapsed() < Duration::from_secs(60), "only {shown} bakes were shown");
            document.buildings.values_mut().for_each(|file| file.edit().seed += 1);
            baker.request(&document);
            shown += baker.poll(true).map(chunks).iter().count();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[test]
    fn cancelling_stops_the_bake_itself() {
        let progress = crate::jobs::Progress::default();
        progress.cancel();
        let error = slab(64, |_| {}).bake_with_progress(&mut BakeCache::default(), progress.bake()).unwrap_err();
        assert!(error.cause.contains("cancelled"), "{error}");
    }
}
