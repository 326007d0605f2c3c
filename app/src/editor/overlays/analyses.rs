//! What some overlays must work out first. In the editor that happens in the background.

use super::Overlay;
use crate::jobs::{Job, Progress};
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};
use topple_sim::{Archetype, BuildingId, BuildingView, ChunkId, Destruction, Id, Load, Structure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Analysis {
    Stress,
    WeakPoints,
}

/// The worst of one chunk's bonds.
#[derive(Clone, Copy, Default)]
pub struct Peak {
    pub utilisation: f32,
    pub load: Load,
}

/// A finding holds what is known about each chunk of one building so far.
pub struct Finding {
    /// The peaks, and whether they are those of a balance.
    pub stress: OnceLock<(Vec<Peak>, bool)>,
    /// The share of the building's volume that falls if the chunk is lost.
    pub falls: Vec<OnceLock<f32>>,
    /// This is set if the analysis was cancelled before it reached every chunk.
    was_cut_short: OnceLock<()>,
}

impl Finding {
    fn new(archetype: &Archetype) -> Arc<Self> {
        let falls = archetype.chunks().iter().map(|_| OnceLock::new()).collect();
        Arc::new(Self { stress: OnceLock::new(), falls, was_cut_short: OnceLock::new() })
    }

    fn work_out(&self, analysis: Analysis, structure: &Structure, in_parallel: bool, progress: &Progress) {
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
        if analysis == Analysis::Stress {
            return;
        }

        // The chunks that carry most come first, since they are what the map is for.
        let mut chunks: Vec<ChunkId> = archetype.chunks().ids().collect();
        chunks.sort_by(|a, b| peaks[b.index()].load.compression.total_cmp(&peaks[a.index()].load.compression));
        let find = |&chunk: &ChunkId| {
            if progress.is_cancelled() {
                _ = self.was_cut_short.set(());
                return;
            }
            let falling = structure.what_falls(&[chunk]);
            let volume: f32 = falling.iter().map(|&fallen| archetype.chunks()[fallen].solid.volume()).sum();
            _ = self.falls[chunk.index()].set(volume.max(0.0) / archetype.volume() as f32);
        };
        // The editor takes one chunk at a time, which keeps that order and leaves the other cores to the physics.
        if in_parallel { chunks.par_iter().for_each(find) } else { chunks.iter().for_each(find) }
    }
}

/// Identifies what a finding is about.
#[derive(Clone)]
struct Request {
    analysis: Analysis,
    archetype: Arc<Archetype>,
    epoch: u64,
    /// An intact building has no damage here, so it shares its finding with others like it.
    damage: Option<(BuildingId, u64)>,
}

impl Request {
    fn of(analysis: Analysis, building: &BuildingView, epoch: u64) -> Self {
        let damage = (!building.is_intact()).then(|| (building.id(), building.revision()));
        Self { analysis, archetype: building.archetype().clone(), epoch, damage }
    }

    fn is(&self, other: &Self) -> bool {
        (self.analysis, self.epoch, self.damage) == (other.analysis, other.epoch, other.damage)
            && Arc::ptr_eq(&self.archetype, &other.archetype)
    }
}

#[derive(Default)]
pub struct Analyses {
    /// The budgets that costs are shown against.
    pub platform: topple_sim::design::Platform,
    /// This is each building's newest finding that has something to show. It may be a little out of date.
    shown: Vec<(BuildingId, Request, Arc<Finding>)>,
    /// The finding that the job is filling in.
    running: Option<(Request, Arc<Finding>)>,
    job: Job<()>,
}

impl Analyses {
    /// Works everything out before it returns.
    pub fn finished(overlay: Option<Overlay>, destruction: &Destruction) -> Self {
        let mut analyses = Self::default();
        let Some(analysis) = overlay.and_then(|overlay| overlay.kind().analysis()) else { return analyses };
        for building in destruction.buildings() {
            let request = Request::of(analysis, &building, 0);
            let finding = analyses.known(&request).unwrap_or_else(|| {
                let finding = Finding::new(building.archetype());
                finding.work_out(analysis, &building.structure(), true, &Progress::default());
                finding
            });
            analyses.shown.push((building.id(), request, finding));
        }
        analyses
    }

    /// Returns the finding that answers a request, if one has something to show.
    fn known(&self, request: &Request) -> Option<Arc<Finding>> {
        let running = self.running.iter().filter(|(_, finding)| finding.stress.get().is_some());
        let shown = self.shown.iter().map(|(_, request, finding)| (request, finding));
        let mut all = shown.chain(running.map(|(request, finding)| (request, finding)));
        all.find(|(known, finding)| known.is(request) && finding.was_cut_short.get().is_none())
            .map(|(_, finding)| finding.clone())
    }

    /// Follows the overlay and the run. Call it each frame, with an `epoch` that changes when the run restarts or is retuned.
    pub fn update(&mut self, overlay: Option<Overlay>, destruction: &Destruction, epoch: u64) {
        let mut wanted = Vec::new();
        if let Some(analysis) = overlay.and_then(|overlay| overlay.kind().analysis()) {
            wanted.extend(destruction.buildings().map(|building| (building, Request::of(analysis, &building, epoch))));
        }
        let finished = self.job.poll().and_then(|_| self.running.clone());

        let mut next = None;
        let mut shown = Vec::new();
        for (building, request) in &wanted {
            let id = building.id();
            if let Some(finding) = self.known(request) {
                shown.push((id, request.clone(), finding));
                continue;
            }
            next = next.or(Some((building, request)));
            // While a brush or a collapse keeps changing the building, the last answer is better than none.
            let own = self.shown.iter().filter(|(known, ..)| *known == id);
            let old = own.map(|(_, request, finding)| (request.clone(), finding.clone()));
            let fits = |(old, _): &(Request, _)| {
                old.archetype.chunks().len() == request.archetype.chunks().len()
                    && old.damage.is_none_or(|(of, _)| of == id)
            };
            let stand_in = finished.clone().into_iter().chain(old).find(fits);
            shown.extend(stand_in.map(|(request, finding)| (id, request, finding)));
        }
        self.shown = shown;

        if let (Some((running, _)), Some(progress)) = (&self.running, self.job.progress()) {
            // The stress solve cannot be interrupted, so the next analysis waits for this one to end.
            if !wanted.iter().any(|(_, request)| request.is(running)) {
                progress.cancel();
            }
        } else if let Some((building, request)) = next {
            let (finding, structure, analysis) =
                (Finding::new(building.archetype()), building.structure(), request.analysis);
            self.running = Some((request.clone(), finding.clone()));
            self.job.start(move |progress| finding.work_out(analysis, &structure, false, progress));
        } else {
            self.running = None;
        }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_running()
    }

    pub(super) fn of(&self, building: BuildingId) -> Option<Arc<Finding>> {
        self.shown.iter().find(|(id, ..)| *id == building).map(|(.., finding)| finding.clone())
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Finding> {
        self.shown.iter().map(|(.., finding)| &**finding)
    }
}
