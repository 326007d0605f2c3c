//! What a solver of cosmetic debris needs. `topple-gpu` is one, and a game needs none of this to use it.

use super::Destruction;
use crate::data::flight::Flight;
use crate::data::geometry::Solid;
use crate::data::id::{BuildingId, PieceId};
use crate::data::report::Launch;
use crate::rules::building::cosmetic::{Cosmetic, Driver};
use crate::runtime::cosmetic;
use crate::runtime::world::World;
use rapier3d::prelude::{Collider, ColliderHandle};
use std::time::Duration;

/// A piece of cosmetic debris, as a solver needs it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CosmeticPiece<'a> {
    /// Its shape, in the intact building's space.
    pub solid: &'a Solid,
    /// In kg.
    pub mass: f32,
    /// Its coefficient of friction.
    pub friction: f32,
    /// Where it is now, as far as is known.
    pub flight: Flight,
    /// Its slot in the solver, if that has it.
    pub slot: Option<u32>,
}

/// Lets a solver take cosmetic debris over, between two steps. Nothing that is done here changes the run or its hash.
///
/// What has been done shows in [`moved`](Destruction::moved) and the counters once this is dropped.
pub struct CosmeticDebris<'a>(&'a mut World);

impl Destruction {
    /// Returns the cosmetic debris, for a solver to work on. Call it after [`after_step`](Self::after_step).
    pub fn cosmetic_debris(&mut self) -> CosmeticDebris<'_> {
        CosmeticDebris(&mut self.simulation.world)
    }
}

impl CosmeticDebris<'_> {
    /// Returns the pieces that the last step handed over or set moving. One may be listed several times.
    pub fn launches(&self) -> &[Launch] {
        &self.0.report.launches
    }

    /// Returns every piece.
    pub fn all(&self) -> impl Iterator<Item = (BuildingId, PieceId)> {
        let of = |&building: &BuildingId| {
            self.0.buildings[building].state.cosmetics.iter().map(move |own| (building, own.piece))
        };
        self.0.active.iter().flat_map(of)
    }

    /// Returns a piece, unless it is no longer cosmetic debris.
    pub fn get(&self, building: BuildingId, piece: PieceId) -> Option<CosmeticPiece<'_>> {
        let instance = self.0.buildings.get(building)?;
        let (own, solid, material) = (instance.cosmetic(piece)?, instance.solid(piece), instance.material(piece));
        let slot = if let Driver::Solver(slot) = own.driver { Some(slot) } else { None };
        let (mass, flight) = (solid.volume * material.density, own.flight_at(self.0.now));
        Some(CosmeticPiece { solid, mass, friction: material.friction, flight, slot })
    }

    /// Says that the solver has a piece in this slot, and where it is now. Topple's paths then leave it alone.
    pub fn place(&mut self, building: BuildingId, piece: PieceId, slot: u32, flight: Flight) {
        let Some(own) = self.0.buildings.get(building).and_then(|instance| instance.cosmetic(piece)) else { return };
        if flight.is_plausible() && (own.driver, own.flight) != (Driver::Solver(slot), flight) {
            cosmetic::set(self.0, building, Cosmetic::new(piece, Driver::Solver(slot), flight, self.0.now));
        }
    }

    /// Gives a piece back. It stays where it is if it lies still, and otherwise follows a path from there.
    pub fn release(&mut self, building: BuildingId, piece: PieceId) {
        if self.0.buildings.contains_key(building) {
            cosmetic::release(self.0, building, piece, false);
        }
    }

    /// Gives back every piece, but for those that a set piece is moving.
    pub fn release_all(&mut self) {
        for building in self.0.active.clone() {
            let is_performing = self.0.buildings[building].state.hooks.is_performing;
            let is_held = |driver| matches!(driver, Driver::Solver(_)) || (driver != Driver::Path && !is_performing);
            cosmetic::release_all(self.0, building, false, is_held);
        }
    }

    /// Returns the colliders that Topple has added since rapier's step, which rapier's queries do not find yet.
    pub fn new_colliders(&self) -> &[ColliderHandle] {
        &self.0.colliders.unindexed
    }

    /// Returns whether the debris of any of these buildings collides with a collider.
    pub fn meets(&self, collider: &Collider, mut buildings: impl Iterator<Item = BuildingId>) -> bool {
        let meets = |building| self.0.colliders.debris_groups(building).test(collider.collision_groups());
        collider.is_enabled() && !collider.is_sensor() && buildings.any(meets)
    }

    /// Returns whether a collider is debris or rubble, and not what stands or one of the game's.
    pub fn is_debris(&self, collider: ColliderHandle) -> bool {
        let colliders = &self.0.colliders;
        colliders.is_ours(collider) && colliders.get(collider).is_none_or(|owner| owner.group.holder.island().is_some())
    }

    /// Sets what the counters say of the solver.
    pub fn report(&mut self, gpu_time: Option<Duration>, gpu_overflows: u32) {
        self.0.report.counters.gpu_time = gpu_time;
        self.0.report.counters.gpu_overflows = gpu_overflows;
    }
}

impl Drop for CosmeticDebris<'_> {
    fn drop(&mut self) {
        self.0.note_moves();
        cosmetic::count(self.0);
        self.0.report.end_step();
    }
}
