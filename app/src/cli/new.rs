//! `topple new`.

use super::output::Report;
use crate::project::document::location::BUILDINGS_FOLDER;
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
    /// Start with no building, for one of your own
    #[arg(long, conflicts_with = "from")]
    empty: bool,
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let dir = args.dir.display();
    let line = if args.empty {
        Document::write_empty(&args.dir)?;
        let building = args.dir.join(BUILDINGS_FOLDER).join("NAME.ron");
        format!("Made {dir}. Add a building with `topple import MODEL -o {}`, or in the editor.", building.display())
    } else {
        let sample = Sample::named(&args.from).ok_or_else(|| {
            Diagnostic::new("--from", format!("there is no sample named `{}`", args.from))
                .suggesting(&args.from, Sample::all().map(Sample::name))
        })?;
        Document::read(Location::Sample(sample))?.save_as(&args.dir)?;
        format!("Made {dir} from the {} sample.", sample.name())
    };
    Ok(Report { lines: vec![line], json: json!({ "project": args.dir.to_string_lossy() }), ..Report::default() })
}
