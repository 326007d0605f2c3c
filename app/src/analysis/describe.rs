//! What a run found, in words. The commands and the editor use the same ones.

use topple_sim::archetype::Storey;
use topple_sim::design::Expectation;
use topple_sim::{Archetype, Cause, Id, Outcome, Reason, Runner, Striker, Tally, Violation};

/// Writes a quantity to about three digits, with k, M or G before its unit.
pub fn with_prefix(value: f64, unit: &str) -> String {
    let prefixes = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (factor, prefix) = prefixes.into_iter().find(|&(factor, _)| value.abs() >= factor).unwrap_or((1.0, ""));
    let scaled = value / factor;
    let decimals = if scaled.abs() >= 100.0 || prefix.is_empty() { 0 } else { 1 };
    format!("{scaled:.decimals$} {prefix}{unit}")
}

fn subject(expectation: &Expectation) -> Option<String> {
    let about = expectation.subject();
    let owner = match (about.building, about.placement) {
        (Some(building), Some(place)) => Some(format!("{building} #{place}")),
        (None, Some(place)) => Some(format!("placement {place}")),
        (building, None) => building.map(ToString::to_string),
    };
    match (about.part, owner) {
        (Some(part), Some(owner)) => Some(format!("`{part}` in {owner}")),
        (part, owner) => part.map(|part| format!("`{part}`")).or(owner),
    }
}

pub fn expectation(expectation: &Expectation) -> String {
    let percent = |share: f32| format!("{}%", (f64::from(share) * 1e4).round() / 100.0);
    match *expectation {
        Expectation::Standing { time, at_least, at_most, .. } => {
            let bounds = match (at_least, at_most) {
                (Some(least), Some(most)) => format!("{} to {}", percent(least), percent(most)),
                (Some(least), None) => format!("at least {}", percent(least)),
                (None, most) => format!("at most {}", percent(most.unwrap_or(1.0))),
            };
            let of = subject(expectation).map(|subject| format!(" of {subject}")).unwrap_or_default();
            format!("{bounds}{of} stands at {time} s")
        }
        Expectation::Collapses { within, .. } => {
            format!("{} collapses within {within} s", subject(expectation).unwrap_or("the scene".into()))
        }
        Expectation::Settles { within } => format!("debris settles within {within} s"),
        Expectation::PeakBodies { at_most } => format!("at most {at_most} bodies move at once"),
        Expectation::Bandwidth { at_most } => format!("a client is sent at most {at_most} kbit/s"),
        Expectation::NoEvictions => "nothing is evicted".into(),
        Expectation::StaysClear { region } => {
            format!("no rubble lies in the region around {:.1}", region.bounds().center())
        }
        _ => format!("{expectation:?}"),
    }
}

pub fn outcome(outcome: &Outcome) -> String {
    let found = match outcome.expectation {
        Expectation::Standing { .. } => format!("{:.1}%", outcome.measured * 100.0),
        Expectation::Collapses { .. } if outcome.measured.is_infinite() => "it standing".into(),
        Expectation::Collapses { .. } | Expectation::Settles { .. } => format!("{:.2} s", outcome.measured),
        Expectation::Bandwidth { .. } => format!("{:.1} kbit/s", outcome.measured),
        _ => outcome.measured.to_string(),
    };
    format!("{}; found {found}", expectation(&outcome.expectation))
}

pub fn violation(violation: &Violation, runner: &Runner) -> String {
    let piece = violation.piece.and_then(|(id, piece)| {
        let building = runner.destruction().building(id)?;
        let part = &building.archetype().parts()[building.archetype().chunks()[building.piece(piece)?.chunk].part];
        Some(format!(", piece {} of `{}` in {}", piece.index(), part.name, building.name()))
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
        Striker::Shot { mass, speed, .. } => format!("A shot of {mass} kg at {speed:.1} m/s"),
        Striker::Blast { radius, .. } => format!("A blast of {radius} m"),
        Striker::Ray => "A ray".into(),
        Striker::Sweep => "A sweep".into(),
        Striker::Debris { .. } => "Debris".into(),
        Striker::Body { mass, speed, .. } => format!("A body of {mass:.0} kg at {speed:.1} m/s"),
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
        Reason::Hit { by, at, joules, .. } => {
            format!("{} hit {at:.1} with {}", striker(by), with_prefix(joules.into(), "J"))
        }
        Reason::NoPath { chunks: 1, .. } => "It had no path left to an anchor".into(),
        Reason::NoPath { chunks, .. } => format!("{chunks} chunks had no path left to an anchor"),
        Reason::NoUpwardPath => "Upward rule: nothing was left under it".into(),
        Reason::Counter { storey, count, .. } => failed(storey, "Counter", "count", count),
        Reason::Margin { storey, area, .. } => failed(storey, "Margin", "carrying area", area),
        Reason::Overload { kind, stress, limit, .. } => {
            let [stress, limit] = [stress, limit].map(|pascals| with_prefix(pascals.into(), "Pa"));
            format!("Stress rule: {stress} of {}, against a strength of {limit}", format!("{kind:?}").to_lowercase())
        }
        Reason::Felled { joules, threshold, .. } => {
            format!(
                "At LOD2 it took {}, and falls at {}",
                with_prefix(joules.into(), "J"),
                with_prefix(threshold.into(), "J")
            )
        }
        Reason::Released => "Its part was released".into(),
        Reason::Recorded => "A set piece or a save has it so".into(),
        _ => "It came down hard".into(),
    };
    match cause.bonds.len() {
        0 => format!("{what}."),
        1 => format!("{what}. One bond broke."),
        bonds => format!("{what}. {bonds} bonds broke."),
    }
}
