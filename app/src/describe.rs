//! What a run found, in words. The commands and the editor use the same ones.

use crate::ui::with_prefix;
use topple_sim::archetype::Storey;
use topple_sim::design::Expectation;
use topple_sim::{Archetype, Cause, Id, Outcome, Reason, Runner, Scene, Striker, Tally, Violation};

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

pub fn storey(storey: &Storey) -> String {
    match &storey.unit {
        Some(unit) if storey.number == 1 => unit.to_string(),
        Some(unit) => format!("{unit}, storey {}", storey.number),
        None => format!("Storey {}", storey.number),
    }
}

fn striker(striker: Striker) -> String {
    match striker {
        Striker::Shot { mass, speed } => format!("A shot of {mass} kg at {speed:.1} m/s"),
        Striker::Blast { radius } => format!("A blast of {radius} m"),
        Striker::Ray => "A ray".into(),
        Striker::Sweep => "A sweep".into(),
        Striker::Debris { .. } => "Debris".into(),
        Striker::Body { mass, speed } => format!("A body of {mass:.0} kg at {speed:.1} m/s"),
        _ => "The remove action".into(),
    }
}

/// `archetype` is that of the building in which it acted.
pub fn cause(cause: &Cause, archetype: &Archetype) -> String {
    let failed = |id, rule: &str, what: &str, tally: Tally| {
        let (left, least) = (tally.share() * 100.0, tally.fails_under.unwrap_or(0.0) * 100.0);
        format!(
            "{rule} rule: {} had {left:.1}% of its {what} left, and needs {least:.1}%",
            storey(&archetype.storeys()[id])
        )
    };
    let what = match cause.reason {
        Reason::Hit { by: Striker::Remove, at, .. } => format!("Chunks were removed at {at:.1}"),
        Reason::Hit { by, at, joules } => {
            format!("{} hit {at:.1} with {}", striker(by), with_prefix(joules.into(), "J"))
        }
        Reason::NoPath { chunks: 1 } => "It had no path left to an anchor".into(),
        Reason::NoPath { chunks } => format!("{chunks} chunks had no path left to an anchor"),
        Reason::NoUpwardPath => "Upward rule: nothing was left under it".into(),
        Reason::Counter { storey, count } => failed(storey, "Counter", "count", count),
        Reason::Margin { storey, area } => failed(storey, "Margin", "carrying area", area),
        Reason::Overload { kind, stress, limit, .. } => {
            let [stress, limit] = [stress, limit].map(|pascals| with_prefix(pascals.into(), "Pa"));
            format!("Stress rule: {stress} of {}, against a strength of {limit}", format!("{kind:?}").to_lowercase())
        }
        Reason::Felled { joules, threshold } => {
            format!(
                "At LOD2 it took {}, and falls at {}",
                with_prefix(joules.into(), "J"),
                with_prefix(threshold.into(), "J")
            )
        }
        _ => "It came down hard".into(),
    };
    match cause.bonds.len() {
        0 => format!("{what}."),
        1 => format!("{what}. One bond broke."),
        bonds => format!("{what}. {bonds} bonds broke."),
    }
}
