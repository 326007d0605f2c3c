//! Finds the pieces that rapier's solver cannot free. Left alone, it builds up a force that throws something out.

use super::crushing::{LEAST_FORCE, Pinch, is_borne, knock_on, piece_at};
use super::gather;
use crate::data::id::IslandId;
use crate::data::math::{Vec3, cube_root};
use crate::data::motion::Motion;
use crate::data::state::DebrisState;
use crate::rules::building::causes::Striker;
use crate::runtime::debris::checks::SETTLING_SPEED;
use crate::runtime::debris::island::Island;
use crate::runtime::debris::{Debris, ground, jam, overlap};
use crate::runtime::physics::contacts::{Contact, Contacts, Force};
use crate::runtime::physics::motion::Motions;
use crate::runtime::physics::{Physics, Touch};
use crate::runtime::world::World;
use rapier3d::prelude::ColliderHandle;

/// What a rule has given up is jammed once its contacts add up to this many times its weight.
const JAMMED_LOAD: f32 = 12.0;
/// For this many seconds after it breaks off, a piece that seems wedged may only be scraping out of its hole.
const SCRAPING_SECS: f32 = 0.2;
/// An island is locked if fixed things squeeze it with this many times the force that it rests on them with.
const LOCKED_LOAD: f32 = 15.0;
/// One of this many kilograms can also be locked by its neighbours in a row.
const ROW_KG: f32 = 500.0;
/// A piece is squashed once an island of this many kilograms, and this many times its own, is this many metres into it.
const SQUASHING_KG: f32 = 500.0;
const SQUASHING_RATIO: f32 = 5.0;
const SQUASHED_DEPTH: f32 = 0.05;
/// For a large block, the depth must also be this share of its size.
const SQUASHED_SHARE: f32 = 0.1;
/// What closes faster than this, in m/s, is landing.
const LANDING_SPEED: f32 = 3.0;

/// Returns where to crush an island that is pressed into something, wedged or interlocked, or was given up by a rule
/// and is stuck.
pub fn pinch_of(
    debris: &Debris,
    world: &World,
    physics: &Physics,
    (motions, contacts): (&Motions, &Contacts),
    island: &Island,
) -> Option<Pinch> {
    let forces = || contacts.forces_on(physics, island.body, LEAST_FORCE);
    let newtons = forces().map(|force| force.newtons.length()).sum::<f32>() - knock_on(physics, motions, island);
    if island.state != DebrisState::Moving || newtons < JAMMED_LOAD * island.mass * physics.gravity.length() {
        return None;
    }
    let hardest = forces().max_by(|a, b| a.newtons.length().total_cmp(&b.newtons.length()))?;
    let instance = &world.buildings[island.building];
    let is_slow = |motion: Motion| motion.top_speed(island.radius) < gather::RESTING_SPEED;
    let is_slow = is_slow(island.motion) && is_slow(motions.before(island.body));
    let is_stuck = is_slow && !is_borne(island, world);
    let is_doomed = || instance.is_upright(&island.pose) && instance.is_given_up(&island.pieces);
    let is_deep_in_fixed = |touch: Touch| touch.measured_gap < -jam::WEDGED_DEPTH && physics.is_fixed(touch.other);
    let is_pressed_in = || island.pieces.len() > 1 && physics.touches(island.body).any(is_deep_in_fixed);
    let is_new = world.now < island.born.after(SCRAPING_SECS);
    let is_squeezed = || jam::is_squeezed(physics, island, jam::WEDGED_DEPTH);
    // What is hooked in a crash may yet come free.
    let is_interlocked = || {
        is_slow
            && (jam::is_hooked(physics, island, jam::WEDGED_DEPTH)
                || is_interlocked(debris, world, physics, contacts, (island, hardest.other)))
    };
    let is_jammed = (is_stuck && (is_doomed() || is_pressed_in())) || (!is_new && (is_squeezed() || is_interlocked()));
    let (building, piece, at) = is_jammed.then(|| piece_at(debris, world, hardest.own, hardest.at))??;
    Some(Pinch { building, piece, at, newtons, by: Striker::Debris { building, piece }, under: hardest.at })
}

