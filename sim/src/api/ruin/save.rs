//! The damage to every building, as a few bytes for a saved game or a player who joins late.

use super::Place;
use super::perform::Cast;
use super::record::{Beat, Ending, Scribe};
use crate::data::Name;
use crate::data::binary::{Format, FormatError};
use crate::data::id::PartId;
use crate::rules::building::{BuildingId, Instance, losses};
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;
use serde::{Deserialize, Serialize};

const FORMAT: Format = Format { kind: "save", magic: *b"TOPPLE\0S", version: 1 };

/// What has been broken, and where the rubble lies. Intact buildings take no room in it.
///
/// It names buildings by name and place, so the game stands them as usual and then loads it.
///
#[doc = crate::api::example!()]
/// destruction.queue(Blast::new(Vec3::new(0.0, 1.0, 0.0)))?;
/// run(&mut destruction, &mut world, 60);
/// let (bytes, standing) = (destruction.save().to_bytes(), destruction.building(wall).unwrap().standing());
///
/// destruction.reset(&mut world, wall);
/// destruction.load(&mut world, &Save::from_bytes(&bytes)?)?;
/// assert!((destruction.building(wall).unwrap().standing() - standing).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Save {
    buildings: Vec<Saved>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Saved {
    name: Name,
    place: Place,
    checksum: u64,
    protected: Vec<PartId>,
    /// Nothing if it is only protected.
    damage: Option<(Beat, Ending)>,
}

/// Why a save does not fit the buildings that stand. Nothing has been changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
#[non_exhaustive]
pub enum LoadError {
    #[error("the save has a damaged `{name}` at {at:.2}, and none stands there")]
    #[non_exhaustive]
    Missing { name: Name, at: crate::data::math::Vec3 },
    #[error("`{name}` is not the archetype that the save was made with: it has been baked or scaled differently")]
    #[non_exhaustive]
    OtherArchetype { name: Name },
}

impl Save {
    /// The same damage always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.single(self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let save: Self = FORMAT.open_single(bytes)?;
        let are_placed = save.buildings.iter().all(|saved| saved.place.pose().is_some());
        are_placed.then_some(save).ok_or_else(|| FormatError::Damaged("a building is nowhere".into()))
    }

    pub(crate) fn of(site: &Site) -> Self {
        let saved = |building: BuildingId| {
            let (instance, mut scribe) = (&site.buildings[building], Scribe::new(building));
            Saved {
                name: instance.name.clone(),
                place: instance.pose.into(),
                checksum: instance.archetype.checksum(),
                protected: instance.state.hooks.protected().collect(),
                damage: (instance.is_awake())
                    .then(|| (scribe.beat(site, instance.state.pieces.ids(), 0.0), scribe.ending(site))),
            }
        };
        Self { buildings: Self::touched(site).into_iter().map(saved).collect() }
    }

    /// The buildings that are not as they were spawned.
    pub(crate) fn touched(site: &Site) -> Vec<BuildingId> {
        let is_touched = |instance: &Instance| instance.is_awake() || instance.state.hooks.protected().next().is_some();
        site.buildings.iter().filter(|(_, instance)| is_touched(instance)).map(|(id, _)| id).collect()
    }

    /// Damages the buildings that were [found](Self::find), which must be untouched.
    pub(crate) fn restore(&self, site: &mut Site, physics: &mut Physics, found: &[BuildingId]) {
        let events = site.report.events.len();
        for (&building, saved) in found.iter().zip(&self.buildings) {
            if let Some((beat, ending)) = &saved.damage {
                let mut cast = Cast::new(site, physics, building);
                cast.play(site, physics, beat);
                cast.pose(site, physics, 1.0);
                cast.dismiss(site, physics, ending);
                losses::look(site, building);
            }
            let Instance { archetype, state, .. } = &mut site.buildings[building];
            state.hooks.protect(archetype, &saved.protected, true);
        }
        // None of it has just happened.
        site.report.events.truncate(events);
    }

    /// The building that each entry is of.
    pub(crate) fn find(&self, site: &Site) -> Result<Vec<BuildingId>, LoadError> {
        let mut found = Vec::new();
        for Saved { name, place, checksum, .. } in &self.buildings {
            let pose = place.pose().unwrap_or_default();
            let mut free = site.buildings.iter().filter(|(id, _)| !found.contains(id));
            let missing = || LoadError::Missing { name: name.clone(), at: pose.translation };
            let (id, instance) = free.find(|(_, instance)| instance.is(name, &pose)).ok_or_else(missing)?;
            if instance.archetype.checksum() != *checksum {
                return Err(LoadError::OtherArchetype { name: name.clone() });
            }
            found.push(id);
        }
        Ok(found)
    }
}
