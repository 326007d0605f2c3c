//! Watches a run, and says of each expectation whether it held.

use crate::api::destruction::Destruction;
use crate::api::net::Meter;
use crate::api::view::BuildingView;
use crate::data::design::{Expectation, Scenario, Subject};
use crate::data::id::BuildingId;
use crate::data::state::PieceState;

/// Shares that differ by less are the same, whatever the rounding.
const SAME_SHARE: f64 = 1e-6;

/// An expectation whose time has come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Its position in the scenario's list.
    pub index: usize,
    /// What was expected.
    pub expectation: Expectation,
    /// What was found: a share that stands, a time in seconds, a count, or a rate in kbit/s. A collapse that never came is infinite.
    pub measured: f64,
    /// Whether they agree.
    pub passed: bool,
}

#[derive(Clone, Default)]
pub struct Judge {
    /// Each open expectation's place, with what has been measured for it so far.
    open: Vec<(usize, f64)>,
    pub outcomes: Vec<Outcome>,
    /// There is one only if the bandwidth is expected to stay low.
    meter: Option<Box<Meter>>,
}

/// A run as far as it has got.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub destruction: &'a Destruction,
    pub placed: &'a [BuildingId],
    pub step_secs: f32,
}

impl<'a> Evidence<'a> {
    pub fn step_at(&self, seconds: f32) -> u64 {
        (f64::from(seconds) / f64::from(self.step_secs)).round() as u64
    }

    pub fn has_reached(&self, seconds: f32) -> bool {
        self.elapsed_steps() >= self.step_at(seconds)
    }

    /// The time so far, in steps of the usual length. A game may have paused or slowed some.
    pub fn elapsed_steps(&self) -> u64 {
        (self.destruction.world().now.secs() / f64::from(self.step_secs)).round() as u64
    }

    /// The buildings that a subject takes in.
    pub fn meant(self, subject: Subject<'a>) -> impl Iterator<Item = BuildingView<'a>> {
        self.destruction.buildings().filter(move |building| {
            subject.building.is_none_or(|name| building.name() == name)
                && subject.placement.is_none_or(|place| self.placed.get(place) == Some(&building.id()))
        })
    }

    pub fn standing(self, subject: Subject<'a>) -> f64 {
        let volumes = |building: BuildingView| {
            let archetype = building.archetype();
            let Some(name) = subject.part else {
                return (building.standing() * archetype.volume(), archetype.volume());
            };
            let parts = building.instance.parts_called(name);
            building.instance.volumes_of(|part| parts.contains(&part))
        };
        let (stands, all) = self.meant(subject).map(volumes).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        if all > 0.0 { stands / all } else { 1.0 }
    }
}

impl Judge {
    pub fn new(scenario: &Scenario) -> Self {
        let open = (0..scenario.expect.len()).map(|index| (index, 0.0)).collect();
        let is_metered = scenario.expect.iter().any(|own| matches!(own, Expectation::Bandwidth { .. }));
        Self { open, outcomes: Vec::with_capacity(scenario.expect.len()), meter: is_metered.then(Box::default) }
    }

    pub fn look(&mut self, scenario: &Scenario, run: Evidence) {
        let (counters, now) = (run.destruction.counters(), run.destruction.world().now.secs());
        let is_over = run.has_reached(scenario.seconds);
        self.meter.iter_mut().for_each(|meter| meter.update(run.destruction));
        self.open.retain_mut(|(index, measured)| {
            let expectation = &scenario.expect[*index];
            let passed = match *expectation {
                Expectation::Standing { time, at_least, at_most, .. } => run.has_reached(time).then(|| {
                    *measured = run.standing(expectation.subject());
                    let [least, most] = [at_least.unwrap_or(0.0), at_most.unwrap_or(1.0)].map(f64::from);
                    (least - SAME_SHARE..=most + SAME_SHARE).contains(measured)
                }),
                Expectation::Collapses { within, .. } => {
                    let is_down = run.standing(expectation.subject()) <= f64::from(Expectation::COLLAPSED);
                    *measured = if is_down { now } else { f64::INFINITY };
                    (is_down || run.has_reached(within)).then_some(is_down)
                }
                Expectation::Settles { within } => {
                    let moves = counters.moving + counters.dropping + counters.scripted + counters.waiting > 0;
                    *measured = if moves { now } else { *measured };
                    is_over.then(|| !moves && run.step_at(*measured as f32) <= run.step_at(within))
                }
                Expectation::PeakBodies { at_most } => {
                    *measured = measured.max(counters.moving.into());
                    is_over.then_some(*measured <= at_most.into())
                }
                Expectation::Bandwidth { at_most } => {
                    *measured = self.meter.as_ref().map_or(0.0, |meter| meter.bandwidth().peak_kbit_per_sec()).into();
                    is_over.then_some(*measured <= at_most.into())
                }
                Expectation::NoEvictions => {
                    *measured = counters.evictions as f64;
                    is_over.then_some(counters.evictions == 0)
                }
                Expectation::StaysClear { region } => {
                    let resting = run.destruction.moved().iter().filter(|moved| moved.state == PieceState::Resting);
                    let pieces =
                        resting.filter_map(|moved| run.destruction.building(moved.building)?.piece(moved.piece));
                    *measured = pieces.filter(|piece| region.contains(piece.centre())).count() as f64;
                    (is_over || *measured > 0.0).then_some(*measured == 0.0)
                }
            };
            let outcome =
                |passed| Outcome { index: *index, expectation: expectation.clone(), measured: *measured, passed };
            self.outcomes.extend(passed.map(outcome));
            passed.is_none()
        });
    }

    /// The first expectation that has failed or must, or that all will pass, once either is sure.
    pub fn foresee(&self, scenario: &Scenario, run: Evidence) -> Option<Verdict> {
        if let Some(failed) = self.outcomes.iter().find(|outcome| !outcome.passed) {
            return Some(Verdict::Fails { expectation: failed.index });
        }
        let mut all_will_pass = true;
        for &(index, measured) in &self.open {
            let expectation = &scenario.expect[index];
            // What has fallen never stands again, and a peak never sinks.
            let (must_fail, must_pass) = match *expectation {
                Expectation::Standing { at_least, at_most, .. } => {
                    let now = run.standing(expectation.subject());
                    let is_low_enough = at_most.is_none_or(|most| now <= f64::from(most));
                    (
                        at_least.is_some_and(|least| now < f64::from(least) - SAME_SHARE),
                        at_least.is_none() && is_low_enough,
                    )
                }
                Expectation::PeakBodies { at_most } => (measured > at_most.into(), false),
                Expectation::Bandwidth { at_most } => (measured > at_most.into(), false),
                Expectation::NoEvictions => (measured > 0.0, false),
                _ => (false, false),
            };
            if must_fail {
                return Some(Verdict::Fails { expectation: index });
            }
            all_will_pass &= must_pass;
        }
        all_will_pass.then_some(Verdict::Passes)
    }
}

/// How a scenario ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every expectation holds.
    Passes,
    /// One does not.
    #[non_exhaustive]
    Fails {
        /// Its place in the scenario's list.
        expectation: usize,
    },
}

impl Verdict {
    /// The place of the expectation that fails, if one does.
    pub fn failure(self) -> Option<usize> {
        if let Self::Fails { expectation } = self { Some(expectation) } else { None }
    }
}
