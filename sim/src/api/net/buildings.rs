//! A client's buildings, by the server's numbers.

use super::error::NetError;
use super::message::Spawned;
use crate::api::destruction::Destruction;
use crate::api::destruction::spawn::Spawn;
use crate::data::design::Design;
use crate::data::id::BuildingId;
use crate::data::limits::MAX_PLACEMENTS;
use crate::data::math::{Pose, Quat};
use crate::data::text::Source;
use crate::data::tuning::Tuning;
use crate::runtime::physics::Physics;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Buildings {
    /// What the buildings that the server spawns are made from, by their checksums.
    templates: BTreeMap<u64, Spawn>,
    /// The last tuning that the server sent.
    tuning: Option<Tuning>,
    ids: BTreeMap<u32, BuildingId>,
    /// The game's own buildings that the server has not yet named. They are listed when it is first heard.
    unclaimed: Option<Vec<BuildingId>>,
}

fn unusable(error: impl ToString) -> NetError {
    NetError::Unusable(error.to_string())
}

pub fn stand_again(physics: &mut Physics, destruction: &mut Destruction, id: BuildingId) {
    if destruction.building(id).is_some_and(|building| !building.is_intact()) {
        destruction.reset(physics, id);
    }
}

impl Buildings {
    pub fn add_template(&mut self, template: Spawn) {
        let archetype = template.archetype.unscaled().clone();
        self.templates.insert(archetype.checksum(), Spawn { archetype, ..template });
    }

    /// Returns nothing for one that the game has despawned itself.
    pub fn get(&self, destruction: &Destruction, number: u32) -> Option<BuildingId> {
        self.ids.get(&number).copied().filter(|&id| destruction.building(id).is_some())
    }

    pub fn read_tuning(&mut self, text: &str) -> Result<(), NetError> {
        let source = Source::from_bytes("the server's tuning", text.as_bytes());
        self.tuning = Some(source.and_then(|source| Tuning::from_source(&source)).map_err(unusable)?);
        Ok(())
    }

    /// Gives a building the last tuning.
    pub fn retune(&self, physics: &mut Physics, destruction: &mut Destruction, number: u32) -> Result<(), NetError> {
        let Some((id, tuning)) = self.get(destruction, number).zip(self.tuning.as_ref()) else { return Ok(()) };
        destruction.set_tuning(physics, id, tuning).map_err(unusable)
    }

    /// Finds the game's own building for one of the server's, or else spawns one.
    pub fn spawn(
        &mut self,
        physics: &mut Physics,
        destruction: &mut Destruction,
        number: u32,
        told: Spawned,
    ) -> Result<(), NetError> {
        if self.ids.contains_key(&number) || self.ids.len() >= MAX_PLACEMENTS {
            return Err(unusable("a building is spawned twice, or there are too many"));
        }
        let (name, pose) = (told.name.into(), Pose::from_parts(told.position.into(), Quat::from_array(told.rotation)));
        let is_it = |&id: &BuildingId| {
            destruction.building(id).is_some_and(|own| {
                let archetype = own.archetype();
                own.instance.is(&name, &pose)
                    && (archetype.unscaled().checksum(), archetype.scale()) == (told.checksum, told.scale)
            })
        };
        let unclaimed = self.unclaimed(destruction);
        if let Some(id) = unclaimed.iter().position(is_it).map(|place| unclaimed.remove(place)) {
            self.ids.insert(number, id);
            stand_again(physics, destruction, id);
            return self.retune(physics, destruction, number);
        }
        let Some(template) = self.templates.get(&told.checksum) else { return Err(NetError::OtherBake { name }) };
        // Where rapier is given the numbers, they name things of this host's, and the server's would name the wrong ones.
        let is_hosts_own = destruction.world().colliders.user_data.fallback.is_some();
        let user_data = if is_hosts_own { template.user_data } else { told.user_data };
        let spawn = Spawn { name, pose, scale: told.scale, user_data, tuning: self.tuning.clone(), ..template.clone() };
        self.ids.insert(number, destruction.spawn(physics, spawn).map_err(unusable)?);
        Ok(())
    }

    pub fn despawn(&mut self, physics: &mut Physics, destruction: &mut Destruction, number: u32) {
        self.ids.remove(&number).into_iter().for_each(|id| destruction.despawn(&mut *physics, id));
    }

    /// Despawns the game's own buildings that the server does not have.
    pub fn despawn_unclaimed(&mut self, physics: &mut Physics, destruction: &mut Destruction) {
        std::mem::take(self.unclaimed(destruction)).into_iter().for_each(|id| destruction.despawn(&mut *physics, id));
    }

    fn unclaimed(&mut self, destruction: &Destruction) -> &mut Vec<BuildingId> {
        self.unclaimed.get_or_insert_with(|| {
            for building in destruction.buildings() {
                let archetype = building.archetype().unscaled();
                self.templates.entry(archetype.checksum()).or_insert_with(|| Spawn::new(archetype.clone()));
            }
            destruction.buildings().map(|building| building.id()).collect()
        })
    }
}
