//! `topple test`.

use super::input;
use super::output::{Report, Status};
use crate::describe;
use serde_json::json;
use std::path::PathBuf;
use topple_sim::text::Diagnostic;

#[derive(clap::Args)]
pub struct Args {
    /// A project or sample, or an exported scene.ron
    path: PathBuf,
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let baked = input::load(&args.path)?;
    let mut report = Report { warnings: baked.warnings, ..Report::default() };
    let (mut passed, mut failed, mut violations) = (0, 0, Vec::new());
    for (name, scenario) in &baked.scene.scenarios {
        let runner = input::play(&baked.scene, scenario, scenario.seconds, 0, |_| Ok(()))?;
        for outcome in runner.outcomes() {
            let (count, word) = if outcome.passed { (&mut passed, "passed") } else { (&mut failed, "FAILED") };
            *count += 1;
            report.lines.push(format!("{word}  {name}: {}", describe::outcome(outcome)));
        }
        let found = runner.destruction().violations().iter();
        violations.extend(
            found.map(|violation| format!("{name}: {}", describe::violation(violation, &runner, &baked.scene))),
        );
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
