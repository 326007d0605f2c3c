//! The impact energy that a building has taken lately, and from what.

use super::causes::Striker;
use crate::data::id::BuildingId;

/// What a building has taken energy from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EnergySource {
    /// Projectiles.
    Shots,
    /// Explosions.
    Blasts,
    /// Rays and sweeps.
    Tools,
    /// The game's bodies, and projectiles that bounce.
    Bodies,
    /// What fell from another building.
    Debris(BuildingId),
}

impl From<Striker> for EnergySource {
    fn from(striker: Striker) -> Self {
        match striker {
            Striker::Shot { .. } => Self::Shots,
            Striker::Blast { .. } => Self::Blasts,
            Striker::Ray | Striker::Sweep | Striker::Remove => Self::Tools,
            Striker::Body { .. } => Self::Bodies,
            Striker::Debris { building, .. } => Self::Debris(building),
        }
    }
}

#[derive(Clone, Default)]
pub struct EnergySum {
    /// The time of each step that had hits, with their source and joules.
    recent: Vec<(f64, EnergySource, f32)>,
    pub total: f64,
}

impl EnergySum {
    pub fn add(&mut self, now_secs: f64, window_secs: f32, source: EnergySource, joules: f32) {
        self.total += f64::from(joules);
        let mut of_this_step = self.recent.iter_mut().rev().take_while(|(time, ..)| *time == now_secs);
        if let Some((.., sum)) = of_this_step.find(|(_, known, _)| *known == source) {
            return *sum += joules;
        }
        self.recent.retain(|(time, ..)| now_secs - time < f64::from(window_secs));
        self.recent.push((now_secs, source, joules));
    }

    pub fn recent(&self, now_secs: f64, window_secs: f32) -> impl Iterator<Item = (EnergySource, f32)> {
        let within = self.recent.iter().filter(move |(time, ..)| now_secs - time < f64::from(window_secs));
        within.map(|&(_, source, joules)| (source, joules))
    }
}
