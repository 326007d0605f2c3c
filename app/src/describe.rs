//! What a run found, in words. The commands and the editor use the same ones.

use topple_sim::design::Expectation;
use topple_sim::{Id, Outcome, Runner, Scene, Violation};

pub fn expectation(expectation: &Expectation) -> String {
    let Expectation::Standing { time, at_least, at_most } = *expectation else { return format!("{expectation:?}") };
    let percent = |share: f32| format!("{}%", (f64::from(share) * 1e4).round() / 100.0);
    let bounds = match (at_least, at_most) {
        (Some(least), Some(most)) => format!("{} to {}", percent(least), percent(most)),
        (Some(least), None) => format!("at least {}", percent(least)),
        (None, most) => format!("at most {}", percent(most.unwrap_or(1.0))),
    };
    format!("{bounds} stands at {time} s")
}

pub fn outcome(outcome: &Outcome) -> String {
    format!("{}; found {:.1}%", expectation(&outcome.expectation), outcome.measured * 100.0)
}

pub fn violation(violation: &Violation, runner: &Runner, scene: &Scene) -> String {
    let piece = violation.piece.and_then(|(id, piece)| {
        let placement = scene.project.placed.get(runner.placed().iter().position(|&placed| placed == id)?)?;
        let building = runner.destruction().building(id)?;
        let part = &building.archetype().parts()[building.archetype().chunks()[building.piece(piece)?.chunk].part];
        Some(format!(", piece {} of `{}` in {}", piece.index(), part.name, placement.building))
    });
    format!("step {}{}: {}", violation.step, piece.unwrap_or_default(), violation.fault)
}