/// Whether another body is in an island, and presses far harder than their weights and all its other contacts explain.
/// The two are then hooked or hinged together, and the solver's pushing would walk them across the ground.
fn is_interlocked(
    debris: &Debris,
    world: &World,
    physics: &Physics,
    contacts: &Contacts,
    (island, other): (&Island, ColliderHandle),
) -> bool {
    let partner = ground::island_of(debris, &world.colliders, other);
    let Some(partner) = partner.filter(|partner| partner.pool.is_some() && island.pieces.len() > 1) else {
        return false;
    };
    let is_partner = |collider| physics.colliders.get(collider).is_some_and(|own| own.parent() == partner.body);
    let (mut between, mut explained) = (0.0, (island.mass + partner.mass) * physics.gravity.length());
    for force in contacts.forces_on(physics, island.body, LEAST_FORCE) {
        *if is_partner(force.other) { &mut between } else { &mut explained } += force.newtons.length();
    }
    between > LOCKED_LOAD * explained
        && physics.touches(island.body).any(|touch| touch.gap < -overlap::DEPTH && is_partner(touch.other))
}

/// Whether a slow island is squeezed so hard between fixed things that friction will hold it there.
pub fn is_locked(physics: &Physics, contacts: &Contacts, island: &Island) -> bool {
    let is_slow = island.state == DebrisState::Moving && island.motion.top_speed(island.radius) < SETTLING_SPEED;
    if !is_slow || island.awaits_split || island.hinged.to_restless {
        return false;
    }
    let (mut net, mut total, mut from_fixed) = (Vec3::ZERO, 0.0, 0.0);
    for Force { other, newtons, .. } in contacts.forces_on(physics, island.body, LEAST_FORCE) {
        let (is_fixed, size) = (physics.is_fixed(other), newtons.length());
        // Blocks can lock in a row. What presses from above is only a load.
        if is_fixed || (island.mass >= ROW_KG && newtons.y.abs() < size / 2.0) {
            net += newtons;
            total += size;
            from_fixed += if is_fixed { size } else { 0.0 };
        }
    }
    total > LOCKED_LOAD * net.length().max(island.mass * physics.gravity.length()) && from_fixed > total / 4.0
}

/// Returns the islands that a much heavier one is sinking into, each with where to crush it.
///
/// The solver passes only a little force through a light body in each step, and by the time that it is enough, it is far too much.
pub fn squashed<'a>(
    debris: &'a Debris,
    world: &'a World,
    physics: &'a Physics,
    (motions, contacts): (&'a Motions, &'a Contacts),
) -> impl Iterator<Item = (IslandId, Pinch)> {
    let depth = |contact: &Contact| (contact.points[0] - contact.points[1]).dot(contact.normal);
    contacts.all().iter().filter(move |contact| depth(contact) > SQUASHED_DEPTH).filter_map(move |contact| {
        let [first, second] =
            contact.colliders.map(|collider| ground::island_id_of(debris, &world.colliders, collider));
        let ids = [first?, second?];
        let side = usize::from(debris.islands[ids[1]].mass < debris.islands[ids[0]].mass);
        let [light, heavy] = [ids[side], ids[1 - side]].map(|id| &debris.islands[id]);
        let is_sinking = heavy.mass >= SQUASHING_KG.max(light.mass * SQUASHING_RATIO)
            && depth(contact) >= cube_root(light.volume) * SQUASHED_SHARE;
        let push = if side == 1 { contact.normal } else { -contact.normal };
        let mut forces = contacts.forces_on(physics, light.body, LEAST_FORCE);
        let [first, second] = contact.bodies.map(|body| motions.before(body).at(contact.points[0]));
        // A landing is judged by its energy, and what a rule has given up by its own strength.
        let is_live = light.pool.is_some()
            && heavy.pool.is_some()
            && (first - second).dot(contact.normal) < LANDING_SPEED
            && !world.buildings[light.building].is_given_up(&light.pieces);
        if !(is_sinking && is_live && forces.any(|force| force.newtons.dot(push) < -0.5 * force.newtons.length())) {
            return None;
        }
        let (building, piece, at) = piece_at(debris, world, contact.colliders[side], contact.points[side])?;
        let by = Striker::Debris { building: heavy.building, piece: heavy.pieces[0] };
        let newtons = contact.impulse / physics.step_secs();
        Some((ids[side], Pinch { building, piece, at, newtons, by, under: heavy.motion.centre }))
    })
}
