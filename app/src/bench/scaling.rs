//! Jobs at two sizes, one ten times the other.

use super::kit::frame::{self, CubeFrame};
use super::kit::sample::{Failure, Run, Sample};
use crate::import::ModelFiles;
use std::fmt::Write;
use topple_sim::design::{Building, FilePath, Layout, MaterialLibrary, Part, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Bakes 1,300 or 13,000 chunks.
    Bake,
    /// Bakes 10,500 or 106,000 voxels.
    Voxels,
    /// Imports 10,240 or 102,400 triangles.
    Import,
    /// Solves the stress of 1,300 or 13,000 chunks.
    Stress,
}

pub fn prepare(job: Job, is_large: bool) -> Result<Run<'static>, Failure> {
    let frame = CubeFrame { width: 13, storeys: if is_large { 61 } else { 6 } };
    let baking = |layout| -> Result<Run, Failure> {
        let (design, library) = (frame.design(layout), frame::library()?);
        Ok(Box::new(move |_| Sample::of_job(|| topple_sim::bake(&design, &library, &mut ()))))
    };
    match job {
        Job::Bake => baking(Layout::Voronoi { cell: 1.0, unevenness: 0.6 }),
        Job::Voxels => baking(Layout::Voxels { cell: 0.5 }),
        Job::Import => importing(if is_large { 400 } else { 40 }),
        Job::Stress => {
            let archetype = frame.bake()?;
            Ok(Box::new(move |_| frame::solve_cold(&archetype)))
        }
    }
}

/// Times the reading, repairing and baking of an OBJ file.
fn importing(rings: u32) -> Result<Run<'static>, Failure> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("tower.obj");
    crate::disk::replace(&path, tower(rings)?.as_bytes())?;
    let mut design = Building::default();
    design.parts.push(Part::new("tower", Shape::model(FilePath::new("tower.obj".as_ref())), "stone"));
    Ok(Box::new(move |_| {
        let mut models = ModelFiles::default().for_building(folder.path(), std::iter::once(path.clone()));
        Sample::of_job(|| topple_sim::bake(&design, &MaterialLibrary::default(), &mut models))
    }))
}

/// Writes a hollow, round tower of 12 m. Its wall is one closed surface, of `rings` outside and as many inside.
fn tower(rings: u32) -> Result<String, std::fmt::Error> {
    const SIDES: u32 = 64;
    let mut text = String::new();
    for ring in 0..2 * rings {
        let (rung, inset) = if ring < rings { (ring, 0.0) } else { (2 * rings - 1 - ring, 0.6) };
        let up = rung as f32 / (rings - 1) as f32;
        let radius = 3.5 + 2.0 * (up - 0.5) * (up - 0.5) - inset;
        for side in 0..SIDES {
            let (sine, cosine) = (side as f32 / SIDES as f32 * std::f32::consts::TAU).sin_cos();
            writeln!(text, "v {} {} {}", radius * sine, up * 12.0, radius * cosine)?;
        }
    }
    let vertex = |ring: u32, side: u32| 1 + ring % (2 * rings) * SIDES + side % SIDES;
    for (ring, side) in (0..2 * rings).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, round)| vertex(ring + up, side + round));
        writeln!(text, "f {a} {b} {c} {d}")?;
    }
    Ok(text)
}
