//! Makes a failing case smaller, for as long as it fails in the same way.

use super::case::Case;
use super::play::{Kind, play};

pub fn shrink(mut case: Case, kind: Kind) -> Case {
    let mut next = 0;
    let mut tried_in_vain = 0;
    loop {
        let mut candidates = simpler(&case);
        if tried_in_vain >= candidates.len() {
            return case;
        }
        next %= candidates.len();
        let candidate = candidates.swap_remove(next);
        if play(&candidate).is_err_and(|failure| failure.kind == kind) {
            (case, tried_in_vain) = (candidate, 0);
        } else {
            next += 1;
            tried_in_vain += 1;
        }
    }
}

/// Every case that has one thing less, or one more thing at its default.
fn simpler(case: &Case) -> Vec<Case> {
    let mut found = Vec::new();
    let mut each = |count: usize, change: &dyn Fn(&mut Case, usize)| {
        for index in 0..count {
            let mut other = case.clone();
            change(&mut other, index);
            found.extend((other != *case).then_some(other));
        }
    };
    each(case.project.placed.len(), &|case, index| {
        _ = case.buildings.remove(&case.project.placed.remove(index).building)
    });
    each(case.changes.len(), &|case, index| _ = case.changes.remove(index));
    each(case.scenario.actors.len(), &|case, index| _ = case.scenario.actors.remove(index));
    each(case.scenario.actions.len(), &|case, index| _ = case.scenario.actions.remove(index));
    each(1, &|case, _| case.steps_per_second = 60.0);
    each(1, &|case, _| case.project.budgets = Default::default());
    each(1, &|case, _| case.project.lifecycle = Default::default());
    each(case.project.scenery.len(), &|case, index| {
        case.project.scenery.remove(index);
        case.project.ground = Some(0.0);
    });
    each(case.project.placed.len(), &|case, index| case.project.placed[index].yaw_degrees = 0.0);
    each(case.project.placed.len(), &|case, index| case.project.placed[index].scale = 1.0);
    for (name, design) in &case.buildings {
        each(design.support.len(), &|case, index| {
            _ = case.buildings.entry(name.clone()).or_default().support.remove(index)
        });
        each(design.parts.len(), &|case, index| {
            _ = case.buildings.entry(name.clone()).or_default().parts.remove(index)
        });
    }
    found
}
