//! Debris that gets no body: it follows a path to a place in a heap, and is rubble there.
//!
//! This is all that small things do at LOD2, and the last resort for what has waited too long for a body.

use super::checks::Settled;
use super::island::Island;
use super::mass::Mass;
use super::overlap::Solidity;
use super::support_contacts::SupportContacts;
use super::{Debris, island, lifecycle, rest};
use crate::data::id::IslandId;
use crate::data::math::{Aabb, Pose, Quat, Vec3, grown, squared, turn_degrees};
use crate::data::memory::Allocation;
use crate::data::motion::Motion;
use crate::data::state::{DebrisState, Trigger};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{ColliderHandle, QueryFilter, Ray, RigidBodyType};

const PLANNED_PER_STEP: usize = 24;
/// The lowest of this many places is taken, which is what makes a heap of it.
const PLACES_TRIED: usize = 5;
/// How far a piece strays from where it would land, in metres for each metre that it falls.
const SCATTER: f32 = 0.3;
/// The share of its speed across that a piece keeps on its way down.
const KEPT_SPEED: f32 = 0.5;
const MOST_TILT_DEGREES: f64 = 9.0;
const SHORTEST_SECS: f32 = 0.3;

/// Poses are the body's, and times are in steps.
#[derive(Clone, Copy)]
pub struct Path {
    from: Pose,
    to: Pose,
    began: u64,
    ends: u64,
    disc: Disc,
}

/// What others in the heap take a piece to be.
#[derive(Clone, Copy)]
struct Disc {
    /// The centre of its underside.
    centre: Vec3,
    radius: f32,
    thickness: f32,
}

impl Disc {
    fn bounds(&self) -> Aabb {
        let across = Vec3::new(self.radius, 0.0, self.radius);
        Aabb::new(self.centre - across, self.centre + across + Vec3::Y * self.thickness)
    }
}

/// Takes a resting island out of the physics world, to find it a new place.
pub fn begin(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId, trigger: Trigger) {
    rest::leave_pile(debris, world, physics, id);
    let island = &mut debris.islands[id];
    island.body.take().into_iter().for_each(|body| physics.remove_body(body));
    island.solidity = Solidity::Never;
    island.contacts = SupportContacts::default();
    island.looked_at = world.step;
    debris.piles.add(id, island);
    debris.dropping.push(id);
    // Only what lay on top of it has lost anything.
    let top = island
        .rest_pose
        .take()
        .map(|rest_pose| Aabb::new(rest_pose.bounds.mins.with_y(island.motion.centre.y), rest_pose.bounds.maxs));
    top.into_iter().for_each(|top| debris.disturb(top));
    island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Dropping, trigger);
}

pub fn step(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let mut ready = std::mem::take(&mut debris.scratch.phase);
    // A piece waits one step, in which rapier learns what is left standing.
    let is_ready = |&id: &IslandId| debris.islands[id].path.is_none() && debris.islands[id].looked_at < world.step;
    ready.extend(debris.dropping.iter().copied().filter(is_ready));
    let height = |id: &IslandId| debris.islands[*id].motion.centre.y;
    ready.sort_unstable_by(|a, b| height(a).total_cmp(&height(b)).then(a.cmp(b)));
    ready.truncate(PLANNED_PER_STEP);
    ready.drain(..).for_each(|id| plan(debris, world, physics, id));
    debris.scratch.phase = ready;

    let mut dropping = std::mem::take(&mut debris.dropping);
    dropping.retain(|&id| !follow_path(debris, world, physics, id));
    debris.dropping = dropping;
}

/// The first fixed thing under a point, and its height.
fn floor_under(physics: &Physics, point: Vec3, lowest: f32) -> (f32, Option<ColliderHandle>) {
    let _allocating = Allocation::Rapier.begin();
    let queries = physics.queries(QueryFilter::only_fixed().exclude_sensors());
    let hit = queries.cast_ray(&Ray::new(point, Vec3::NEG_Y), (point.y - lowest).max(0.0), true);
    hit.map_or((lowest, None), |(collider, depth)| (point.y - depth, Some(collider)))
}

