//! Finds what each kind of hit reaches, asks the rules what it breaks there, and throws what comes loose.
//!
//! A hit goes one way: what it reaches, damage to chunks, fracture commands, islands, bodies, and then their speed.

pub mod blast;
pub mod contacts;
pub mod crushing;
pub mod gather;
pub mod grinding;
pub mod jams;
pub mod movers;
pub mod projectiles;
pub mod ramming;
pub mod shelter;
pub mod strike;
pub mod throw;
pub mod tools;
pub mod waking;

use crate::data::design::damage::Damage;
use crate::data::event::Instigator;
use crate::data::memory::Allocation;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use projectiles::Projectiles;

/// Does damage that the game has asked for.
pub fn apply(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    projectiles: &mut Projectiles,
    damage: Damage,
    by: Option<Instigator>,
) {
    let _allocating = Allocation::Fracturing.begin();
    match damage {
        Damage::Shot(shot) => projectiles.fire(world, physics, &shot, by),
        Damage::Blast(charge) => blast::detonate(debris, world, physics, &charge, by),
        Damage::Ray(ray) => tools::cast_ray(debris, world, physics, &ray, by),
        Damage::Sweep(sweep) => tools::sweep_capsule(debris, world, physics, &sweep, by),
        Damage::Remove(region) => tools::remove_region(debris, world, physics, &region, by),
    }
}
