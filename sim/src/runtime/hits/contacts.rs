//! Damage by contact with any body: debris, projectiles that bounce, and the game's own.

use super::gather::Hit;
use super::strike::Strike;
use super::throw::Throw;
use crate::data::event::Event;
use crate::data::id::{BuildingId, IslandId};
use crate::data::math::{Vec3, squared};
use crate::data::memory::Allocation;
use crate::data::motion::Motion;
use crate::rules::building::causes::{Reason, Striker};
use crate::rules::building::state::Holder;
use crate::rules::building::{Group, Instance};
use crate::rules::commands::FractureBatch;
use crate::rules::damage::chunks::DamageResult;
use crate::rules::damage::impact::Impact;
use crate::rules::damage::landing::Landing;
use crate::runtime::debris::island::Island;
use crate::runtime::debris::{Debris, lifecycle};
use crate::runtime::fracture;
use crate::runtime::physics::Physics;
use crate::runtime::physics::motion::Motions;
use crate::runtime::world::{Attacker, World};
use rapier3d::prelude::RigidBodyHandle;

/// rapier makes contacts this far before they touch, in metres.
const CONTACT_RADIUS: f32 = 0.03;
/// An island that breaks on landing was not really stopped: its pieces keep this share of the speed.
const KEPT_THROUGH_BREAKUP: f32 = 0.7;

/// A landing on rubble takes several steps. Jolts within about this many seconds count as one.
const SHOCK_SECS: f32 = 0.15;

pub fn apply(debris: &mut Debris, world: &mut World, physics: &mut Physics, motions: &Motions, hits: &[Hit]) {
    let _allocating = Allocation::Fracturing.begin();
    let by_group = || hits.chunk_by(|a, b| a.group == b.group);
    // An island that breaks through a wall goes on first, and so feels less of a jolt.
    for hits in by_group().filter(|hits| hits[0].group.holder == Holder::Standing) {
        world.report.switch_timed_building(Some(hits[0].group.building));
        hit_standing(debris, world, physics, motions, hits);
    }
    for hits in by_group() {
        if let Holder::Island(id) = hits[0].group.holder {
            world.report.switch_timed_building(Some(hits[0].group.building));
            hit_island(debris, world, physics, motions, id, hits);
        }
    }
    world.report.switch_timed_building(None);
}

/// Who or what the other body of a contact is.
fn attacker_of(debris: &Debris, world: &World, physics: &Physics, hit: &Hit) -> Attacker {
    let instigator_in = |building: BuildingId| world.buildings[building].state.hooks.instigator;
    let body = physics.body(hit.striker);
    let owner = body.and_then(|body| world.colliders.get(*body.colliders().first()?));
    if let Some(island) = owner.and_then(|owner| debris.islands.get(owner.group.holder.island()?)) {
        let striker = Striker::Debris { building: island.building, piece: island.pieces[0] };
        return Attacker { striker, by: instigator_in(island.building) };
    }
    // Debris that runs into something fixed is still the work of whoever set it loose.
    let by = match (hit.striker, body) {
        (Some(handle), Some(body)) if !body.is_fixed() => world.credits.of(handle),
        _ => instigator_in(hit.group.building),
    };
    Attacker { striker: Striker::Body { mass: body.map_or(0.0, |body| body.mass()), speed: hit.closing_speed }, by }
}

fn damage_at_contact(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    hit: &Hit,
    batch: &mut FractureBatch,
) -> DamageResult {
    let Some((pose, _)) = debris.frame_of(&world.buildings, hit.group) else { return DamageResult::default() };
    let at = pose.inverse_transform_point(hit.at);
    let is_sharp = hit.is_sharp || hit.group.holder == Holder::Standing;
    let impact = Impact { from: at, to: at, radius: CONTACT_RADIUS, joules: hit.joules.min(hit.most_joules), is_sharp };
    let damaged = impact.damage(&world.buildings[hit.group.building], hit.group.holder);
    let strike =
        Strike { group: hit.group, attacker: attacker_of(debris, world, physics, hit), at: hit.at, joules: hit.joules };
    strike.damage(debris, world, physics, &damaged, batch)
}

/// What one body did to one building.
struct Breakthrough {
    hardest: Hit,
    joules: f32,
    /// The joules of the contacts at which something gave way.
    yielded_joules: f32,
    result: DamageResult,
    /// How far from the hardest contact the others lie.
    width: f32,
}

