//! Damage by contact with any body: debris, projectiles that bounce, and the game's own.

mod gather;
mod squeeze;

use super::blow::{self, Blow, Toll};
use super::jolt::Jolt;
use super::kick::Kick;
use crate::data::id::ChunkId;
use crate::data::math::{Vec3, squared};
use crate::data::memory::List;
use crate::data::report::Event;
use crate::rules::building::{Group, Holder, Reason, Striker};
use crate::rules::support::crush;
use crate::runtime::debris::{Doom, Island, IslandId, Wreckage, split};
use crate::runtime::physics::{Motion, Motions, Physics};
use crate::runtime::site::Site;
use gather::Hit;
use rapier3d::prelude::RigidBodyHandle;

/// rapier makes contacts this far before they touch, in metres.
const CONTACT_RADIUS: f32 = 0.03;
/// An island that breaks on landing was not really stopped: its pieces keep this share of the speed.
const KEPT_THROUGH_BREAKUP: f32 = 0.7;

/// A landing on rubble takes several steps. Jolts within about this many seconds count as one.
const SHOCK_SECS: f32 = 0.15;
/// A block of storeys that is slowed by this much, in m/s, crushes its lowest.
const PANCAKE_SPEED: f32 = 0.8;

pub(crate) fn apply(site: &mut Site, physics: &mut Physics, motions: &Motions) {
    let mut hits = gather::hits(site, physics, motions);
    hits.retain(|hit| !site.is_scripted(hit.group));
    let by_group = || hits.chunk_by(|a, b| a.group == b.group);
    // What breaks through a wall gets its speed back first, and so feels less of a jolt.
    for hits in by_group().filter(|hits| hits[0].group.holder == Holder::Standing) {
        site.report.charge(Some(hits[0].group.building));
        hit_standing(site, physics, motions, hits);
    }
    for hits in by_group() {
        if let Holder::Island(id) = hits[0].group.holder {
            site.report.charge(Some(hits[0].group.building));
            hit_island(site, physics, motions, id, hits);
        }
    }
    site.report.charge(None);
    squeeze::apply(site, physics);
}

/// Makes the hit's other body the one that is doing damage.
fn name_striker(site: &mut Site, physics: &Physics, hit: &Hit) {
    let body = physics.body(hit.striker);
    let owner = body.and_then(|body| site.owners.get(*body.colliders().first()?));
    let island = owner.and_then(|owner| site.debris.islands.get(owner.group.holder.island()?));
    (site.striker, site.instigator) = match island {
        Some(&Island { building, ref pieces, .. }) => {
            (Striker::Debris { building, piece: pieces[0] }, site.buildings[building].state.hooks.instigator)
        }
        None => {
            let mass = body.map_or(0.0, |body| body.mass());
            // Debris that runs into something fixed is still the work of whoever set it loose.
            let by = match body.filter(|body| !body.is_fixed()) {
                Some(_) => site.credited(hit.striker),
                None => site.buildings[hit.group.building].state.hooks.instigator,
            };
            (Striker::Body { mass, speed: hit.closing_speed }, by)
        }
    };
}

fn strike(site: &mut Site, physics: &mut Physics, hit: &Hit, doomed: &mut List<(ChunkId, Doom)>) -> Toll {
    let Some((pose, _)) = site.frame_of(hit.group) else { return Toll::default() };
    name_striker(site, physics, hit);
    let at = pose.inverse_transform_point(hit.at);
    let is_sharp = hit.is_sharp || hit.group.holder == Holder::Standing;
    let blow = Blow { from: at, to: at, radius: CONTACT_RADIUS, joules: hit.joules, is_sharp };
    let wounds = blow.wounds(&site.buildings[hit.group.building], hit.group.holder);
    blow::inflict(site, physics, hit.group, &wounds, (hit.at, hit.joules), doomed)
}

/// What one body did to one building.
struct Breakthrough {
    hardest: Hit,
    joules: f32,
    /// Of the contacts at which something gave way.
    yielded_joules: f32,
    toll: Toll,
    /// How far from the hardest contact the others lie.
    width: f32,
}

fn hit_standing(site: &mut Site, physics: &mut Physics, motions: &Motions, hits: &[Hit]) {
    let group = hits[0].group;
    for hit in hits {
        name_striker(site, physics, hit);
        site.add_energy(group.building, site.striker.into(), hit.joules);
    }
    let mut doomed = List::new();
    let mut strikers: List<Breakthrough> = List::new();
    for hit in hits {
        let toll = strike(site, physics, hit, &mut doomed);
        let known = strikers.iter().position(|known| known.hardest.striker == hit.striker).unwrap_or_else(|| {
            strikers.push(Breakthrough {
                hardest: *hit,
                joules: 0.0,
                yielded_joules: 0.0,
                toll: Toll::default(),
                width: 0.0,
            });
            strikers.len() - 1
        });
        let striker = &mut strikers[known];
        striker.joules += hit.joules;
        striker.width = striker.width.max(hit.at.distance(striker.hardest.at));
        if toll.gave_way {
            striker.yielded_joules += hit.joules;
            striker.toll = Toll {
                joules: striker.toll.joules + toll.joules.min(hit.joules),
                mass: striker.toll.mass + toll.mass,
                glazing: striker.toll.glazing.max(toll.glazing),
                gave_way: true,
            };
        }
        if hit.joules > striker.hardest.joules {
            striker.hardest = *hit;
        }
    }
    let instance = &site.buildings[group.building];
    if instance.state.loosened.is_empty() {
        return;
    }
    let mut born = split(site, physics, group, Wreckage { doomed, in_the_way: None });

    for striker in strikers.iter().filter(|striker| striker.yielded_joules > 0.0) {
        let Some(handle) = striker.hardest.striker else { continue };
        let lost = let_through(site, physics, motions, handle, striker);
        let Hit { at, direction, closing_speed, .. } = striker.hardest;
        let radius = striker.width + 0.5;
        let near: List<IslandId> =
            born.extract_if(|id| site.debris.islands[*id].motion.centre.distance(at) < radius * 2.0);
        let momentum = 2.0 * lost / closing_speed;
        Kick { from: at, to: at, direction, radius, speed: closing_speed, joules: lost, momentum }
            .apply(site, physics, &near);
    }
}

