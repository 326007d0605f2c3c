//! Breaks what one of the game's bodies is about to break, so that rapier never stops it against that.

use super::gather::RESTING_SPEED;
use super::movers::{LOOK_AHEAD, Mover};
use super::strike::Strike;
use super::throw::Throw;
use crate::data::event::Event;
use crate::data::id::{ChunkId, IslandId};
use crate::data::math::{Pose, Vec3, around, cube_root, squared};
use crate::data::memory::Allocation;
use crate::rules::building::causes::Striker;
use crate::rules::building::state::Holder;
use crate::rules::building::{Group, Instance};
use crate::rules::commands::{Clearance, FractureBatch, FractureCommand};
use crate::rules::damage::impact::Impact;
use crate::rules::damage::ramming;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::probe::CastHit;
use crate::runtime::world::{Attacker, World};
use crate::runtime::{fracture, probe};
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};
use std::f32::consts::PI;

/// A body with fewer joules than this is left to its contacts.
const LEAST_JOULES: f32 = 100.0;
const FEWEST_BODIES: usize = 24;
const MOST_HITS_PER_STEP: usize = 16;
/// One hit goes no deeper than this many metres.
const DEEPEST: f32 = 1.6;
/// It clears this many metres around itself, or it would catch on the rim of its hole.
const MARGIN: f32 = 0.08;
/// A face is in the way if its normal has this much against the body's direction.
pub const LEAST_FACING: f32 = 0.1;
/// A body narrower than this radius, in metres, grinds what is in its way to dust as a shot does.
const BORING_RADIUS: f32 = 0.6;
/// What a wider one knocks out leaves at up to this many times its speed, and strays by this share of that.
const KNOCK_SPEED: f64 = 1.25;
const KNOCK_SCATTER: f32 = 0.15;

/// A dynamic body that has too little energy to break through what it is about to touch.
#[derive(Clone, Copy)]
pub struct Stop {
    pub body: RigidBodyHandle,
    pub group: Group,
    /// The most that one contact deals. rapier puts the whole blow on a few corners, but a wide face spreads it.
    pub joules: f32,
}

pub fn sweep(debris: &mut Debris, world: &mut World, physics: &mut Physics, collider: ColliderHandle) -> Option<Stop> {
    for _ in 0..MOST_HITS_PER_STEP {
        let has_energy = |mover: &Mover| mover.mass * mover.velocity.length_squared() / 2.0 >= LEAST_JOULES;
        let mover = Mover::of(physics, collider).filter(has_energy)?;
        let first = first_hit(debris, world, physics, &mover)?;
        let _allocating = Allocation::Fracturing.begin();
        if let Outcome::Stopped { joules } = break_through(debris, world, physics, &mover, first)? {
            return (!mover.is_kinematic).then_some(Stop { body: mover.body, group: first.group, joules });
        }
    }
    None
}

/// Whether a hit is on a face that lies open. A body that slides over a floor meets the sides of its chunks too.
pub fn is_exposed(instance: &Instance, pose: &Pose, direction: Vec3, hit: &CastHit) -> bool {
    let at = pose.inverse_transform_point(hit.at);
    let inward = (instance.solid(hit.piece).centre - at).normalize_or_zero();
    let before = at - pose.inverse_transform_vector(direction.normalize()) * 0.05 + inward * 0.008;
    let covers = |chunk: ChunkId| {
        instance.holder(chunk) == hit.group.holder
            && instance.matter(chunk.into()).any(|piece| instance.solid(piece).distance_to_point(before) < 0.002)
    };
    !instance.archetype.chunks_near(&around(before, 0.002)).any(covers)
}