impl Breakthrough {
    /// Sums up all the hits of the body that dealt `hit`. Nothing has given way yet.
    fn of(hit: &Hit, hits: &[Hit]) -> Self {
        let mut own = hits.iter().filter(|other| other.striker == hit.striker).peekable();
        let hardest = **own.peek().unwrap_or(&hit);
        let mut sum = Self { hardest, joules: 0.0, yielded_joules: 0.0, result: DamageResult::default(), width: 0.0 };
        for hit in own {
            sum.joules += hit.joules;
            sum.width = sum.width.max(hit.at.distance(sum.hardest.at));
            if hit.joules > sum.hardest.joules {
                sum.hardest = *hit;
            }
        }
        sum
    }

    fn add(&mut self, hit: &Hit, result: DamageResult) {
        self.yielded_joules += hit.joules;
        self.result.joules += result.joules.min(hit.joules);
        self.result.mass += result.mass;
        self.result.pane_mass_per_area = self.result.pane_mass_per_area.max(result.pane_mass_per_area);
    }
}

/// A unit of collapse falls alone, so what it has given up does no damage to the rest of its building.
fn is_of_a_fallen_unit(instance: &Instance, id: BuildingId, attacker: Attacker) -> bool {
    let Striker::Debris { building, piece } = attacker.striker else { return false };
    let archetype = &instance.archetype;
    building == id
        && instance.is_given_up(&[piece])
        && !archetype.parts()[archetype.chunks()[instance.chunk_of(piece)].part].units.is_empty()
}

fn hit_standing(debris: &mut Debris, world: &mut World, physics: &mut Physics, motions: &Motions, hits: &[Hit]) {
    let group = hits[0].group;
    for hit in hits {
        let attacker = attacker_of(debris, world, physics, hit);
        world.add_energy(group.building, attacker, hit.joules);
    }
    let mut batch = FractureBatch::default();
    let mut strikers: Vec<Breakthrough> = Vec::new();
    for hit in hits {
        if is_of_a_fallen_unit(
            &world.buildings[group.building],
            group.building,
            attacker_of(debris, world, physics, hit),
        ) {
            continue;
        }
        let result = damage_at_contact(debris, world, physics, hit, &mut batch);
        if !result.gave_way {
            continue;
        }
        let known = strikers.iter().position(|known| known.hardest.striker == hit.striker).unwrap_or_else(|| {
            strikers.push(Breakthrough::of(hit, hits));
            strikers.len() - 1
        });
        strikers[known].add(hit, result);
    }
    let instance = &world.buildings[group.building];
    if instance.state.connectivity_seeds.is_empty() {
        return;
    }
    let mut born = fracture::apply(debris, world, physics, group, batch);

    strikers.sort_by_key(|striker| hits.iter().position(|hit| hit.striker == striker.hardest.striker));
    for striker in &strikers {
        let Some(handle) = striker.hardest.striker else { continue };
        let lost = let_through(debris, world, physics, motions, handle, striker);
        let Hit { at, direction, closing_speed, .. } = striker.hardest;
        let radius = striker.width + 0.5;
        let near: Vec<IslandId> =
            born.extract_if(.., |id| debris.islands[*id].motion.centre.distance(at) < radius * 2.0).collect();
        let momentum = 2.0 * lost / closing_speed;
        Throw {
            from: at,
            to: at,
            direction,
            radius,
            speed: closing_speed,
            joules: lost,
            momentum,
            is_through_hole: false,
        }
        .apply(debris, world, physics, &near);
    }
}

/// Lets an island go on through a wall that gave way, or tells a kinematic body what that cost. Returns the joules lost.
///
/// The game's dynamic bodies are swept before the step, so one that rapier has stopped had too little energy to pass.
fn let_through(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    motions: &Motions,
    handle: RigidBodyHandle,
    through: &Breakthrough,
) -> f32 {
    let Breakthrough { hardest, joules, yielded_joules, result, width } = *through;
    let before = motions.before(Some(handle));
    let Some(body) = physics.bodies.get(handle) else { return 0.0 };
    // It pays for the breaks here. Its momentum it shares by going on to push what it has freed.
    let kept = (yielded_joules / joules) * (1.0 - result.joules / yielded_joules).max(0.0).sqrt();

    if body.is_kinematic() {
        // It brings what it struck up to its own speed, and pays for the breaks.
        let mass = result.mass + result.pane_mass_per_area * squared(width) / 2.0;
        let impulse = hardest.direction * -(mass * hardest.closing_speed + result.joules / hardest.closing_speed);
        world.report.events.push(Event::Resisted { body: handle, at: hardest.at, impulse });
    } else {
        let owner = body.colliders().first().and_then(|&collider| world.colliders.get(collider));
        let Some(id) = owner.and_then(|owner| owner.group.holder.island()) else { return joules };
        let Motion { linear, angular, .. } = Motion::of(body).rewound(&before, kept);
        debris.islands[id].set_velocity(physics, linear, angular, world.settings.budgets.launch_speed);
    }
    joules * (1.0 - squared(kept))
}

