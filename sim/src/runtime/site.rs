//! Everything that a step reads and changes, apart from the physics world.

use crate::data::design::{Budgets, Field, Invalid, Lifecycle, LodDistances, Project};
use crate::data::id::PieceId;
use crate::data::math::{Aabb, Pose};
use crate::data::memory::List;
use crate::data::random::Random;
use crate::data::report::{Event, Moved, Report};
use crate::rules::building::{BuildingId, EnergySource, Group, Holder, Instance, Instigator, PieceState, Striker};
use crate::rules::support::onset::Onsets;
use crate::runtime::debris::{Debris, DebrisState, Room};
use crate::runtime::lod::Lod;
use crate::runtime::physics::{Motion, Owners};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{InteractionGroups, RigidBodyHandle};
use slotmap::SlotMap;

/// What holds for all buildings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The bounds on debris.
    pub budgets: Budgets,
    /// Where detail drops.
    pub lod: LodDistances,
    /// What becomes of debris.
    pub lifecycle: Lifecycle,
    /// How long a hit counts toward a building's energy sum, in seconds.
    pub energy_seconds: f32,
    /// Varies how pieces scatter and storeys let go.
    pub seed: u64,
    /// Checks the invariants at every step. Off, it costs nothing.
    pub monitor: bool,
    /// The height of an endless ground, if the game has one, for the monitor to check against.
    pub ground: Option<f32>,
    /// The collision groups of shots.
    pub projectile_groups: InteractionGroups,
}

impl Default for Settings {
    fn default() -> Self {
        Self::of(&Project { ground: None, ..Project::default() })
    }
}

