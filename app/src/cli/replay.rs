//! `topple replay`.

use super::input;
use super::output::{self, Report, Status};
use crate::analysis::profile::export;
use crate::disk::Kind;
use serde_json::json;
use std::path::PathBuf;
use topple_sim::capture::{Capture, Rerun};
use topple_sim::text::Diagnostic;

#[derive(clap::Args)]
pub struct Args {
    /// A file that the editor, `topple run --capture` or a game recorded
    capture: PathBuf,
    /// Also write its timings as a Chrome trace, which Perfetto opens
    #[arg(long, value_name = "FILE.json")]
    trace: Option<PathBuf>,
    /// Also write its timings and counters as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let capture = Capture::read(&args.capture)?;
    let trace = output::file(args.trace.as_deref(), Kind::Trace, &[])?;
    let table = output::file(args.csv.as_deref(), Kind::Table, &[])?;
    let mut report = Report::default();
    let steps = capture.steps.len();
    if capture.is_cut_off {
        report.warnings.push(Diagnostic::new(
            &args.capture,
            format!("it is cut off, and is read up to its last whole step, of {steps}"),
        ));
    }
    if let Some(trace) = trace {
        trace.write(&export::to_trace(&capture))?;
    }
    if let Some(table) = table {
        table.write(&export::to_csv(&capture).map_err(|error| table.unwritable(&error.into()))?)?;
    }

    let progress = input::step_bar(steps as u64);
    let (mut first_difference, mut reason) = (None, None);
    report.lines.push(match capture.rerun(|_| progress.inc(1)) {
        Rerun::Differs { step, recorded, found, .. } => {
            report.status = Status::Failed;
            first_difference = Some(step);
            format!("DIFFERS at step {step} of {steps}: recorded {recorded}, found {found}")
        }
        Rerun::Unrepeatable(why) => {
            reason = Some(why.to_string());
            format!("Its {steps} steps can be played in the editor, but not run again: {why}")
        }
        _ => format!("All {steps} steps have their recorded hashes"),
    });
    report.json = json!({
        "steps": steps,
        "rerun": reason.is_none(),
        "reason": reason,
        "first_difference": first_difference,
        "cut_off": capture.is_cut_off,
    });
    Ok(report)
}
