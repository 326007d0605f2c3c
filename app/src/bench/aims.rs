//! What each case is measured against, and the ratio that it aims to stay under.

use super::Case;
use super::editing::REPLAY_SECS;
use super::kit::sample::Sample;
use std::time::Duration;

pub struct AimResult {
    pub case: Case,
    pub what: &'static str,
    pub ratio: f64,
    pub aim: f64,
}

impl AimResult {
    pub fn is_reached(&self) -> bool {
        self.ratio <= self.aim
    }
}

pub fn aims(results: &[(Case, Sample)]) -> Vec<AimResult> {
    let of = |wanted: Case| results.iter().find(|(case, _)| *case == wanted).map(|(_, sample)| sample);
    let rows = |(case, own): &(Case, Sample)| {
        let (spread, yardstick) = (own.spread(), of(Case::Yardstick)?.spread().p99);
        let times = |a: Duration, b: Duration| a.div_duration_f64(b);
        let time_of = |other: &Sample| times(spread.worst, other.spread().worst);
        let memory_of = |other: &Sample| own.peak_bytes as f64 / other.peak_bytes as f64;
        let p99 = |aim| ("p99 / yardstick", times(spread.p99, yardstick), aim);
        let worst = |aim| ("worst / yardstick", times(spread.worst, yardstick), aim);
        let settled = own.settled_spread().p99;
        let rows = match *case {
            Case::Office { is_voronoi: false } => vec![
                p99(1.0),
                worst(2.0),
                ("Topple's share", own.own_share(), 0.3),
                // A collapse that never settles has not reached it.
                (
                    "settled p99 / moving p99",
                    if settled.is_zero() { 1.0 } else { times(settled, spread.p99) },
                    1.0 / 30.0,
                ),
            ],
            Case::Office { is_voronoi: true } => vec![p99(1.5), worst(2.0)],
            Case::FiveCollapses => vec![p99(1.5)],
            Case::Idle { districts: 1 } => vec![("p99 / yardstick", times(settled, yardstick), 0.01)],
            Case::Idle { .. } => {
                vec![("p99 / that of 300", times(settled, of(Case::Idle { districts: 1 })?.settled_spread().p99), 2.0)]
            }
            Case::Spawn => {
                let naive = of(Case::SpawnEveryChunk)?;
                vec![
                    ("time / every chunk's", time_of(naive), 0.002),
                    ("memory / every chunk's", memory_of(naive), 0.05),
                ]
            }
            Case::Reset => vec![worst(2.0)],
            Case::Bake => vec![worst(100.0)],
            Case::BakeAgain => vec![("time / full bake", time_of(of(Case::Bake)?), 0.1)],
            Case::Replay => vec![("time / real time", spread.worst.as_secs_f64() / f64::from(REPLAY_SECS), 1.0 / 12.0)],
            Case::Scrub => vec![worst(30.0)],
            Case::Scaling { job, is_large: true } => {
                let small = of(Case::Scaling { job, is_large: false })?;
                vec![("time / small", time_of(small), 15.0), ("memory / small", memory_of(small), 12.0)]
            }
            _ => Vec::new(),
        };
        Some(rows.into_iter().map(|(what, ratio, aim)| AimResult { case: *case, what, ratio, aim }).collect::<Vec<_>>())
    };
    results.iter().filter_map(rows).flatten().collect()
}
