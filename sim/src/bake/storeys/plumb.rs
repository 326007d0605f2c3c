//! Reads a storey's plan as upright lines, each standing for the area around it.
//!
//! Holes at different heights then add up, as they do in a real wall, and the wall over a door or
//! under a window counts for nothing.

use super::{Band, Unit, section};
use crate::data::archetype::PlumbLine;
use crate::data::geometry::polygon;
use crate::data::id::ChunkId;
use crate::data::math::{Aabb, DVec3, Vec3};
use std::collections::BTreeMap;

/// About this many lines lie along the longer side of the plan.
const LINES_ACROSS: f64 = 48.0;
/// A break shorter than this share of the storey's height is a joint.
const JOINT: f32 = 0.02;

/// Returns the lines that carry, each unbroken from the floor for at least `least_height`.
pub(super) fn lines(unit: &Unit, band: Band, least_height: f32) -> Vec<PlumbLine> {
    let waist = band.waist();
    let sections: Vec<Vec<DVec3>> = unit
        .chunks_between(waist, waist)
        .into_iter()
        .map(|chunk| section(&unit.baked.chunks[chunk].solid.hull, waist))
        .collect();
    // The band may be the empty air under a part that hangs.
    if sections.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    let plan = Aabb::from_points(sections.iter().flatten().map(|corner| corner.as_vec3()));
    let spacing = f64::from(plan.extents().max_element()) / LINES_ACROSS;

    let (mut carrying, mut all) = (BTreeMap::new(), BTreeMap::new());
    for triangle in sections.iter().flat_map(|section| polygon::triangles(section)) {
        sample(triangle, spacing, &mut |at, area| {
            let (chunks, carries) = follow(unit, band, at.as_vec3(), least_height);
            if carries {
                *carrying.entry(chunks.clone()).or_insert(0.0) += area;
            }
            *all.entry(chunks).or_insert(0.0) += area;
        });
    }
    // Leaning legs and arches have no upright line. Their whole section then stands for them.
    let lines = if carrying.is_empty() && least_height == 0.0 { all } else { carrying };
    lines.into_iter().map(|(chunks, area)| PlumbLine { area: area as f32, chunks }).collect()
}

fn sample(mut triangle: [DVec3; 3], spacing: f64, emit: &mut impl FnMut(DVec3, f64)) {
    let edge = |from: usize| triangle[from].distance_squared(triangle[(from + 1) % 3]);
    let longest = (0..3).max_by(|&a, &b| edge(a).total_cmp(&edge(b))).unwrap_or(0);
    triangle.rotate_left(longest);
    let [a, b, c] = triangle;
    let (area, centre) = polygon::measure(&triangle);
    if area < spacing * spacing * 1e-6 {
        return;
    }
    if a.distance(b) <= spacing * 2.0 {
        return emit(centre, area);
    }
    sample([a, a.midpoint(b), c], spacing, emit);
    sample([a.midpoint(b), b, c], spacing, emit);
}

/// Returns the chunks of the unbroken stretch through `at`, and whether that stretch carries the storey.
fn follow(unit: &Unit, band: Band, at: Vec3, least_height: f32) -> (Vec<ChunkId>, bool) {
    let height = band.ceiling - band.floor;
    let joint = height * JOINT;
    let bounds = Aabb::new(at.with_y(band.floor), at.with_y(band.ceiling));
    let crossing = |chunk: ChunkId| {
        let (entry, exit, _) = unit.baked.chunks[chunk].solid.hull.chord(at.with_y(band.floor), Vec3::Y)?;
        (exit.min(height) - entry.max(0.0) > height * 1e-3).then_some((entry.max(0.0), exit.min(height), chunk))
    };
    let mut crossings: Vec<(f32, f32, ChunkId)> = unit.chunks_in(&bounds).into_iter().filter_map(crossing).collect();
    crossings.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.2.cmp(&b.2)));
    let solid: f32 = crossings.iter().map(|(entry, exit, _)| exit - entry).sum();

    let mut stretches = crossings.chunk_by(|below, above| above.0 - below.1 <= joint);
    let reaches_waist =
        |stretch: &&[(f32, f32, ChunkId)]| stretch.iter().any(|crossing| crossing.1 >= at.y - band.floor);
    let stretch = stretches.find(reaches_waist).unwrap_or_default();
    let bottom = stretch.first().map_or(height, |first| first.0);
    let length = stretch.last().map_or(0.0, |last| last.1 - bottom);
    let needed = if band.has_ceiling { height * 0.85 } else { least_height.max(solid * 0.75) };
    (stretch.iter().map(|crossing| crossing.2).collect(), bottom <= height * 0.15 && length >= needed)
}
