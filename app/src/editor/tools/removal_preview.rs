//! Works out in the background what would fall if the remove tool were clicked.

use super::dab::Dab;
use crate::jobs::Job;
use crate::run::Run;
use std::sync::Arc;
use topple_sim::{BuildingId, ChunkId, Structure};

/// Identifies the state of a building by the run's epoch, the building and its revision.
type Revision = (u64, BuildingId, u64);
/// Asks what falls if these chunks are removed.
type Question = (Revision, Vec<ChunkId>);

#[derive(Default)]
pub struct RemovalPreview {
    /// The structure is kept between questions, since under `Stress` each starts from its solution at rest.
    structure: Option<(Revision, Arc<Structure>)>,
    wanted: Option<Question>,
    job: Job<(Question, Vec<ChunkId>)>,
    answered: Option<(Question, Vec<ChunkId>)>,
}

impl RemovalPreview {
    /// Follows the chunks under the remove tool. Call it each frame.
    pub fn update(&mut self, dab: Option<&Dab>, run: &Run) {
        if let Some(finished) = self.job.poll() {
            self.answered = finished.ok();
        }
        self.wanted = None;
        let Some((dab, building)) = dab.and_then(|dab| Some((dab, run.destruction().building(dab.building)?))) else {
            return;
        };
        let revision = (run.epoch, dab.building, building.revision());
        let question = self.wanted.insert((revision, dab.chunks.clone())).clone();
        // The search cannot be interrupted, so a new question waits for the last one to end.
        if self.job.is_running() || self.answer().is_some() {
            return;
        }

        self.structure.take_if(|(known, _)| *known != revision);
        let structure = self.structure.get_or_insert_with(|| (revision, Arc::new(building.structure()))).1.clone();
        self.job.start(move |_| {
            let falling = structure.what_falls(&question.1);
            (question, falling)
        });
    }

    fn answer(&self) -> Option<&[ChunkId]> {
        self.answered
            .as_ref()
            .filter(|(question, _)| Some(question) == self.wanted.as_ref())
            .map(|(_, falling)| &falling[..])
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_running()
    }

    /// Returns the chunks that would fall, sorted.
    pub fn falling(&self) -> &[ChunkId] {
        self.answer().unwrap_or_default()
    }

    pub fn summary(&self, run: &Run) -> Option<String> {
        let ((_, building, _), _) = self.wanted.as_ref()?;
        let archetype = run.destruction().building(*building)?.archetype();
        Some(match self.answer() {
            None => "Working out what would fall".into(),
            Some([]) => "Nothing else would fall".into(),
            Some(falling) => {
                let volume: f32 = falling.iter().map(|&chunk| archetype.chunks()[chunk].solid.volume()).sum();
                format!(
                    "{} more would fall: {:.1}% of the building",
                    falling.len(),
                    f64::from(volume) / archetype.volume() * 100.0
                )
            }
        })
    }
}
