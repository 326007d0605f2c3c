//! Everything that a step reads and changes, apart from the physics world.

use crate::building::{BuildingId, Group, Holder, Instance, PieceState, Striker};
use crate::debris::Debris;
use crate::design::{Budgets, Field, Invalid, LodDistances};
use crate::id::PieceId;
use crate::math::{Aabb, Pose, distance_to_bounds};
use crate::physics::{Motion, Owners};
use crate::random::Random;
use crate::report::{Event, Moved, Report};
use rapier3d::parry::bounding_volume::BoundingVolume;
use slotmap::SlotMap;

/// What holds for all buildings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The bounds on debris.
    pub budgets: Budgets,
    /// Where detail drops.
    pub lod: LodDistances,
    /// Varies how pieces scatter and storeys let go.
    pub seed: u64,
    /// Checks the invariants at every step. Off, it costs nothing.
    pub monitor: bool,
    /// The height of an endless ground, if the game has one, for the monitor to check against.
    pub ground: Option<f32>,
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        self.budgets.validate(&Field::root().get("budgets"))?;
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
    pub owners: Owners,
    pub report: Report,
    pub random: Random,
    /// What is doing the damage that is being worked out.
    pub striker: Striker,
    /// The number of steps that have ended.
    pub step: u64,
    pub seconds: f64,
    /// The bottom of the lowest building.
    pub lowest: f32,
}

impl Site {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            buildings: SlotMap::default(),
            awake: Vec::new(),
            debris: Debris::default(),
            owners: Owners::default(),
            report: Report::default(),
            random: Random::new(settings.seed),
            striker: Striker::Remove,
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
    pub fn groups_near(&self, bounds: &Aabb) -> Vec<Group> {
        let standing = self.buildings.iter().filter(|(_, instance)| instance.bounds().intersects(bounds));
        let loose = self.debris.islands.iter();
        let loose = loose.filter(|(_, island)| distance_to_bounds(bounds, island.motion.centre) <= island.radius);
        standing
            .map(|(id, _)| Group::standing(id))
            .chain(loose.map(|(id, island)| Group { building: island.building, holder: Holder::Island(id) }))
            .collect()
    }

    /// Records that a piece, last at `pose`, is gone. Its collider is the caller's to remove.
    pub fn turn_to_dust(&mut self, building: BuildingId, piece: PieceId, pose: Pose) {
        let instance = &mut self.buildings[building];
        let solid = instance.solid(piece);
        let (at, volume) = (pose.transform_point(solid.centre), solid.volume);
        self.report.events.push(Event::Dust { building, material: instance.material_id(piece), at, volume });
        self.report.moved.push(Moved { building, piece, state: PieceState::Dust, pose });
        instance.state.dust_volume += f64::from(volume);
        let slot = &mut instance.state.pieces[piece];
        (slot.holder, slot.ended_at, slot.anchored) = (Holder::Dust, pose, false);
    }
}
