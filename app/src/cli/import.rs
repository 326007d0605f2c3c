//! `topple import`.

use super::number_in;
use super::output::{Report, to_json};
use crate::document::location::project_around;
use crate::import::{Imported, Request, import};
use serde_json::json;
use std::path::PathBuf;
use topple_sim::text::Diagnostic;

#[derive(clap::Args)]
pub struct Args {
    /// A .glb or .gltf file
    model: PathBuf,
    /// The building file to write. In a project's buildings/, the model is copied to its models/
    #[arg(short, long, value_name = "BUILDING.ron")]
    output: PathBuf,
    /// Scale it to this height, in metres
    #[arg(long, value_name = "M", value_parser = number_in(0.001, 10_000.0))]
    height: Option<f32>,
    /// Make all of it of this material [default: guessed from the model's material names]
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let material = args.material.as_deref().map(Into::into);
    let Imported { triangles, min, max, chunks, volume, warnings } =
        import(&Request { model: &args.model, building: &args.output, height_metres: args.height, material })?;
    let mut lines = vec![format!(
        "Wrote {}: {chunks} chunks and {volume:.2} m³, from {triangles} triangles.",
        args.output.display()
    )];
    if project_around(&args.output).is_some() {
        lines.push(
            "To stand it in the project, add it to `placed` in project.ron, or use Place it in the editor.".into(),
        );
    }
    Ok(Report {
        lines,
        json: json!({ "triangles": triangles, "min": to_json(&min), "max": to_json(&max), "chunks": chunks, "volume": volume }),
        warnings: warnings.into_iter().map(|cause| Diagnostic::new(&args.model, cause)).collect(),
        ..Report::default()
    })
}
