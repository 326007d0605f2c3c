//! `topple test`.

use super::input;
use super::output::{self, Report, Status};
use crate::analysis::trials::{self, junit};
use crate::disk::Kind;
use serde_json::json;
use std::path::PathBuf;
use topple_sim::limits::MAX_SEEDS;
use topple_sim::text::Diagnostic;

#[derive(clap::Args)]
pub struct Args {
    /// A project or sample, or an exported scene.ron
    path: PathBuf,
    /// Run each scenario with this many seeds [default: its own `seeds`]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SEEDS)))]
    seeds: Option<u32>,
    #[command(flatten)]
    rate: super::Rate,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml")]
    junit: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let baked = input::load(&args.path)?;
    let junit = output::file(args.junit.as_deref(), Kind::Junit, &baked.inputs)?;
    let scenarios: Vec<_> = baked.scene.scenarios.clone().into_iter().collect();
    let results = input::with_progress("Testing", |progress| {
        trials::test(&baked.scene, &scenarios, (args.seeds, args.rate.step_secs()), progress)
    })?;
    if let Some(output) = junit {
        output.write(&junit::to_xml(&results).map_err(|error| output.unwritable(&error))?)?;
    }

    let mut report = Report { warnings: baked.warnings, ..Report::default() };
    let (mut passed, mut failed, mut violations) = (0, 0, Vec::new());
    for tested in &results {
        for check in &tested.checks {
            let (count, word) = if check.passed() { (&mut passed, "passed") } else { (&mut failed, "FAILED") };
            *count += 1;
            report.lines.push(format!("{word}  {}: {}", tested.name, check.describe()));
        }
        violations.extend(tested.violations.iter().map(|violation| format!("{}: {violation}", tested.name)));
    }
    if passed + failed == 0 {
        report.warnings.push(Diagnostic::new(&args.path, "no scenario here expects anything"));
    }
    report.lines.extend(violations.iter().map(|violation| format!("VIOLATION  {violation}")));
    report.lines.push(format!("{passed} passed, {failed} failed"));
    report.status = if failed == 0 && violations.is_empty() { Status::Success } else { Status::Failed };
    report.json = json!({ "passed": passed, "failed": failed, "violations": violations });
    Ok(report)
}
