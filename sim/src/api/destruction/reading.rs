//! What a game can read after a step.

use super::Destruction;
use crate::api::destruction::Input;
use crate::data::archetype::Archetype;
use crate::data::id::PieceId;
use crate::data::math::{Pose, Vec3};
use crate::data::report::{Counters, Event, Moved, Timings};
use crate::rules::building::{BuildingId, BuildingView, Piece};
use crate::runtime::cost::{self, Cost};
use crate::runtime::debris::Proxy;
use crate::runtime::harm::probe;
use crate::runtime::hash::{self, StateHash};
use crate::runtime::monitor::Violation;
use crate::runtime::site::{Settings, Site};
use rapier3d::prelude::ColliderHandle;
use std::sync::Arc;

/// A ball in flight or at rest.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Projectile {
    /// Where it is.
    pub pose: Pose,
    /// In m/s.
    pub velocity: Vec3,
    /// In metres.
    pub radius: f32,
}

/// Where a ray meets a piece, in the world's space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RayHit {
    /// The building that the piece is or was part of.
    pub building: BuildingId,
    /// The piece.
    pub piece: PieceId,
    /// The point.
    pub at: Vec3,
    /// Out of the piece.
    pub normal: Vec3,
}

impl Destruction {
    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.site.report.events
    }

    /// The pieces whose pose or state changed in the last step.
    pub fn moved(&self) -> &[Moved] {
        &self.site.report.moved
    }

    /// How much there was of everything after the last step.
    pub fn counters(&self) -> &Counters {
        &self.site.report.counters
    }

    /// How long the last step took. The monitor is not counted.
    pub fn timings(&self) -> &Timings {
        &self.site.report.timings
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.site.settings
    }

    /// The number of steps that have ended.
    pub fn steps(&self) -> u64 {
        self.site.step
    }

    /// One building, unless it has been despawned.
    pub fn building(&self, id: BuildingId) -> Option<BuildingView<'_>> {
        self.site.buildings.get(id).map(|instance| BuildingView { id, instance, site: &self.site })
    }

    /// Every building.
    pub fn buildings(&self) -> impl Iterator<Item = BuildingView<'_>> {
        self.site.buildings.iter().map(|(id, instance)| BuildingView { id, instance, site: &self.site })
    }

    /// The projectiles, oldest first.
    pub fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        self.projectiles.iter().map(|ball| Projectile {
            pose: ball.motion.rewind(ball.pose, self.site.display_lag),
            velocity: ball.motion.linear,
            radius: ball.radius,
        })
    }

    /// The colliders that stand in for disabled debris.
    pub fn proxies(&self) -> impl Iterator<Item = Proxy> {
        self.site.debris.proxies()
    }

    /// The first piece, standing or loose, on the line from `from` to `to`.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<RayHit> {
        (to - from).try_normalize().filter(|_| from.is_finite())?;
        let meeting = probe::first(&self.site, from, to - from, 0.0, |_| true)?;
        Some(RayHit { building: meeting.group.building, piece: meeting.piece, at: meeting.at, normal: meeting.normal })
    }

    /// The piece that one of Topple's colliders has nearest a point in the world, such as where the game's own ray
    /// met it. Nothing for the game's colliders.
    ///
    #[doc = crate::api::example!()]
    /// run(&mut destruction, &mut world, 1);
    /// let ray = rapier3d::prelude::Ray::new(Vec3::new(0.0, 2.0, 5.0), Vec3::NEG_Z);
    /// let (collider, distance) = world.cast_ray(&ray, 10.0, true, Default::default()).unwrap();
    /// let (building, piece) = destruction.piece_at(collider, ray.point_at(distance)).unwrap();
    /// assert_eq!(building.archetype().materials()[piece.material].name.as_str(), "concrete");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn piece_at(&self, collider: ColliderHandle, point: Vec3) -> Option<(BuildingView<'_>, Piece<'_>)> {
        let building = self.building(self.site.owners.building(collider)?).filter(|_| point.is_finite())?;
        Some((building, building.piece(probe::nearest(&self.site, building.id, collider, point)?)?))
    }

    /// One number for the whole state.
    pub fn hash(&self) -> StateHash {
        hash::of(&self.site, &self.projectiles)
    }

    /// What the monitor has found so far. Empty if it is off.
    pub fn violations(&self) -> &[Violation] {
        self.monitor.as_ref().map_or(&[], |monitor| &monitor.violations)
    }

    /// The most steps that the monitor has seen an unsupported piece wait for a body.
    pub fn longest_wait_steps(&self) -> u64 {
        self.monitor.as_ref().map_or(0, |monitor| monitor.longest_wait_steps)
    }

    /// Which buildings the last step's time, bodies and evictions were due to.
    pub fn costs(&self) -> Vec<Cost> {
        cost::of(&self.site)
    }

    /// Has the poses of pieces and projectiles read as they were this many seconds before the end of the last step,
    /// for drawing between steps. The simulation, its hash and [`moved`](Self::moved) are not affected.
    pub fn set_display_lag(&mut self, seconds: f32) {
        self.site.display_lag = if seconds.is_finite() { seconds.clamp(0.0, 1.0) } else { 0.0 };
    }

    /// A copy that is only for looking at. It leaves out the stress solver's state, which is most of the memory.
    pub(crate) fn copy_to_look_at(&mut self) -> Self {
        let networks: Vec<_> = self.site.buildings.values_mut().map(|each| each.state.support.network.take()).collect();
        let loads = std::mem::take(&mut self.loads);
        let copy = self.clone();
        self.loads = loads;
        self.site.buildings.values_mut().zip(networks).for_each(|(each, network)| each.state.support.network = network);
        copy
    }

    pub(crate) fn site(&self) -> &Site {
        &self.site
    }

    pub(crate) fn site_mut(&mut self) -> &mut Site {
        &mut self.site
    }

    /// What was asked of the last step.
    pub(crate) fn inputs(&self) -> &[Input] {
        &self.inputs[1]
    }

    pub(crate) fn forget_inputs(&mut self) {
        self.inputs = Default::default();
    }

    /// The archetype that an instance's was scaled from, and by how much.
    pub(crate) fn original_of(&self, archetype: &Arc<Archetype>) -> (Arc<Archetype>, f32) {
        let scaled = self.scaled.iter().find(|(.., copy)| Arc::ptr_eq(copy, archetype));
        scaled.map_or((archetype.clone(), 1.0), |(original, scale, _)| (original.clone(), *scale))
    }

    pub(crate) fn show_projectiles(&mut self, balls: impl Iterator<Item = (Pose, f32)>) {
        self.projectiles.show(balls);
    }
}