/// Whether a piece that can break no finer is struck against something, hard enough to break. rapier would drive it into
/// that, and then throw both back out.
fn is_hammered(instance: &Instance, island: &Island, hit: &Hit) -> bool {
    let &[piece] = &island.pieces[..] else { return false };
    let (archetype, material) = (&instance.archetype, instance.material(piece));
    let can_shatter =
        |chunk| archetype.chunks()[chunk].is_pane() || !archetype.fragments(&archetype.chunks()[chunk]).is_empty();
    // A piece that is free to fly takes half of this at most.
    let is_backed = hit.joules > island.mass * squared(hit.closing_speed);
    hit.is_sharp
        && is_backed
        && material.damage(hit.joules) >= 1.0
        && !instance.is_prop
        && !instance.as_chunk(piece).is_some_and(can_shatter)
}

fn hit_island(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    motions: &Motions,
    id: IslandId,
    hits: &[Hit],
) {
    let Some(island) = debris.islands.get(id) else { return };
    let group = Group { building: island.building, holder: Holder::Island(id) };
    let instance = &world.buildings[island.building];
    let Some(hardest) = hits.iter().max_by(|a, b| a.joules.total_cmp(&b.joules)) else { return };
    if island.pool.is_some() {
        let (building, material, at) = (island.building, instance.material_id(island.pieces[0]), hardest.at);
        let joules = hits.iter().map(|hit| hit.joules).sum();
        world.report.events.push(Event::Impact { building, material, at, mass: island.mass, joules });
    }
    if is_hammered(instance, island, hardest) {
        return lifecycle::crumble(debris, world, physics, id);
    }
    if instance.as_chunk(island.pieces[0]).is_none() {
        return;
    }

    let (before, after) = (motions.before(island.body), island.motion);
    let fall = if island.pool.is_some() { physics.gravity * physics.step_secs() } else { Vec3::ZERO };
    let (earlier, since) = island.shock;
    let lingering = (1.0 - world.now.since(since) / SHOCK_SECS).max(0.0);
    let change = Motion {
        centre: after.centre,
        linear: after.linear - before.linear - fall + earlier.linear * lingering,
        angular: after.angular - before.angular + earlier.angular * lingering,
    };
    let is_alone = island.pieces.len() == 1;
    let is_coarse = debris.breaks_coarsely(&world.buildings, group.building);
    let Island { ref pieces, pose, radius, .. } = *island;
    let landing = Landing { pieces, pose, radius, is_coarse, change, at: hardest.at, normal: hardest.direction };
    let mut batch = FractureBatch::default();
    landing.fracture(instance, &mut batch);
    let instance = &mut world.buildings[group.building];
    instance.state.causes.blame(world.step, Reason::Landing, None);
    batch.apply_to_graph(instance, world.step);
    let crumbles = !is_alone && !is_coarse;
    for hit in hits.iter().filter(|hit| hit.is_sharp || crumbles) {
        damage_at_contact(debris, world, physics, hit, &mut batch);
    }

    let island = &mut debris.islands[id];
    let mass = island.mass;
    if !is_alone && island.pool.is_some() {
        island.motion = after.rewound(&before, KEPT_THROUGH_BREAKUP);
    }
    let born = fracture::apply(debris, world, physics, group, batch);
    if let Some(unbroken) = debris.islands.get_mut(id) {
        unbroken.motion = after;
        unbroken.shock = (change, world.now);
    }
    // What has lost only a corner is still the thing that was jolted.
    if let Some(bulk) = born.last().map(|&id| &mut debris.islands[id]).filter(|last| last.mass > mass * 0.8) {
        bulk.shock = (change.rewound(&Motion::default(), 1.0 - KEPT_THROUGH_BREAKUP), world.now);
    }
}
