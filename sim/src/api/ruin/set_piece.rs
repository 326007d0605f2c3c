//! `NAME.setpiece`: one building's fall, recorded so that it can be played on a trigger.

use super::pieces_that_changed;
use super::record::{Beat, Ending, Scribe};
use crate::data::Name;
use crate::data::archetype::Archetype;
use crate::data::binary::{self, Format, FormatError};
use crate::data::text::Diagnostic;
use crate::rules::building::{BuildingId, BuildingView};
use crate::runtime::site::Site;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

const FORMAT: Format = Format { kind: "set piece", magic: *b"TOPPLE\0P", version: 1 };

/// A piece that twitches by less than this many metres is held still, which keeps the file small.
const TOLERANCE: f32 = 0.004;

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

/// What each harmed building has done so far.
#[derive(Default)]
pub(crate) struct Takes(BTreeMap<BuildingId, (Scribe, Vec<Beat>)>);

impl Takes {
    pub fn add_step(&mut self, site: &Site) {
        for &building in &site.awake {
            let (scribe, beats) = self.0.entry(building).or_insert_with(|| (Scribe::new(building), Vec::new()));
            let pieces = pieces_that_changed(site).filter(|&(owner, _)| owner == building);
            let mut beat = scribe.beat(site, pieces.map(|(_, piece)| piece), TOLERANCE);
            let local = site.buildings[building].pose.inverse();
            let own = site.report.events.iter().filter(|event| event.building() == Some(building));
            beat.events = own.filter_map(|event| event.moved_to(BuildingId::default(), &local, None)).collect();
            beats.extend((!beats.is_empty() || !beat.is_still() || !beat.events.is_empty()).then_some(beat));
        }
    }

    /// The take of the building that lost the most volume, if any lost some.
    pub fn best(self, site: &Site, beat_secs: f32, scale_of: impl Fn(&Arc<Archetype>) -> f32) -> Option<SetPiece> {
        let lost = |building: &BuildingId| site.buildings[*building].state.fallen_volume;
        let harmed = self.0.into_iter().filter(|(id, _)| lost(id) > 0.0);
        let (building, (scribe, mut beats)) = harmed.max_by(|a, b| lost(&a.0).total_cmp(&lost(&b.0)))?;
        beats.truncate(beats.iter().rposition(|beat| !beat.is_still()).map_or(0, |last| last + 1));
        let instance = &site.buildings[building];
        Some(SetPiece {
            building: instance.name.clone(),
            scale: scale_of(&instance.archetype),
            checksum: instance.archetype.checksum(),
            beat_secs,
            beats,
            ending: scribe.ending(site),
        })
    }
}

impl SetPiece {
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
