//! The buildings of a simulation, with their colliders, its clock and what it reports. Debris is kept beside it.

use crate::data::event::{Event, Instigator};
use crate::data::id::{BuildingId, PieceId};
use crate::data::math::{Pose, Vec3};
use crate::data::motion::Motion;
use crate::data::random::Random;
use crate::data::report::Moved;
use crate::data::state::{Lod, PieceState};
use crate::data::time::Time;
use crate::rules::building::Buildings;
use crate::rules::building::carved::Carved;
use crate::rules::building::causes::Striker;
use crate::rules::building::energy::EnergySource;
use crate::rules::building::state::Holder;
use crate::rules::support::overload::EARTH_GRAVITY;
use crate::runtime::colliders::Colliders;
use crate::runtime::heaps::Heaps;
use crate::runtime::onset::Onsets;
use crate::runtime::report::Report;
use crate::runtime::settings::Settings;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};
use slotmap::SecondaryMap;
use std::collections::VecDeque;

/// Who or what deals a hit.
#[derive(Clone, Copy)]
pub struct Attacker {
    pub striker: Striker,
    pub by: Option<Instigator>,
}

/// Says who is behind the game's bodies and the projectiles.
#[derive(Clone, Default)]
pub struct Credits(Vec<(RigidBodyHandle, Instigator)>);

impl Credits {
    pub fn set(&mut self, body: RigidBodyHandle, by: Option<Instigator>) {
        // rapier gives an index to another body only once this one has gone.
        self.0.retain(|(known, _)| known.into_raw_parts().0 != body.into_raw_parts().0);
        self.0.extend(by.map(|by| (body, by)));
    }

    pub fn of(&self, body: RigidBodyHandle) -> Option<Instigator> {
        self.0.iter().find(|&&(known, _)| known == body).map(|&(_, by)| by)
    }
}

/// A cosmetic piece that lies still, and is in no heap yet.
#[derive(Clone, Copy)]
pub struct Unplaced {
    pub building: BuildingId,
    pub piece: PieceId,
    /// It was laid down by a recording that may have had other ground.
    pub may_hover: bool,
}

#[derive(Clone)]
pub struct World {
    pub settings: Settings,
    pub buildings: Buildings,
    /// The buildings that have state of their own, in the order in which they got it.
    pub active: Vec<BuildingId>,
    /// The buildings that have hinges, and those of them that have been stood since the last step.
    pub hinged: Vec<BuildingId>,
    pub newly_hinged: Vec<BuildingId>,
    pub colliders: Colliders,
    pub report: Report,
    /// Each building has its own stream, so that what happens to one does not change how another falls.
    pub random: SecondaryMap<BuildingId, Random>,
    pub credits: Credits,
    pub onsets: Onsets,
    /// The buildings at LOD2 that have taken their collapse energy, each with its sum.
    pub felling: Vec<(BuildingId, f32)>,
    /// The number of steps that have ended.
    pub step: u64,
    /// The time at which the last of them ended.
    pub now: Time,
    /// The time that the bodies' poses are of. It is ahead of `now` from rapier's step to the end of ours.
    pub pose_time: Time,
    pub heaps: Heaps,
    pub unplaced: VecDeque<Unplaced>,
    /// The game's gravity, as of the last step.
    pub gravity: Vec3,
    /// The height of the bottom of the lowest building.
    pub lowest: f32,
    /// The game's colliders, in the first step. rapier's broad phase does not hold them until that has ended.
    pub first_colliders: Option<Vec<ColliderHandle>>,
}

