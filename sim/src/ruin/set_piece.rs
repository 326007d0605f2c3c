//! `NAME.setpiece`: one building's fall, recorded so that it can be played on a trigger.

use super::pieces_that_changed;
use super::record::{Beat, Ending, Scribe};
use crate::Name;
use crate::binary::{self, Format, FormatError};
use crate::building::{BuildingId, BuildingView};
use crate::design::{Field, Invalid, Scenario};
use crate::runner::{RunOptions, Runner};
use crate::scene::Scene;
use crate::text::Diagnostic;
use rapier3d::prelude::PhysicsWorld;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const FORMAT: Format = Format { kind: "set piece", magic: *b"TOPPLE\0P", version: 1 };

/// A piece that twitches by less than this many metres is held still, which keeps the file small.
const TOLERANCE: f32 = 0.004;
/// Debris has this many seconds past the end of the scenario to come to rest.
const MOST_OVERTIME_SECS: f32 = 30.0;

/// A fall that goes the same way whatever the player does. See [`Destruction::play`](crate::Destruction::play).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetPiece {
    building: Name,
    scale: f32,
    pub(crate) checksum: u64,
    pub(super) beat_secs: f32,
    pub(super) beats: Vec<Beat>,
    pub(super) ending: Ending,
}

impl SetPiece {
    /// Plays a scenario until its debris rests, and records the building that loses the most volume, from the first
    /// step that harms it. `goes_on` is asked after each step, and can end the recording there.
    pub fn bake(scene: &Scene, scenario: &Scenario, mut goes_on: impl FnMut(&Runner) -> bool) -> Result<Self, Invalid> {
        let mut world = PhysicsWorld::new();
        let mut runner = Runner::new(&mut world, scene, scenario, RunOptions { seed: 0, monitor: false })?;
        let mut takes: BTreeMap<BuildingId, (Scribe, Vec<Beat>)> = BTreeMap::new();
        let is_over = |runner: &Runner| {
            let counters = runner.destruction().counters();
            let is_still = counters.moving + counters.dropping + counters.waiting == 0;
            (runner.is_finished() && is_still) || runner.elapsed_secs() > scenario.seconds + MOST_OVERTIME_SECS
        };
        while !is_over(&runner) && goes_on(&runner) {
            runner.step(&mut world);
            let site = runner.destruction().site();
            for &building in &site.awake {
                let (scribe, beats) = takes.entry(building).or_insert_with(|| (Scribe::new(building), Vec::new()));
                let pieces = pieces_that_changed(site).filter(|&(owner, _)| owner == building);
                let mut beat = scribe.beat(site, pieces.map(|(_, piece)| piece), TOLERANCE);
                let local = site.buildings[building].pose.inverse();
                let own = site.report.events.iter().filter(|event| event.building() == Some(building));
                beat.events = own.filter_map(|event| event.moved_to(BuildingId::default(), &local, None)).collect();
                beats.extend((!beats.is_empty() || !beat.is_still() || !beat.events.is_empty()).then_some(beat));
            }
        }

        let (destruction, site) = (runner.destruction(), runner.destruction().site());
        let lost = |building: &BuildingId| site.buildings[*building].state.fallen_volume;
        let hero = takes.into_iter().filter(|(id, _)| lost(id) > 0.0).max_by(|a, b| lost(&a.0).total_cmp(&lost(&b.0)));
        let (building, (scribe, mut beats)) =
            hero.ok_or_else(|| Field::root().get("set_piece").invalid("nothing falls in this scenario"))?;
        beats.truncate(beats.iter().rposition(|beat| !beat.is_still()).map_or(0, |last| last + 1));
        let instance = &site.buildings[building];
        Ok(Self {
            building: instance.name.clone(),
            scale: destruction.original_of(&instance.archetype).1,
            checksum: instance.archetype.checksum(),
            beat_secs: runner.step_secs(),
            beats,
            ending: scribe.ending(site),
        })
    }

    /// The name of the building that it was baked for.
    pub fn building(&self) -> &Name {
        &self.building
    }

    /// The scale that the building had.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// How long it plays.
    pub fn seconds(&self) -> f32 {
        self.beats.len() as f32 * self.beat_secs
    }

    /// Whether it can be played on a building: any instance of the same bake at the same scale, wherever it stands.
    pub fn fits(&self, building: &BuildingView) -> bool {
        building.archetype().checksum() == self.checksum
    }

    /// The content of its file. The same scene and scenario always give the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.single(self)
    }

    /// Loads the content of a `.setpiece` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let set_piece: Self = FORMAT.open_single(bytes)?;
        let is_timed = (1e-4..=1.0).contains(&set_piece.beat_secs) && (0.01..=100.0).contains(&set_piece.scale);
        is_timed.then_some(set_piece).ok_or_else(|| FormatError::Damaged("its step or its scale is impossible".into()))
    }

    /// Loads a `.setpiece` file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        binary::read_file(path.as_ref(), Self::from_bytes)
    }
}
