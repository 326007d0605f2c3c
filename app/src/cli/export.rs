//! `topple export`.

use super::input;
use super::output::Report;
use crate::project::export::{self, Glb};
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
    /// Do not check that the buildings stand and the scenarios pass
    #[arg(long)]
    unchecked: bool,
    /// Leave out the .glb files, which Topple's own libraries and plugins do not read
    #[arg(long)]
    no_glb: bool,
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let baked = input::load(&args.path)?;
    let (scene, mut warnings) = (baked.scene, baked.warnings);
    let glb = if args.no_glb { Glb::LeftOut } else { Glb::Written };
    let (files, unbaked) = input::with_progress("Exporting", |progress| {
        Ok(export::export(&scene, &baked.inputs, &args.output, glb, progress))
    })??;
    warnings.extend(unbaked);
    if !args.unchecked {
        warnings.extend(input::with_progress("Checking", |progress| export::check(&scene, progress))?);
    }
    let files: Vec<String> = files.iter().map(|path| path.display().to_string()).collect();
    Ok(Report { json: json!({ "files": files }), lines: files, warnings, ..Report::default() })
}
