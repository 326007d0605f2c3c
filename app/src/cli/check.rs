//! `topple check`.

use super::input;
use super::output::{Report, to_json};
use serde::Serialize;
use serde_json::json;
use std::path::PathBuf;
use topple_sim::math::Vec3;
use topple_sim::text::Diagnostic;
use topple_sim::{Blueprint, Name};

#[derive(clap::Args)]
pub struct Args {
    /// A project, sample or building, or an exported NAME.topple or scene.ron
    path: PathBuf,
}

#[derive(Serialize)]
struct Summary<'a> {
    name: &'a Name,
    chunks: usize,
    bonds: usize,
    anchors: usize,
    storeys: usize,
    unsupported: usize,
    volume: f64,
    mass: f64,
    min: Vec3,
    max: Vec3,
}

fn summary<'a>((name, Blueprint { archetype, tuning, .. }): (&'a Name, &Blueprint)) -> Summary<'a> {
    Summary {
        name,
        chunks: archetype.chunks().len(),
        bonds: archetype.bonds().len() - archetype.hinge_count(),
        anchors: archetype.chunks().iter().filter(|chunk| chunk.anchor).count(),
        storeys: archetype.storeys().len(),
        unsupported: archetype.unsupported().len(),
        volume: archetype.volume(),
        mass: archetype.mass(tuning),
        min: archetype.bounds().mins,
        max: archetype.bounds().maxs,
    }
}

pub fn run(args: &Args) -> Result<Report, Diagnostic> {
    let baked = input::load(&args.path)?;
    let buildings: Vec<Summary> = baked.scene.buildings.iter().map(summary).collect();
    let width =
        buildings.iter().map(|building| building.name.as_str().chars().count()).fold("building".len(), usize::max);
    let mut lines =
        vec![format!("{:width$}  chunks    bonds  anchors  storeys  unsupported  volume m³    mass t", "building")];
    lines.extend(buildings.iter().map(
        |Summary { name, chunks, bonds, anchors, storeys, unsupported, volume, mass, .. }| {
            format!(
                "{name:width$}{chunks:8}{bonds:9}{anchors:9}{storeys:9}{unsupported:13}{volume:11.2}{:10.2}",
                mass / 1000.0
            )
        },
    ));
    Ok(Report {
        lines,
        json: json!({ "buildings": to_json(&buildings) }),
        warnings: baked.warnings,
        ..Report::default()
    })
}