fn plan(debris: &mut Debris, world: &mut World, physics: &Physics, id: IslandId) {
    let island = &debris.islands[id];
    let (frame, half) = island.own_box(&world.buildings[island.building]);
    let (from, start, thinnest) = (island.body_pose(), island.motion.centre, half.min_position());
    let (radius, thickness) = ((half.element_product() / half[thinnest]).sqrt() * 0.8, half[thinnest] * 2.0);
    let lowest = world.kill_height() - thickness - 1.0;
    let seconds_to = |height: f32| (2.0 * (start.y - height).max(0.0) / physics.gravity.length().max(1.0)).sqrt();

    let below = floor_under(physics, start, lowest).0.max(world.lowest);
    let aim = start + island.motion.linear.with_y(0.0) * (seconds_to(below).max(SHORTEST_SECS) * KEPT_SPEED);
    let fall = (start.y - below).max(0.0);
    let scatter = fall * SCATTER + radius.min(fall);
    let disc_of = |other: &IslandId| Some(debris.islands[*other].path?.disc);
    let is_near = |disc: Disc| {
        disc.centre.y < start.y && (disc.centre - aim).with_y(0.0).length() < scatter + radius + disc.radius
    };
    let near = &mut debris.scratch.neighbours;
    near.extend(debris.dropping.iter().copied().filter(|other| disc_of(other).is_some_and(is_near)));
    let random = &mut world.random[island.building];
    let try_place = |_| {
        let spot = aim + random.in_unit_ball().with_y(0.0) * scatter;
        let probes = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| spot + way * radius);
        let floors = probes.into_iter().map(|probe| floor_under(physics, probe, lowest));
        let under = near
            .iter()
            .filter_map(disc_of)
            .filter(|disc| (disc.centre - spot).with_y(0.0).length() < radius + disc.radius);
        let tops = under.map(|disc| (disc.centre.y + disc.thickness, None));
        let (height, on) = floors.chain(tops).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((lowest, None));
        (spot.with_y(height), on)
    };
    let lowest_place = (0..PLACES_TRIED).map(try_place).min_by(|a, b| a.0.y.total_cmp(&b.0.y));
    near.clear();
    let Some((centre, on)) = lowest_place else { return };
    let disc = Disc { centre, radius, thickness };

    let face = from.rotation * frame.rotation * Vec3::AXES[thinnest];
    let flat = Quat::from_rotation_arc(face * face.y.signum(), Vec3::Y) * from.rotation;
    let yaw = turn_degrees(Vec3::Y, random.between(-60.0, 60.0) as f32);
    let tilt = turn_degrees(yaw * Vec3::X, random.between(-MOST_TILT_DEGREES, MOST_TILT_DEGREES) as f32);
    let rotation = (tilt * yaw * flat).normalize();
    let middle = centre + Vec3::Y * half[thinnest];
    let to = Pose::from_parts(middle + rotation * (island.origin - frame.translation), rotation);
    let ends = world.step + physics.steps_in(seconds_to(middle.y).max(SHORTEST_SECS));

    let bearer = on.filter(|&collider| !world.colliders.is_ours(collider));
    let feet = bearer.is_none().then(|| Disc { thickness: 0.0, ..disc }.bounds());
    let island = &mut debris.islands[id];
    island.path = Some(Path { from, to, began: world.step, ends, disc });
    island.contacts = SupportContacts::guessed(feet, bearer);
    debris.piles.reach(island.building, &grown(Aabb::from_points([start, to.translation]), island.radius));
    debris.disturbances.watch(bearer, physics);
}

/// What it was to land on has gone, so it finds another place, and so does what was to land on it.
pub fn drop_farther(debris: &mut Debris, step: u64, id: IslandId) {
    let island = &mut debris.islands[id];
    island.contacts = SupportContacts::default();
    island.looked_at = step;
    if let Some(Path { disc, .. }) = island.path.take() {
        debris.disturb(Disc { centre: disc.centre + Vec3::Y * disc.thickness, thickness: 0.0, ..disc }.bounds());
    }
}

/// Moves an island along its path, and returns whether it has become rubble.
fn follow_path(debris: &mut Debris, world: &mut World, physics: &mut Physics, id: IslandId) -> bool {
    let island = &mut debris.islands[id];
    let Some(Path { from, to, began, ends, .. }) = island.path else { return false };
    if world.step <= ends {
        let share = (world.step - began) as f32 / (ends - began).max(1) as f32;
        let height = from.translation.y + (to.translation.y - from.translation.y) * squared(share);
        let centre = from.translation.lerp(to.translation, share).with_y(height);
        let linear = if share < 1.0 { (centre - island.motion.centre) / physics.step_secs() } else { Vec3::ZERO };
        island.motion = Motion { centre, linear, angular: Vec3::ZERO };
        island.pose =
            Pose::from_parts(centre, from.rotation.lerp(to.rotation, share)).prepend_translation(-island.origin);
        island.report(&world.buildings[island.building], &mut world.report);
        return false;
    }
    let bounds = island.bounds();
    if bounds.center().y < world.kill_height() {
        lifecycle::end(debris, world, physics, id);
        return true;
    }
    if !make_way(debris, world, physics, &bounds) || !debris.spend_transition() {
        return false;
    }
    let island = &mut debris.islands[id];
    let (mass, trigger) = (Mass::of(&world.buildings[island.building], &island.pieces), island.trigger);
    island.path = None;
    island.released = None;
    rest::settle(debris, world, physics, id, trigger);
    island::create_body(debris, world, physics, id, &mass, RigidBodyType::Fixed);
    debris.pending.push(id);
    island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Frozen, trigger);
    true
}

/// A collider that appeared inside a body would throw it, so those there must settle and be frozen first.
fn make_way(debris: &mut Debris, world: &mut World, physics: &mut Physics, bounds: &Aabb) -> bool {
    let in_the_way = || debris.live().filter(|(_, other)| other.bounds().intersects(bounds));
    if in_the_way().any(|(_, other)| other.state == DebrisState::Moving) {
        return false;
    }
    let mut is_clear = in_the_way().all(|(_, other)| other.timer.settled.is_some());
    let mut settled = std::mem::take(&mut debris.scratch.neighbours);
    let is_settled_there = |other: &Island| other.bounds().intersects(bounds) && other.timer.settled.is_some();
    settled.extend(debris.live().filter(|(_, other)| is_settled_there(other)).map(|(id, _)| id));
    for id in settled.drain(..) {
        let island = &debris.islands[id];
        let (Some(Settled { trigger, .. }), Some(_)) = (island.timer.settled, island.pool) else { continue };
        if rest::is_whole_prop(debris, &world.buildings, id) {
            continue;
        }
        if !debris.spend_transition() {
            is_clear = false;
            break;
        }
        rest::freeze(debris, world, physics, id, trigger);
    }
    debris.scratch.neighbours = settled;
    is_clear
}
