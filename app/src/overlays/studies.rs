//! What some overlays must work out first. In the editor that happens in the background.

use super::Overlay;
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use topple_sim::{Archetype, BuildingId, BuildingView, ChunkId, Destruction, Id, Load, Structure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Study {
    Stress,
    WeakPoints,
}

/// The worst of one chunk's bonds.
#[derive(Clone, Copy, Default)]
pub struct Peak {
    pub utilisation: f32,
    pub load: Load,
}

/// What has been found about one building so far, for each chunk.
pub struct Finding {
    /// The peaks, and whether they are those of a balance.
    pub stress: OnceLock<(Vec<Peak>, bool)>,
    /// The share of the building's volume that falls if the chunk is lost.
    pub falls: Vec<OnceLock<f32>>,
    is_cancelled: AtomicBool,
}

impl Finding {
    fn new(archetype: &Archetype) -> Arc<Self> {
        let falls = archetype.chunks().iter().map(|_| OnceLock::new()).collect();
        Arc::new(Self { stress: OnceLock::new(), falls, is_cancelled: AtomicBool::new(false) })
    }

    fn work_out(&self, study: Study, structure: &Structure, in_parallel: bool) {
        let archetype = structure.archetype();
        let mut peaks = vec![Peak::default(); archetype.chunks().len()];
        for (bond, stress) in archetype.bonds().iter().zip(structure.settled_stress().iter()) {
            for peak in bond.chunks.map(Id::index) {
                let Peak { utilisation, load } = &mut peaks[peak];
                *utilisation = utilisation.max(stress.utilisation.ratio);
                load.compression = load.compression.max(stress.load.compression);
                load.tension = load.tension.max(stress.load.tension);
                load.shear = load.shear.max(stress.load.shear);
            }
        }
        let (peaks, _) = self.stress.get_or_init(|| (peaks, structure.is_balanced()));
        if study == Study::Stress {
            return;
        }

        // The chunks that carry most come first, since they are what the map is for.
        let mut chunks: Vec<ChunkId> = archetype.chunks().ids().collect();
        chunks.sort_by(|a, b| peaks[b.index()].load.compression.total_cmp(&peaks[a.index()].load.compression));
        let find = |&chunk: &ChunkId| {
            if !self.is_cancelled.load(Ordering::Relaxed) {
                let volume: f32 = structure
                    .what_falls(&[chunk])
                    .iter()
                    .map(|&fallen| archetype.chunks()[fallen].solid.volume())
                    .sum();
                _ = self.falls[chunk.index()].set(volume.max(0.0) / archetype.volume() as f32);
            }
        };
        // The editor's physics runs on the same pool, and must not queue behind this.
        if in_parallel { chunks.par_iter().for_each(find) } else { chunks.iter().for_each(find) }
    }
}

/// What a finding is of.
#[derive(Clone)]
struct Subject {
    study: Study,
    archetype: Arc<Archetype>,
    epoch: u64,
    /// Nothing for an intact building, which shares its finding with others like it.
    damage: Option<(BuildingId, u64)>,
}

impl Subject {
    fn of(study: Study, building: &BuildingView, epoch: u64) -> Self {
        let damage = (!building.is_intact()).then(|| (building.id(), building.revision()));
        Self { study, archetype: building.archetype().clone(), epoch, damage }
    }

    fn is(&self, other: &Self) -> bool {
        (self.study, self.epoch, self.damage) == (other.study, other.epoch, other.damage)
            && Arc::ptr_eq(&self.archetype, &other.archetype)
    }
}

#[derive(Default)]
pub struct Studies {
    /// The budgets that costs are shown against.
    pub platform: topple_sim::design::Platform,
    /// Each building's newest finding that has something to show. It may be a little out of date.
    shown: Vec<(BuildingId, Subject, Arc<Finding>)>,
    running: Option<(Subject, Arc<Finding>, JoinHandle<()>)>,
}

impl Studies {
    /// Works everything out before it returns.
    pub fn finished(overlay: Option<Overlay>, destruction: &Destruction) -> Self {
        let mut studies = Self::default();
        let Some(study) = overlay.and_then(|overlay| overlay.reading().study()) else { return studies };
        for building in destruction.buildings() {
            let subject = Subject::of(study, &building, 0);
            let finding = studies.known(&subject).unwrap_or_else(|| {
                let finding = Finding::new(building.archetype());
                finding.work_out(study, &building.structure(), true);
                finding
            });
            studies.shown.push((building.id(), subject, finding));
        }
        studies
    }

    fn known(&self, subject: &Subject) -> Option<Arc<Finding>> {
        let running = self.running.iter().filter(|(_, finding, _)| finding.stress.get().is_some());
        let all = self
            .shown
            .iter()
            .map(|(_, subject, finding)| (subject, finding))
            .chain(running.map(|(subject, finding, _)| (subject, finding)));
        all.filter(|(_, finding)| !finding.is_cancelled.load(Ordering::Relaxed))
            .find(|(known, _)| known.is(subject))
            .map(|(_, finding)| finding.clone())
    }

    /// Call it each frame. `epoch` must change whenever the run is restarted or retuned.
    pub fn update(&mut self, overlay: Option<Overlay>, destruction: &Destruction, epoch: u64) {
        let study = overlay.and_then(|overlay| overlay.reading().study());
        let wanted: Vec<_> = study
            .iter()
            .flat_map(|&study| {
                destruction.buildings().map(move |building| (building, Subject::of(study, &building, epoch)))
            })
            .collect();
        let finished = self
            .running
            .as_ref()
            .filter(|(.., thread)| thread.is_finished())
            .map(|(subject, finding, _)| (subject.clone(), finding.clone()));

        let mut next = None;
        let mut shown = Vec::new();
        for (building, subject) in &wanted {
            let id = building.id();
            if let Some(finding) = self.known(subject) {
                shown.push((id, subject.clone(), finding));
                continue;
            }
            next = next.or(Some((building, subject)));
            // While a brush or a collapse keeps changing it, the last answer is better than none.
            let old = self
                .shown
                .iter()
                .filter(|(known, ..)| *known == id)
                .map(|(_, subject, finding)| (subject.clone(), finding.clone()));
            let fits = |(old, _): &(Subject, _)| {
                old.archetype.chunks().len() == subject.archetype.chunks().len()
                    && old.damage.is_none_or(|(of, _)| of == id)
            };
            shown.extend(
                finished.clone().into_iter().chain(old).find(fits).map(|(subject, finding)| (id, subject, finding)),
            );
        }
        self.shown = shown;

        self.running.take_if(|_| finished.is_some());
        match (&self.running, next) {
            (Some((running, finding, _)), _) if !wanted.iter().any(|(_, subject)| subject.is(running)) => {
                finding.is_cancelled.store(true, Ordering::Relaxed);
            }
            (None, Some((building, subject))) => {
                let (finding, structure, study) =
                    (Finding::new(building.archetype()), building.structure(), subject.study);
                let theirs = finding.clone();
                self.running = Some((
                    subject.clone(),
                    finding,
                    std::thread::spawn(move || theirs.work_out(study, &structure, false)),
                ));
            }
            _ => {}
        }
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    pub(super) fn of(&self, building: BuildingId) -> Option<Arc<Finding>> {
        self.shown.iter().find(|(id, ..)| *id == building).map(|(.., finding)| finding.clone())
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Finding> {
        self.shown.iter().map(|(.., finding)| &**finding)
    }
}