impl Settings {
    /// Those that a project asks for, with seed 0 and no monitor.
    pub fn of(project: &Project) -> Self {
        let &Project { budgets, lod, energy_seconds, ground, .. } = project;
        let lifecycle = project.lifecycle.applied_to(Lifecycle::default());
        Self {
            budgets,
            lod,
            lifecycle,
            energy_seconds,
            ground,
            seed: 0,
            monitor: false,
            projectile_groups: InteractionGroups::all(),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        self.budgets.validate(&Field::root().get("budgets"))?;
        self.lifecycle.validate(&Field::root().get("lifecycle"))?;
        Field::root().get("energy_seconds").positive(self.energy_seconds, crate::data::limits::MAX_ENERGY_SECONDS)?;
        self.lod.validate(&Field::root().get("lod"))
    }
}

#[derive(Clone)]
pub(crate) struct Site {
    pub settings: Settings,
    pub buildings: SlotMap<BuildingId, Instance>,
    /// The buildings that have state of their own, in the order they woke.
    pub awake: Vec<BuildingId>,
    pub debris: Debris,
    pub onsets: Onsets,
    /// The buildings at LOD2 that have taken their collapse energy, each with its sum.
    pub felling: List<(BuildingId, f32)>,
    pub owners: Owners,
    pub report: Report,
    pub random: Random,
    /// What is doing the damage that is being worked out.
    pub striker: Striker,
    /// And who is behind that.
    pub instigator: Option<Instigator>,
    /// Who is behind the game's bodies and the projectiles.
    credits: List<(RigidBodyHandle, Instigator)>,
    /// The number of steps that have ended.
    pub step: u64,
    pub seconds: f64,
    /// The bottom of the lowest building.
    pub lowest: f32,
    /// How many seconds before the end of the last step poses are read at.
    pub display_lag: f32,
}

impl Site {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            buildings: SlotMap::default(),
            awake: Vec::new(),
            debris: Debris::default(),
            onsets: Onsets::default(),
            felling: List::new(),
            owners: Owners::default(),
            report: Report::default(),
            random: Random::new(settings.seed),
            striker: Striker::Remove,
            instigator: None,
            credits: List::new(),
            display_lag: 0.0,
            step: 0,
            seconds: 0.0,
            lowest: settings.ground.unwrap_or(0.0),
        }
    }

    pub fn kill_height(&self) -> f32 {
        self.lowest - self.settings.budgets.kill_depth
    }

    /// What takes the group's solids to the world, and how it moves. Nothing if it is gone.
    pub fn frame_of(&self, group: Group) -> Option<(Pose, Motion)> {
        match group.holder {
            Holder::Island(island) => self.debris.islands.get(island).map(|island| (island.pose, island.motion)),
            _ => self.buildings.get(group.building).map(|instance| (instance.pose, Motion::default())),
        }
    }

    /// The groups that may have pieces in `bounds`: what stands first, then islands.
    pub fn groups_near(&self, bounds: &Aabb) -> List<Group> {
        let standing = self.buildings.iter().filter(|(_, instance)| instance.bounds.intersects(bounds));
        let loose = self.debris.near(bounds);
        standing
            .map(|(id, _)| Group::standing(id))
            .chain(loose.map(|(id, island)| Group { building: island.building, holder: Holder::Island(id) }))
            .collect()
    }

    /// Whether a set piece has it in hand. Debris that was loose before it began goes its own way.
    pub fn is_scripted(&self, group: Group) -> bool {
        match group.holder {
            Holder::Island(id) => {
                self.debris.islands.get(id).is_some_and(|island| island.state == DebrisState::Scripted)
            }
            _ => self.buildings[group.building].state.hooks.is_performing,
        }
    }

    pub fn credit(&mut self, body: RigidBodyHandle, by: Option<Instigator>) {
        // rapier gives an index to another body only once this one has gone.
        self.credits.retain(|(known, _)| known.into_raw_parts().0 != body.into_raw_parts().0);
        self.credits.extend(by.map(|by| (body, by)));
    }

    pub fn credited(&self, body: Option<RigidBodyHandle>) -> Option<Instigator> {
        self.credits.iter().find(|&&(known, _)| Some(known) == body).map(|&(_, by)| by)
    }

    /// Puts what follows in a building down to whoever is harming it now. The ground that debris lands on is nobody.
    pub fn accuse(&mut self, group: Group) {
        let hooks = &mut self.buildings[group.building].state.hooks;
        if !hooks.is_performing && (group.holder == Holder::Standing || self.instigator.is_some()) {
            hooks.instigator = self.instigator;
        }
    }

    pub fn room(&self, building: BuildingId) -> Room {
        self.debris.pools.room(Some(building), &self.settings.budgets)
    }

    /// Whether what falls from a building should break into slabs and no finer.
    pub fn breaks_coarsely(&self, building: BuildingId) -> bool {
        self.buildings[building].lod != Lod::Full || self.room(building).is_short()
    }

    /// Adds to a building's energy sum. Its own debris does not count.
    pub fn add_energy(&mut self, building: BuildingId, source: EnergySource, joules: f32) {
        if source == EnergySource::Debris(building) || joules <= 0.0 {
            return;
        }
        self.accuse(Group::standing(building));
        let (instance, window) = (&mut self.buildings[building], self.settings.energy_seconds);
        instance.energy.add(self.seconds, window, source, joules);
        if instance.lod == Lod::Far && self.felling.iter().all(|&(known, _)| known != building) {
            let sum = instance.energy.recent(self.seconds, window).map(|(_, joules)| joules).sum();
            self.felling.extend((sum >= instance.tuned.collapse_energy).then_some((building, sum)));
        }
    }

    /// Records that a piece, last in this frame, is gone. Its collider is the caller's to remove.
    pub fn turn_to_dust(&mut self, building: BuildingId, piece: PieceId, (pose, motion): (Pose, Motion)) {
        if self.buildings[building].carved(piece).is_some() {
            let voxels: List<PieceId> = self.buildings[building].matter(piece).collect();
            voxels.into_iter().for_each(|voxel| self.turn_to_dust(building, voxel, (pose, motion)));
            let slot = &mut self.buildings[building].state.pieces[piece];
            (slot.holder, slot.anchored) = (Holder::Split, false);
            return self.report.moved.push(Moved { building, piece, state: PieceState::Split, pose: slot.ended_at });
        }
        let instance = &mut self.buildings[building];
        let solid = instance.solid(piece);
        let (at, volume, material) = (pose.transform_point(solid.centre), solid.volume, instance.material_id(piece));
        self.report.events.push(Event::Dust { building, material, at, volume, velocity: motion.at(at) });
        self.report.moved.push(Moved { building, piece, state: PieceState::Dust, pose });
        instance.state.dust_volume += f64::from(volume);
        let slot = &mut instance.state.pieces[piece];
        (slot.holder, slot.ended_at, slot.anchored) = (Holder::Dust, pose, false);
    }
}
