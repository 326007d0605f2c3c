//! `topple run`.

mod clients;
mod pieces;

use super::gpu_debris::MeasuredDebris;
use super::output::{self, Report, Status};
use super::{input, number_in, times};
use crate::analysis::describe;
use crate::analysis::trials::Conditions;
use crate::disk::{Kind, Output, Stream};
use crate::paths::title_of;
use clients::Clients;
use pieces::Peaks;
use serde_json::json;
use std::io::BufWriter;
use std::path::PathBuf;
use topple_sim::capture::{Recorder, Setup, Spread};
use topple_sim::limits::MAX_SECONDS;
use topple_sim::text::Diagnostic;
use topple_sim::{Destruction, Runner};

#[derive(clap::Args)]
pub struct Args {
    /// A project, sample or building, or an exported NAME.topple or scene.ron
    path: PathBuf,
    /// A file, or a name in scenarios/. Its expectations are checked
    #[arg(long, value_name = "S")]
    scenario: Option<String>,
    /// How long to run [default: the scenario's length, or 10]
    #[arg(long, value_name = "N", value_parser = number_in(0.0, MAX_SECONDS))]
    seconds: Option<f32>,
    /// Varies the run, never the bake
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    rate: super::Rate,
    /// The hash is the same with any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Also list every piece
    #[arg(long)]
    pieces: bool,
    /// Also simulate the small pieces on the graphics adapter. The hash is the same without it
    #[arg(long)]
    gpu_debris: bool,
    /// Record the run, for `topple replay` and the editor
    #[arg(long, value_name = "FILE")]
    capture: Option<PathBuf>,
    #[command(flatten)]
    clients: clients::ClientArgs,
}

struct CaptureFile {
    output: Output,
    recorder: Recorder<BufWriter<Stream>>,
}

impl CaptureFile {
    fn start(output: Output, title: &str, setup: Setup) -> Result<Self, Diagnostic> {
        let recorder = Recorder::with_setup(BufWriter::new(output.stream()?), title, setup);
        Ok(Self { recorder: recorder.map_err(|error| output.unwritable(&error))?, output })
    }

    fn record(&mut self, destruction: &Destruction) -> Result<(), Diagnostic> {
        self.recorder.record(destruction).map_err(|error| self.output.unwritable(&error))
    }

    fn finish(self) -> Result<(), Diagnostic> {
        let finished = self.recorder.finish().and_then(|buffer| buffer.into_inner()?.finish());
        finished.map_err(|error| self.output.unwritable(&error))
    }
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from)).build();
    pool.map_err(|error| Diagnostic::new("--threads", error.to_string()))?.install(|| simulate(args))
}

fn simulate(args: &Args) -> Result<Report, Diagnostic> {
    let baked = input::load(&args.path)?;
    let scenario = input::scenario(&baked.scene, args.scenario.as_deref())?;
    let title = format!("{} {}", title_of(&args.path), args.scenario.as_deref().unwrap_or_default());
    let start = |output| CaptureFile::start(output, title.trim(), Setup::new(&baked.scene, &scenario, args.seed));
    let mut capture = output::file(args.capture.as_deref(), Kind::Capture, &baked.inputs)?.map(start).transpose()?;

    let mut step_times = Vec::new();
    let mut peak_bodies = 0;
    let mut peaks = args.pieces.then(Peaks::default);
    let mut gpu_debris = args.gpu_debris.then(MeasuredDebris::default);
    let conditions = Conditions { seed: args.seed, monitor: true, step_secs: args.rate.step_secs() };
    let seconds = args.seconds.unwrap_or(scenario.seconds);
    let mut clients = Clients::start(&args.clients, &baked.scene, args.seed, seconds)?;
    let runner = input::play(&baked.scene, &scenario, seconds, conditions, |runner, world| {
        gpu_debris.iter_mut().for_each(|gpu_debris| gpu_debris.step(runner, world));
        clients.iter_mut().try_for_each(|clients| clients.step(runner))?;
        let destruction = runner.destruction();
        step_times.push(destruction.timings().total());
        peak_bodies = destruction.counters().moving.max(peak_bodies);
        peaks.iter_mut().for_each(|peaks| peaks.observe(destruction));
        capture.iter_mut().try_for_each(|capture| capture.record(destruction))
    })?;
    capture.map(CaptureFile::finish).transpose()?;

    let mut report = summarise(&runner, step_times.into_iter().collect(), peak_bodies);
    gpu_debris.into_iter().for_each(|gpu_debris| gpu_debris.add_to(&mut report));
    clients.map(|clients| clients.finish(&runner, &mut report)).transpose()?;
    if let Some(peaks) = peaks {
        pieces::add_to(&mut report, &runner, &baked.scene, &peaks);
    }
    report.warnings.extend(baked.warnings);
    let unchecked = scenario.expect.len() - runner.outcomes().len();
    if unchecked > 0 {
        report.warnings.push(Diagnostic::new(
            "--seconds",
            format!("the run ended before {unchecked} of the expectations were due"),
        ));
    }
    Ok(report)
}

fn summarise(runner: &Runner, step_times: Spread, peak_bodies: u32) -> Report {
    let destruction = runner.destruction();
    let (counters, steps, hash) = (destruction.counters(), destruction.steps(), destruction.hash().to_string());
    let violations: Vec<String> =
        destruction.violations().iter().map(|violation| describe::violation(violation, runner)).collect();
    let expectations: Vec<_> =
        runner.outcomes().iter().map(|outcome| (outcome.passed, describe::outcome(outcome))).collect();
    let longest_wait = destruction.longest_wait_steps() as f64 * f64::from(runner.step_secs());

    let mut lines = vec![
        format!("steps         {steps}"),
        format!("hash          {hash}"),
        format!("standing      {:.1}%", runner.standing() * 100.0),
        format!("bonds broken  {}", counters.bonds_broken),
        format!("dust          {:.2} m³", counters.dust_volume),
        format!(
            "bodies        {peak_bodies} moving at the peak, {} at the end; longest wait for one {longest_wait:.2} s",
            counters.moving
        ),
        format!("cosmetic      {} pieces, {} moving at the end", counters.cosmetic, counters.cosmetic_moving),
        format!("step time     {}", times::in_words(&step_times)),
    ];
    lines.extend(
        expectations.iter().map(|(passed, text)| format!("{:14}{text}", if *passed { "passed" } else { "FAILED" })),
    );
    lines.extend(violations.iter().map(|violation| format!("VIOLATION     {violation}")));
    let holds = violations.is_empty() && expectations.iter().all(|(passed, _)| *passed);
    let json = json!({
        "steps": steps,
        "hash": hash,
        "bonds_broken": counters.bonds_broken,
        "standing": runner.standing(),
        "dust_volume": counters.dust_volume,
        "cosmetic_pieces": counters.cosmetic,
        "peak_bodies": peak_bodies,
        "moving_at_end": counters.moving,
        "longest_wait": longest_wait,
        "violations": violations,
        "expectations": expectations.iter().map(|(passed, text)| json!({ "passed": passed, "text": text })).collect::<Vec<_>>(),
        "step_ms": times::to_json(&step_times),
    });
    Report { lines, json, warnings: Vec::new(), status: if holds { Status::Success } else { Status::Failed } }
}
