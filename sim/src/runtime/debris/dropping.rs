//! Debris that gets no body: it follows a path to a place in a heap, and is rubble there.
//!
//! This is all that small things do at LOD2, and the last resort for what has waited too long for a body.

use super::footing::Footing;
use super::mass::Mass;
use super::overlap::Solidity;
use super::rest;
use super::{DebrisState, IslandId, Trigger, island};
use crate::data::math::{Aabb, Pose, Quat, Vec3, grown, squared, turn_degrees};
use crate::data::memory::{Allocation, List};
use crate::runtime::physics::{Motion, Physics};
use crate::runtime::site::Site;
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
pub(super) struct Path {
    from: Pose,
    to: Pose,
    began: u64,
    ends: u64,
    disc: Disc,
}

/// What others in the heap take a piece to be.
#[derive(Clone, Copy)]
struct Disc {
    /// Of its underside.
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
pub(super) fn begin(site: &mut Site, physics: &mut Physics, id: IslandId, trigger: Trigger) {
    rest::leave_pile(site, physics, id);
    let debris = &mut site.debris;
    let island = &mut debris.islands[id];
    island.body.take().into_iter().for_each(|body| physics.remove_body(body));
    (island.solidity, island.footing, island.looked_at) = (Solidity::Never, Footing::default(), site.step);
    debris.piles.add(id, island);
    debris.dropping.push(id);
    // Only what lay on top of it has lost anything.
    let top = island.bed.take().map(|bed| Aabb::new(bed.bounds.mins.with_y(island.motion.centre.y), bed.bounds.maxs));
    top.into_iter().for_each(|top| debris.disturb(top));
    island::enter(site, id, DebrisState::Dropping, trigger);
}

pub(super) fn step(site: &mut Site, physics: &mut Physics) {
    let debris = &site.debris;
    // A piece waits one step, in which rapier learns what is left standing.
    let is_ready = |&id: &IslandId| debris.islands[id].path.is_none() && debris.islands[id].looked_at < site.step;
    let mut ready: List<IslandId> = debris.dropping.iter().copied().filter(is_ready).collect();
    let height = |id: &IslandId| debris.islands[*id].motion.centre.y;
    ready.sort_unstable_by(|a, b| height(a).total_cmp(&height(b)).then(a.cmp(b)));
    ready.truncate(PLANNED_PER_STEP);
    ready.into_iter().for_each(|id| plan(site, physics, id));

    let mut dropping = std::mem::take(&mut site.debris.dropping);
    dropping.retain(|&id| !follow_path(site, physics, id));
    site.debris.dropping = dropping;
}

/// The first fixed thing under a point, and its height.
fn floor_under(physics: &Physics, point: Vec3, lowest: f32) -> (f32, Option<ColliderHandle>) {
    let _reason = Allocation::Rapier.begin();
    let queries = physics.queries(QueryFilter::only_fixed().exclude_sensors());
    let hit = queries.cast_ray(&Ray::new(point, Vec3::NEG_Y), (point.y - lowest).max(0.0), true);
    hit.map_or((lowest, None), |(collider, depth)| (point.y - depth, Some(collider)))
}

fn plan(site: &mut Site, physics: &Physics, id: IslandId) {
    let island = &site.debris.islands[id];
    let (frame, half) = island.own_box(&site.buildings[island.building]);
    let (from, start, thinnest) = (island.body_pose(), island.motion.centre, half.min_position());
    let (radius, thickness) = ((half.element_product() / half[thinnest]).sqrt() * 0.8, half[thinnest] * 2.0);
    let lowest = site.kill_height() - thickness - 1.0;
    let seconds_to = |height: f32| (2.0 * (start.y - height).max(0.0) / physics.gravity.length().max(1.0)).sqrt();

    let below = floor_under(physics, start, lowest).0.max(site.lowest);
    let aim = start + island.motion.linear.with_y(0.0) * (seconds_to(below).max(SHORTEST_SECS) * KEPT_SPEED);
    let fall = (start.y - below).max(0.0);
    let scatter = fall * SCATTER + radius.min(fall);
    let disc_of = |other: &IslandId| Some(site.debris.islands[*other].path?.disc);
    let is_near = |disc: Disc| {
        disc.centre.y < start.y && (disc.centre - aim).with_y(0.0).length() < scatter + radius + disc.radius
    };
    let near: List<IslandId> =
        site.debris.dropping.iter().copied().filter(|other| disc_of(other).is_some_and(is_near)).collect();
    let try_place = |_| {
        let spot = aim + site.random.in_unit_ball().with_y(0.0) * scatter;
        let feelers = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| spot + way * radius);
        let floors = feelers.into_iter().map(|feeler| floor_under(physics, feeler, lowest));
        let under = near
            .iter()
            .filter_map(disc_of)
            .filter(|disc| (disc.centre - spot).with_y(0.0).length() < radius + disc.radius);
        let tops = under.map(|disc| (disc.centre.y + disc.thickness, None));
        let (height, on) = floors.chain(tops).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((lowest, None));
        (spot.with_y(height), on)
    };
    let Some((centre, on)) = (0..PLACES_TRIED).map(try_place).min_by(|a, b| a.0.y.total_cmp(&b.0.y)) else { return };
    let disc = Disc { centre, radius, thickness };

