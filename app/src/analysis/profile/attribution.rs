//! Sums a capture's costs by building, archetype or material.

use super::milliseconds;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use topple_sim::capture::{Spread, Step};
use topple_sim::design::Platform;
use topple_sim::{Archetype, BuildingId, Cost, Name};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grouping {
    #[default]
    Building,
    Archetype,
    Material,
}

/// Holds the names of a capture's buildings.
pub struct Names<'a>(BTreeMap<BuildingId, (usize, &'a Name, &'a Archetype)>);

impl<'a> Names<'a> {
    pub fn of(steps: &'a [Arc<Step>]) -> Self {
        let mut names = BTreeMap::new();
        for (building, name, archetype) in steps.iter().flat_map(|step| step.arrivals()) {
            let place = names.len();
            names.entry(building).or_insert((place, name, &**archetype));
        }
        Self(names)
    }

    pub fn name(&self, cost: &Cost, grouping: Grouping) -> String {
        let Some(&(place, name, archetype)) = self.0.get(&cost.building) else { return "unknown".into() };
        match grouping {
            Grouping::Building if self.0.len() > 1 => format!("{name} #{place}"),
            Grouping::Building | Grouping::Archetype => name.to_string(),
            Grouping::Material => {
                let material = cost.material.and_then(|material| archetype.materials().get(material));
                material.map_or("(structure)".into(), |material| material.name.to_string())
            }
        }
    }
}

pub struct Share {
    pub name: String,
    pub total: Duration,
    /// The times cover only the steps in which this share was active.
    pub times: Spread,
    pub peak_bodies: u32,
    pub evictions: u32,
    /// The steps in which a building of it took more than the budget for its LOD.
    pub steps_over: u32,
}

/// The costliest first.
pub fn attribute(steps: &[Arc<Step>], grouping: Grouping, platform: &Platform) -> Vec<Share> {
    let names = Names::of(steps);
    // For each name, each active step's time, bodies, evictions and whether it was over.
    let mut all: BTreeMap<String, Vec<(Duration, u32, u32, bool)>> = BTreeMap::new();
    for step in steps {
        let mut sums: BTreeMap<String, (Duration, u32, u32, bool)> = BTreeMap::new();
        for costs in step.costs.chunk_by(|a, b| a.building == b.building) {
            let time = milliseconds(costs.iter().map(|cost| cost.time).sum());
            let is_over = time > f64::from(platform.building[costs[0].lod as usize]);
            for cost in costs {
                let sum = sums.entry(names.name(cost, grouping)).or_default();
                *sum = (sum.0 + cost.time, sum.1 + cost.bodies, sum.2 + cost.evictions, sum.3 || is_over);
            }
        }
        sums.into_iter().for_each(|(name, sum)| all.entry(name).or_default().push(sum));
    }
    let share = |(name, sums): (String, Vec<(Duration, u32, u32, bool)>)| Share {
        name,
        total: sums.iter().map(|sum| sum.0).sum(),
        times: sums.iter().map(|sum| sum.0).collect(),
        peak_bodies: sums.iter().map(|sum| sum.1).max().unwrap_or(0),
        evictions: sums.iter().map(|sum| sum.2).sum(),
        steps_over: sums.iter().filter(|sum| sum.3).count() as u32,
    };
    let mut shares: Vec<Share> = all.into_iter().map(share).collect();
    shares.sort_by_key(|share| std::cmp::Reverse(share.total));
    shares
}
