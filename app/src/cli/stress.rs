//! `topple stress`.

use super::input;
use super::output::{Report, to_json};
use crate::analysis::describe::with_prefix;
use serde::Serialize;
use serde_json::json;
use std::path::PathBuf;
use topple_sim::math::Vec3;
use topple_sim::text::Diagnostic;
use topple_sim::{BondStress, Name, Structure};

/// How many of each building's bonds the text lists.
const WORST_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A project, sample or building, or an exported NAME.topple or scene.ron
    path: PathBuf,
    /// Give the stresses once masonry has opened where it must [default: those with every bond sound]
    #[arg(long)]
    settled: bool,
}

/// One bond's loads, with its place in the building's own space.
#[derive(Serialize)]
struct Row<'a> {
    building: &'a Name,
    parts: [&'a Name; 2],
    at: Vec3,
    normal: Vec3,
    area: f32,
    compression: f32,
    tension: f32,
    shear: f32,
    utilisation: f32,
    cracked: bool,
    /// It is masonry that would open and go on bearing, so its utilisation is no sign of failure.
    would_open: bool,
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let baked = input::load(&args.path)?;
    let (mut rows, mut lines, mut buildings) = (Vec::new(), Vec::new(), Vec::new());
    for (building, blueprint) in &baked.scene.buildings {
        let archetype = &blueprint.archetype;
        let structure = Structure::new(archetype.clone(), &blueprint.tuning)
            .map_err(|invalid| Diagnostic::new(&args.path, invalid.to_string()))?;
        let stresses = if args.settled { structure.settled_stress() } else { structure.elastic_stress() };
        let is_over = |stress: &BondStress| stress.utilisation.ratio > 1.0;
        let opens = stresses.iter().any(|stress| stress.is_cracked || (stress.would_open && is_over(stress)));
        // Only the settled answer can tell whether masonry that opens then stands.
        let settled = opens.then(|| structure.settled_stress());
        let verdicts = settled.as_ref().unwrap_or(&stresses);
        let stands_once_open = opens && structure.is_balanced() && !verdicts.iter().any(is_over);
        let first = rows.len();
        rows.extend(archetype.bonds().iter().zip(stresses.iter().zip(verdicts.iter())).map(
            |(bond, (stress, verdict))| Row {
                building,
                parts: bond.chunks.map(|chunk| &archetype.parts()[archetype.chunks()[chunk].part].name),
                at: bond.centre,
                normal: bond.normal,
                area: bond.area,
                compression: stress.load.compression,
                tension: stress.load.tension,
                shear: stress.load.shear,
                utilisation: verdict.utilisation.ratio,
                cracked: verdict.is_cracked,
                would_open: verdict.would_open,
            },
        ));

        let reaction = structure.reaction();
        buildings.push(json!({ "name": building, "reaction": to_json(&reaction) }));
        lines.push(format!(
            "{building}: {} bonds; the anchors bear {}",
            stresses.len(),
            with_prefix(reaction.y.into(), "N")
        ));
        lines.push(format!("{:>11}{:>13}{:>11}{:>11}  place", "utilisation", "compression", "tension", "shear"));
        let mut worst: Vec<&Row> = rows[first..].iter().filter(|row| !row.would_open).collect();
        worst.sort_by(|a, b| b.utilisation.total_cmp(&a.utilisation));
        lines.extend(worst.iter().take(WORST_LISTED).map(|row| {
            let [compression, tension, shear] =
                [row.compression, row.tension, row.shear].map(|pascals| with_prefix(pascals.into(), "Pa"));
            format!(
                "{:10.0}%{compression:>13}{tension:>11}{shear:>11}  {:.2} {}",
                row.utilisation * 100.0,
                row.at,
                row.parts[1]
            )
        }));
        if stands_once_open {
            lines.push("Its masonry opens where it is pulled, and stands.".into());
        }
    }
    Ok(Report {
        lines,
        json: json!({ "bonds": to_json(&rows), "buildings": buildings }),
        warnings: baked.warnings,
        ..Report::default()
    })
}