impl World {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            buildings: Buildings::default(),
            active: Vec::new(),
            hinged: Vec::new(),
            newly_hinged: Vec::new(),
            colliders: Colliders::default(),
            report: Report::default(),
            random: SecondaryMap::new(),
            credits: Credits::default(),
            onsets: Onsets::default(),
            felling: Vec::new(),
            step: 0,
            now: Time::default(),
            pose_time: Time::default(),
            heaps: Heaps::default(),
            unplaced: VecDeque::new(),
            gravity: EARTH_GRAVITY,
            lowest: settings.ground.unwrap_or(0.0),
            first_colliders: None,
        }
    }

    pub fn set_settings(&mut self, settings: Settings) {
        let has_new_seed = settings.seed != self.settings.seed;
        self.lowest = self.lowest.min(settings.ground.unwrap_or(self.lowest));
        self.settings = settings;
        if has_new_seed {
            self.buildings.keys().collect::<Vec<_>>().into_iter().for_each(|id| self.restart_random(id));
        }
    }

    /// Starts a building's stream from the seed and its place, which hold whatever else is spawned, and in any order.
    pub fn restart_random(&mut self, building: BuildingId) {
        let centimetres = (self.buildings[building].pose.translation * 100.0).round().to_array();
        let mix = |key: u64, along: f32| key.wrapping_add(along as i64 as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.random.insert(building, Random::new(self.settings.seed ^ centimetres.into_iter().fold(0, mix)));
    }

    /// Tells the buildings where this step has put their pieces.
    pub fn note_moves(&mut self) {
        let (began, mut last) = (self.report.began, None);
        for moved in self.report.take_unnoted_moves() {
            if let Some(instance) = self.buildings.get_mut(moved.building) {
                instance.note_moved(moved.piece, &moved.pose);
                if last.replace(moved.building) != Some(moved.building) {
                    instance.restamp(began);
                }
            }
        }
    }

    /// Debris that falls below this height turns to dust.
    pub fn kill_height(&self) -> f32 {
        self.lowest - self.settings.budgets.kill_depth
    }

    /// The time from which a building that is about to collapse may do so.
    pub fn onset_of(&mut self, building: BuildingId) -> Time {
        self.onsets.grant(&mut self.buildings[building].state.support.onset, self.now)
    }

    /// Adds to a building's energy sum. Its own debris does not count.
    pub fn add_energy(&mut self, building: BuildingId, attacker: Attacker, joules: f32) {
        let source = EnergySource::from(attacker.striker);
        if source == EnergySource::Debris(building) || joules <= 0.0 {
            return;
        }
        let instance = &mut self.buildings[building];
        let window = self.settings.energy_seconds;
        instance.state.hooks.set_instigator(Holder::Standing, attacker.by);
        instance.energy.add(self.now.secs(), window, source, joules);
        if instance.lod == Lod::Far && self.felling.iter().all(|&(known, _)| known != building) {
            let sum = instance.energy.recent(self.now.secs(), window).map(|(_, joules)| joules).sum();
            if sum >= instance.tuned.collapse_energy {
                self.felling.push((building, sum));
            }
        }
    }

    /// Calls `each` for the voxels of a carved clump, which is then split, or for any other piece itself.
    pub fn take_apart(
        &mut self,
        building: BuildingId,
        piece: PieceId,
        (pose, _): (Pose, Motion),
        mut each: impl FnMut(&mut Self, PieceId),
    ) {
        let Some(Carved { first, count, .. }) = self.buildings[building].carved(piece) else {
            return each(self, piece);
        };
        for voxel in (first.0..first.0 + count).map(PieceId) {
            if self.buildings[building].holder(voxel) == Holder::Carried {
                each(self, voxel);
            }
        }
        let state = &mut self.buildings[building].state;
        let (pose, slot) = (state.ended_at(piece).unwrap_or(pose), &mut state.pieces[piece]);
        slot.holder = Holder::Split;
        slot.anchored = false;
        self.report.moved.push(Moved { building, piece, state: PieceState::Split, pose });
    }

    /// Records that a piece, which last had this pose and motion, is gone. Its collider is the caller's to remove.
    pub fn turn_to_dust(&mut self, building: BuildingId, piece: PieceId, frame: (Pose, Motion)) {
        self.take_apart(building, piece, frame, |world, piece| {
            let (instance, (pose, motion)) = (&mut world.buildings[building], frame);
            let solid = instance.solid(piece);
            let (at, volume, material) =
                (pose.transform_point(solid.centre), solid.volume, instance.material_id(piece));
            world.report.events.push(Event::Dust { building, material, at, volume, velocity: motion.at(at) });
            world.report.moved.push(Moved { building, piece, state: PieceState::Dust, pose });
            instance.end_cosmetic(piece);
            instance.state.dust_volume += f64::from(volume);
            instance.state.note_end(piece, pose);
            let slot = &mut instance.state.pieces[piece];
            slot.holder = Holder::Dust;
            slot.anchored = false;
        });
    }
}
