//! What each case is measured against, and the ratio that it aims to stay under.

use super::Case;
use super::editing::REPLAY_SECS;
use super::kit::sample::Sample;
use std::time::Duration;
use topple_sim::STEP_SECS;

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

pub fn aims(results: &[(Case, Sample)], threads: usize) -> Vec<AimResult> {
    let of = |wanted: Case| results.iter().find(|(case, _)| *case == wanted).map(|(_, sample)| sample);
    let rows = |(case, own): &(Case, Sample)| {
        let (spread, yardstick) = (own.spread(), of(Case::Yardstick)?.spread().p99);
        let times = |a: Duration, b: Duration| a.div_duration_f64(b);
        let time_of = |other: &Sample| times(spread.worst, other.spread().worst);
        let memory_of = |other: &Sample| own.peak_bytes as f64 / other.peak_bytes as f64;
        let p99 = |aim| ("p99 / yardstick", times(spread.p99, yardstick), aim);
        let worst = |aim| ("worst / yardstick", times(spread.worst, yardstick), aim);
        let megabytes = |aim| ("megabytes", own.peak_bytes as f64 / 1e6, aim);
        let settled = own.settled_spread().p99;
        let rows = match *case {
            Case::Office { is_voronoi: false } => vec![
                p99(1.0),
                worst(1.5),
                ("Topple's share", own.own_share(), 0.3),
                // A collapse that never settles has not reached it.
                (
                    "settled p99 / moving p99",
                    if settled.is_zero() { 1.0 } else { times(settled, spread.p99) },
                    1.0 / 30.0,
                ),
            ],
            Case::Office { is_voronoi: true } => vec![p99(1.25), worst(2.0)],
            Case::House => vec![p99(1.0), worst(1.5)],
            Case::FiveCollapses => vec![p99(1.5), worst(2.0)],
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
            Case::Replay => {
                let aim = if threads == 1 { 1.0 / 6.0 } else { 1.0 / 10.0 };
                vec![("time / real time", spread.worst.as_secs_f64() / f64::from(REPLAY_SECS), aim), megabytes(150.0)]
            }
            Case::Scrub { is_whole: false } => {
                vec![("worst / a frame", spread.worst.as_secs_f64() / f64::from(STEP_SECS), 1.0), megabytes(200.0)]
            }
            Case::Scaling { job, is_large: true } => {
                let small = of(Case::Scaling { job, is_large: false })?;
                vec![("time / small", time_of(small), 12.0), ("memory / small", memory_of(small), 12.0)]
            }
            _ => Vec::new(),
        };
        Some(rows.into_iter().map(|(what, ratio, aim)| AimResult { case: *case, what, ratio, aim }).collect::<Vec<_>>())
    };
    results.iter().filter_map(rows).flatten().collect()
}
