//! Works out what each kind of damage does to the graph, and how it throws what comes loose.

mod blast;
mod blow;
pub(crate) mod contacts;
mod jolt;
mod kick;
pub(crate) mod probe;
mod projectiles;
mod tools;

pub(crate) use projectiles::Projectiles;

use crate::data::design::damage::Damage;
use crate::rules::building::Striker;
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;

pub(crate) fn apply(site: &mut Site, physics: &mut Physics, projectiles: &mut Projectiles, damage: Damage) {
    site.striker = match damage {
        Damage::Blast(charge) => Striker::Blast { radius: charge.radius },
        Damage::Ray(_) => Striker::Ray,
        Damage::Sweep(_) => Striker::Sweep,
        Damage::Shot(_) | Damage::Remove(_) => Striker::Remove,
    };
    match damage {
        Damage::Shot(shot) => projectiles.fire(site, physics, &shot),
        Damage::Blast(charge) => blast::detonate(site, physics, &charge),
        Damage::Ray(ray) => tools::ray(site, physics, &ray),
        Damage::Sweep(sweep) => tools::sweep(site, physics, &sweep),
        Damage::Remove(region) => tools::remove(site, physics, &region),
    }
}
