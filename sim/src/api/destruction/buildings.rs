//! Standing, retuning and taking away buildings.

use super::Destruction;
use super::input::Input;
use super::spawn::Spawn;
use crate::data::archetype::Archetype;
use crate::data::design::{Budgets, Field, Invalid, Overrides, Project};
use crate::data::id::BuildingId;
use crate::data::scene::Scene;
use crate::data::tuned::Tuned;
use crate::data::tuning::Tuning;
use crate::rules::building::Instance;
use crate::runtime::debris::{Debris, lifecycle};
use crate::runtime::footing::Footing;
use crate::runtime::physics::Physics;
use crate::runtime::settings::Settings;
use crate::runtime::simulation::Simulation;
use crate::runtime::standing;
use crate::runtime::world::World;
use std::sync::{Arc, Weak};

/// This many scaled copies of archetypes are made in full as they are spawned, and the rest when they are damaged.
const PREPARED_SCALES: usize = 16;

/// The last tuning that was found to fit an archetype. Buildings of a kind are often spawned in a row.
pub struct Checked {
    archetype: Weak<Archetype>,
    given: Tuning,
    tuning: Arc<Tuning>,
    /// The tuning is the one that the archetype was baked with.
    is_baked: bool,
    tuned: Arc<Tuned>,
}

