//! Everything that decides how a run goes.

use std::sync::Arc;
use topple_sim::capture::Capture;
use topple_sim::design::{Project, Scenario};
use topple_sim::{Name, Scene};

#[derive(Clone, Default)]
pub struct Script {
    /// The run starts with this scene.
    pub scene: Arc<Scene>,
    /// The scene from each of these steps on, in order. They differ from it only in what can change live.
    pub retunes: Vec<(u64, Arc<Scene>)>,
    pub scenario: Arc<Scenario>,
    /// Cosmetic debris is simulated on the graphics card.
    pub uses_gpu: bool,
    /// A recording is played in place of all the other fields.
    pub recording: Option<Arc<Capture>>,
}

impl Script {
    pub fn latest_scene(&self) -> &Arc<Scene> {
        self.retunes.last().map_or(&self.scene, |(_, scene)| scene)
    }

    /// Makes the scene hold from `step` on.
    pub fn retune(&mut self, step: u64, scene: Arc<Scene>) {
        self.retunes.retain(|&(from, _)| from < step);
        if step == 0 { self.scene = scene } else { self.retunes.push((step, scene)) }
    }

    /// The first step in which the scenes or recordings differ. The scenarios are the runner's to compare.
    pub fn first_difference(&self, other: &Self) -> Option<u64> {
        let is_same_recording = self.recording.as_ref().map(Arc::as_ptr) == other.recording.as_ref().map(Arc::as_ptr);
        let is_same_start = Arc::ptr_eq(&self.scene, &other.scene) && self.uses_gpu == other.uses_gpu;
        if !is_same_recording || (self.recording.is_none() && !is_same_start) {
            return Some(0);
        }
        let same =
            self.retunes.iter().zip(&other.retunes).take_while(|(a, b)| a.0 == b.0 && Arc::ptr_eq(&a.1, &b.1)).count();
        self.retunes[same..].iter().chain(&other.retunes[same..]).map(|&(step, _)| step).min()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Difference {
    /// No run can tell the two scenes apart.
    Nothing,
    /// A run can take it in as it goes.
    Tuning,
    Structure,
}

pub fn difference(old: &Scene, new: &Scene) -> Difference {
    let simulated = |project: &Project| {
        let mut project = project.clone();
        project.platforms.clear();
        project.placed.iter_mut().for_each(|placement| (placement.name, placement.group) = (None, None));
        for scenery in &mut project.scenery {
            scenery.rename(Name::default());
            scenery.regroup(None);
        }
        project
    };
    let fixed = |project: &Project| {
        let mut fixed = simulated(project);
        fixed.budgets = Default::default();
        fixed.lod = Default::default();
        fixed.lifecycle = Default::default();
        fixed.energy_seconds = 0.0;
        fixed.placed.iter_mut().for_each(|placement| placement.overrides = Default::default());
        fixed
    };
    let mut names = new.project.placed.iter().map(|placement| &placement.building);
    let is_same_bake = |name: &Name| Arc::ptr_eq(&old.buildings[name].archetype, &new.buildings[name].archetype);
    let has_same_surfaces = old.surfaces.values().map(Arc::as_ptr).eq(new.surfaces.values().map(Arc::as_ptr));
    if fixed(&old.project) != fixed(&new.project) || !has_same_surfaces || !names.clone().all(is_same_bake) {
        Difference::Structure
    } else if simulated(&old.project) == simulated(&new.project)
        && names.all(|name| old.buildings[name].tuning == new.buildings[name].tuning)
    {
        Difference::Nothing
    } else {
        Difference::Tuning
    }
}