/// Returns the first chunk that the body runs into. Loose bits are rapier's to knock aside.
fn first_hit(debris: &Debris, world: &World, physics: &Physics, mover: &Mover) -> Option<CastHit> {
    let path = mover.path(physics, LOOK_AHEAD);
    let mut first: Option<CastHit> = None;
    for group in debris.groups_near(&world.buildings, &probe::swept_bounds(&mover.shape, path, 0.0)) {
        let instance = &world.buildings[group.building];
        let is_bit = group
            .holder
            .island()
            .map(|id| &debris.islands[id])
            .is_some_and(|island| island.mass < mover.mass / 2.0 || instance.as_chunk(island.pieces[0]).is_none());
        if is_bit || !world.colliders.groups(group).test(mover.groups) {
            continue;
        }
        let Some((pose, motion)) = debris.frame_of(&world.buildings, group) else { continue };
        probe::sweep(debris, &world.buildings, group, (&mover.shape, path, 0.0), |hit| {
            let is_sooner = first.is_none_or(|first| (hit.share, hit.piece) < (first.share, first.piece));
            let is_closing = (motion.at(hit.at) - mover.velocity).dot(hit.normal) > RESTING_SPEED;
            if is_sooner && is_closing && is_exposed(instance, &pose, path, &hit) {
                first = Some(hit);
            }
        });
    }
    let is_clear = |hit: &CastHit| {
        let ray = (mover.shape.0.translation, path * hit.share, 0.0);
        !probe::is_blocked(world, physics, ray, mover.groups, Some(mover.body))
    };
    first.filter(is_clear)
}

/// Returns the area that a body shows along its way, in m².
fn cross_section(mover: &Mover) -> f32 {
    let (pose, shape) = &mover.shape;
    if let Some(ball) = shape.as_ball() {
        return PI * squared(ball.radius);
    }
    let size = shape.compute_local_aabb().extents().max(Vec3::splat(1e-3));
    let fullness = (shape.mass_properties(1.0).mass() / size.element_product()).clamp(0.1, 1.0);
    let faces = size.element_product() / size;
    faces.dot(pose.inverse_transform_vector(mover.velocity.normalize()).abs()) * squared(cube_root(fullness))
}

/// Returns the chunks of a group that a body comes within `margin` of along `path`, in order.
fn chunks_in_the_way(
    debris: &Debris,
    world: &World,
    mover: &Mover,
    group: Group,
    path: Vec3,
    margin: f32,
) -> Vec<ChunkId> {
    let (instance, mut chunks) = (&world.buildings[group.building], Vec::new());
    let Some((pose, _)) = debris.frame_of(&world.buildings, group) else { return chunks };
    probe::sweep(debris, &world.buildings, group, (&mover.shape, path, margin), |hit| {
        let is_in_the_way = -hit.normal.dot(path.normalize()) > LEAST_FACING && is_exposed(instance, &pose, path, &hit);
        chunks.extend(instance.as_chunk(hit.piece).filter(|_| is_in_the_way));
    });
    chunks.sort_unstable();
    chunks.dedup();
    chunks
}

enum Outcome {
    Passed,
    /// The joules are those that fall on each patch as large as a cannonball's hole.
    Stopped {
        joules: f32,
    },
}