impl Destruction {
    /// Stands a building in the world. Fails unless that world is in metres, with y up.
    pub fn spawn<'a>(&mut self, physics: impl Into<Physics<'a>>, spawn: Spawn) -> Result<BuildingId, Invalid> {
        let (root, physics) = (Field::root(), &mut physics.into());
        physics.check_axes_and_units()?;
        root.get("pose").point(spawn.pose.translation)?;
        root.get("pose").require(spawn.pose.rotation.is_normalized(), || "have a rotation of unit length".into())?;
        root.get("scale").within(spawn.scale, 0.01, 100.0)?;
        root.get("obstacles").each(&spawn.obstacles, |obstacle, field| field.point(obstacle.pose.translation))?;
        root.get("anchor_to")
            .each(&spawn.anchor_to, |bounds, field| field.point(bounds.mins).and(field.point(bounds.maxs)))?;
        let archetype = self.at_scale(spawn.archetype, spawn.scale);
        // A first hit should not wait for tables, but each scale has its own, so only the first few get them now.
        if archetype.scale() == 1.0 || self.scaled.len() <= PREPARED_SCALES {
            archetype.prepare();
        }
        let checked = self.check_tuning(spawn.tuning.as_ref().unwrap_or(archetype.tuning()), &archetype, None)?;
        let tuned = checked.tuned.clone();
        let footing = Footing::of(&archetype, &spawn.pose, &spawn.anchor_to, &spawn.obstacles);
        let mut instance = Instance::new(archetype, spawn.pose, tuned, footing.anchors);
        instance.state.hooks.foundations = footing.foundations;
        let instance =
            Instance { name: spawn.name, user_data: spawn.user_data, embedded: footing.embedded, ..instance };
        self.simulation.world.lowest = self.simulation.world.lowest.min(instance.bounds.mins.y);
        let id = self.simulation.world.buildings.insert(instance);
        self.simulation.world.colliders.add_building(id, [spawn.groups, spawn.debris_groups]);
        self.simulation.world.colliders.user_data.of_buildings.insert(id, spawn.user_data);
        self.adopt(id, &checked);
        self.journal(Input::Guest);
        self.simulation.stand(physics, id);
        Ok(id)
    }

    /// Stands all of a scene's placements, and returns them in order. Ground and scenery are the game's to add, though
    /// chunks that touch the scenery are anchored. If it fails, nothing has been spawned.
    pub fn spawn_scene<'a>(
        &mut self,
        physics: impl Into<Physics<'a>>,
        scene: &Scene,
    ) -> Result<Vec<BuildingId>, Invalid> {
        scene.validate()?;
        let (physics, mut placed) = (&mut physics.into(), Vec::new());
        let obstacles = scene.obstacles()?;
        let spawned = scene.project.placed.iter().try_for_each(|placement| {
            let spawn = Spawn {
                name: placement.building.clone(),
                pose: placement.pose(),
                scale: placement.scale,
                obstacles: obstacles.clone(),
                tuning: Some(scene.tuning_of(placement)?),
                ..Spawn::new(scene.buildings[&placement.building].archetype.clone())
            };
            self.spawn(&mut *physics, spawn).map(|id| placed.push(id))
        });
        if spawned.is_err() {
            placed.iter().for_each(|&id| self.despawn(&mut *physics, id));
        }
        spawned.map(|()| placed)
    }

    /// Like [`set_tuning`](Self::set_tuning) for each. Reserved bodies are given back before others take them.
    pub(crate) fn set_tunings(
        &mut self,
        physics: &mut Physics,
        mut tunings: Vec<(BuildingId, Tuning)>,
    ) -> Result<(), Invalid> {
        let reserved =
            |id: BuildingId| self.simulation.world.buildings.get(id).and_then(|own| own.overrides.reserved_bodies);
        tunings.sort_by_key(|(id, tuning)| tuning.overrides.reserved_bodies > reserved(*id));
        tunings.iter().try_for_each(|(id, tuning)| self.set_tuning(&mut *physics, *id, tuning))
    }

    fn check_tuning(
        &mut self,
        given: &Tuning,
        archetype: &Arc<Archetype>,
        id: Option<BuildingId>,
    ) -> Result<Arc<Checked>, Invalid> {
        let fits = |last: &&Arc<Checked>| last.archetype.as_ptr() == Arc::as_ptr(archetype) && last.given == *given;
        let checked = match self.checked.as_ref().filter(fits) {
            Some(last) => last.clone(),
            None => {
                let tuning = given.overridden(&Overrides::default())?;
                let (tuned, is_baked) = (Tuned::new(&tuning, archetype)?.into(), tuning == *archetype.tuning());
                let (archetype, given, tuning) = (Arc::downgrade(archetype), given.clone(), tuning.into());
                self.checked.insert(Arc::new(Checked { archetype, given, tuning, is_baked, tuned })).clone()
            }
        };
        let reserved =
            self.simulation.debris.pools.reserved_by_others(id) + checked.tuning.overrides.reserved_bodies.unwrap_or(0);
        self.simulation
            .world
            .settings
            .budgets
            .check_reserved(reserved, &Field::root().get("overrides").get("reserved_bodies"))?;
        Ok(checked)
    }

    /// Takes in what a tuning says beyond materials and rules.
    fn adopt(&mut self, id: BuildingId, Checked { tuning, is_baked, .. }: &Checked) {
        let instance = &mut self.simulation.world.buildings[id];
        instance.tuning = (!is_baked).then(|| tuning.clone());
        self.simulation.debris.pools.reserve(id, tuning.overrides.reserved_bodies.unwrap_or(0));
        instance.overrides = tuning.overrides.clone();
        instance.is_prop = tuning.prop;
        if !self.simulation.world.colliders.are_replicas {
            self.simulation.loads.prepare(id, instance);
        }
        resolve_lifecycle(&mut self.simulation.debris, &mut self.simulation.world, id);
        self.simulation.viewers.forget(self.simulation.world.buildings.len());
    }

    pub(crate) fn at_scale(&mut self, original: Arc<Archetype>, scale: f32) -> Arc<Archetype> {
        if scale == 1.0 {
            return original;
        }
        let key = (Arc::as_ptr(&original).addr(), scale.to_bits());
        self.scaled.get(&key).and_then(|(_, copy)| copy.upgrade()).unwrap_or_else(|| {
            if self.scaled.len().is_power_of_two() {
                self.scaled.retain(|_, (_, copy)| copy.strong_count() > 0);
            }
            let copy = Arc::new(original.scaled(scale));
            self.scaled.insert(key, (Arc::downgrade(&original), Arc::downgrade(&copy)));
            copy
        })
    }

    /// Takes a building and its debris out of the world.
    pub fn despawn<'a>(&mut self, physics: impl Into<Physics<'a>>, id: BuildingId) {
        if self.simulation.clear(&mut physics.into(), id) {
            self.journal(Input::Despawn { building: id });
            self.simulation.world.buildings.remove(id);
            self.simulation.loads.despawn(id);
            self.simulation.world.colliders.standing.remove(id);
            self.simulation.debris.pools.reserve(id, 0);
            self.simulation.viewers.forget(self.simulation.world.buildings.len());
        }
    }

    /// Takes a building's debris away, and stands it again exactly as it was baked.
    pub fn reset<'a>(&mut self, physics: impl Into<Physics<'a>>, id: BuildingId) {
        if self.simulation.reset(&mut physics.into(), id) {
            self.journal(Input::Reset { building: id });
        }
    }

    /// Changes a building's numbers while it runs. Bodies that are already loose keep their mass.
    ///
    #[doc = crate::api::example!()]
    /// let mut tuning = archetype.tuning().clone();
    /// tuning.materials.values_mut().for_each(|material| material.break_speed = 20.0);
    /// destruction.set_tuning(&mut world, wall, &tuning)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_tuning<'a>(
        &mut self,
        physics: impl Into<Physics<'a>>,
        id: BuildingId,
        tuning: &Tuning,
    ) -> Result<(), Invalid> {
        let Some(instance) = self.simulation.world.buildings.get(id) else { return Ok(()) };
        let checked = self.check_tuning(tuning, &instance.archetype.clone(), Some(id))?;
        let instance = &mut self.simulation.world.buildings[id];
        instance.tuned = checked.tuned.clone();
        instance.state.support.review();
        self.journal(Input::Tune { building: id, tuning: checked.tuning.clone() });
        self.adopt(id, &checked);
        let physics = &mut physics.into();
        let Simulation { debris, world, loads, .. } = &mut self.simulation;
        if !world.colliders.are_replicas && loads.is_overloaded_at_rest(id, physics.gravity) {
            standing::activate(debris, world, physics, id);
        }
        standing::refresh_surfaces(debris, &world.buildings, &world.colliders, physics, id);
        Ok(())
    }

    /// Changes every setting while the world runs. Start from [`settings`](Self::settings) to change only some.
    ///
    /// Bodies and projectiles beyond a lowered budget stay until they rest, and no more are given out meanwhile. A new
    /// seed restarts each building's random stream. If a setting is out of range, or the budgets are below what the
    /// buildings reserve, nothing changes.
    ///
    #[doc = crate::api::example!()]
    /// let mut settings = *destruction.settings();
    /// settings.budgets.bodies = 200;
    /// destruction.set_settings(&settings)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_settings(&mut self, settings: &Settings) -> Result<(), Invalid> {
        settings.validate()?;
        let reserved = self.simulation.debris.pools.reserved_by_others(None);
        settings.budgets.check_reserved(reserved, &Field::root().get("budgets").get("bodies"))?;
        self.journal(Input::of_settings(settings));
        self.simulation.set_settings(*settings);
        let Simulation { debris, world, .. } = &mut self.simulation;
        for id in world.buildings.keys().collect::<Vec<_>>() {
            resolve_lifecycle(debris, world, id);
        }
        Ok(())
    }

    /// Takes in new tunings, with the settings that a project can change under a running world.
    ///
    /// Its budgets count only if they are not what they `were`, because a game may have set its own.
    pub(crate) fn follow_project(
        &mut self,
        physics: &mut Physics,
        tunings: Vec<(BuildingId, Tuning)>,
        project: &Project,
        were: &Budgets,
    ) -> Result<(), Invalid> {
        let Settings { lod, lifecycle, energy_seconds, budgets, .. } = Settings::of(project);
        let budgets = if budgets == *were { self.settings().budgets } else { budgets };
        let settings = Settings { lod, lifecycle, energy_seconds, budgets, ..*self.settings() };
        // Reserved bodies must fit the budget at every moment.
        if budgets.bodies > self.settings().budgets.bodies {
            self.set_settings(&settings)?;
            return self.set_tunings(physics, tunings);
        }
        self.set_tunings(physics, tunings)?;
        self.set_settings(&settings)
    }
}

fn resolve_lifecycle(debris: &mut Debris, world: &mut World, id: BuildingId) {
    let instance = &mut world.buildings[id];
    let lifecycle = instance.overrides.lifecycle.applied_to(world.settings.lifecycle);
    if std::mem::replace(&mut instance.lifecycle, lifecycle) != lifecycle {
        lifecycle::review(debris, world.now, id);
    }
}