    let face = from.rotation * frame.rotation * Vec3::AXES[thinnest];
    let flat = Quat::from_rotation_arc(face * face.y.signum(), Vec3::Y) * from.rotation;
    let yaw = turn_degrees(Vec3::Y, site.random.between(-60.0, 60.0) as f32);
    let tilt = turn_degrees(yaw * Vec3::X, site.random.between(-MOST_TILT_DEGREES, MOST_TILT_DEGREES) as f32);
    let rotation = (tilt * yaw * flat).normalize();
    let middle = centre + Vec3::Y * half[thinnest];
    let to = Pose::from_parts(middle + rotation * (island.origin - frame.translation), rotation);
    let ends = site.step + physics.steps_in(seconds_to(middle.y).max(SHORTEST_SECS));

    let bearer = on.filter(|&collider| !site.owners.is_ours(collider));
    let feet = bearer.is_none().then(|| Disc { thickness: 0.0, ..disc }.bounds());
    let debris = &mut site.debris;
    let island = &mut debris.islands[id];
    (island.path, island.footing) =
        (Some(Path { from, to, began: site.step, ends, disc }), Footing::guessed(feet, bearer));
    debris.piles.reach(island.building, &grown(Aabb::from_points([start, to.translation]), island.radius));
    debris.disturbances.watch(bearer, physics);
}

/// What it was to land on has gone, so it finds another place, and so does what was to land on it.
pub(super) fn drop_farther(site: &mut Site, id: IslandId) {
    let island = &mut site.debris.islands[id];
    (island.footing, island.looked_at) = (Footing::default(), site.step);
    if let Some(Path { disc, .. }) = island.path.take() {
        site.debris.disturb(Disc { centre: disc.centre + Vec3::Y * disc.thickness, thickness: 0.0, ..disc }.bounds());
    }
}

/// Whether it has become rubble.
fn follow_path(site: &mut Site, physics: &mut Physics, id: IslandId) -> bool {
    let island = &mut site.debris.islands[id];
    let Some(Path { from, to, began, ends, .. }) = island.path else { return false };
    if site.step <= ends {
        let share = (site.step - began) as f32 / (ends - began).max(1) as f32;
        let height = from.translation.y + (to.translation.y - from.translation.y) * squared(share);
        let centre = from.translation.lerp(to.translation, share).with_y(height);
        let linear = if share < 1.0 { (centre - island.motion.centre) / physics.step_secs() } else { Vec3::ZERO };
        island.motion = Motion { centre, linear, angular: Vec3::ZERO };
        island.pose =
            Pose::from_parts(centre, from.rotation.lerp(to.rotation, share)).prepend_translation(-island.origin);
        island.report(&site.buildings[island.building], &mut site.report);
        return false;
    }
    let bounds = island.bounds();
    if bounds.center().y < site.kill_height() {
        super::lifecycle::end(site, physics, id);
        return true;
    }
    if !make_way(site, physics, &bounds) || !site.debris.spend_transition() {
        return false;
    }
    let island = &mut site.debris.islands[id];
    let (mass, trigger) = (Mass::of(&site.buildings[island.building], &island.pieces), island.trigger);
    (island.path, island.released) = (None, None);
    rest::settle(site, physics, id, trigger);
    island::embody(site, physics, id, &mass, RigidBodyType::Fixed);
    site.debris.pending.push(id);
    island::enter(site, id, DebrisState::Frozen, trigger);
    true
}

/// A collider that appeared inside a body would throw it, so those there must settle and be frozen first.
fn make_way(site: &mut Site, physics: &mut Physics, bounds: &Aabb) -> bool {
    let in_the_way = || site.debris.live().filter(|(_, other)| other.bounds().intersects(bounds));
    if in_the_way().any(|(_, other)| other.state == DebrisState::Moving) {
        return false;
    }
    let settled = in_the_way().filter_map(|(id, other)| Some((id, other.timer.settled?.trigger)));
    let (settled, count) = (settled.collect::<List<_>>(), in_the_way().count());
    let is_clear = settled.len() == count;
    for (id, trigger) in settled {
        if rest::is_whole_prop(site, id) || site.debris.islands[id].pool.is_none() {
            continue;
        }
        if !site.debris.spend_transition() {
            return false;
        }
        rest::freeze(site, physics, id, trigger);
    }
    is_clear
}
