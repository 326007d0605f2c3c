//! What the profiler and the commands make of a capture's steps.

mod attribution;
pub mod export;
mod pools;

pub use attribution::{Grouping, Names, Share, attribute};
pub use pools::suggest_pools;

use std::sync::Arc;
use std::time::Duration;
use topple_sim::capture::{Spread, Step};
use topple_sim::design::{Platform, Project};
use topple_sim::{Name, Phase};

/// Destruction is taken to go on for this many seconds after a bond last broke.
const DESTRUCTION_LINGERS_SECS: f64 = 0.5;

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// Lists the built-in platforms, with the project's changes to them, and then the project's own.
pub fn platforms(project: &Project) -> Vec<(Name, Platform)> {
    let mut all = Platform::built_in();
    for (name, platform) in &project.platforms {
        match all.iter_mut().find(|(known, _)| known == name) {
            Some((_, built_in)) => *built_in = *platform,
            None => all.push((name.clone(), *platform)),
        }
    }
    all
}

pub fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Damage => "Damage",
        Phase::Islands => "Islands",
        Phase::Stress => "Stress",
        Phase::Collapse => "Collapse",
        Phase::Debris => "Debris",
        _ => "Physics",
    }
}

/// Each kind of work has a budget line of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Structure,
    Debris,
    Physics,
    Particles,
}

impl Work {
    /// The kinds are listed in the order in which they are stacked.
    pub const ALL: [Self; 4] = [Self::Structure, Self::Debris, Self::Physics, Self::Particles];

    /// Returns the time that this work took. Particles have none in a step that was not drawn.
    pub fn time(self, step: &Step) -> Option<Duration> {
        match self {
            Self::Structure => Some(step.timings.total() - step.timings[Phase::Debris] - step.timings[Phase::Physics]),
            Self::Debris => Some(step.timings[Phase::Debris]),
            Self::Physics => Some(step.timings[Phase::Physics]),
            Self::Particles => step.frame.map(|frame| frame.particles),
        }
    }

    /// Returns this work's budget, in milliseconds.
    pub fn budget(self, platform: &mut Platform) -> &mut f32 {
        match self {
            Self::Structure => &mut platform.structure,
            Self::Debris => &mut platform.debris,
            Self::Physics => &mut platform.physics,
            Self::Particles => &mut platform.particles,
        }
    }
}

/// A period says what the debris is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Destruction,
    Settling,
    Settled,
}

impl Period {
    pub const ALL: [Self; 3] = [Self::Destruction, Self::Settling, Self::Settled];

    /// That of each step.
    pub fn of(steps: &[Arc<Step>]) -> Vec<Self> {
        let (mut broken, mut broke_at) = (steps.first().map_or(0, |first| first.counters.bonds_broken), f64::MIN);
        let period = |step: &Arc<Step>| {
            if std::mem::replace(&mut broken, step.counters.bonds_broken) < broken {
                broke_at = step.seconds;
            }
            if step.seconds - broke_at < DESTRUCTION_LINGERS_SECS {
                Self::Destruction
            } else if step.counters.moving + step.counters.dropping > 0 {
                Self::Settling
            } else {
                Self::Settled
            }
        };
        steps.iter().map(period).collect()
    }
}

/// One line of the profiler's table.
pub struct Line {
    pub name: &'static str,
    /// The budget line that it is, or is part of.
    pub work: Option<Work>,
    pub is_part: bool,
    /// There is no spread if no step has this line.
    pub spread: Option<Spread>,
}

/// The steps of one period, or all.
pub fn lines(steps: &[Arc<Step>], period: Option<Period>) -> Vec<Line> {
    let periods = Period::of(steps);
    let line = |name, work, is_part, time: &dyn Fn(&Step) -> Option<Duration>| {
        let within = steps.iter().zip(&periods).filter(|(_, of)| period.is_none_or(|period| period == **of));
        let times: Vec<Duration> = within.filter_map(|(step, _)| time(step)).collect();
        Line { name, work, is_part, spread: (!times.is_empty()).then(|| times.into_iter().collect()) }
    };
    let whole = |name, work: Work| line(name, Some(work), false, &|step| work.time(step));
    let parts = [Phase::Damage, Phase::Islands, Phase::Stress, Phase::Collapse]
        .map(|phase| line(phase_name(phase), Some(Work::Structure), true, &|step| Some(step.timings[phase])));
    let mut lines =
        vec![line("Step", None, false, &|step| Some(step.timings.total())), whole("Structure", Work::Structure)];
    lines.extend(parts);
    lines.extend([whole("Debris", Work::Debris), whole("Physics", Work::Physics), whole("Particles", Work::Particles)]);
    lines.push(line("Rendering", None, false, &|step| Some(step.frame?.rendering)));
    lines.push(line("GPU debris", None, false, &|step| step.counters.gpu_time));
    lines
}
