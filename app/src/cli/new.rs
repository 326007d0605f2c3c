//! `topple new`.

use super::output::Report;
use crate::project::document::{Document, Location, Sample};
use serde_json::json;
use std::path::PathBuf;
use topple_sim::text::Diagnostic;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make it in
    dir: PathBuf,
    /// The sample to start from
    #[arg(long, value_name = "SAMPLE", default_value = Sample::FIRST)]
    from: String,
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let sample = Sample::named(&args.from).ok_or_else(|| {
        Diagnostic::new("--from", format!("there is no sample named `{}`", args.from))
            .suggesting(&args.from, Sample::all().map(Sample::name))
    })?;
    Document::read(Location::Sample(sample))?.save_as(&args.dir)?;
    Ok(Report {
        lines: vec![format!("Made {} from the {} sample.", args.dir.display(), sample.name())],
        json: json!({ "project": args.dir.to_string_lossy() }),
        ..Report::default()
    })
}
