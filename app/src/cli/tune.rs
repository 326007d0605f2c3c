//! `topple tune`.

use super::input;
use super::output::{Report, Status, to_json};
use crate::analysis::describe;
use crate::analysis::trials::{self, Search, Varied};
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
    /// A file, or a name in scenarios/. Its expectations are the goal
    #[arg(long, value_name = "S")]
    scenario: String,
    /// margin, threshold or collapse_energy, each with BUILDING. in front or not, or MATERIAL.PROPERTY. Can be repeated
    #[arg(long, value_name = "FIELD=LOW..HIGH", required = true)]
    vary: Vec<String>,
    /// Values must pass with this many seeds [default: the scenario's own, and at least 3]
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
    let scenario = input::scenario(&baked.scene, Some(&args.scenario))?;
    if scenario.expect.is_empty() {
        return Err(Diagnostic::new(&args.scenario, "it expects nothing, so there is no goal to tune for"));
    }
    let varied = args.vary.iter().map(|text| Varied::parse(text, &baked.scene)).collect::<Result<Vec<_>, _>>()?;
    let seeds = args.seeds.unwrap_or(scenario.seeds.max(FEWEST_SEEDS));
    let search =
        input::with_progress("Searching", |progress| trials::tune(&baked.scene, &scenario, &varied, seeds, progress))?;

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
            let worst = search
                .commonest_failure()
                .map(|place| describe::expectation(&scenario.expect[place]))
                .unwrap_or_default();
            report
                .lines
                .push(format!("Nothing passes among the {} settings tried. Most fail: {worst}", search.samples.len()));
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
    let sample =
        |sample: &trials::Sample| json!({ "values": to_json(&sample.values), "passed": sample.fails.is_none() });
    let samples: Vec<_> = search.samples.iter().map(sample).collect();
    report.json = json!({ "found": search.middle.is_some(), "seeds": seeds, "fields": fields, "samples": samples });
    Ok(report)
}
