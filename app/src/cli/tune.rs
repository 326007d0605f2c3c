//! `topple tune`.

use super::input;
use super::output::{Report, Status, to_json};
use crate::analysis::trials::{self, Broken, Search, Tuned, Varied};
use crate::project::document::{Document, OnDisk};
use serde_json::json;
use std::path::PathBuf;
use topple_sim::limits::MAX_SEEDS;
use topple_sim::text::Diagnostic;

const FEWEST_SEEDS: u32 = 3;
const PLOT_COLUMNS: usize = 48;

#[derive(clap::Args)]
pub struct Args {
    /// A project or sample, or an exported scene.ron
    path: PathBuf,
    /// A file, or a name in scenarios/. Its expectations are the goal. Can be repeated, and then all must pass
    #[arg(long, value_name = "S", required = true)]
    scenario: Vec<String>,
    /// margin, threshold or collapse_energy, each with BUILDING. in front or not, or MATERIAL.PROPERTY. Can be repeated
    #[arg(long, value_name = "FIELD=LOW..HIGH", required = true)]
    vary: Vec<String>,
    /// Values must pass with this many seeds [default: the most that a scenario has, and at least 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SEEDS)))]
    seeds: Option<u32>,
    /// Save the middle of what passes in the project's files
    #[arg(long)]
    write: bool,
}

/// Plots one field: `#` for what passes, `.` for what fails, and a space for what was not tried.
fn plot(search: &Search, axis: usize) -> String {
    let range = &search.ranges[axis];
    let column = |value: f32| {
        ((value - range.start()) / (range.end() - range.start()) * (PLOT_COLUMNS - 1) as f32).round() as usize
    };
    let mut marks = [' '; PLOT_COLUMNS];
    for sample in search.samples.iter().filter(|sample| sample.fails.is_some()) {
        marks[column(sample.values[axis])] = '.';
    }
    if let Some(passing) = search.passing.get(axis) {
        marks[column(*passing.start())..=column(*passing.end())].fill('#');
    }
    format!("{} [{}] {}", range.start(), String::from_iter(marks), range.end())
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let document = args.write.then(|| Document::open(&args.path)).transpose()?;
    if document.as_ref().is_some_and(|document| !document.has_home()) {
        return Err(Diagnostic::new(&args.path, "a sample cannot be written to")
            .with_help("`topple new DIR --from SAMPLE` makes a copy"));
    }
    let baked = input::load(&args.path)?;
    let mut goals = Vec::new();
    for name in &args.scenario {
        let scenario = input::scenario(&baked.scene, Some(name))?;
        if scenario.expect.is_empty() {
            return Err(Diagnostic::new(name, "it expects nothing, so there is no goal to tune for"));
        }
        goals.push((name.as_str().into(), scenario));
    }
    let varied = args.vary.iter().map(|text| Varied::parse(text, &baked.scene)).collect::<Result<Vec<_>, _>>()?;
    let seeds = args.seeds.unwrap_or(goals.iter().map(|(_, goal)| goal.seeds).fold(FEWEST_SEEDS, u32::max));
    let Tuned { varied, search, commonest_failure, broken } =
        input::with_progress("Searching", |progress| trials::tune(&baked.scene, &goals, varied, seeds, progress))?;

    let mut report = Report { warnings: baked.warnings, ..Report::default() };
    let mut fields = Vec::new();
    for (axis, Varied { parameter, .. }) in varied.iter().enumerate() {
        report.lines.push(format!("{parameter}  {}", plot(&search, axis)));
        let (passing, middle) = (search.passing.get(axis), search.middle.as_ref().map(|middle| middle[axis]));
        let (low, high) = passing.map(|passing| (*passing.start(), *passing.end())).unzip();
        if let (Some(low), Some(high), Some(middle)) = (low, high, middle) {
            report.lines.push(format!("{parameter} passes from {low} to {high} with {seeds} seeds. Use {middle}"));
        }
        fields.push(json!({ "field": parameter.to_string(), "low": to_json(&low), "high": to_json(&high), "middle": to_json(&middle) }));
    }
    match (&search.middle, document) {
        (None, _) => {
            let tried = search.samples.len();
            report
                .lines
                .push(format!("Nothing passes among the {tried} settings tried. Most fail: {commonest_failure}"));
            report.status = Status::Failed;
        }
        (Some(middle), Some(mut document)) => {
            let mut on_disk = OnDisk::of(&document)?;
            varied.iter().zip(middle).for_each(|(varied, &value)| varied.parameter.write(&mut document, value));
            on_disk.save(&document)?;
            report.lines.push(format!("Saved in {}", args.path.display()));
        }
        (Some(_), None) => {}
    }
    for Broken { scenario, expectation } in &broken {
        let cause = format!("it passed before, and fails with what was found: {expectation}");
        let help = format!("add `--scenario {scenario}` to tune for it too");
        report.warnings.push(Diagnostic::new(format!("scenario `{scenario}`"), cause).with_help(help));
    }
    let breaks: Vec<&str> = broken.iter().map(|broken| broken.scenario.as_str()).collect();
    let sample =
        |sample: &trials::Sample| json!({ "values": to_json(&sample.values), "passed": sample.fails.is_none() });
    let samples: Vec<_> = search.samples.iter().map(sample).collect();
    let found = search.middle.is_some();
    report.json = json!({ "found": found, "seeds": seeds, "fields": fields, "samples": samples, "breaks": breaks });
    Ok(report)
}