/// rapier stopped the body against a wall that then gave way. Returns the joules that it stays short of.
fn let_through(
    site: &mut Site,
    physics: &mut Physics,
    motions: &Motions,
    handle: RigidBodyHandle,
    through: &Breakthrough,
) -> f32 {
    let Breakthrough { hardest, joules, yielded_joules, toll, width } = *through;
    let before = motions.before(physics, Some(handle));
    let Some(body) = physics.bodies.get(handle) else { return 0.0 };
    // It pays for the breaks here. Its momentum it shares by going on to push what it has freed.
    let kept = (yielded_joules / joules) * (1.0 - toll.joules / yielded_joules).max(0.0).sqrt();

    if body.is_kinematic() {
        // It brings what it struck up to its own speed, and pays for the breaks.
        let mass = toll.mass + toll.glazing * squared(width) / 2.0;
        let impulse = hardest.direction * -(mass * hardest.closing_speed + toll.joules / hardest.closing_speed);
        site.report.events.push(Event::Resisted { body: handle, at: hardest.at, impulse });
    } else {
        let motion = Motion::of(body).rewound(&before, kept);
        let owner = body.colliders().first().and_then(|&collider| site.owners.get(collider));
        match owner.map(|owner| owner.group.holder) {
            Some(Holder::Island(id)) => {
                let limit = site.settings.budgets.launch_speed;
                site.debris.islands[id].set_velocity(physics, motion.linear, motion.angular, limit);
            }
            _ => physics.change_body(Some(handle), |body| {
                body.set_linvel(motion.linear, true);
                body.set_angvel(motion.angular, true);
            }),
        }
    }
    joules * (1.0 - squared(kept))
}

fn hit_island(site: &mut Site, physics: &mut Physics, motions: &Motions, id: IslandId, hits: &[Hit]) {
    let Some(island) = site.debris.islands.get(id) else { return };
    let group = Group { building: island.building, holder: Holder::Island(id) };
    let instance = &site.buildings[island.building];
    let Some(hardest) = hits.iter().max_by(|a, b| a.joules.total_cmp(&b.joules)) else { return };
    if island.pool.is_some() {
        let (building, material, at) = (island.building, instance.material_id(island.pieces[0]), hardest.at);
        let joules = hits.iter().map(|hit| hit.joules).sum();
        site.report.events.push(Event::Impact { building, material, at, mass: island.mass, joules });
    }
    if instance.as_chunk(island.pieces[0]).is_none() {
        return;
    }

    let (before, after) = (motions.before(physics, island.body), island.motion);
    let fall = if island.pool.is_some() { physics.gravity * physics.step_secs() } else { Vec3::ZERO };
    let (earlier, since) = island.shock;
    let lingering = (1.0 - (site.step - since) as f32 * physics.step_secs() / SHOCK_SECS).max(0.0);
    let change = Motion {
        centre: after.centre,
        linear: after.linear - before.linear - fall + earlier.linear * lingering,
        angular: after.angular - before.angular + earlier.angular * lingering,
    };
    let is_alone = island.pieces.len() == 1;
    let mut doomed = List::new();
    site.buildings[group.building].state.causes.blame(site.step, Reason::Landing, None);
    Jolt { change, at: hardest.at, normal: hardest.direction }.apply(site, id, &mut doomed);
    let crumbles = !is_alone && !site.breaks_coarsely(group.building);
    for hit in hits.iter().filter(|hit| hit.is_sharp || crumbles) {
        strike(site, physics, hit, &mut doomed);
    }

    if change.linear.length() >= PANCAKE_SPEED {
        crush::pancake(site, physics, id);
    }

    let island = &mut site.debris.islands[id];
    let mass = island.mass;
    if !is_alone && island.pool.is_some() {
        island.motion = after.rewound(&before, KEPT_THROUGH_BREAKUP);
    }
    let born = split(site, physics, group, Wreckage { doomed, in_the_way: None });
    if let Some(unbroken) = site.debris.islands.get_mut(id) {
        (unbroken.motion, unbroken.shock) = (after, (change, site.step));
    }
    // What has lost only a corner is still the thing that was jolted.
    if let Some(bulk) = born.last().map(|&id| &mut site.debris.islands[id]).filter(|last| last.mass > mass * 0.8) {
        bulk.shock = (change.rewound(&Motion::default(), 1.0 - KEPT_THROUGH_BREAKUP), site.step);
    }
}
