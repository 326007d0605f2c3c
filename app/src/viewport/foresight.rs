//! What would fall if the remove tool were clicked, worked out in the background.

use super::dab::Dab;
use crate::run::Run;
use std::sync::Arc;
use std::thread::JoinHandle;
use topple_sim::{BuildingId, ChunkId, Structure};

/// A building at one moment: the run's epoch, the building, and its revision.
type Moment = (u64, BuildingId, u64);
type Question = (Moment, Vec<ChunkId>);

#[derive(Default)]
pub struct Foresight {
    /// Kept between questions, since under `Stress` each starts from its answer at rest.
    structure: Option<(Moment, Arc<Structure>)>,
    wanted: Option<Question>,
    running: Option<(Question, JoinHandle<Vec<ChunkId>>)>,
    answered: Option<(Question, Vec<ChunkId>)>,
}

impl Foresight {
    /// Call it each frame, with what is under the remove tool.
    pub fn update(&mut self, dab: Option<&Dab>, run: &Run) {
        if let Some((question, thread)) = self.running.take_if(|(_, thread)| thread.is_finished()) {
            self.answered = thread.join().ok().map(|falling| (question, falling));
        }
        let asked = dab.and_then(|dab| Some((dab, run.destruction().building(dab.building)?)));
        self.wanted = asked.map(|(dab, building)| ((run.epoch, dab.building, building.revision()), dab.chunks.clone()));
        let is_answered = self.answer().is_some();
        let (Some((_, building)), Some(question), None, false) =
            (asked, self.wanted.clone(), &self.running, is_answered)
        else {
            return;
        };

        self.structure.take_if(|(moment, _)| *moment != question.0);
        let structure = self.structure.get_or_insert_with(|| (question.0, Arc::new(building.structure()))).1.clone();
        let lost = question.1.clone();
        self.running = Some((question, std::thread::spawn(move || structure.what_falls(&lost))));
    }

    fn answer(&self) -> Option<&[ChunkId]> {
        self.answered
            .as_ref()
            .filter(|(question, _)| Some(question) == self.wanted.as_ref())
            .map(|(_, falling)| &falling[..])
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// In order.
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
