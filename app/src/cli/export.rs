//! `topple export`.

use super::input;
use super::output::Report;
use serde_json::json;
use std::path::PathBuf;
use topple_sim::text::Diagnostic;

#[derive(clap::Args)]
pub struct Args {
    /// A project, sample or building
    path: PathBuf,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let baked = input::load(&args.path)?;
    let files: Vec<String> =
        crate::export::export(&baked.scene, &args.output)?.iter().map(|path| path.display().to_string()).collect();
    Ok(Report { json: json!({ "files": files }), lines: files, warnings: baked.warnings, ..Report::default() })
}
