//! `topple import`.

mod building;

use super::number_in;
use super::output::{Report, to_json};
use crate::import::{Unit, repair_lines};
use crate::project::document::location::project_around;
use building::{Request, import};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use topple_sim::Progress;
use topple_sim::design::{Hollow, UpAxis};
use topple_sim::math::Vec3;
use topple_sim::text::Diagnostic;

#[derive(clap::Args)]
pub struct Args {
    /// A .glb, .gltf, .fbx, .obj, .stl, .ply or .vox file
    model: PathBuf,
    /// The building file to write. In a project's buildings/, the model is copied to its models/
    #[arg(short, long, value_name = "BUILDING.ron")]
    output: PathBuf,
    /// Scale it to this height, in metres
    #[arg(long, value_name = "M", value_parser = number_in(0.001, 10_000.0))]
    height: Option<f32>,
    /// The unit that it was made in [default: an FBX file's own; else m, or mm if it is over 1,000 tall]
    #[arg(long, value_enum, ignore_case = true)]
    unit: Option<Unit>,
    /// Leave out the objects of this name. It can be repeated, and `*` stands for any letters
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
    /// Make all of it of this material [default: guessed from the model's material names]
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
    /// The model's axis that points up
    #[arg(long, value_enum, default_value = "y", ignore_case = true)]
    up: Up,
    /// Hollow what is solid, leaving walls and floors this thick, in metres
    #[arg(long, value_name = "M", value_parser = number_in(0.02, 1.5))]
    hollow: Option<f32>,
    /// Give it no anchors, so that it can be pushed about
    #[arg(long, conflicts_with = "add")]
    prop: bool,
    /// Add it to a building that exists: at the scale of that one's last model, and against its +x side
    #[arg(long)]
    add: bool,
    /// Put the model's origin over this point, with its base at this height
    #[arg(long, value_name = "X,Y,Z", value_parser = super::render::parse_point, allow_hyphen_values = true)]
    at: Option<Vec3>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Up {
    Y,
    Z,
}

/// Runs `work` with a bar on the terminal.
fn with_bar<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let style =
        ProgressStyle::with_template("Importing {bar:30} {pos}%").unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(100).with_style(style).with_finish(ProgressFinish::AndClear);
    let progress = &Progress::default();
    std::thread::scope(|scope| {
        let (_working, ended) = channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.share() * 100.0) as u64);
            }
        });
        work(progress)
    })
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let request = Request {
        model: &args.model,
        building: &args.output,
        height_metres: args.height,
        unit: args.unit,
        skip: &args.skip,
        up: if matches!(args.up, Up::Z) { UpAxis::Z } else { UpAxis::Y },
        material: args.material.as_deref().map(Into::into),
        hollow: args.hollow.map(Hollow::new),
        is_prop: args.prop,
        adds: args.add,
        at: args.at,
    };
    let imported = with_bar(|progress| import(&request, progress))?;
    let (opened, archetype) = (&imported.opened, &imported.bake.archetype);
    let counted = if opened.is_voxels() { "voxels" } else { "triangles" };
    let (count, chunks, volume) = (opened.count, archetype.chunks().len(), archetype.volume());
    let reports = &imported.bake.models;
    let kinds: Vec<_> = reports.iter().flat_map(repair_lines).collect();
    let trim: f64 = reports.iter().map(|report| report.trim).sum();

    let output = args.output.display();
    let mut lines = vec![format!("Wrote {output}: {chunks} chunks and {volume:.2} m³, from {count} {counted}.")];
    lines.extend(kinds.iter().map(|kind| format!("  {}", kind.text)));
    if trim >= 0.0005 {
        lines.push(format!("  {:.1}% of its volume is riding trim", trim * 100.0));
    }
    let pieces: usize = reports.iter().map(|report| report.pieces).sum();
    if pieces > 0 {
        lines.push(format!("  {pieces} objects were fractured beforehand, and stay as they are"));
    }
    lines.extend(opened.left_out_in_words().map(|names| format!("  left out: {names}")));
    if imported.is_placed {
        lines.push("It is the project's first building, and stands at the origin.".into());
    } else if project_around(&args.output).is_some() && !args.add {
        lines.push(
            "To stand it in the project, add it to `placed` in project.ron, or use Place it in the editor.".into(),
        );
    }
    let repairs = kinds.iter().flat_map(|kind| {
        kind.repairs.iter().map(|repair| {
            let (min, max) = (to_json(&repair.bounds.mins), to_json(&repair.bounds.maxs));
            json!({ "kind": kind.key, "object": repair.object, "min": min, "max": max })
        })
    });
    Ok(Report {
        lines,
        json: json!({
            counted: count,
            "min": to_json(&opened.min),
            "max": to_json(&opened.max),
            "chunks": chunks,
            "volume": volume,
            "trim": trim,
            "pieces": pieces,
            "skipped": opened.left_out().collect::<Vec<_>>(),
            "repairs": repairs.collect::<Vec<_>>(),
        }),
        warnings: imported.warnings.iter().map(|cause| Diagnostic::new(&args.model, cause)).collect(),
        ..Report::default()
    })
}
