//! The few numbers by which two results are compared.

use std::sync::Arc;
use topple_sim::Runner;
use topple_sim::capture::Step;

/// A result that an edit has replaced.
pub struct Before {
    pub runner: Runner,
    pub figures: Figures,
}

/// Each figure is a name and a value in words.
#[derive(Clone, PartialEq)]
pub struct Figures(pub [(&'static str, String); 7]);

/// The mean height of the matter of the damaged buildings, or of all if none is, in metres.
pub fn mean_height(runner: &Runner) -> f64 {
    let buildings = || runner.destruction().buildings();
    let is_any_damaged = buildings().any(|building| !building.is_intact());
    let (mut moment, mut volume) = (0.0, 0.0);
    for building in buildings().filter(|building| !(is_any_damaged && building.is_intact())) {
        moment += f64::from(building.mean_height()) * building.archetype().volume();
        volume += building.archetype().volume();
    }
    if volume > 0.0 { moment / volume } else { 0.0 }
}

impl Figures {
    pub fn of(runner: &Runner, records: &[Arc<Step>]) -> Self {
        let destruction = runner.destruction();
        let (counters, so_far) = (destruction.counters(), records.iter().take(destruction.steps() as usize));
        let damaged = || destruction.buildings().filter(|building| !building.is_intact());
        let failed = damaged().flat_map(|building| building.storeys()).filter(|storey| storey.failed);
        Self([
            ("Standing", format!("{:.1}%", runner.standing() * 100.0)),
            ("Mean height", format!("{:.2} m", mean_height(runner))),
            ("Storeys failed", failed.count().to_string()),
            ("Bonds broken", counters.bonds_broken.to_string()),
            ("Loose pieces", damaged().map(|building| building.islands().count()).sum::<usize>().to_string()),
            ("Peak bodies", so_far.map(|step| step.counters.moving).max().unwrap_or(0).to_string()),
            ("Dust", format!("{:.2} m³", counters.dust_volume)),
        ])
    }
}
