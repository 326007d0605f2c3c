//! `topple run --pieces`: where every piece began and ended.

use crate::cli::output::{Report, to_json};
use serde::Serialize;
use std::collections::BTreeMap;
use topple_sim::math::Vec3;
use topple_sim::{BuildingId, Destruction, Name, PieceId, PieceState, Runner, Scene};

/// The greatest height that each piece's centre has reached since it first moved.
#[derive(Default)]
pub struct Peaks(BTreeMap<(BuildingId, PieceId), f32>);

impl Peaks {
    pub fn observe(&mut self, destruction: &Destruction) {
        for moved in destruction.moved() {
            let Some(piece) = destruction.building(moved.building).and_then(|building| building.piece(moved.piece))
            else {
                continue;
            };
            let height = moved.pose.transform_point(piece.solid.centre()).y;
            let peak = self.0.entry((moved.building, moved.piece)).or_insert(height);
            *peak = peak.max(height);
        }
    }
}

#[derive(Serialize)]
struct Row<'a> {
    building: &'a Name,
    instance: usize,
    part: &'a Name,
    state: &'static str,
    cosmetic: bool,
    volume: f32,
    start: Vec3,
    end: Vec3,
    min: Vec3,
    max: Vec3,
    peak_y: f32,
}

pub fn add_to(report: &mut Report, runner: &Runner, scene: &Scene, peaks: &Peaks) {
    let mut rows = Vec::new();
    for (instance, (placement, &id)) in scene.project.placed.iter().zip(runner.placed()).enumerate() {
        let Some(building) = runner.destruction().building(id) else { continue };
        let name = scene.buildings.get_key_value(&placement.building).map_or(&placement.building, |(name, _)| name);
        let archetype = building.archetype();
        for piece in building.pieces() {
            let state = match piece.state {
                PieceState::Standing => "standing",
                PieceState::Moving => "moving",
                PieceState::Resting => "resting",
                PieceState::Dust => "dust",
                _ => continue,
            };
            let (start, bounds) =
                (building.pose().transform_point(piece.solid.centre()), piece.solid.bounds_at(&piece.pose));
            rows.push(Row {
                building: name,
                instance,
                part: &archetype.parts()[archetype.chunks()[piece.chunk].part].name,
                state,
                cosmetic: piece.is_cosmetic(),
                volume: piece.solid.volume(),
                start,
                end: piece.centre(),
                min: bounds.mins,
                max: bounds.maxs,
                peak_y: peaks.0.get(&(id, piece.id)).map_or(start.y, |peak| peak.max(start.y)),
            });
        }
    }
    report.lines.extend(rows.iter().map(|Row { building, instance, part, state, volume, start, end, .. }| {
        format!("{building} {instance}, {part}: {volume:.4} m³, {state}, from {start:.2} to {end:.2}")
    }));
    report.json["pieces"] = to_json(&rows);
}