/// Breaks a hole at a hit and slows the body by that, unless it has too little energy.
fn break_through(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    mover: &Mover,
    hit: CastHit,
) -> Option<Outcome> {
    let CastHit { group, at, normal, .. } = hit;
    let (pose, motion) = debris.frame_of(&world.buildings, group)?;
    let instance = &world.buildings[group.building];
    let (direction, speed) = mover.velocity.normalize_and_length();
    let way = pose.inverse_transform_vector(direction);
    let first = instance.as_chunk(hit.piece)?;
    let depth = ramming::thickness(instance, first, way).min(DEEPEST);
    let to_touch = mover.path(physics, LOOK_AHEAD) * hit.share;
    let path = to_touch + direction * depth;
    let mut struck = chunks_in_the_way(debris, world, mover, group, path, 0.0);
    struck.extend((!struck.contains(&first)).then_some(first));
    let section = cross_section(mover);
    let resistance = ramming::resistance(instance, &struck, way, section, DEEPEST);
    let target_mass = group.holder.island().map_or(f32::INFINITY, |id| debris.islands[id].mass);
    let joules = squared((motion.at(at) - mover.velocity).dot(normal)) / 2.0 / (1.0 / mover.mass + 1.0 / target_mass);
    if joules < resistance.joules || debris.is_scripted(&world.buildings, group) {
        return Some(Outcome::Stopped { joules: joules / resistance.holes });
    }
    let rim = chunks_in_the_way(debris, world, mover, group, path, MARGIN);
    struck.extend(rim.into_iter().filter(|&chunk| instance.material(chunk).break_energy() <= resistance.joules));
    struck.sort_unstable();
    struck.dedup();

    // Pieces cannot be launched faster than the limit, so a faster body would go on running into them.
    let (radius, limit) = ((section / PI).sqrt(), world.settings.budgets.launch_speed);
    let after_break = (squared(speed) - 2.0 * resistance.joules / mover.mass).max(0.0).sqrt();
    let exit_with = |plug: f32| after_break * mover.mass / (mover.mass + plug);
    // With few bodies the pieces would leave as one block, and jam in the hole.
    let is_short = debris.free_bodies(group.building).available_for_chunks() < struck.len().min(FEWEST_BODIES) as u32;
    let bores = radius < BORING_RADIUS || exit_with(resistance.plug) > limit || is_short;
    let start = pose.inverse_transform_point(mover.shape.0.translation + to_touch);
    let entry = start + way * (pose.inverse_transform_point(at) - start).dot(way);
    let core = radius.min(mover.shape.1.compute_local_aabb().half_extents().min_element());
    let impact = Impact {
        from: entry,
        to: entry + way * depth,
        radius: core,
        joules: joules / resistance.holes,
        is_sharp: bores,
    };
    let mut damaged = impact.damage(instance, group.holder);
    ramming::knock_out(&mut damaged, &struck, bores.then_some(entry));
    let tunnel = Clearance::Capsule { from: entry, to: impact.to, radius: radius + MARGIN / 2.0 };
    let mut batch = FractureBatch { commands: Vec::new(), clearance: if bores { tunnel } else { Clearance::None } };
    let attacker = Attacker { striker: Striker::Body { mass: mover.mass, speed }, by: world.credits.of(mover.body) };
    Strike { group, attacker, at, joules }.damage(debris, world, physics, &damaged, &mut batch);
    let mut born = fracture::apply(debris, world, physics, group, batch);
    clear_what_waits(debris, world, physics, group, &struck);

    let instance = &world.buildings[group.building];
    let is_knocked = |id: &mut IslandId| {
        let island = &debris.islands[*id];
        let was_struck = island.pieces.iter().any(|&piece| struck.binary_search(&instance.chunk_of(piece)).is_ok());
        !bores && was_struck && island.mass < mover.mass
    };
    let knocked: Vec<IslandId> = born.extract_if(.., is_knocked).collect();
    let exit_speed = exit_with(knocked.iter().map(|&id| debris.islands[id].mass).sum::<f32>().max(resistance.plug));
    let slowing = direction * (exit_speed - speed);
    if mover.is_kinematic {
        world.report.events.push(Event::Resisted { body: mover.body, at, impulse: slowing * mover.mass });
    } else {
        physics.change_body(Some(mover.body), |body| body.set_linvel(body.linvel() + slowing, true));
    }
    let knock_speed = if mover.is_kinematic { speed } else { exit_speed };
    for id in knocked {
        let (island, random) = (&mut debris.islands[id], &mut world.random[group.building]);
        let scatter = random.in_unit_ball().reject_from_normalized(direction) * KNOCK_SCATTER;
        // A piece that stays on the ground trips, and wedges under the body.
        let scatter = scatter.with_y(KNOCK_SCATTER + scatter.y);
        let velocity = (direction * random.between(1.0, KNOCK_SPEED) as f32 + scatter) * knock_speed;
        island.set_velocity(physics, velocity, random.in_unit_ball() / island.radius.max(0.2), limit);
    }

    let lost = mover.mass * (squared(speed) - squared(exit_speed)) / 2.0;
    if group.holder == Holder::Standing {
        world.add_energy(group.building, attacker, lost);
    }
    let [from, to] = [impact.from, impact.to].map(|end| pose.transform_point(end));
    let (momentum, speed) = (mover.mass * (speed - exit_speed), (speed + exit_speed) * 0.3);
    Throw { from, to, direction, radius: radius + 0.4, speed, joules: lost, momentum, is_through_hole: true }
        .apply(debris, world, physics, &born);
    Some(Outcome::Passed)
}

/// Crumbles the struck chunks that found no body, as they would stop the one that has paid for them.
fn clear_what_waits(debris: &mut Debris, world: &mut World, physics: &mut Physics, group: Group, struck: &[ChunkId]) {
    let waiting = struck.iter().filter(|&&chunk| world.buildings[group.building].state.stands(chunk));
    let commands: Vec<_> = waiting.map(|&chunk| FractureCommand::Crumble(chunk)).collect();
    if !commands.is_empty() {
        fracture::apply(debris, world, physics, group, FractureBatch { commands, clearance: Clearance::None });
    }
}
