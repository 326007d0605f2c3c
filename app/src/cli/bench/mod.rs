//! `topple bench`.

mod adapter;

use super::output::{Report, Status};
use super::times;
use crate::analysis::profile::phase_name;
use crate::bench::kit::sample::{Failure, Sample};
use crate::bench::{self, Case, Group, drawing, gpu};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::{Value, json};
use std::time::Duration;
use topple_sim::Phase;
use topple_sim::capture::Spread;
use topple_sim::text::Diagnostic;

#[derive(clap::Args)]
pub struct Args {
    /// What to measure beside the yardstick [default: everything but gpu and draw]
    groups: Vec<Group>,
    /// [default: one, and then one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Each step's time is the least of this many runs
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=100))]
    rounds: u32,
    /// The largest pile of the gpu group
    #[arg(long, value_name = "N", default_value_t = 64_000, value_parser = clap::value_parser!(u32).range(1000..))]
    most_pieces: u32,
    /// How many frames of each collapse the draw group times
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..=36_000))]
    frames: u32,
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    measure(args).map_err(|failure| Diagnostic::new("the benchmark", failure.to_string()))
}

fn measure(args: &Args) -> Result<Report, Failure> {
    let wanted = |group: &Group| args.groups.is_empty() || args.groups.contains(group);
    let groups: Vec<Group> = Group::value_variants().iter().copied().filter(wanted).collect();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut counts = args.threads.map_or(vec![1, cores], |threads| vec![threads.into()]);
    counts.dedup();

    let (mut report, mut runs, mut hashes) = (Report::default(), Vec::new(), Vec::new());
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    for threads in counts {
        let starting = |case: Case| spinner.set_message(format!("{}, on {threads} of {cores} cores", case.name()));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let results = pool.install(|| bench::measure(&groups, args.rounds, starting))?;
        let outcomes = || results.iter().filter_map(|(_, sample)| sample.outcome.as_ref());
        hashes.push(outcomes().map(|outcome| outcome.hash).collect::<Vec<_>>());
        if outcomes().any(|outcome| outcome.violations > 0) {
            report.status = Status::Failed;
        }
        report.lines.push(format!(
            "{:44}{:>10}{:>10}{:>10}{:>10}",
            format!("threads: {threads}"),
            "median",
            "p99",
            "worst ms",
            "peak MB"
        ));
        report.lines.extend(results.iter().flat_map(|(case, sample)| lines(*case, sample)));
        report.lines.push(String::new());
        let aims = bench::aims(&results, threads);
        report.lines.extend(aims.iter().map(|result| {
            let (case, verdict) = (result.case.name(), if result.is_reached() { "reached" } else { "missed" });
            format!("{case:32}{:26}{:>9.4}  aim {:<8.4} {verdict}", result.what, result.ratio, result.aim)
        }));
        report.lines.push(String::new());
        runs.push(json!({
            "threads": threads,
            "cases": results.iter().map(|(case, sample)| to_json(*case, sample)).collect::<Value>(),
            "reaches": aims.iter().map(aim_to_json).collect::<Value>(),
        }));
    }
    if hashes.iter().any(|of_run| *of_run != hashes[0]) {
        report.lines.push("VIOLATION  the hashes differ between thread counts".into());
        report.status = Status::Failed;
    }
    if cfg!(debug_assertions) {
        report.warnings.push(Diagnostic::new("the benchmark", "this is a debug build, whose times mean little"));
    }
    report.json = json!({ "cores": cores, "rounds": args.rounds, "runs": runs });
    if args.groups.contains(&Group::Gpu) {
        let starting = |shape, pieces| spinner.set_message(format!("{pieces} {shape:?}").to_lowercase());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(1, usize::from)).build()?;
        let (name, piles) = pool.install(|| gpu::measure(args.most_pieces, starting))?;
        adapter::add_piles(&mut report, &name, &piles);
    }
    if args.groups.contains(&Group::Draw) {
        let (name, samples) = drawing::measure(args.frames, |sample| spinner.set_message(format!("drawing {sample}")))?;
        adapter::add_frames(&mut report, &name, &samples);
    }
    Ok(report)
}

/// Returns the times of the moving steps, of each of their phases, and of the settled steps, where there are any.
fn spreads(sample: &Sample) -> Vec<(&'static str, Spread)> {
    let of_phase = |&phase: &Phase| (phase_name(phase), sample.moving().map(|step| step.phase(phase)).collect());
    let phases = Phase::ALL.iter().map(of_phase);
    let all = [("Step", sample.spread())].into_iter().chain(phases).chain([("Settled", sample.settled_spread())]);
    all.filter(|(_, spread)| spread.worst > Duration::ZERO).collect()
}

fn has_collapse(sample: &Sample) -> bool {
    sample.outcome.is_some() && sample.moving().next().is_some()
}

fn lines(case: Case, sample: &Sample) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, spread) in spreads(sample) {
        let times = times::in_columns(&spread);
        if lines.is_empty() {
            lines.push(format!("{:44}{times}{:10.1}", case.name(), sample.peak_bytes as f64 / 1e6));
        } else {
            lines.push(format!("  {:42}{times}", name.to_lowercase()));
        }
    }
    if has_collapse(sample)
        && let Some(outcome) = &sample.outcome
    {
        let ([before, after], hash) = (outcome.mean_heights, outcome.hash.map(|hash| hash.to_string()));
        lines.push(format!(
            "  Topple's share {:.0}%; mean height {before:.1} to {after:.1} m, {:.0}% kept, in {} pieces and {} cosmetic; \
             {} bodies, {} colliders and {} pairs at most; {} violations; hash {}",
            sample.own_share() * 100.0,
            outcome.kept * 100.0,
            outcome.pieces,
            outcome.cosmetic,
            outcome.peak_bodies,
            outcome.peak_colliders,
            outcome.peak_pairs,
            outcome.violations,
            hash.unwrap_or_default(),
        ));
    }
    lines
}

fn aim_to_json(result: &bench::AimResult) -> Value {
    json!({
        "case": result.case.name(),
        "what": result.what,
        "ratio": result.ratio,
        "aim": result.aim,
        "reached": result.is_reached(),
    })
}

fn to_json(case: Case, sample: &Sample) -> Value {
    let times = spreads(sample).into_iter().map(|(name, spread)| (name.to_lowercase(), times::to_json(&spread)));
    let outcome = sample.outcome.as_ref().map(|outcome| {
        json!({
            "hash": outcome.hash.map(|hash| hash.to_string()),
            "mean_height": outcome.mean_heights,
            "kept": outcome.kept,
            "pieces": outcome.pieces,
            "cosmetic": outcome.cosmetic,
            "peak_bodies": outcome.peak_bodies,
            "peak_colliders": outcome.peak_colliders,
            "peak_pairs": outcome.peak_pairs,
            "violations": outcome.violations,
        })
    });
    json!({
        "name": case.name(),
        "ms": times.collect::<Value>(),
        "own_share": has_collapse(sample).then(|| sample.own_share()),
        "peak_bytes": sample.peak_bytes,
        "outcome": outcome,
    })
}
