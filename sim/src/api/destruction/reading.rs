//! What a game can read after a step.

use super::Destruction;
use super::input::Input;
use crate::api::view::BuildingView;
use crate::api::view::facts::Piece;
use crate::data::event::Event;
use crate::data::id::{BuildingId, PieceId};
use crate::data::math::{Pose, Vec3};
use crate::data::report::{Counters, Moved, Timings};
use crate::rules::building::Instance;
use crate::runtime::cost::Cost;
use crate::runtime::debris::Debris;
use crate::runtime::debris::island::Island;
use crate::runtime::debris::proxy::Proxy;
use crate::runtime::hash::StateHash;
use crate::runtime::hits::projectiles::Ball;
use crate::runtime::monitor::Violation;
use crate::runtime::settings::Settings;
use crate::runtime::simulation::Simulation;
use crate::runtime::world::World;
use crate::runtime::{cost, hash, probe};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBody};

/// What each takes in all the tables that have it, rapier's included, and in the room that earlier ones have left there.
const BYTES_PER_PIECE: usize = 80;
const BYTES_PER_BOND: usize = 12;
const BYTES_PER_COSMETIC: usize = 300;
const BYTES_PER_COLLIDER: usize = 550;
const BYTES_PER_PAIR: usize = 650;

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
        &self.world().report.events
    }

    /// The pieces whose pose or state changed in the last step.
    pub fn moved(&self) -> &[Moved] {
        &self.world().report.moved
    }

    /// How much there was of everything after the last step.
    pub fn counters(&self) -> &Counters {
        &self.world().report.counters
    }

    /// How long the last step took. The monitor is not counted.
    pub fn timings(&self) -> &Timings {
        &self.world().report.timings
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.world().settings
    }

    /// The number of steps that have ended.
    pub fn steps(&self) -> u64 {
        self.world().step
    }

    /// The seconds that those steps have covered. They stand still while the game steps with no time.
    pub fn elapsed_secs(&self) -> f64 {
        self.world().now.secs()
    }

    /// One building, unless it has been despawned.
    pub fn building(&self, id: BuildingId) -> Option<BuildingView<'_>> {
        self.world().buildings.get(id).map(|instance| self.view_of(id, instance))
    }

    /// Every building.
    pub fn buildings(&self) -> impl Iterator<Item = BuildingView<'_>> {
        self.world().buildings.iter().map(|(id, instance)| self.view_of(id, instance))
    }

    /// The projectiles, oldest first.
    pub fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        self.simulation.projectiles.iter().map(|ball| Projectile {
            pose: ball.motion.rewind(ball.pose, self.display_lag),
            velocity: ball.motion.linear,
            radius: ball.radius,
        })
    }

    /// The colliders that stand in for disabled debris.
    pub fn proxies(&self) -> impl Iterator<Item = Proxy> {
        self.debris().proxies()
    }

    /// The first piece, standing or loose, on the line from `from` to `to`.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<RayHit> {
        self.cast_ray_where(from, to, |_| true)
    }

    /// The same, through every piece that `counts` refuses.
    pub fn cast_ray_where(&self, from: Vec3, to: Vec3, mut counts: impl FnMut(&RayHit) -> bool) -> Option<RayHit> {
        (to - from).try_normalize().filter(|_| from.is_finite())?;
        let of = |hit: &probe::CastHit| RayHit {
            building: hit.group.building,
            piece: hit.piece,
            at: hit.at,
            normal: hit.normal,
        };
        probe::first(self.debris(), &self.world().buildings, from, to - from, 0.0, |hit| counts(&of(hit)))
            .as_ref()
            .map(of)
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
        let building = self.building(self.world().colliders.building(collider)?).filter(|_| point.is_finite())?;
        let World { buildings, colliders, .. } = self.world();
        let piece = probe::nearest(self.debris(), buildings, colliders, building.id, collider, point)?;
        Some((building, building.piece(piece)?))
    }

    /// One number for the whole state.
    pub fn hash(&self) -> StateHash {
        hash::of(self.debris(), &self.world().buildings, &self.simulation.projectiles)
    }

    /// What the monitor has found so far. Empty if it is off.
    pub fn violations(&self) -> &[Violation] {
        self.simulation.monitor.as_ref().map_or(&[], |monitor| &monitor.violations)
    }

    /// The most steps that the monitor has seen an unsupported piece wait for a body.
    pub fn longest_wait_steps(&self) -> u64 {
        self.simulation.monitor.as_ref().map_or(0, |monitor| monitor.longest_wait_steps)
    }

    /// Which buildings the last step's time, bodies and evictions were due to.
    pub fn costs(&self) -> Vec<Cost> {
        cost::of(self.debris(), &self.world().buildings, &self.world().report)
    }

    /// Has the poses of pieces and projectiles read as they were this many seconds before the end of the last step,
    /// for drawing between steps. The simulation, its hash and [`moved`](Self::moved) are not affected.
    pub fn set_display_lag(&mut self, seconds: f32) {
        self.display_lag = if seconds.is_finite() { seconds.clamp(0.0, 1.0) } else { 0.0 };
    }

    /// A copy that is only for looking at. It leaves out the stress solver's state, which is most of the memory.
    pub(crate) fn copy_to_look_at(&mut self) -> Self {
        let loads = std::mem::take(&mut self.simulation.loads);
        let copy = self.clone();
        self.simulation.loads = loads;
        copy
    }

    /// About how many bytes a clone takes, with a [copy](crate::copy_of) of its physics world. Archetypes are shared.
    pub fn snapshot_bytes(&self, physics: &PhysicsWorld) -> usize {
        let states = self.world().active.iter().map(|&id| &self.world().buildings[id].state);
        let states = states.map(|state| {
            let [cosmetic, ..] = state.cosmetics.counts;
            state.pieces.len() * BYTES_PER_PIECE
                + state.bonds.len() * BYTES_PER_BOND
                + cosmetic as usize * BYTES_PER_COSMETIC
        });
        let own = states.sum::<usize>()
            + self.world().buildings.len() * size_of::<Instance>()
            + self.debris().islands.capacity() * size_of::<Island>()
            + self.simulation.loads.bytes();
        own + physics.bodies.len() * size_of::<RigidBody>()
            + physics.colliders.len() * BYTES_PER_COLLIDER
            + self.counters().contact_pairs as usize * BYTES_PER_PAIR
    }

    pub(crate) fn world(&self) -> &World {
        &self.simulation.world
    }

    pub(crate) fn balls(&self) -> impl Iterator<Item = &Ball> {
        self.simulation.projectiles.iter()
    }

    pub(crate) fn debris(&self) -> &Debris {
        &self.simulation.debris
    }

    pub(crate) fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    fn view_of<'a>(&'a self, id: BuildingId, instance: &'a Instance) -> BuildingView<'a> {
        BuildingView { id, instance, debris: self.debris(), world: self.world(), display_lag: self.display_lag }
    }

    /// What was asked of the last step.
    pub(crate) fn inputs(&self) -> &[Input] {
        &self.step_inputs
    }

    pub(crate) fn forget_inputs(&mut self) {
        self.pending_inputs.clear();
        self.step_inputs.clear();
    }

    pub(crate) fn show_projectiles(&mut self, balls: impl Iterator<Item = (Pose, f32)>) {
        self.simulation.projectiles.show(balls.map(|(pose, radius)| (pose, Default::default(), radius)));
    }
}
