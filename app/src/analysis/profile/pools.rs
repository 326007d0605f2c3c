//! Pool sizes that would fit what a run used.

use std::sync::Arc;
use topple_sim::Pool;
use topple_sim::capture::Step;
use topple_sim::design::Budgets;

/// A pool starts to give way at half full, so it needs over twice as many bodies as are ever used.
const HEADROOM: u32 = 2;
const ROUNDED_TO: u32 = 10;

pub struct Suggestion {
    pub name: &'static str,
    pub peak: u32,
    pub size: u32,
    pub suggested: u32,
    pub field: fn(&mut Budgets) -> &mut u32,
}

impl Suggestion {
    /// Returns whether the pool gave way, in which case the run wanted more than its peak shows.
    pub fn was_tight(&self) -> bool {
        self.peak > 0 && self.peak * HEADROOM >= self.size
    }
}

pub fn suggest_pools(steps: &[Arc<Step>], budgets: &Budgets) -> [Suggestion; 4] {
    let of = |name, pool: Option<Pool>, field: fn(&mut Budgets) -> &mut u32| {
        let used = |step: &Arc<Step>| pool.map_or(step.counters.bodies(), |pool| step.counters.in_pool(pool));
        let peak = steps.iter().map(used).max().unwrap_or(0);
        let suggested = (peak * HEADROOM + 1).next_multiple_of(ROUNDED_TO);
        Suggestion {
            name,
            peak,
            size: *field(&mut { *budgets }),
            suggested: suggested.min(topple_sim::limits::MAX_BODIES),
            field,
        }
    };
    [
        of("Small", Some(Pool::Small), |budgets| &mut budgets.small),
        of("Large", Some(Pool::Large), |budgets| &mut budgets.large),
        of("Glass", Some(Pool::Glass), |budgets| &mut budgets.glass),
        of("All bodies", None, |budgets| &mut budgets.bodies),
    ]
}
